"""Plays a seat through a child process. Whatever the child does wrong, the seat only holds."""

import json
import os
import shlex
import shutil
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from queue import Empty
from typing import Any

import msgspec

from brg_auto.outside.groups import PARTING
from brg_auto.outside.pipe import Fault, Pipe
from brg_auto.rounding import as_table
from brg_engine.errors import IllegalOrder, InputError, suggest
from brg_engine.rulebook.legality import check_orders
from brg_engine.text import printable
from brg_engine.types.orders import HOLD, Orders
from brg_engine.types.views import Briefing, View

EXEC = "exec:"
TIMEOUT = "BRG_BOT_TIMEOUT"  # seconds for each answer
DEFAULT_TIMEOUT = 2.0

_STARTING = 5  # times the timeout, for a first answer
_LEAVING = 3.0  # seconds in which to exit after a match
_MOST_RESTARTS = 3  # in a match
_MOST_IN_A_ROW = 10  # failures of any kind
_MOST_LOST_MATCHES = 2  # given up in a row for stalls and exits, before no more are tried
_MOST_REPORTS = 10
_STRAGGLERS = 0.05  # seconds to wait for more lines after one that made no sense


@dataclass
class Program:
    """One user's bot, over all the matches that this process plays with it."""

    name: str
    start: Callable[[], Pipe]
    reusable: bool  # an empty line ends a match, and the child can then be given the next
    idle: list[Pipe] = field(default_factory=list)
    lost_matches: int = 0
    lingers: bool = False  # it has failed to exit after a match, so it is not waited for as long
    told: Counter[str] = field(default_factory=Counter)

    def report(self, where: str, what: str) -> None:
        """Each fault is told once, or a thousand games would bury the first."""
        self.told[what] += 1
        if self.told[what] == 1 and len(self.told) <= _MOST_REPORTS:
            text = "\n".join(printable(line, "?") for line in what.split("\n"))
            print(f"brg: {self.name}, {where}: {text}", file=sys.stderr, flush=True)


