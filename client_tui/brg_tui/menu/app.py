"""The menu's first screen, and the questions that each choice leads to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widgets import Footer, Static

from brg_auto.registry import DIFFICULTIES
from brg_engine.text import check_name
from brg_maps.catalog import stock_names
from brg_protocol.address import Address
from brg_protocol.discovery import LanGame
from brg_tui.base import GameApp
from brg_tui.form import Form, Row, cycle
from brg_tui.menu.choices import Choice, Continue, Host, Join, Play, Setback
from brg_tui.menu.lists import Browse, LanScreen, ReplaysScreen
from brg_tui.menu.preferences import Preferences
from brg_tui.panels.panel import BAD, FAINT, FRIEND
from brg_tui.screens.prompt import Confirm, Prompt


class MenuApp(GameApp[Choice]):
    BINDINGS = [Binding("q", "quit", "Quit")]

    def __init__(
        self,
        preferences: Preferences,
        saved: Sequence[str],
        browse: Browse,
        setback: Setback | None,
    ) -> None:
        super().__init__()
        self._preferences = preferences
        self._saved = saved
        self._game = 0
        self._browse = browse
        self._setback = setback
        self._form = Form(lambda: list(self._rows()), first="Continue")

    def compose(self) -> ComposeResult:
        title = Text.assemble(
            ("B A T T L E   R A N G E", f"bold {FRIEND}"),
            ("\nSeal your orders. All move at once.\n", FAINT),
        )
        reason = self._setback.reason.partition("; pass --")[0] if self._setback else ""
        with Vertical(id="menu", classes="card"):
            yield Static(title)
            yield self._form
            if reason:
                yield Static(Text(f"\n{reason[:1].upper()}{reason[1:]}", BAD))
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.screen.add_class("centered")
        if self._setback and isinstance(self._setback.choice, Join):
            self._try_again(self._setback.choice, self._setback)

    def _rows(self) -> Iterator[Row]:
        def pick_game(step: int) -> None:
            self._game = (self._game + step) % len(self._saved)

        yield Row("Play", "three against three bots", activate=lambda: self.exit(Play()))
        if self._saved:
            change = pick_game if len(self._saved) > 1 else None
            yield Row(
                "Continue", self._saved[self._game], change, lambda: self.exit(Continue(self._game))
            )
        yield Row("Host", "a game for friends on the LAN", activate=self._host)
        yield Row("Join", "a friend's game, or a server", activate=self._join)
        yield Row("Replays", activate=lambda: self.push_screen(ReplaysScreen()))
        yield Row("")
        yield Row("Name", self._preferences.name, activate=self._rename)
        yield self._preference("design", stock_names("design"))
        yield self._preference("map", stock_names("map"))
        yield self._preference("difficulty", list(DIFFICULTIES))

    def _preference(self, field: str, choices: list[str]) -> Row:
        value = getattr(self._preferences, field)
        return Row(
            field.capitalize(), value, lambda step: self._set(field, cycle(choices, value, step))
        )

    def _set(self, field: str, value: str) -> None:
        setattr(self._preferences, field, value)
        with suppress(OSError):  # it holds for this run all the same
            self._preferences.save()
        self._form.redraw()

    @work
    async def _rename(self) -> None:
        if name := await self.push_screen_wait(
            Prompt("Your name", self._preferences.name, check_name)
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
            question = Prompt("HOST or HOST:PORT", self._preferences.address, _checked_address)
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
