"""An SSH visitor's first screen. Nothing that it leads to asks for a path, a host or a bot."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_protocol.errors import LinkError, Refusal
from brg_protocol.messages import Listing, Sit
from brg_tui.app import game_of
from brg_tui.dialogs.prompt import Prompt
from brg_tui.dialogs.settings import SettingsScreen
from brg_tui.look.colors import BAD, FAINT, FRIEND, STRONG
from brg_tui.menu.replays import ReplaysScreen
from brg_tui.menu.setup import pick_in_hangar
from brg_tui.model.choices import cycle
from brg_tui.model.entrance import Entrance
from brg_tui.model.skirmish import Skirmish
from brg_tui.model.words import capital
from brg_tui.tutorial.screens import TutorialScreen
from brg_tui.visit.screen import VisitScreen
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_KEPT = "This server knows you by your SSH key, and keeps your designs, settings and replays."
_NO_KEY = (
    "You are a guest, so nothing is kept and you are not rated. "
    "To be remembered, make a key with ssh-keygen and come back."
)
_NO_ROOM = (
    "This server knows you by your SSH key, but has no room to keep your designs or settings."
)


class WelcomeScreen(Screen[Exception]):
    """Answers with the reason, if the server will not have this visitor."""

    BINDINGS = [Binding("q", "dismiss", "Quit")]

    def __init__(self, entrance: Entrance, *, is_guest: bool, is_kept: bool) -> None:
        """A guest has no SSH key. `is_kept` says whether the visitor's home outlasts the visit."""
        super().__init__(classes="centered")
        self._entrance = entrance
        self._terms = _NO_KEY if is_guest else _KEPT if is_kept else _NO_ROOM
        self._profile = game_of(self).profile
        self._skirmish = Skirmish(self._profile)
        self._skirmish.replace_lost_designs()
        self._form, self._note = Form(self._rows), Static()

    def compose(self) -> ComposeResult:
        title = Text.assemble(
            ("B A T T L E   R A N G E", f"bold {FRIEND}"),
            ("\nSeal your orders. All move at once.\n\n", FAINT),
            (f"Welcome, {self._profile.preferences.name}.\n", STRONG),
        )
        card = Vertical(Static(title), self._form, self._note, id="menu", classes="card")
        card.display = False
        yield card
        yield KeyBar()

    @work
    async def on_mount(self) -> None:
        """A visitor whose line dropped in a match goes straight to the list that has their seat."""
        if listing := await self._admitted():
            self._tell(None)
            self.query_one("#menu").display = True
            self._form.focus()
            if any(match.yours for match in listing.matches):
                self._play()

    async def _admitted(self) -> Listing | None:
        try:
            return await self._entrance.admit(
                lambda question: self.app.push_screen_wait(Prompt(question, secret=True))
            )
        except (InputError, LinkError) as error:
            self.app.exit(error)
            return None

    def _rows(self) -> Iterator[Row]:
        push, now = self.app.push_screen, self._profile.preferences
        yield Row("Play", "join a match, or start one", activate=self._play)
        offer = "short lessons" if now.has_played else "new here? start with a short lesson"
        yield Row("Tutorial", offer, activate=lambda: push(TutorialScreen()))
        yield Row("Hangar", "build tanks and Aeros", activate=self._open_hangar)
        yield Row("Replays", activate=lambda: push(ReplaysScreen(self._profile.replays)))
        yield Row("Settings", "colors, keys and hints", activate=lambda: push(SettingsScreen()))
        yield Row("")
        for slot, design in enumerate(now.squad):
            yield Row(f"Unit {slot + 1}", self._name_of(design), partial(self._swap, slot))

    def _name_of(self, design: str) -> str:
        with suppress(InputError):
            return self._skirmish.blueprint(design).name
        return design

    def _swap(self, slot: int, step: int) -> None:
        designs, now = self._profile.shelf.names("design"), self._profile.preferences.squad[slot]
        self._skirmish.choose(slot, cycle(designs, now, step))

    @work
    async def _open_hangar(self) -> None:
        """A design that is picked there leads the squad, which then goes to find a match."""
        try:
            if self.is_active and await pick_in_hangar(self, self._skirmish, 0):
                self._play()
        except InputError as error:
            self._tell(error)
        self._form.redraw()

    @work
    async def _play(self) -> None:
        if not self.is_active:  # a second Enter, close behind the first
            return
        error = await self._visit()
        if error and not await self._admitted():  # a ban, perhaps, or a new password
            return
        self._skirmish.reload()  # a lobby leads to the hangar too
        self._skirmish.replace_lost_designs()
        self._form.redraw()
        self._tell(error)

    async def _visit(self) -> Exception | None:
        try:
            squad = tuple(map(self._skirmish.blueprint, self._profile.preferences.squad))
        except InputError as error:
            return error
        connecting = self._entrance.join(Sit(None, squad))
        return await self.app.push_screen_wait(VisitScreen(connecting))

    def _tell(self, error: Exception | None) -> None:
        """Says what went wrong or, if nothing did, how the server knows this visitor."""
        if error:
            reason = error.problem if isinstance(error, Refusal) else str(error)
            self._note.update(Text(f"\n{capital(reason)}", BAD))
        else:
            self._note.update(Text(f"\n{self._terms}", FAINT))