class UserBot:
    def __init__(self, program: Program, briefing: Briefing) -> None:
        self.most_seconds = float("inf")  # what the match's clock allows
        self._program = program
        self._briefing = briefing
        self._timeout = float(os.environ.get(TIMEOUT) or DEFAULT_TIMEOUT)
        self._pipe: Pipe | None = None
        self._restarts = 0
        self._in_a_row = 0
        self._has_answered = False
        self._asking = False
        self._closed = False
        self._given_up = program.lost_matches >= _MOST_LOST_MATCHES

    def decide(self, view: View) -> Orders:
        if self._given_up:
            return HOLD
        where = f"turn {view.turn}, {view.phase} phase"
        try:
            orders = self._orders(self._ask(view), view)
        except Fault as fault:
            if self._closed:  # by another thread, which is no fault of the bot's
                return HOLD
            summary, _, detail = str(fault).partition("\n")
            self._program.report(where, f"it {summary}, so it holds\n{detail}".rstrip())
            self._note_failure(where)
            return HOLD
        self._in_a_row = 0
        return orders

    def close(self) -> None:
        """Waits for the bot's process to exit, so that what it wrote is there for the next."""
        pipe, self._pipe, self._closed = self._pipe, None, True
        program = self._program
        if not self._given_up:
            program.lost_matches = 0
        if pipe is None:
            return
        if self._asking:  # the match was interrupted
            pipe.close()
        elif not self._leaves(pipe, PARTING if program.lingers or self._given_up else _LEAVING):
            program.lingers = True
            program.report("after the match", "it did not exit, so it was ended")

    def _leaves(self, pipe: Pipe, seconds: float) -> bool:
        if not self._program.reusable:
            return pipe.close(seconds)
        try:
            pipe.ask(b"", seconds)
        except (Empty, Fault):
            return pipe.close(0)
        self._program.idle.append(pipe)
        return True

    def _ask(self, view: View) -> bytes:
        """A child's first view of a match comes with the briefing."""
        line, seconds, program = msgspec.json.encode(view), self._timeout, self._program
        pipe, self._asking = self._pipe, True
        try:
            if pipe is None:
                seconds *= _STARTING
                pipe = self._pipe = program.idle.pop() if program.idle else program.start()
                line = line[:-1] + b',"briefing":' + msgspec.json.encode(self._briefing) + b"}"
            else:
                pipe.discard_lines(0)
            answer = pipe.ask(line, min(seconds, self.most_seconds))
        except Empty:
            waited = min(seconds, self.most_seconds)
            problem = f"gave no answer in {waited:.3g} s (does it flush each line?)"
        except Fault as error:
            problem = str(error)
        except OSError as error:
            problem = f"could not be started ({error.strerror})"
        else:
            self._asking, self._has_answered = False, True
            return answer
        # One try is enough for a bot that never starts, unless the match's clock cut it short.
        hopeless = not self._has_answered and seconds <= self.most_seconds
        self._restarts += _MOST_RESTARTS if hopeless else 1
        if pipe:
            pipe.close(0)
        self._pipe = None
        raise Fault(problem)

    def _orders(self, line: bytes, view: View) -> Orders:
        try:
            table = json.loads(line.decode(errors="replace"))  # which, unlike msgspec, reads NaN
            if isinstance(table, dict) and isinstance(error := table.get("error"), str):
                raise Fault(error)
            orders = msgspec.convert(as_table(table), Orders)
            _refuse_unknown_keys(table, orders)
            check_orders(self._briefing.rules, view, orders)
        except IllegalOrder as error:
            raise Fault(f"gave an illegal order: {error}") from None
        except (msgspec.ValidationError, InputError) as error:
            problem = f"gave something that is not an order: {error}"
        except (ValueError, RecursionError):
            shown = line[:80].decode(errors="replace").strip()
            problem = f"printed {shown!r}, which is not JSON (write notes to stderr)"
        else:
            return orders
        if self._pipe:
            self._pipe.discard_lines(_STRAGGLERS)
        raise Fault(problem)

    def _note_failure(self, where: str) -> None:
        self._in_a_row += 1
        if self._in_a_row >= _MOST_IN_A_ROW or self._restarts >= _MOST_RESTARTS:
            self._given_up = True
            self._program.lost_matches += self._restarts >= _MOST_RESTARTS
            for_good = self._program.lost_matches >= _MOST_LOST_MATCHES
            extent = "from now on" if for_good else "for this match"
            self._program.report(where, f"it keeps failing, and is given up on {extent}")


def _refuse_unknown_keys(given: Any, read: object) -> None:
    """Otherwise a misspelled key would silently be its default."""
    if isinstance(read, tuple):
        for pair in zip(given, read, strict=True):
            _refuse_unknown_keys(*pair)
    elif isinstance(read, msgspec.Struct):
        fields = read.__struct_fields__
        for key, value in given.items():
            if key in fields:
                _refuse_unknown_keys(value, getattr(read, key))
            elif key != read.__struct_config__.tag_field:
                hint = suggest(key[:40], fields)
                raise msgspec.ValidationError(f"unknown key {key!r:.40}; {hint}")


@cache
def program_bot(command: str) -> partial[UserBot]:
    """A new process for each match. The command is split as a shell would, but none runs it."""
    words = command_words(command, sys.platform)
    return partial(UserBot, Program(command.strip(), partial(Pipe, words), reusable=False))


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
        fix = "check the PATH, or give a path"
        raise InputError(f"there is no program called {words[0]!r:.80}; {fix}")
    return [program, *words[1:]]


@cache
def script_bot(name: str, entry: Path, platform: str = sys.platform) -> partial[UserBot]:
    """`entry` is absolute. Windows cannot fork, and macOS's own libraries crash after one."""
    fork = platform == "linux"
    command = [sys.executable, "-P", "-m", "brg_auto.outside.runner", str(entry)]
    return partial(
        UserBot, Program(name, partial(Pipe, command + ["--fork"] * fork), reusable=fork)
    )
