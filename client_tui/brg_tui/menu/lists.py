"""The menu's two lists: games on the LAN, and saved replays."""

import asyncio
from datetime import datetime
from pathlib import Path

from rich.text import Text
from textual.binding import Binding
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from brg_engine.errors import InputError
from brg_protocol.discovery import LanGame
from brg_protocol.replay import SUFFIX, read_replay
from brg_tui.battle.replay import open_replay
from brg_tui.look.colors import BAD, FAINT, STRONG
from brg_tui.model.games import Games
from brg_tui.widgets.form import ListScreen

_MOST_REPLAYS = 200
_BACK = Binding("q,escape", "dismiss", "Back", key_display="q")


class LanScreen(ListScreen[LanGame | bool]):
    """Answers with a game, or with True if the player would rather type an address."""

    BINDINGS = [_BACK]

    def __init__(self, games: Games) -> None:
        super().__init__("Games on the LAN appear here by themselves.")
        self._browse = games.browse
        self._games: dict[str | None, LanGame] = {}

    def on_mount(self) -> None:
        self._show([])
        self.run_worker(self._look())

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._games.get(event.option.id, True))

    async def _look(self) -> None:
        try:
            async with self._browse(self._show):
                await asyncio.Future()
        except OSError as error:
            self.heading.update(Text(f"Cannot look for games: {error.strerror}", STRONG))

    def _show(self, games: list[LanGame]) -> None:
        if not self._games:
            self.options.highlighted = None  # so that the first game found is the one chosen
        self._games = {game.server: game for game in games}
        found = [
            Option(Text.assemble((game.name, STRONG), (f"  {game.address}", FAINT)), id=game.server)
            for game in games
        ]
        self.options.refill([*found, Option(Text("Type an address…"), id="type")])


class ReplaysScreen(ListScreen[None]):
    BINDINGS = [_BACK]

    def __init__(self, folder: Path) -> None:
        saved = sorted(folder.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
        self._paths = saved[:_MOST_REPLAYS]
        super().__init__(
            "Your replays, the latest first." if saved else "No match has left a replay yet."
        )

    def on_mount(self) -> None:
        times = (datetime.fromtimestamp(path.stat().st_mtime) for path in self._paths)
        self.options.refill([Option(f"{time:%A %d %B %Y, %H:%M}") for time in times])

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        """Only the one under the cursor is opened, since each takes a moment to read."""
        try:
            replay = read_replay(self._paths[event.option_index])
            names = ", ".join(dict.fromkeys(seat.name for seat in replay.setup.seats))
            self.heading.update(Text.assemble((replay.description, STRONG), (f"\n{names}", FAINT)))
        except InputError as error:
            self.heading.update(Text(str(error), BAD))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        open_replay(self.app, self._paths[event.option_index])
