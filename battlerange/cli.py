"""The `brg` command. A user's mistake gets one line, and never a traceback."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Callable
from typing import Annotated

import typer

from battlerange import __version__
from battlerange.commands import options
from battlerange.commands.admin import admin
from battlerange.commands.auto import auto
from battlerange.commands.campaign import campaign
from battlerange.commands.check import check
from battlerange.commands.edit import edit
from battlerange.commands.evolve import evolve
from battlerange.commands.help import Command, Group
from battlerange.commands.join import join
from battlerange.commands.match import match
from battlerange.commands.mission import mission
from battlerange.commands.play import play
from battlerange.commands.replay import replay
from battlerange.commands.schema import schema
from battlerange.commands.serve import CONTEXT, serve
from battlerange.commands.shortcuts import hangar, tutorial
from battlerange.commands.standings import key, standings
from battlerange.commands.status import beacon, status
from battlerange.commands.tournament import tournament
from battlerange.commands.windows import with_files_expanded
from battlerange.output import complain, exit_status, has_terminal
from battlerange.processes.lifetime import unwinding_at_signals
from brg_engine.errors import InputError
from brg_protocol.errors import LinkError

_COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
    "Playing": (play, campaign, mission, tutorial, join, standings, key),
    "Hosting": (serve, status, beacon),
    "Bots": (match, tournament, evolve, auto, schema),
    "Files": (hangar, edit, replay, check),
}

app = typer.Typer(
    cls=Group, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _heading, _commands in _COMMANDS.items():
    for _command in _commands:
        _settings = CONTEXT if _command is serve else None
        app.command(cls=Command, context_settings=_settings, rich_help_panel=_heading)(_command)
app.add_typer(admin, name="admin", rich_help_panel="Hosting")


@app.callback(invoke_without_command=True, subcommand_metavar="[COMMAND]")
def brg(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    bind: options.BindOption = options.EVERY_INTERFACE,
) -> None:
    """Battle Range is a tank tactics game for the terminal. Run brg alone to open
    the menu, or brg COMMAND --help to see what a command takes.
    """
    if version:
        print(f"Battle Range {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        if not has_terminal():
            print(context.get_help())
            if sys.stderr.isatty():
                complain("the menu needs a terminal for both its input and its output")
            return
        from battlerange.interactive.menu import run_menu

        run_menu(bind)
    elif context.invoked_subcommand in ("match", "tournament", "evolve"):
        context.with_resource(unwinding_at_signals())


def main() -> None:
    gc.freeze()  # what is imported by now is never garbage
    gc.set_threshold(10_000, 20, 20)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: complain(message)
    words = list(with_files_expanded(sys.argv[1:])) if os.name == "nt" else sys.argv[1:]
    try:
        code = app(words, prog_name="brg", standalone_mode=False)
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')}; see --help")
        code = 2
    except (InputError, LinkError, OSError) as error:
        complain(error)
        code = exit_status(error)
    gc.freeze()  # spares a last collection, of a tenth of a second or more
    sys.exit(code)
