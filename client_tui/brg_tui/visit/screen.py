"""Follows a connection from the list of matches, through a lobby, to the result."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.types.views import Result
from brg_protocol.client.errands import errand
from brg_protocol.client.seat import News, ReplayFile
from brg_protocol.client.session import Outage, as_error
from brg_protocol.errors import LinkError
from brg_protocol.messages import (
    Listing,
    Preview,
    Refused,
    Remark,
    Roster,
    Sit,
    Start,
    Status,
    Update,
)
from brg_protocol.replay import SUFFIX
from brg_protocol.storage import write_atomically
from brg_tui.app import game_of
from brg_tui.battle.replay import open_replay
from brg_tui.battle.screen import BattleScreen
from brg_tui.dialogs.chat import ChatScreen
from brg_tui.dialogs.prompt import Confirm
from brg_tui.look.colors import FAINT
from brg_tui.model.battle import Battle
from brg_tui.model.games import Connecting
from brg_tui.model.players import Players
from brg_tui.model.words import capital
from brg_tui.profile.record import BattleEntry
from brg_tui.visit.entry import entry_for
from brg_tui.visit.lobby import LobbyScreen
from brg_tui.visit.matches import MatchesScreen
from brg_tui.visit.standings import StandingsScreen

_NOTE_SECONDS = 15
_WATCH_SECONDS = 0.25


class VisitScreen(Screen[Exception]):
    """Lies under the screens that it opens, and answers with the error that ended it, if any."""

    def __init__(self, connecting: Connecting, *, is_recorded: bool = False) -> None:
        """With `is_recorded`, each match that the player finishes goes into their record."""
        super().__init__(id="visit", classes="centered")
        self.battle: BattleScreen | None = None
        self.replay: Path | None = None
        self._connecting = connecting
        self._is_recorded = is_recorded
        self._entry: BattleEntry | None = None  # of the match that has just ended
        self._is_connected = False
        self._arranging = asyncio.Lock()  # a change of screens must not be cut short
        self._ended: asyncio.Future[Exception | None] = asyncio.Future()
        self._waiting: MatchesScreen | LobbyScreen | None = None
        self._start: Start | None = None
        self._has_result = False
        self._lost: Exception | None = None
        self._way_back: Sit | None = None  # the place that was left to ask for a bot's seat
        self._declined: Refused | None = None  # that seat's refusal, which may come more than once

    def compose(self) -> ComposeResult:
        yield Static(Text("One moment…", FAINT), id="moment")

    def on_mount(self) -> None:
        # Not a worker, which Textual would cancel at Ctrl-C before the game had been put away.
        self._holding = asyncio.create_task(self._hold_connection())
        self.run_worker(self._answer())

    async def on_unmount(self) -> None:
        self.workers.cancel_node(self)
        self._end()
        if not self._is_connected:
            self._holding.cancel()
        await asyncio.wait([self._holding])

    async def action_rematch(self) -> None:
        if self._lost:
            self._end(self._lost)
        elif self._has_result:
            await self._wait_in(None)
            self._session.sit_again()

    async def action_leave(self) -> None:
        matches = self._waiting if isinstance(self._waiting, MatchesScreen) else None
        if self._connection.browse and not (matches or self._lost):
            await self._browse()
        elif self._connection.invitation and matches and matches.matches:
            question = (
                "You are the host, so leaving pauses every match until you host again. Leave?"
            )
            self.app.push_screen(Confirm(question), lambda leave: self._end() if leave else None)
        else:
            self._end()

    async def action_take_over(self) -> None:
        """Leaves a lobby for the match that it offers, or stops watching to play."""
        roster = self.players.roster
        if roster and (roster.offer or roster.can_take_over):
            await self._wait_in(None)
            self._way_back = self._session.request
            self._session.take_over(roster.offer.id if roster.offer else roster.match)

    def action_standings(self) -> None:
        session = self._session
        if not isinstance(self.app.screen, StandingsScreen):
            visit = partial(errand, session.address, session.server, session.hello)
            self.app.push_screen(StandingsScreen(visit))

    def action_watch_replay(self) -> None:
        if self.replay:
            open_replay(self.app, self.replay)
        else:
            self.notify("The replay has not arrived.")

    async def _hold_connection(self) -> Exception | None:
        try:
            async with self._connecting as self._connection:
                self._session, self._is_connected = self._connection.session, True
                self.run_worker(self._listen(), group="news")
                self.run_worker(self._watch_server(), group="news")
                if error := await self._ended:
                    raise error  # through the connection, which then keeps what it can
        except (InputError, LinkError, OSError) as error:
            return error
        finally:
            self._end()
        return None

    async def _answer(self) -> None:
        await asyncio.wait([self._ended])
        async with self._arranging:
            self.workers.cancel_group(self, "news")
        await self._replace_screens(None)
        self.dismiss(await asyncio.shield(self._holding))

    def _end(self, error: Exception | None = None) -> None:
        if not self._ended.done():
            self._ended.set_result(error)

    async def _watch_server(self) -> None:
        while (reason := self._connection.failure()) is None:
            await asyncio.sleep(_WATCH_SECONDS)
        await self._give_up(LinkError(reason))

    async def _give_up(self, error: Exception) -> None:
        await self._let_typing_end(error)
        self._end(error)

    async def _let_typing_end(self, error: Exception) -> None:
        """The rest of a line of chat would be commands to whatever came next."""
        if isinstance(chat := self.app.screen, ChatScreen):
            note = f"{capital(str(error))}. Your line cannot be sent; Esc goes on."
            self.notify(note, severity="error", timeout=_NOTE_SECONDS, markup=False)
            await chat.closed.wait()

    async def _browse(self, trouble: str = "") -> None:
        await self._wait_in(self._matches(trouble))
        self._session.sit(None)

    def _matches(self, trouble: str = "") -> MatchesScreen:
        return MatchesScreen(self._connection.sit, self._sit, trouble)

    async def _sit(self, request: Sit) -> None:
        await self._wait_in(None)
        self._session.sit(request)

    async def _listen(self) -> None:
        await self._wait_in(self._matches() if self._session.is_browsing else None)
        try:
            while True:
                await self._handle(await self._session.next())
        except (InputError, LinkError) as error:
            self._lost = error
            if not self._has_result:  # a result stays on screen, whatever becomes of the server
                await self._give_up(error)

    async def _handle(self, news: News | Outage) -> None:
        error = None if self._has_result else as_error(news)
        if error and isinstance(news, Refused) and (self._way_back or news == self._declined):
            self._go_back(news)
        elif error and self._connection.browse:
            await self._let_typing_end(error)
            await self._browse(str(error))
        elif error:
            raise error
        elif isinstance(news, ReplayFile):
            self._keep(news)
            await self._save_entry()
        elif isinstance(news, Start):
            self._start, self._way_back = news, None
        elif isinstance(news, Update) and self._start and not self.battle:
            screen = BattleScreen(Battle(self._start, news, self._session.submit, self.players))
            await self._replace_screens(screen)
            self.battle, self._waiting = screen, None
        else:
            self._pass_on(news)
        if isinstance(news, Update) and news.view.result and not self._has_result:
            self._has_result = True
            await self._enter(news.view.result)

    async def _enter(self, result: Result) -> None:
        """At once, and not when the result is shown, since the player may leave before that."""
        if self._is_recorded and self._start and self.battle:
            names, solo = self.battle.battle.names, self._connection.solo
            self._entry = entry_for(self._start, names, result, solo=solo)
            await self._save_entry()

    async def _save_entry(self) -> None:
        if self._entry:
            record = game_of(self).profile.record
            try:
                await asyncio.to_thread(record.enter_battle, self._entry, self.replay)
            except InputError as error:
                self._entry, note = None, f"This battle is not in your record: {error}."
                self.notify(note, severity="warning", timeout=_NOTE_SECONDS, markup=False)

    def _go_back(self, refusal: Refused) -> None:
        """The server has kept the old place, since it gave no new one."""
        if self._way_back:
            self._session.sit(self._way_back)
            self._way_back, self._declined = None, refusal
            note = f"You could not take over: {refusal.reason}."
            self.notify(note, severity="warning", timeout=_NOTE_SECONDS, markup=False)

    def _pass_on(self, news: News | Outage) -> None:
        self.players.outage = news.reason if isinstance(news, Outage) else ""
        if isinstance(news, Roster):
            self._declined = None
        if isinstance(news, Roster | Remark | Preview):
            self.players.hear(news)
        if self.battle:
            if isinstance(news, Update | Status | Refused):
                self.battle.battle.hear(news)
            self.battle.redraw()
        elif isinstance(self._waiting, LobbyScreen):
            self._waiting.redraw(news.reason if isinstance(news, Refused) else None)
        elif self._waiting and isinstance(news, Listing | Outage):
            self._waiting.show(news)

    def _keep(self, file: ReplayFile) -> None:
        path = game_of(self).profile.replays / f"{file.name}{SUFFIX}"
        try:
            write_atomically(path, file.data)
            self.replay = path
        except OSError as error:
            self.notify(f"The replay could not be saved: {error.strerror}", markup=False)

    async def _wait_in(self, matches: MatchesScreen | None) -> None:
        """Puts away any match, and shows the list of matches or else a lobby."""
        self.battle, self._start, self._has_result, self.replay = None, None, False, None
        self._entry = None
        self.players = Players(self._session.command, solo=self._connection.solo)
        self._waiting, self._way_back, sit = None, None, self._connection.sit
        screen = matches or LobbyScreen(self.players, sit.blueprints, self._connection.invitation)
        await self._replace_screens(screen)
        self._waiting = screen

    async def _replace_screens(self, screen: Screen[Any] | None) -> None:
        """A line of chat that is being typed stays open over the new screen."""
        app = game_of(self)
        async with self._arranging, app.keys_held_back():
            top = app.screen
            while self not in app.screen_stack[-2 if screen else -1 :]:
                await app.pop_screen()
            if screen:
                await (app.push_screen if app.screen is self else app.switch_screen)(screen)
                if isinstance(top, ChatScreen) and not top.is_sent:
                    await top.copy().open(app)
