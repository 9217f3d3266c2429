"""Talk: typing a line of chat, and the panel of hints, chat, pings and word from the server."""

import asyncio
from collections.abc import Iterator
from typing import Any

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from brg_engine.geometry import cell_of
from brg_engine.text import is_printable
from brg_protocol.commands import MAX_CHAT, Say
from brg_protocol.messages import Remark
from brg_tui.app import game_of
from brg_tui.look.colors import FRIEND, STRONG, WARN
from brg_tui.model.battle import Battle
from brg_tui.model.hints import Hints
from brg_tui.model.players import Players
from brg_tui.panels.panel import Panel, clickable
from brg_tui.widgets.key_bar import KeyBar

_LINES = 6
_LINES = 2


class ChatScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("tab", "switch", "All or team", key_display="Tab", priority=True),
        Binding("escape", "dismiss", "Close", key_display="Esc"),
    ]

    def __init__(self, players: Players) -> None:
        super().__init__()
        self._players = players
        self._team_only = False
        self._box = Vertical(id="chat")
        self._line = Input(
            placeholder="Enter sends", max_length=MAX_CHAT, select_on_focus=False, compact=True
        )
        self._cursor = 0
        self.is_sent = False
        self.closed = asyncio.Event()

    async def open(self, app: App[Any]) -> None:
        """Returns once it is ready for the first letter."""
        await app.push_screen(self)
        self.set_focus(self._line)
        self._line.cursor_position = self._cursor

    def copy(self) -> "ChatScreen":
        """With the same unsent line, to be opened over another screen."""
        other = ChatScreen(self._players)
        other._team_only, other._cursor = self._team_only, self._line.cursor_position
        other._line.value = self._line.value
        return other

    def compose(self) -> ComposeResult:
        latest = [remark_text(remark) for _, remark in list(self._players.remarks)[-_LINES:]]
        with self._box:
            if latest:
                yield Static(Text("\n").join(latest))
            yield self._line
        yield KeyBar()

    def on_mount(self) -> None:
        self._box.border_title = "To your team" if self._team_only else "To everyone"

    def on_unmount(self) -> None:
        self.closed.set()

    def action_switch(self) -> None:
        self._team_only = not self._team_only
        self.on_mount()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if text := "".join(c if is_printable(c) else " " for c in event.value).strip():
            self._players.command(Say(text[:MAX_CHAT], self._team_only))
        self.is_sent = True
        if self.is_active:
            self.dismiss()


class TalkPanel(Panel):
    """Lies over the top of the map, for as long as there is something new."""

    FITS_ITS_TEXT = True

    def __init__(self, battle: Battle) -> None:
        super().__init__(battle)
        self._hints = Hints(game_of(self).profile, battle.rules)

    def lines(self) -> Iterator[Text]:
        players, keys = self.battle.players, self.keys
        if not self.battle.is_coached:
            self._hints.follow(self.battle.view)
        if self._hints.text and game_of(self).preferences.hints:
            yield Text.assemble(("Hint: ", f"bold {WARN}"), self._hints.text.format_map(keys))
        yield from map(remark_text, players.fresh_remarks()[-_LINES:])
        if asker := players.asker:
            yield Text.assemble(
                (f"{asker.name} asks to watch team {asker.team}: ", WARN),
                clickable(Text(f"{keys['allow']} allow", STRONG), "answer(True)"),
                " · ",
                clickable(Text(f"{keys['refuse']} refuse", STRONG), "answer(False)"),
            )

    def redraw(self) -> None:
        super().redraw()
        self.display = bool(self._shown)


def remark_text(remark: Remark) -> Text:
    if remark.name is None:
        return Text(f"* {remark.text}", WARN)
    if remark.at:
        return Text(f"{remark.name} pings {cell_of(remark.at)}", FRIEND)
    speaker = f"{remark.name} (team): " if remark.team_only else f"{remark.name}: "
    return Text.assemble((speaker, FRIEND if remark.team_only else STRONG), remark.text)
