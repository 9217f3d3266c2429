"""The two kinds of user's bot: any program, and a Python file."""

import shlex
import shutil
import sys
from functools import cache, partial
from pathlib import Path

from brg_auto.bot import BotMaker
from brg_auto.outside.guest import Guest, Source
from brg_auto.outside.pipe import Pipe
from brg_engine.errors import InputError

EXEC = "exec:"


@cache
def program_bot(command: str) -> BotMaker:
    """A new process for each match. The command is split as a shell would, but none runs it."""
    words = command_words(command, sys.platform)
    return partial(Guest, Source(command.strip(), partial(Pipe, words), reusable=False))


def command_words(command: str, platform: str) -> list[str]:
    """With the program's whole path, since Windows by itself finds `npx.exe` but not `npx.cmd`."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if platform == "win32":  # where a backslash or an apostrophe is part of a path
        lexer.escape, lexer.quotes = "", '"'
    try:
        words = list(lexer)
    except ValueError as error:
        raise InputError(f"cannot read the command {command!r:.80}: {error}") from None
    if not words:
        raise InputError("exec: needs a command after it, as in 'exec:node bot.js'")
    if "\0" in command or (program := shutil.which(words[0])) is None:
        raise InputError(
            f"there is no program called {words[0]!r:.80}; check the PATH, or give a path"
        )
    return [program, *words[1:]]


@cache
def script_bot(name: str, entry: Path, platform: str = sys.platform) -> BotMaker:
    """`entry` is absolute. Windows cannot fork, and macOS's own libraries crash after one."""
    fork = platform == "linux"
    command = [sys.executable, "-P", "-m", "brg_auto.outside.runner", str(entry)]
    return partial(Guest, Source(name, partial(Pipe, command + ["--fork"] * fork), reusable=fork))
