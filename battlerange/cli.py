"""The `brg` command. A user's mistake gets one line, and never a traceback."""

import io
import sys
from typing import Annotated

import typer

from battlerange import __version__
from battlerange.commands.auto import auto
from battlerange.commands.check import check
from battlerange.commands.join import join
from battlerange.commands.match import match
from battlerange.commands.play import play
from battlerange.commands.replay import replay
from battlerange.commands.serve import CONTEXT, serve
from battlerange.output import complain, exit_status
from brg_engine.errors import InputError
from brg_protocol.errors import LinkError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for _command in (play, serve, join, auto, match, replay, check):
    app.command(context_settings=CONTEXT if _command is serve else None)(_command)


@app.callback(invoke_without_command=True)
def brg(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Battle Range: tank tactics in a terminal. Start with `brg play`."""
    if version:
        print(f"Battle Range {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = app(prog_name="brg", standalone_mode=False)
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')}; see --help")
        status = 2
    except (InputError, LinkError, OSError) as error:
        complain(error)
        status = exit_status(error)
    sys.exit(status)
