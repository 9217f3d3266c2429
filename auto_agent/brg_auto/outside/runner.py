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
import random
import signal
import sys
import sysconfig
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from brg_auto.bot import Bot, show_view
from brg_auto.decider import Decider, tell_result
from brg_auto.outside.checks import PLANS, is_stock, misspellings, why_idle
from brg_auto.outside.pipe import Fault
from brg_auto.outside.sources import Sources
from brg_auto.outside.user_bot import WANTS_RESULT
from brg_auto.rounding import as_table
from brg_auto.skills.routes import study_all
from brg_engine.errors import InputError, InputWarning
from brg_engine.rulebook.ground import ground_of
from brg_engine.types.events import Burned, Destroyed, Fired, Moved, News, Resupplied
from brg_engine.types.orders import HOLD, Fly, Forward, Jump, Order, Reverse, Shot, Turn
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, Contact, View
from brg_maps.document import read_text

_ENTRY, _PACKAGE = "__bot__", "__folder__"
_EVENTS = Burned, Destroyed, Fired, Moved, News, Resupplied
_RECORDS: tuple[Any, ...] = Unit, Contact, Order, Shot, Turn, Forward, Reverse, Jump, Fly, *_EVENTS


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
    _prepare(path, briefing)
    bot: Decider | None = None
    question: Question | None = first
    with suppress(_Stop, BrokenPipeError):
        while question:
            try:
                bot = bot or _load(path, briefing)
                answer = _orders(bot, View(*msgspec.structs.astuple(question)[:-1]))
            except Fault as error:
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
    show_view(bot, view)
    if view.result:
        tell_result(bot, view)
        return "{}"
    orders = bot.decide(view)
    try:
        table = as_table(HOLD if orders is None else orders)
        if getattr(type(bot), "on_result", Bot.on_result) is not Bot.on_result:
            table = table | {WANTS_RESULT: True} if isinstance(table, dict) else table
        return json.dumps(table)
    except InputError as error:
        raise Fault(f"gave something that is not an order: {error}") from None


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


def _prepare(path: Path, briefing: Briefing) -> None:
    """Once for the process, which plays one match."""
    sys.path.append(str(path.parent))  # last, so that a neighbor cannot stand in for a library
    sys.meta_path[:] = _NumpySeeder(briefing.bot_seed), *sys.meta_path, _Folder(path.parent)
    for record in _RECORDS:
        record.__hash__ = _steady_hash


def _load(path: Path, briefing: Briefing) -> Decider:
    """Runs the bot's file, with every source of chance seeded, and makes its bot."""
    random.seed(briefing.bot_seed)
    if generator := sys.modules.get("numpy.random"):
        generator.seed(briefing.bot_seed % 2**32)
    module = sys.modules[_ENTRY] = ModuleType(_ENTRY)
    module.__file__, module.__package__ = str(path), _PACKAGE
    if path.name == "__init__.py":
        module.__path__, sys.modules[_PACKAGE] = [str(path.parent)], module
    exec(compile(read_text(path), path, "exec", dont_inherit=True), vars(module))
    kind = _bot_class(vars(module))
    if remarks := why_idle(kind):
        raise Fault(f"has no plan ({remarks})")
    bot: Decider = kind(briefing)
    return bot


def _bot_class(names: dict[str, Any]) -> type:
    """The file's own last class, or its plan functions, or the last class that it imported."""
    classes = [
        found
        for found in names.values()
        if isinstance(found, type) and hasattr(found, "decide") and not is_stock(found)
    ]
    if own := [found for found in classes if found.__module__ == _ENTRY]:
        return own[-1]
    if plans := {name: names[name] for name in PLANS if name in names}:
        hook = {"on_result": names["on_result"]} if callable(names.get("on_result")) else {}
        return type("Functions", (Bot,), plans | hook)
    classes = [found for found in classes if issubclass(found, Bot)] or classes
    if leaves := [c for c in classes if not any(c in other.__mro__[1:] for other in classes)]:
        return leaves[-1]
    functions = [name for name, found in names.items() if callable(found)]
    hints = "".join(f" ({remark})" for remark in misspellings(functions, (), method=False))
    lacks = "no subclass of battlerange.Bot, and no plan_motion or plan_fire function"
    raise Fault(f"has {lacks}{hints}")


def _steady_hash(record: Struct) -> int:
    """The usual one mixes in addresses, so a set of contacts would change order from run to run."""
    return hash(tuple(field for field in astuple(record) if isinstance(field, str | int | float)))


class _Folder(MetaPathFinder):
    """Makes the bot's folder a package, for relative imports and for those by its own name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name not in (_PACKAGE, self._folder.name):
            return None
        if (start := self._folder / "__init__.py").is_file():
            return spec_from_file_location(name, start)
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(self._folder)]
        return spec


class _NumpySeeder(MetaPathFinder):
    """Seeds numpy's global generator as it is imported, which may be in the middle of a match."""

    def __init__(self, seed: int) -> None:
        self._seed = seed % 2**32

    def find_spec(self, name: str, path: Any, *_: object, **__: object) -> ModuleSpec | None:
        seed = self._seed

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                module.seed(seed)

        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.origin:
            spec.loader = Loader(name, spec.origin)
        return spec


if __name__ == "__main__":
    main(Path(sys.argv[1]), fork="--fork" in sys.argv[2:])
