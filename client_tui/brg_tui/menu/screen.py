"""The menu's first screen, and the questions that each choice leads to."""

from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Static

from brg_auto.registry import DIFFICULTIES
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.rulebook.designs import price
from brg_engine.text import check_name
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET, about_map, load_blueprint, load_rules
from brg_protocol.address import Address
from brg_protocol.client.known_servers import KeyChanged
from brg_protocol.commands import Options
from brg_protocol.discovery import LanGame
from brg_protocol.errors import Refusal
from brg_protocol.messages import Code
from brg_tui.app import game_of
from brg_tui.dialogs.prompt import Confirm, Prompt
from brg_tui.dialogs.settings import SettingsScreen
from brg_tui.hangar.design_screen import Limits
from brg_tui.hangar.screen import HangarScreen
from brg_tui.look.colors import BAD, FAINT, FRIEND
from brg_tui.menu.lists import LanScreen, ReplaysScreen
from brg_tui.model.choices import cycle
from brg_tui.model.games import Connecting, Games
from brg_tui.model.words import armament, capital
from brg_tui.profile.preferences import Preferences
from brg_tui.tutorial.screens import TutorialScreen
from brg_tui.visit.screen import VisitScreen
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_SOLO_SEATS = 6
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
        self._saved = games.saved()
        self._game = 0
        self._note, self._trouble = Static(), Static()
        self._form = Form(self._rows)

    def compose(self) -> ComposeResult:
        title = Text.assemble(
            ("B A T T L E   R A N G E", f"bold {FRIEND}"),
            ("\nSeal your orders. All move at once.\n", FAINT),
        )
        yield Vertical(
            Static(title), self._form, self._note, self._trouble, id="menu", classes="card"
        )
        yield KeyBar()

    def on_mount(self) -> None:
        self._start_over("")
        if self._opening:
            self._opening(self)

    def on_form_changed(self) -> None:
        row = self._form.chosen
        self._note.update(Text(f"\n{row.note if row else ''}", FAINT))

    def _rows(self) -> Iterator[Row]:
        def pick_game(step: int) -> None:
            self._game = (self._game + step) % len(self._saved)

        now, shelf, push = self._preferences, self._profile.shelf, self.app.push_screen
        yield Row("Play", "three against three bots", activate=lambda: self._play(now.mode))
        if self._saved:
            title, game = self._saved[self._game]
            change = pick_game if len(self._saved) > 1 else None
            yield Row("Continue", title, change, lambda: self.run_worker(self._visit(game)))
        gauntlet = partial(self._play, Mode.GAUNTLET)
        yield Row("Gauntlet", "drones that evolve against you", activate=gauntlet)
        yield Row("Host", "a game for friends on the LAN", activate=self._host)
        yield Row("Join", "a friend's game, or a server", activate=self._find_game)
        offer = "five short lessons" if now.has_played else "new here? five short lessons"
        yield Row("Tutorial", offer, activate=self.open_tutorial)
        yield Row("Hangar", "build tanks and Aeros", activate=self.open_hangar)
        yield Row("Replays", activate=lambda: push(ReplaysScreen(self._profile.replays)))
        yield Row("Settings", "colors, keys and hints", activate=lambda: push(SettingsScreen()))
        yield Row("")
        yield Row("Name", now.name, activate=self._rename)
        yield self._preference("design", shelf.names("design"))
        yield self._preference("mode", [mode for mode in Mode if not MODES[mode].waves])
        if MODES[now.mode].any_map:
            yield self._preference("map", [*shelf.names("map"), "random"])
        if shelf.files("ruleset") or now.rules != "standard":
            yield self._preference("rules", shelf.names("ruleset"))
        yield self._preference("difficulty", list(DIFFICULTIES))

    def _preference(self, field: str, choices: list[str]) -> Row:
        def change(step: int) -> None:
            self._set(field, cycle(choices, value, step))

        value = getattr(self._preferences, field)
        shown, note = self._describe(field, value)
        return Row(field.capitalize(), shown, change, note=note)

    def _describe(self, field: str, value: str) -> tuple[str, str]:
        """How to show a choice, and a line about it."""
        shelf = self._profile.shelf
        try:
            if field == "mode":
                return value, MODES[Mode(value)].goal
            if field == "map":
                return value, about_map(shelf.resolve("map", value))
            if field == "design":
                rules = self._rules()
                design = price(load_blueprint(shelf.resolve("design", value)), rules)
                return design.name, f"{'Aero: ' * design.flies}{armament(design, rules)}"
        except InputError as error:
            return value, str(error)
        return value, ""

    def _rules(self) -> Rules:
        return load_rules(self._profile.shelf.resolve("ruleset", self._preferences.rules))

    def _set(self, field: str, value: str) -> None:
        self._profile.change(**{field: value})
        self._form.redraw()

    def open_tutorial(self, lesson: int | None = None) -> None:
        self.app.push_screen(TutorialScreen(lesson))

    @work
    async def open_hangar(self) -> None:
        now = self._preferences
        try:
            limits = Limits(self._rules(), DEFAULT_BUDGET)
        except InputError as error:
            self._note.update(Text(f"\n{error}", BAD))
            return
        if chosen := await self.app.push_screen_wait(HangarScreen(limits, now.design)):
            self._set("design", chosen)
            self._play(Preferences().mode, limits.budget)
        elif now.design not in self._profile.shelf.names("design"):  # renamed, or deleted
            self._set("design", Preferences().design)

    @work
    async def _rename(self) -> None:
        question = Prompt("Your name", self._preferences.name, check_name)
        if name := await self.app.push_screen_wait(question):
            self._set("name", name)

    def _options(self, mode: Mode, seats: int, budget: int, clock: int) -> Options:
        """For two teams, on the map that the player chose if the mode leaves that open."""
        battle_map = self._preferences.map if MODES[mode].any_map else MODES[mode].map
        return Options(battle_map, seats, 2, 1, budget, clock, False, mode)

    def _play(self, mode: Mode, budget: int = DEFAULT_BUDGET) -> None:
        seats = 1 if MODES[mode].waves else _SOLO_SEATS
        self.run_worker(self._visit(self._games.play(self._options(mode, seats, budget, 0))))

    @work
    async def _host(self) -> None:
        mode = self._preferences.mode
        question = Prompt("A password, or Enter for none", secret=True)
        if (password := await self.app.push_screen_wait(question)) is not None:
            options = self._options(mode, _HOSTED_SEATS, DEFAULT_BUDGET, _HOSTED_CLOCK)
            await self._visit(self._games.host(options, password))

    @work
    async def _find_game(self) -> None:
        found = await self.app.push_screen_wait(LanScreen(self._games))
        if isinstance(found, LanGame):
            await self._join(str(found.address), found.server)
        elif found:
            question = Prompt("HOST or HOST:PORT", self._preferences.address, _checked_address)
            if address := await self.app.push_screen_wait(question):
                self._set("address", address)
                await self._join(address, None)

    async def _join(self, address: str, server: str | None) -> None:
        """Tries again for as long as the player answers what stood in the way."""
        ask, password, trusted = self.app.push_screen_wait, "", False
        while True:
            error = await self._visit(self._games.join(address, password, server, trusted))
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
        error = await self.app.push_screen_wait(VisitScreen(game))
        if isinstance(error, OSError):
            self.app.exit(error)
        reason = capital(error.problem if isinstance(error, Refusal) else str(error or ""))
        if reason and not (isinstance(error, KeyChanged) or _needs_password(error)):
            # A small terminal has no room for the reason below the form.
            self.notify(reason, severity="error", timeout=_ERROR_SECONDS, markup=False)
        self._saved, self._game = self._games.saved(), 0
        self._start_over(reason)
        return error

    def _start_over(self, trouble: str) -> None:
        self._trouble.update(Text(f"\n{trouble}", BAD))
        self._trouble.display = bool(trouble)
        first = "Play" if self._preferences.has_played else "Tutorial"
        self._form.choose("Continue" if self._saved else first)


def _needs_password(error: Exception | None) -> bool:
    return isinstance(error, Refusal) and error.code == Code.PASSWORD


def _checked_address(text: str) -> str:
    return str(Address.parse(text.removeprefix("brg join ")))
