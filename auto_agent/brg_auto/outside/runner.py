"""The child in which a user's Python bot runs. It speaks the lines that any `exec:` bot does.

Each match has a process of its own, which ends as any Python program does. With `--fork`, that
process is a copy of this one, which has the imports done already. An empty line then ends the
match, and is answered when the copy has exited.
"""

import atexit
import gc
import io
import json
import mmap
import os
import signal
import sys
import sysconfig
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

import msgspec

from brg_auto.bot import Bot, show
from brg_auto.decider import Decider
from brg_auto.outside.loader import NoBot, load, prepare
from brg_auto.outside.sources import Sources
from brg_auto.rounding import as_table
from brg_auto.tactics.routes import study_all
from brg_engine.errors import InputError, InputWarning
from brg_engine.ground import ground_of
from brg_engine.types.orders import HOLD
from brg_engine.types.views import Briefing, View


class Question(View, frozen=True):
    """A line of input: a view which, if it is the first of a match, has the briefing too."""

    briefing: Briefing | None = None


class _Stop(BaseException):
    """Takes a bot out of an endless loop, and on to a normal exit."""


def main(path: Path, *, fork: bool) -> None:
    """The bot gets stderr for its stdout and nothing for its stdin, so it may print freely."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    warnings.simplefilter("ignore", InputWarning)  # the parent has given it
    atexit.register(_flush_files)  # first, so that it runs after the bot's own handlers
    if fork:
        _import_libraries(path)
        _fork_matches(path, questions, answers)
    elif first := _next(questions):
        _play(path, first, questions, answers)


def _fork_matches(path: Path, questions: BinaryIO, answers: BinaryIO) -> None:
    """Returns only in a copy, when its match is over."""
    assert sys.platform != "win32"
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # it is for the copy, whose exit ends this too
    finished = mmap.mmap(-1, 1)  # shared with each copy
    while first := _next(questions):
        assert first.briefing is not None
        Bot(first.briefing)  # what this and the next line work out serves every match on the map
        study_all(ground_of(first.briefing))
        finished[0] = False
        gc.freeze()
        if not (copy := os.fork()):
            os.register_at_fork(after_in_child=_heed_sigterm)
            finished[0] = _play(path, first, questions, answers)
            return
        status = os.waitstatus_to_exitcode(os.waitpid(copy, 0)[1])
        if not finished[0]:
            os._exit(status if status >= 0 else 128 - status)
        os.killpg(os.getpid(), signal.SIGTERM)  # whatever the bot started
        with suppress(OSError):
            os.write(answers.fileno(), b"{}\n")
    os._exit(0)


def _play(path: Path, first: Question, questions: BinaryIO, answers: BinaryIO) -> bool:
    """Returns whether the match came to its end."""
    briefing = first.briefing
    assert briefing is not None
    signal.signal(signal.SIGTERM, _stop)
    prepare(path, briefing)
    bot: Decider | None = None
    question: Question | None = first
    with suppress(_Stop, BrokenPipeError):
        while question:
            try:
                bot = bot or load(path, briefing)
                answer = _orders(bot, View(*msgspec.structs.astuple(question)[:-1]))
            except NoBot as error:
                answer = json.dumps({"error": str(error)})
            except (Exception, SystemExit) as error:
                answer = json.dumps({"error": _account_of(error)})
            sys.stdout.flush()
            answers.write(answer.encode() + b"\n")
            answers.flush()
            question = _next(questions)
    return question is None


def _next(questions: BinaryIO) -> Question | None:
    line = questions.readline()
    return msgspec.json.decode(line, type=Question) if line.endswith(b"}\n") else None


def _orders(bot: Decider, view: View) -> str:
    show(bot, view)
    orders = bot.decide(view)
    try:
        return json.dumps(as_table(HOLD if orders is None else orders))
    except InputError as error:
        return json.dumps({"error": f"gave something that is not an order: {error}"})


def _account_of(error: BaseException) -> str:
    """The traceback, from the first frame that is the author's."""
    trace, ours = error.__traceback__, str(Path(__file__).parents[1])
    while trace and trace.tb_next and trace.tb_frame.f_code.co_filename.startswith(ours):
        trace = trace.tb_next
    text = "".join(traceback.format_exception(type(error), error, trace))[-8000:]
    return f"raised {type(error).__name__}\n{text}".encode(errors="replace").decode()


def _import_libraries(path: Path) -> None:
    """Imports the installed ones that the bot will, so that no match has to wait for them."""
    import_module("battlerange")
    installed = tuple(map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
    names: list[str] = []
    with suppress(InputError):  # here and below, the bot meets the same error, and reports it
        names = Sources(path).libraries
    for name in names + ["numpy.random"] * ("numpy" in names):
        with suppress(Exception):
            spec = find_spec(name.partition(".")[0])
            if spec and spec.origin and spec.origin.startswith(installed):
                import_module(name)
    sys.stdout.flush()


def _stop(*_: object) -> None:
    raise _Stop


def _heed_sigterm() -> None:
    """For the workers of a bot's own pool, which are ended by it."""
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _flush_files() -> None:
    """Python's own exit can lose the text of a file that is held by a cycle or a thread."""
    for found in gc.get_objects():
        if issubclass(type(found), io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with suppress(OSError, ValueError):
                found.flush()


if __name__ == "__main__":
    main(Path(sys.argv[1]), fork="--fork" in sys.argv[2:])
