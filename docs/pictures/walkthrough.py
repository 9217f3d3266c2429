"""Plays "Your first battle" in the real client, with the command and the keys that the page gives.

The manual's pictures are taken along the way, and a test checks what the page says will happen.
"""

import asyncio
import re
import shlex
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from textual.pilot import Pilot
from textual.strip import Strip

from battlerange import cli
from battlerange.interactive import client
from brg_engine.types.views import Phase
from brg_protocol.storage import home
from brg_tui.app import GameApp
from brg_tui.battle.screen import BattleScreen
from brg_tui.model.games import Connecting
from brg_tui.profile.preferences import Profile
from brg_tui.visit.screen import VisitScreen

PAGE = Path(__file__).parents[1] / "playing" / "first-battle.md"
SIZE = (80, 24)

_STEP = re.compile(r"^\d+\. \*\*Press (.*?)\*\*(.*(?:\n(?: .*)?$)*)", re.M)
_KEYS = {"Enter": "enter", "→": "right"}
_PATIENCE = 60  # seconds
_GLANCE = 0.02  # seconds


class Step(NamedTuple):
    keys: list[str]
    quotes: list[str]  # the phrases that the page says are then on the screen
    picture: str | None  # the file that shows that screen


def steps() -> list[Step]:
    found = []
    for presses, text in _STEP.findall(PAGE.read_text("utf-8")):
        keys = [_KEYS.get(key, key) for key in re.findall("`(.+?)`", presses)]
        quotes = [quote for quote in re.findall("`(.+?)`", text) if len(quote) > 2]
        picture = re.search(r"\(\.\./pictures/(.+?)\)", text)
        times = 4 if "four times" in presses else 1
        found.append(Step(keys * times, quotes, picture[1] if picture else None))
    return found


class Player:
    """Presses keys, and reads the screen."""

    def __init__(self, pilot: Pilot[Any]) -> None:
        self.pilot = pilot

    @property
    def rows(self) -> list[Strip]:
        return self.pilot.app.screen._compositor.render_strips()

    @property
    def text(self) -> str:
        return "\n".join(row.text for row in self.rows)

    @property
    def screen(self) -> BattleScreen:
        return next(s for s in self.pilot.app.screen_stack if isinstance(s, BattleScreen))

    async def sees(self, text: str) -> None:
        await self._until(lambda: text in self.text)

    async def press(self, key: str) -> None:
        """In a battle. After Enter, it waits until the game wants orders again."""
        battle = self.screen.battle
        before = battle.view
        await self.pilot.press(key)
        if key == "enter":
            await self._until(lambda: battle.view is not before and battle.sealed is None)

    async def watch(self) -> None:
        """Waits for the playback of the last phase to end."""
        await self._until(lambda: self.screen.battle.playback.clip is None)
        await self.pilot.pause()

    async def finish(self) -> None:
        """Does as the page's "Finish the battle" says."""
        battle = self.screen.battle
        while battle.view.result is None:
            if battle.view.phase is Phase.MOTION:
                await self.press("a")
            await self.press("enter")
        await self.sees("decided it")

    async def _until(self, is_so: Callable[[], bool]) -> None:
        try:
            async with asyncio.timeout(_PATIENCE):
                while not is_so():
                    await asyncio.sleep(_GLANCE)
        except TimeoutError:
            raise TimeoutError(f"the client got no further than this:\n{self.text}") from None


@asynccontextmanager
async def first_battle() -> AsyncIterator[Player]:
    """The client at the battle's first turn, with animation off."""
    async with _game_of_the_page() as connection:
        visit = partial(VisitScreen, nullcontext(connection), is_recorded=True)
        app = GameApp(Profile(home()), visit)
        app.preferences.animation = 0
        async with app.run_test(size=SIZE) as pilot:
            player = Player(pilot)
            await player.sees("Turn 1")
            await pilot.pause()
            yield player


def _game_of_the_page() -> Connecting:
    """Runs the page's command as far as the point where it would take over the terminal."""
    command = next(line for line in PAGE.read_text("utf-8").splitlines() if line.startswith("brg "))
    with patch.object(client, "require_terminal"), patch.object(client, "run_game") as run_game:
        cli.app([*shlex.split(command)[1:], "--name", "You"], standalone_mode=False)
    game: Connecting = run_game.call_args.args[0]
    return game
