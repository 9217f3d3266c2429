"""What counts as a clean refusal, as quick, and as usable."""

import asyncio
import io
import signal
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from textual.screen import Screen

from brg_auto.registry import usual_bot
from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_protocol.storage import home
from brg_tui.app import GameApp
from brg_tui.profile.preferences import Profile

SAMPLES = Path(__file__).parents[2] / "tests" / "samples"

T = TypeVar("T")
Case = Callable[[Random, Path], Iterator[bool]]  # says of each input whether it was accepted


class TooSlow(SystemExit):
    """Of the one kind that neither the server's guards nor asyncio will swallow."""


def step(seconds: float = 2) -> None:
    """What follows has this much CPU time, or with 0 any amount."""

    def stop(*_: object) -> None:
        raise TooSlow(f"a step took over {seconds} seconds")

    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)


def offered(path: Path, data: bytes, read: Callable[[Path], T]) -> T | None:
    """What the reader makes of a file, or None if it refuses. It may rename a damaged file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    step()
    try:
        result = read(path)
    except InputError:
        result = None
    kept = path.parent.glob(f"{path.stem}*{path.suffix}")
    assert any(each.read_bytes() == data for each in kept), "the file was lost"
    step()
    return result


def play_turn(match: Match) -> None:
    bots = {seat: usual_bot(match.briefing(seat)) for seat in match.active_seats()}
    for _ in range(2):
        if match.result is None:
            step()
            match.record({seat: bot.decide(match.view(seat)) for seat, bot in bots.items()})


def show(screen: Callable[[], Screen[Any]], keys: str) -> None:
    """Opens the real screen with no terminal, and presses these keys."""

    async def press() -> None:
        app = GameApp(Profile(home()), screen)
        async with app.run_test(size=(120, 40)) as pilot:
            for key in keys.split():
                step()
                if app.is_running and not app.return_code:
                    await pilot.press(key)

    step()
    with redirect_stderr(io.StringIO()):  # Textual prints a fault as well as raising it
        asyncio.run(press())
