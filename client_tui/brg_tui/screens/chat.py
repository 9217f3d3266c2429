"""Typing a line of chat, with the latest lines above it."""

import asyncio
from typing import Any

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from brg_engine.text import is_printable
from brg_protocol.commands import MAX_CHAT, Say
from brg_tui.key_bar import KeyBar
from brg_tui.model.company import Company
from brg_tui.panels.talk import remark_text

_LINES = 6


class ChatScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("tab", "switch", "All or team", key_display="Tab", priority=True),
        Binding("escape", "dismiss", "Close", key_display="Esc"),
    ]

    def __init__(self, company: Company) -> None:
        super().__init__()
        self._company = company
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
        other = ChatScreen(self._company)
        other._team_only, other._cursor = self._team_only, self._line.cursor_position
        other._line.value = self._line.value
        return other

    def compose(self) -> ComposeResult:
        latest = [remark_text(remark) for _, remark in list(self._company.remarks)[-_LINES:]]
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
            self._company.command(Say(text[:MAX_CHAT], self._team_only))
        self.is_sent = True
        if self.is_active:
            self.dismiss()
