"""The client: follows a session from the waiting room through the battle to the result."""

import os
from collections.abc import Callable

from rich.console import Console
from textual.app import App
from textual.binding import Binding
from textual.screen import Screen

from brg_engine.errors import InputError
from brg_protocol.errors import LinkError
from brg_protocol.messages import Lobby, Start, Update
from brg_protocol.seat import News
from brg_protocol.session import Outage, Session
from brg_tui.map.palette import GLYPHS_ONLY, palette_for
from brg_tui.model.battle import Battle
from brg_tui.screens.battle import BattleScreen
from brg_tui.screens.waiting import WaitingScreen


class ClientApp(App[Exception]):
    """Exits with the error that ended the session, if one did."""

    TITLE = "Battle Range"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True)]

    def __init__(self, session: Session, on_rematch: Callable[[], None] = lambda: None) -> None:
        self._palette = palette_for(None if "NO_COLOR" in os.environ else _color_system())
        super().__init__(ansi_color=self._palette is GLYPHS_ONLY)
        self.battle: BattleScreen | None = None
        self._session = session
        self._on_rematch = on_rematch
        self._waiting = WaitingScreen()
        self._start: Start | None = None
        self._has_result = False
        self._lost: Exception | None = None

    async def on_mount(self) -> None:
        await self.push_screen(self._waiting)
        self.run_worker(self._listen())

    async def action_rematch(self) -> None:
        if self._lost:
            self.exit(self._lost)
        elif self._has_result:
            self.battle, self._start, self._has_result = None, None, False
            self._waiting = WaitingScreen()
            await self._replace_screens(self._waiting)
            self._session.sit_again()
            self._on_rematch()

    async def _listen(self) -> None:
        try:
            while True:
                await self._handle(await self._session.next())
        except (InputError, LinkError) as error:
            self._lost = error
            if not self._has_result:  # a result stays on screen, whatever becomes of the server
                self.exit(error)

    async def _handle(self, news: News | Outage) -> None:
        if self._has_result:
            return
        if isinstance(news, Start):
            self._start = news
        elif isinstance(news, Lobby):
            self._waiting.show(news)
        elif self.battle:
            if isinstance(news, Outage):
                self.battle.battle.outage = news.reason
            else:
                self.battle.battle.hear(news)
            self.battle.redraw()
        elif isinstance(news, Outage):
            self._waiting.show_outage(news.reason)
        elif isinstance(news, Update) and self._start:
            screen = BattleScreen(Battle(self._start, news, self._session.submit), self._palette)
            await self._replace_screens(screen)
            self.battle = screen
        self._has_result = isinstance(news, Update) and news.view.result is not None

    async def _replace_screens(self, screen: Screen[None]) -> None:
        while len(self.screen_stack) > 2:  # the default screen, and the one to replace
            await self.pop_screen()
        await self.switch_screen(screen)


def _color_system() -> str | None:
    return Console(force_terminal=True).color_system
