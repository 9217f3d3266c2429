"""The menu's first screen, and the questions that each choice leads to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Static

from brg_auto.registry import DIFFICULTIES
from brg_engine.designs import price
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.text import check_name
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET, about_map, load_blueprint, load_rules
from brg_maps.shelf import Shelf
from brg_protocol.address import Address
from brg_protocol.discovery import LanGame
from brg_protocol.storage import home
from brg_tui.base import GameApp
from brg_tui.colors import BAD, FAINT, FRIEND
from brg_tui.form import Form, Row, cycle
from brg_tui.hangar.bench import Yard
from brg_tui.hangar.screen import HangarScreen
from brg_tui.key_bar import KeyBar
from brg_tui.launchers import Launchers
from brg_tui.menu.choices import Choice, Continue, Host, Join, Lessons, Opening, Play, Setback
from brg_tui.menu.lists import Browse, LanScreen, ReplaysScreen
from brg_tui.preferences import Preferences
from brg_tui.screens.prompt import Confirm, Prompt
from brg_tui.screens.settings import SettingsScreen
from brg_tui.tutorial.screens import TutorialScreen
from brg_tui.words import armament, capital


class MenuApp(GameApp[Choice]):
    BINDINGS = [Binding("q", "quit", "Quit")]

    def __init__(
        self,
        preferences: Preferences,
        launchers: Launchers,
        saved: Sequence[str],
        browse: Browse,
        setback: Setback | None,
        opening: Opening | None = None,
    ) -> None:
        super().__init__(preferences)
        self._launchers = launchers
        self._opening = opening
        self._shelf = Shelf(home())
        self._note = Static()
        self._saved = saved
        self._game = 0
        self._browse = browse
        self._setback = setback
        self._form = Form(
            lambda: list(self._rows()),
            first="Continue" if preferences.has_played or saved else "Tutorial",
        )

    def compose(self) -> ComposeResult:
        title = Text.assemble(
            ("B A T T L E   R A N G E", f"bold {FRIEND}"),
            ("\nSeal your orders. All move at once.\n", FAINT),
        )
        reason = self._setback.reason.partition("; pass --")[0] if self._setback else ""
        with Vertical(id="menu", classes="card"):
            yield Static(title)
            yield self._form
            yield self._note
            if reason:
                yield Static(Text(f"\n{capital(reason)}", BAD))
        yield KeyBar()

    def on_mount(self) -> None:
        self.screen.add_class("centered")
        if self._setback and isinstance(self._setback.choice, Join):
            self._try_again(self._setback.choice, self._setback)
        elif self._setback:  # a small terminal has no room for a long reason below the form
            self.notify(capital(self._setback.reason), severity="error", timeout=60, markup=False)
        elif isinstance(self._opening, Lessons):
            self.push_screen(TutorialScreen(self._launchers, self._opening.first))
        elif self._opening:
            self._hangar()

    def on_form_changed(self) -> None:
        row = self._form.chosen
        self._note.update(Text(f"\n{row.note if row else ''}", FAINT))

    def _rows(self) -> Iterator[Row]:
        def pick_game(step: int) -> None:
            self._game = (self._game + step) % len(self._saved)

        now, shelf = self.preferences, self._shelf
        yield Row(
            "Play", "three against three bots", activate=lambda: self.exit(Play(mode=now.mode))
        )
        if self._saved:
            change = pick_game if len(self._saved) > 1 else None
            yield Row(
                "Continue", self._saved[self._game], change, lambda: self.exit(Continue(self._game))
            )
        yield Row(
            "Gauntlet",
            "drones that evolve against you",
            activate=lambda: self.exit(Play(mode=Mode.GAUNTLET)),
        )
        yield Row("Host", "a game for friends on the LAN", activate=self._host)
        yield Row("Join", "a friend's game, or a server", activate=self._join)
        offer = "five short lessons" if now.has_played else "new here? five short lessons"
        yield Row(
            "Tutorial", offer, activate=lambda: self.push_screen(TutorialScreen(self._launchers))
        )
        yield Row("Hangar", "build tanks and Aeros", activate=self._hangar)
        yield Row("Replays", activate=lambda: self.push_screen(ReplaysScreen()))
        yield Row(
            "Settings",
            "colors, keys and hints",
            activate=lambda: self.push_screen(SettingsScreen()),
        )
        yield Row("")
        yield Row("Name", now.name, activate=self._rename)
        yield self._preference("design", shelf.names("design"))
        yield self._preference("mode", [mode for mode in Mode if mode is not Mode.GAUNTLET])
        if now.mode is Mode.ELIMINATION:
            yield self._preference("map", [*shelf.names("map"), "random"])
        if shelf.files("ruleset") or now.rules != "standard":
            yield self._preference("rules", shelf.names("ruleset"))
        yield self._preference("difficulty", list(DIFFICULTIES))

    def _preference(self, field: str, choices: list[str]) -> Row:
        value = getattr(self.preferences, field)
        shown, note = self._describe(field, value)
        return Row(
            field.capitalize(),
            shown,
            lambda step: self._set(field, cycle(choices, value, step)),
            note=note,
        )

    def _describe(self, field: str, value: str) -> tuple[str, str]:
        """How to show a choice, and a line about it."""
        shelf = self._shelf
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
        return load_rules(self._shelf.resolve("ruleset", self.preferences.rules))

    @work
    async def _hangar(self) -> None:
        try:
            yard = Yard(self._rules(), DEFAULT_BUDGET, self._launchers)
        except InputError as error:
            self._note.update(Text(f"\n{error}", BAD))
            return
        chosen = await self.push_screen_wait(HangarScreen(yard, self.preferences.design))
        if chosen:
            self._set("design", chosen)
            self.exit(Play(yard.budget))
        elif self.preferences.design not in self._shelf.names("design"):  # renamed, or deleted
            self._set("design", Preferences().design)

    def _set(self, field: str, value: str) -> None:
        setattr(self.preferences, field, value)
        self.preferences.save()
        self._form.redraw()

    @work
    async def _rename(self) -> None:
        if name := await self.push_screen_wait(
            Prompt("Your name", self.preferences.name, check_name)
        ):
            self._set("name", name)

    @work
    async def _host(self) -> None:
        password = await self.push_screen_wait(Prompt("A password, or Enter for none", secret=True))
        if password is not None:
            self.exit(Host(password))

    @work
    async def _join(self) -> None:
        found = await self.push_screen_wait(LanScreen(self._browse))
        if isinstance(found, LanGame):
            self.exit(Join(str(found.address), "", found.server))
        elif found:
            question = Prompt("HOST or HOST:PORT", self.preferences.address, _checked_address)
            if address := await self.push_screen_wait(question):
                self._set("address", address)
                self.exit(Join(address, ""))

    @work
    async def _try_again(self, join: Join, setback: Setback) -> None:
        if setback.new_key:
            question = (
                f"The server at {join.address} has changed its key, so it is a new server or an "
                f"impostor. Its id is now {setback.new_key}. Trust it?"
            )
            if await self.push_screen_wait(Confirm(question)):
                self.exit(replace(join, server=setback.new_key, trusted=True))
        elif setback.reason.endswith("--password"):
            question = (
                "Wrong password. Try again" if join.password else "This game needs a password"
            )
            if password := await self.push_screen_wait(Prompt(question, secret=True)):
                self.exit(replace(join, password=password))


def _checked_address(text: str) -> str:
    return str(Address.parse(text.removeprefix("brg join ")))
