"""The child in which a user's Python bot runs. It speaks the lines that any `exec:` bot does."""

import os
import random
import sys
import threading
import traceback
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import BinaryIO

import msgspec

from brg_auto.base import Bot
from brg_auto.bot import Decider
from brg_engine.types.orders import HOLD
from brg_engine.types.views import Briefing, View
from brg_maps.document import read_text

_PLANS = ("plan_motion", "plan_fire")


class Question(View, frozen=True):
    """A line of input: a view which, if it is the first of a match, has the briefing too."""

    briefing: Briefing | None = None


class _NoBot(Exception):
    pass


def load(path: Path, briefing: Briefing) -> Decider:
    """Runs the file afresh, so that no match depends on those that came before it."""
    random.seed(briefing.bot_seed)
    module = sys.modules["__bot__"] = ModuleType("__bot__")
    module.__file__ = str(path)
    exec(compile(read_text(path), path, "exec", dont_inherit=True), vars(module))
    classes = [
        found
        for found in vars(module).values()
        if isinstance(found, type) and found.__module__ == "__bot__" and hasattr(found, "decide")
    ]
    if classes:
        bot: Decider = classes[-1](briefing)
    elif plans := {name: vars(module)[name] for name in _PLANS if name in vars(module)}:
        bot = type("Functions", (Bot,), plans)(briefing)
    else:
        raise _NoBot("has no subclass of battlerange.Bot, and no plan_motion or plan_fire function")
    return bot


def serve(path: Path, lines: "SimpleQueue[bytes]", answers: BinaryIO) -> None:
    bot: Decider | None = None
    briefing: Briefing | None = None
    while True:
        question = msgspec.json.decode(lines.get(), type=Question)
        if question.briefing:
            bot, briefing = None, question.briefing
        assert briefing is not None
        try:
            bot = bot or load(path, briefing)
            orders = bot.decide(View(*msgspec.structs.astuple(question)[:-1]))
            answer = msgspec.json.encode(HOLD if orders is None else orders)
        except _NoBot as error:
            answer = msgspec.json.encode({"error": str(error)})
        except (Exception, SystemExit) as error:
            answer = msgspec.json.encode({"error": _account_of(error)})
        sys.stdout.flush()
        answers.write(answer + b"\n")
        answers.flush()


def _account_of(error: BaseException) -> str:
    """The traceback, from the first frame that is the author's."""
    trace, ours = error.__traceback__, str(Path(__file__).parents[1])
    while trace and trace.tb_next and trace.tb_frame.f_code.co_filename.startswith(ours):
        trace = trace.tb_next
    text = "".join(traceback.format_exception(type(error), error, trace))[-8000:]
    return f"raised {type(error).__name__}\n{text}".encode(errors="replace").decode()


def main(path: Path) -> None:
    """The bot gets stderr for its stdout and nothing for its stdin, so it may print freely."""
    questions, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.path.append(str(path.parent))  # last, so that a neighbor cannot stand in for a library
    lines: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        for line in questions:
            lines.put(line)
        os._exit(0)  # the parent has gone, perhaps while the bot is in an endless loop

    threading.Thread(target=listen, daemon=True).start()
    serve(path, lines, answers)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
