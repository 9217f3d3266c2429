"""The two kinds of user's bot: any program, and a Python file."""

import os
import shlex
import shutil
import sys
from functools import cache, partial
from pathlib import Path

from brg_auto.bot import BotMaker
from brg_auto.outside.guest import Guest, Source
from brg_auto.outside.pipe import Pipe
from brg_engine.errors import InputError
from brg_maps.document import read_text

EXEC = "exec:"


@cache
def program_bot(command: str) -> BotMaker:
    """A new process for each match. The command is split as a shell would, but none runs it."""
    try:
        words = shlex.split(command, posix=os.name != "nt")
    except ValueError as error:
        raise InputError(f"cannot read the command {command!r:.80}: {error}") from None
    if not words:
        raise InputError("exec: needs a command after it, as in 'exec:node bot.js'")
    if "\0" in command or shutil.which(words[0]) is None:
        raise InputError(
            f"there is no program called {words[0]!r:.80}; check the PATH, or give a path"
        )
    return partial(Guest, Source(command.strip(), partial(Pipe, words), reusable=False))


@cache
def script_bot(path: Path) -> BotMaker:
    command = [sys.executable, "-P", "-m", "brg_auto.outside.runner", str(path.absolute())]
    return partial(Guest, Source(str(path), partial(Pipe, command), reusable=True))


def check_script(path: Path) -> None:
    """Raises InputError for a file that cannot be read or parsed. None of it is run."""
    try:
        compile(read_text(path), path, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"{path}: not Python: {error}") from None
