"""The client: follows a session from the list of matches, through a lobby, to the result."""

from pathlib import Path
from typing import Any

from msgspec.structs import replace
from textual.screen import Screen

from brg_engine.errors import InputError
from brg_protocol.client.seat import News, ReplayFile
from brg_protocol.client.session import Outage, Session, as_error
from brg_protocol.errors import LinkError
from brg_protocol.messages import Listing, Refused, Remark, Roster, Sit, Start, Status, Update
from brg_protocol.replay import SUFFIX
from brg_protocol.storage import home, write_atomically
from brg_tui.base import GameApp
from brg_tui.model.battle import Battle
from brg_tui.model.company import Company
from brg_tui.screens.battle import BattleScreen
from brg_tui.screens.chat import ChatScreen
from brg_tui.screens.lobby import LobbyScreen
from brg_tui.screens.matches import MatchesScreen
from brg_tui.screens.prompt import Confirm
from brg_tui.viewer import open_replay
from brg_tui.words import capital

_NOTE_SECONDS = 15


class ClientApp(GameApp[Exception]):
    """Exits with the error that ended the session, if one did.

    With `browse`, leaving a match leads to the server's list, and not out.
    """

    def __init__(
        self,
        session: Session,
        sit: Sit,
        *,
        browse: bool = False,
        solo: bool = False,
        invitation: str = "",
    ) -> None:
        super().__init__()
        self.company = Company(session.command, solo=solo)
        self.battle: BattleScreen | None = None
        self.replay: Path | None = None
        self._session = session
        self._sit = sit
        self._browse = browse
        self._invitation = invitation
        self._waiting: MatchesScreen | LobbyScreen | None = None
        self._start: Start | None = None
        self._has_result = False
        self._lost: Exception | None = None

    async def on_mount(self) -> None:
        await self._wait_in(MatchesScreen(self._choose) if self._session.is_browsing else None)
        self.run_worker(self._listen())

    async def action_rematch(self) -> None:
        if self._lost:
            self.exit(self._lost)
        elif self._has_result:
            await self._wait_in(None)
            self._session.sit_again()

    async def action_leave(self) -> None:
        if self._browse and not isinstance(self._waiting, MatchesScreen) and not self._lost:
            await self._wait_in(MatchesScreen(self._choose))
            self._session.sit(None)
        elif (
            self._invitation and isinstance(self._waiting, MatchesScreen) and self._waiting.matches
        ):
            question = (
                "You are the host, so leaving pauses every match until you host again. Leave?"
            )
            self.push_screen(Confirm(question), lambda leave: self.exit() if leave else None)
        else:
            self.exit()

    def action_watch_replay(self) -> None:
        if self.replay:
            open_replay(self, self.replay)
        else:
            self.notify("The replay has not arrived.")

    async def give_up(self, error: Exception) -> None:
        await self._let_typing_end(error)
        self.exit(error)

    async def _let_typing_end(self, error: Exception) -> None:
        """The rest of a line of chat would be commands to whatever came next."""
        if isinstance(chat := self.screen, ChatScreen):
            note = f"{capital(str(error))}. Your line cannot be sent; Esc goes on."
            self.notify(note, severity="error", timeout=_NOTE_SECONDS, markup=False)
            await chat.closed.wait()

    async def _choose(self, match: str | None, watch: bool, after: str | None) -> None:
        """No match means a new one, for which the player gives up any seat in `after`."""
        await self._wait_in(None)
        self._session.sit(
            replace(self._sit, match=match, create=match is None, watch=watch, after=after)
        )

    async def _listen(self) -> None:
        try:
            while True:
                await self._handle(await self._session.next())
        except (InputError, LinkError) as error:
            self._lost = error
            if not self._has_result:  # a result stays on screen, whatever becomes of the server
                await self.give_up(error)

    async def _handle(self, news: News | Outage) -> None:
        error = None if self._has_result else as_error(news)
        if error and self._browse:
            await self._let_typing_end(error)
            await self._wait_in(MatchesScreen(self._choose, str(error)))
            self._session.sit(None)
        elif error:
            raise error
        elif isinstance(news, ReplayFile):
            self._keep(news)
        elif isinstance(news, Start):
            self._start = news
        elif isinstance(news, Update) and self._start and not self.battle:
            battle = Battle(self._start, news, self._session.submit, self.company, self.preferences)
            screen = BattleScreen(battle)
            await self._replace_screens(screen)
            self.battle, self._waiting = screen, None
        else:
            self._pass_on(news)
        self._has_result |= isinstance(news, Update) and news.view.result is not None

    def _pass_on(self, news: News | Outage) -> None:
        self.company.outage = news.reason if isinstance(news, Outage) else ""
        if isinstance(news, Roster | Remark):
            self.company.hear(news)
        if self.battle:
            if isinstance(news, Update | Status | Refused):
                self.battle.battle.hear(news)
            self.battle.redraw()
        elif isinstance(self._waiting, LobbyScreen):
            self._waiting.redraw(news.reason if isinstance(news, Refused) else None)
        elif self._waiting and isinstance(news, Listing | Outage):
            self._waiting.show(news)

    def _keep(self, file: ReplayFile) -> None:
        path = home() / "replays" / f"{file.name}{SUFFIX}"
        try:
            write_atomically(path, file.data)
            self.replay = path
        except OSError as error:
            self.notify(f"The replay could not be saved: {error.strerror}", markup=False)

    async def _wait_in(self, matches: MatchesScreen | None) -> None:
        """Puts away any match, and shows the list of matches or else a lobby."""
        self.battle, self._start, self._has_result, self.replay = None, None, False, None
        self.company = Company(self._session.command, solo=self.company.solo)
        self._waiting = None
        screen = matches or LobbyScreen(self.company, self._sit.blueprints, self._invitation)
        await self._replace_screens(screen)
        self._waiting = screen

    async def _replace_screens(self, screen: Screen[Any]) -> None:
        """A line of chat that is being typed stays open over the new screen."""
        with self.keys_held_back():
            top = self.screen
            while len(self.screen_stack) > 2:  # the default screen, and the one to replace
                await self.pop_screen()
            await (self.switch_screen if len(self.screen_stack) > 1 else self.push_screen)(screen)
            if isinstance(top, ChatScreen) and not top.is_sent:
                await top.copy().open(self)
