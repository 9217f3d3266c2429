"""Times a key to its repaint in the battle screen at 140x42, beside a full-screen `Static`.

Run it as `python -m benchmarks.repaint`. Both are timed from posting the key to the end of the
last frame that it causes, with the frame turned into the terminal's escape sequences. The time is
the process's own CPU time, which other work on the machine disturbs less than the clock's.
"""

import asyncio
import os
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from random import Random
from statistics import median, quantiles
from typing import Any

from rich.console import RenderableType
from rich.style import Style
from rich.text import Text
from textual import events
from textual._compositor import CompositorUpdate
from textual.app import App, ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from brg_auto.auto import Auto
from brg_engine.geometry import RANGE, distance
from brg_engine.rulebook.ground import ground_for
from brg_engine.types.scenario import Scenario, Side, squad
from brg_engine.types.views import Phase, View
from brg_lab.practice import Practice
from brg_maps.catalog import load_design, load_map, load_rules
from brg_protocol.storage import home
from brg_tui.app import GameApp
from brg_tui.battle.screen import BattleScreen
from brg_tui.look.palette import TRUE_COLOR
from brg_tui.map.looks import look_of
from brg_tui.map.picture import Picture
from brg_tui.model.battle import Battle
from brg_tui.profile.preferences import Profile

SIZE = (140, 42)
KEYS = 100
QUIET_SECONDS = 0.15
OPPOSITES = {"left": "right", "right": "left", "up": "down", "down": "up"}
CLOSE = 12 * RANGE
# What is steered, whether the enemy is close, and the keys that are pressed first.
CASES = {
    "a Lancer at first contact": ("lancer", False, ()),
    "a Lancer in a close fight": ("lancer", True, ()),
    "the same with danger shown": ("lancer", True, ("d",)),
    "a Hawk": ("hawk", False, ()),
}


class Timed(App[None]):
    painted = 0.0  # by the clock
    spent = 0.0  # CPU time, at that moment

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if isinstance(renderable, CompositorUpdate):
            renderable.render_segments(self.console)
            self.painted, self.spent = time.perf_counter(), time.process_time()
        super()._display(screen, renderable)


class TimedBattle(Timed, GameApp):
    def __init__(self, design: str, close: bool) -> None:
        super().__init__(Profile(home()), lambda: BattleScreen(self._battle))
        rules = load_rules()
        sides = ((1, [design]), (1, ["gunner", "mortar"]), (2, ["raider", "lancer", "archer"]))
        squads = [(team, tuple(load_design(d, rules, 1000) for d in ds)) for team, ds in sides]
        seats = (
            Side("x", t, squad(ds, len(ds)), "easy" if n else None)
            for n, (t, ds) in enumerate(squads)
        )
        match = Practice(Scenario(rules, load_map("hills"), tuple(seats)), 1)
        bot = Auto(match.start.briefing)
        while not is_met(view := match.update().view, close):
            match.resolve(bot.decide(view))
        self._battle = Battle(match.start, match.update())


def is_met(view: View, close: bool) -> bool:
    near = [c for c in view.contacts if not close or distance(view.units[0].at, c.at) <= CLOSE]
    return view.phase is Phase.MOTION and bool(near)


class TimedStatic(Timed):
    """The same terrain in the same colors, two columns a cell, redrawn whole for each key."""

    presses = 0

    def compose(self) -> ComposeResult:
        yield Static()

    def on_key(self) -> None:
        self.presses += 1
        field, text = terrain_cells(), Text()
        for y in range(SIZE[1]):
            row = field[y % len(field)]
            cells = (row[(x + self.presses) % len(row)] for x in range(SIZE[0] // 2))
            for style, run in groupby(cells, key=lambda cell: cell[1]):
                text.append("".join(glyphs for glyphs, _ in run), style)
            text.append("\n" * (y < SIZE[1] - 1))
        self.query_one(Static).update(text)


@cache
def terrain_cells() -> list[list[tuple[str, Style]]]:
    ground = ground_for(load_map("hills"), load_rules())
    picture = Picture(ground, None, None)
    rows = (
        [look_of(picture, TRUE_COLOR, (x, y), lit=True) for x in range(ground.width)]
        for y in range(ground.height)
    )
    return [[(c.text, Style(color=c.color, bgcolor=c.paper)) for c in row] for row in rows]


async def key_times(app: Timed, keys: Sequence[str]) -> list[float]:
    times = []
    async with app.run_test(size=SIZE):
        await asyncio.sleep(1)
        for key in keys:
            start, spent = time.perf_counter(), time.process_time()
            app.post_message(events.Key(key, None))
            while time.perf_counter() - max(start, app.painted) < QUIET_SECONDS:
                await asyncio.sleep(QUIET_SECONDS)
            if app.painted > start:
                times.append(1000 * (app.spent - spent))
    return times


async def main() -> None:
    rng, keys = Random(1), []
    while len(keys) < KEYS:  # out and back, so that the cursor stays where a player's would
        steps = [rng.choice(list(OPPOSITES)) for _ in range(5)]
        keys += steps + [OPPOSITES[step] for step in steps]
    static = median(await key_times(TimedStatic(), keys[:20]))
    print(f"A full-screen Static: a median of {static:.1f} ms")
    for name, (design, close, first) in CASES.items():
        times = await key_times(TimedBattle(design, close), [*first, *keys])
        print(
            f"Steering {name}: a median of {median(times):.1f} ms, "
            f"{median(times) / static:.2f} of that; "
            f"nine keys in ten within {quantiles(times, n=10)[-1]:.1f} ms; "
            f"the slowest {max(times):.0f} ms"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"BRG_HOME": folder, "COLORTERM": "truecolor"}
        asyncio.run(main())
