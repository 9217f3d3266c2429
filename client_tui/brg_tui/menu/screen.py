"""The menu's first screen, and the questions that each choice leads to."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.text import check_name, printable
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_maps.mission_file import Mission
from brg_protocol.address import Address
from brg_protocol.client.known_servers import KeyChanged
from brg_protocol.commands import Options
from brg_protocol.discovery import LanGame
from brg_protocol.errors import Refusal
from brg_protocol.messages import Code
from brg_tui.app import game_of
from brg_tui.campaign.start import has_unfinished_run, open_campaign
from brg_tui.dialogs.prompt import Confirm, Prompt
from brg_tui.dialogs.settings import SettingsScreen
from brg_tui.editor.library import LibraryScreen
from brg_tui.look.colors import BAD
from brg_tui.menu.lan import LanScreen
from brg_tui.menu.record import RecordScreen
from brg_tui.menu.setup import SetupScreen, pick_in_hangar
from brg_tui.missions.listing import MissionsScreen
from brg_tui.model.games import Connecting, Games, LastServer
from brg_tui.model.skirmish import Skirmish
from brg_tui.model.words import capital
from brg_tui.tutorial.screens import TutorialScreen
from brg_tui.visit.screen import VisitScreen
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_HANGAR_ALLIES = 2  # beside a design from the hangar
_HOSTED_SEATS = 8
_HOSTED_CLOCK = 60_000  # milliseconds
_ERROR_SECONDS = 60


class MenuScreen(Screen[None]):
    BINDINGS = [Binding("q", "dismiss", "Quit")]

    def __init__(
        self, games: Games, opening: Callable[["MenuScreen"], object] | None = None
    ) -> None:
        """`opening` goes straight on to another screen, such as the hangar."""
        super().__init__(classes="centered")
        self._games = games
        self._opening = opening
        self._profile = game_of(self).profile
        self._preferences = self._profile.preferences
        self._skirmish = Skirmish(self._profile)
        self._saved, self._last = games.saved(), games.last_server()
        self._game = 0
        self._trouble = Static()
        self._form = Form(self._rows)

    def compose(self) -> ComposeResult:
        with Vertical(self._form, self._trouble, id="menu", classes="card") as card:
            card.border_title = "B A T T L E   R A N G E"
            card.border_subtitle = "Seal your orders. All move at once."
        yield KeyBar()

    def on_mount(self) -> None:
        self._start_over("")
        if self._opening:
            self._opening(self)

    def _rows(self) -> Iterator[Row]:
        """At 80x24 there is room for 19, with the gaps between the groups."""
        yield from self._solo_rows()
        for group in (self._lan_rows(), self._workshop_rows(), self._own_rows()):
            yield Row("")
            yield from group

    def _solo_rows(self) -> Iterator[Row]:
        def pick_game(step: int) -> None:
            self._game = (self._game + step) % len(self._saved)

        yield Row("Campaign", "one squad, nine battles", activate=self.open_campaign)
        yield Row("Missions", "short puzzles, for medals", activate=self.open_missions)
        yield Row("Play", self._about_play(), activate=self._set_up)
        if self._saved:
            title, game = self._saved[self._game]
            change = pick_game if len(self._saved) > 1 else None
            yield Row("Continue", title, change, lambda: self.run_worker(self._visit(game)))
        gauntlet = partial(self._set_up, Mode.GAUNTLET)
        yield Row("Gauntlet", "drones that evolve against you", activate=gauntlet)
        is_new = not self._preferences.has_played
        offer = "new here? start with a short lesson" if is_new else "short lessons"
        yield Row("Tutorial", offer, activate=self.open_tutorial)

    def _lan_rows(self) -> Iterator[Row]:
        yield Row("Host", "a game for friends on the LAN", activate=self._host)
        yield Row("Join", "a friend's game, or a server", activate=self._find_game)
        if last := self._last:
            alias = f", as {last.player}" * (last.player != self._preferences.name)
            rejoin = partial(self._rejoin, last)
            yield Row(
                "Rejoin", printable(f"{last.title} at {last.address}{alias}"), activate=rejoin
            )

    def _workshop_rows(self) -> Iterator[Row]:
        yield Row("Hangar", "build tanks and Aeros", activate=self.open_hangar)
        push = self.app.push_screen
        yield Row("Editor", "draw maps and missions", activate=lambda: push(LibraryScreen()))

    def _own_rows(self) -> Iterator[Row]:
        push = self.app.push_screen
        yield Row("Record", "results, medals and replays", activate=lambda: push(RecordScreen()))
        yield Row("Settings", "colors, keys and hints", activate=lambda: push(SettingsScreen()))
        yield Row("Name", self._preferences.name, activate=self._rename)

    def _about_play(self) -> str:
        sides = self._skirmish.sides
        try:
            return f"{sides}, {self._skirmish.rules.name} rules"
        except InputError:
            return sides

    def _set(self, field: str, value: str) -> None:
        self._profile.change(**{field: value})
        self._form.redraw()

    def open_campaign(self, seed: int | None = None, level: Difficulty | None = None) -> None:
        open_campaign(game_of(self), seed, level)

    def open_missions(self, first: Mission | None = None) -> None:
        self.app.push_screen(MissionsScreen(first))

    def open_tutorial(self, lesson: int | None = None) -> None:
        self.app.push_screen(TutorialScreen(lesson))

    @work
    async def open_hangar(self) -> None:
        """A design that is picked there leads the squad from now on, and goes into battle alone."""
        try:
            budget = await pick_in_hangar(self, self._skirmish, 0)
        except InputError as error:
            self._complain(str(error))
            return
        self._form.redraw()
        if budget:
            now, seats = self._preferences, 2 * (1 + _HANGAR_ALLIES)
            options = Options(now.map, seats, 2, 1, budget, 0, False)
            await self._visit(self._games.play(options, [now.design], _HANGAR_ALLIES))

    @work
    async def _rename(self) -> None:
        question = Prompt("Your name", self._preferences.name, check_name)
        if name := await self.app.push_screen_wait(question):
            self._set("name", name)

    @work
    async def _set_up(self, mode: Mode | None = None) -> None:
        if not self.is_active:  # a second Enter, close behind the first
            return
        skirmish = Skirmish(self._profile, mode)
        starts = await self.app.push_screen_wait(SetupScreen(skirmish))
        self._skirmish.reload()
        self._form.redraw()
        if starts:
            await self._visit(self._games.play(skirmish.options, skirmish.squad, skirmish.allies))

    @work
    async def _host(self) -> None:
        if (password := await self._ask_hosts_password()) is not None:
            self._profile.change(hosts_with_password=bool(password))
            options = replace(
                self._skirmish.options, seats=_HOSTED_SEATS, units=1, clock=_HOSTED_CLOCK
            )
            await self._visit(self._games.host(options, password))

    async def _ask_hosts_password(self) -> str | None:
        """Unfinished matches go on when the player hosts again, so they must not be left open."""
        ask = self.app.push_screen_wait
        if not self._preferences.hosts_with_password:
            return await ask(Prompt("A password, or Enter for none", secret=True))
        again = "Your last game had a password, which was not saved. Type it again, or a new one"
        warning = "Host with no password? Anyone on the network could then join."
        while (password := await ask(Prompt(again, secret=True))) == "":
            if await ask(Confirm(warning)):
                break
        return password

    @work
    async def _rejoin(self, last: LastServer) -> None:
        await self._join(last.address, last.id, last.player)

    @work
    async def _find_game(self) -> None:
        found = await self.app.push_screen_wait(LanScreen(self._games))
        if isinstance(found, LanGame):
            await self._join(str(found.address), found.server)
        elif found:
            words = "The server's address, as HOST or HOST:PORT"
            question = Prompt(words, self._preferences.address, _checked_address)
            if address := await self.app.push_screen_wait(question):
                self._set("address", address)
                await self._join(address, None)

    async def _join(self, address: str, server: str | None, alias: str = "") -> None:
        """Tries again for as long as the player answers what stood in the way."""
        ask, password, trusted = self.app.push_screen_wait, "", False
        name = alias or self._preferences.name
        while True:
            error = await self._visit(self._games.join(address, password, server, trusted, name))
            if isinstance(error, KeyChanged):
                question = (
                    f"The server at {address} has changed its key, so it is a new server or an "
                    f"impostor. Its id is now {error.server}. Trust it?"
                )
                server = error.server
                if not (trusted := await ask(Confirm(question))):
                    return
            elif _needs_password(error):
                question = "Wrong password. Try again" if password else "This game needs a password"
                if not (password := await ask(Prompt(question, secret=True))):
                    return
            else:
                return

    async def _visit(self, game: Connecting) -> Exception | None:
        if not self.is_active:  # a second Enter, close behind the first
            return None
        self.app.clear_notifications()
        error = await self.app.push_screen_wait(VisitScreen(game, is_recorded=True))
        if isinstance(error, OSError):
            self.app.exit(error)
        reason = capital(error.problem if isinstance(error, Refusal) else str(error or ""))
        if reason and not (isinstance(error, KeyChanged) or _needs_password(error)):
            # A small terminal has no room for the reason below the form.
            self.notify(reason, severity="error", timeout=_ERROR_SECONDS, markup=False)
        self._saved, self._game = self._games.saved(), 0
        self._last = self._games.last_server()
        self._skirmish.reload()  # a lobby leads to the hangar too
        self._start_over(reason)
        return error

    def _complain(self, trouble: str) -> None:
        self._trouble.update(Text(trouble, BAD))
        self._trouble.display = bool(trouble)

    def _start_over(self, trouble: str) -> None:
        self._complain(trouble)
        plays = self._preferences.has_played and not has_unfinished_run(self._profile.folder)
        first = "Play" if plays else "Campaign"
        self._form.choose("Continue" if self._saved else first)


def _needs_password(error: Exception | None) -> bool:
    return isinstance(error, Refusal) and error.code == Code.PASSWORD


def _checked_address(text: str) -> str:
    return str(Address.parse(text.removeprefix("brg join ")))
