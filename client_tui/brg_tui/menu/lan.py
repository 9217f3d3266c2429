"""The list of games on the LAN."""

import asyncio

from rich.text import Text
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from brg_protocol.client.errands import errand
from brg_protocol.club import Glance
from brg_protocol.discovery import LanGame
from brg_protocol.errors import LinkError, Refusal
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import FAINT, STRONG, WARN
from brg_tui.model.games import Games
from brg_tui.model.words import counted
from brg_tui.widgets.form import ListScreen, titled

_GLANCE_SECONDS = 5


class LanScreen(ListScreen[LanGame | bool]):
    """Answers with a game, or with True if the player would rather type an address."""

    BINDINGS = [back()]

    def __init__(self, games: Games) -> None:
        super().__init__(titled("Join", "games on the LAN appear here by themselves"))
        self._browse = games.browse
        self._games: dict[str | None, LanGame] = {}
        self._glances: dict[str, Glance] = {}
        self._asked: set[LanGame] = set()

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
            self.heading.update(titled("Join", f"cannot look for games: {error.strerror}"))

    def _show(self, games: list[LanGame]) -> None:
        if not self._games:
            self.options.highlighted = None  # so that the first game found is the one chosen
        self._games = {game.server: game for game in games}
        for game in set(games) - self._asked:
            self._asked.add(game)
            self.run_worker(self._keep_glancing(game))
        self._list()

    async def _keep_glancing(self, game: LanGame) -> None:
        """A server that does not answer, or is of release 0.1.0, is listed by its name alone."""
        while game in self._games.values():
            try:
                async with errand(game.address, game.server) as visit:
                    self._glances[game.server] = await visit.glance()
            except (LinkError, Refusal):
                self._glances.pop(game.server, None)
            self._list()
            await asyncio.sleep(_GLANCE_SECONDS)
        self._asked.remove(game)

    def _list(self) -> None:
        found = [
            Option(_about_game(game, self._glances.get(game.server)), id=game.server)
            for game in self._games.values()
        ]
        self.options.refill([*found, Option(Text("Type an address…"), id="type")])


def _about_game(game: LanGame, glance: Glance | None) -> Text:
    """Always two lines, so that no game moves under the mouse when its server answers."""
    title = Text.assemble((game.name, STRONG), (f"  {game.address}", FAINT))
    if glance is None:
        return title.append("\n ")
    title.append(*("  needs a password", WARN) if glance.password else ("  no password", FAINT))
    people = counted(glance.people, "player") if glance.people else "nobody is there"
    playing = f", {glance.matches} {'match' if glance.matches == 1 else 'matches'} in play"
    names = f": {', '.join(glance.names)}" * bool(glance.names)
    return title.append(f"\n  {people}{playing * bool(glance.matches)}{names}")
