"""Plays a seat through a child process. Whatever the child does wrong, the seat only holds."""

import json
import os
import shlex
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable, Collection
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
from brg_engine.types.orders import HOLD, MAX_FAULT, MAX_REFUSED, BotFault, FaultKind, Orders
from brg_engine.types.views import Briefing, View

EXEC = "exec:"
TIMEOUT = "BRG_BOT_TIMEOUT"  # seconds for each answer
TIME_BANK = "BRG_TIME_BANK"  # seconds for all of a match's answers but the first; 0 is no limit
DEFAULT_TIMEOUT = 2.0
WANTS_RESULT = "wants_result"  # a key in an answer, since older programs expect no last view

_STARTING = 5  # times the timeout, for a first answer
_LEAVING = 3.0  # seconds in which to exit after a match
_MOST_RESTARTS = 3  # in a match
_MOST_IN_A_ROW = 10  # failures of any kind
_MOST_LOST_MATCHES = 2  # given up in a row for stalls and exits, before no more are tried
_MOST_REPORTS = 10
_STRAGGLERS = 0.05  # seconds to wait for more lines after one that made no sense


@dataclass(eq=False)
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


_warm: set[Program] = set()  # those with an idle child


def retire_programs(keep: Collection[object]) -> None:
    """Ends the idle children of all but these makers' programs, so that they do not pile up."""
    kept = {maker.args[0] for maker in keep if isinstance(maker, partial) and maker.func is UserBot}
    for program in _warm - kept:
        _warm.remove(program)
        while program.idle:
            program.idle.pop().close()


def reset_failures(maker: object) -> None:
    """Lets a program's next match be as if it were its first."""
    if isinstance(maker, partial) and maker.func is UserBot:
        maker.args[0].lost_matches = 0


class UserBot:
    def __init__(self, program: Program, briefing: Briefing) -> None:
        self.most_seconds = float("inf")  # what the match's clock allows
        self._program = program
        self._briefing = briefing
        self._timeout = float(os.environ.get(TIMEOUT) or DEFAULT_TIMEOUT)
        self._bank = float(os.environ.get(TIME_BANK) or 0) or float("inf")  # what is left of it
        self._wants_result = False
        self._pipe: Pipe | None = None
        self._restarts = 0
        self._in_a_row = 0
        self._has_answered = False
        self._asking = False
        self._closed = False
        self.is_given_up = program.lost_matches >= _MOST_LOST_MATCHES

    def decide(self, view: View) -> Orders:
        if self.is_given_up:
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
            last = detail.strip().rpartition("\n")[2]  # of a traceback, the error itself
            reason = (
                f"it raised {last}" if last.startswith(summary.split()[-1]) else f"it {summary}"
            )
            told = printable(reason, "?")[:MAX_FAULT], printable(fault.refused, "?")[:MAX_REFUSED]
            return Orders(fault=BotFault(fault.kind, *told))
        self._in_a_row = 0
        return orders

    def on_result(self, view: View) -> None:
        if self._wants_result and self._pipe and not self.is_given_up:
            self._bank = self.most_seconds = float("inf")
            try:
                self._orders(self._ask(view), view)
            except Fault as fault:
                self._program.report("at the result", f"it {fault}".rstrip())

    def close(self) -> None:
        """Waits for the bot's process to exit, so that what it wrote is there for the next."""
        pipe, self._pipe, self._closed = self._pipe, None, True
        program = self._program
        if not self.is_given_up:
            program.lost_matches = 0
        if pipe is None:
            return
        if self._asking:  # the match was interrupted
            pipe.close()
        elif not self._leaves(pipe, PARTING if program.lingers or self.is_given_up else _LEAVING):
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
        _warm.add(self._program)
        return True

    def _ask(self, view: View) -> bytes:
        """A child's first view of a match comes with the briefing."""
        line, seconds, program = msgspec.json.encode(view), self._timeout, self._program
        pipe, self._asking, kind = self._pipe, True, FaultKind.ERROR
        bank, began = self._bank if self._has_answered else float("inf"), time.monotonic()
        try:
            if pipe is None:
                seconds *= _STARTING
                pipe = self._pipe = program.idle.pop() if program.idle else program.start()
                line = line[:-1] + b',"briefing":' + msgspec.json.encode(self._briefing) + b"}"
            else:
                pipe.discard_lines(0)
            try:
                answer = pipe.ask(line, max(0, min(seconds, self.most_seconds, bank)))
            finally:
                self._bank -= (time.monotonic() - began) * self._has_answered
        except Empty:
            waited, kind = min(seconds, self.most_seconds), FaultKind.TIMEOUT
            problem = f"gave no answer in {waited:.3g} s (does it flush each line?)"
            if bank <= waited:
                problem, self.is_given_up = "used up its time bank for this match", True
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
        raise Fault(problem, kind)

    def _orders(self, line: bytes, view: View) -> Orders:
        try:
            table = json.loads(line.decode(errors="replace"))  # which, unlike msgspec, reads NaN
            if isinstance(table, dict) and isinstance(error := table.get("error"), str):
                raise Fault(error)
            if isinstance(table, dict):
                self._wants_result |= bool(table.pop(WANTS_RESULT, False))
                table.pop("fault", None)
            orders = msgspec.convert(as_table(table), Orders)
            _refuse_unknown_keys(table, orders)
            check_orders(self._briefing.rules, view, orders)
        except IllegalOrder as error:
            refused = msgspec.json.encode(orders).decode()
            raise Fault(f"gave an illegal order: {error}", FaultKind.ILLEGAL, refused) from None
        except (msgspec.ValidationError, InputError) as error:
            problem = f"gave something that is not an order: {error}"
        except (ValueError, RecursionError):
            shown = line[:80].decode(errors="replace").strip()
            problem = f"printed {shown!r}, which is not JSON (write notes to stderr)"
        else:
            return orders
        if self._pipe:
            self._pipe.discard_lines(_STRAGGLERS)
        raise Fault(problem, refused=line[:MAX_REFUSED].decode(errors="replace").strip())

    def _note_failure(self, where: str) -> None:
        self._in_a_row += 1
        if self._in_a_row >= _MOST_IN_A_ROW or self._restarts >= _MOST_RESTARTS:
            self.is_given_up = True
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


@cache
def folder_bot(name: str, command: str, folder: Path) -> partial[UserBot]:
    """A program that is run in its own folder, and may be a file there."""
    words = command_words(command, sys.platform, folder)
    return partial(UserBot, Program(name, partial(Pipe, words, folder), reusable=False))


def command_words(command: str, platform: str, folder: Path | None = None) -> list[str]:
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
    first = os.path.join(folder, words[0]) if folder and "/" in words[0] else words[0]  # noqa: PTH118
    if "\0" in command or (program := shutil.which(first)) is None:
        if "/" in first and os.path.isfile(first):  # noqa: PTH113
            raise InputError(f"{words[0]!r:.80} is not executable; try chmod +x")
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
