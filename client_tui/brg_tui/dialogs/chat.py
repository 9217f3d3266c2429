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
from brg_protocol.messages import Remark, Vote
from brg_tui.app import game_of
from brg_tui.look.colors import FAINT, FRIEND, STRONG, WARN
from brg_tui.model.battle import Battle
from brg_tui.model.controls import tally, wish
from brg_tui.model.hints import Hints
from brg_tui.model.players import Players
from brg_tui.panels.panel import Panel, clickable
from brg_tui.widgets.key_bar import KeyBar

_HISTORY = 6  # lines above one that is being typed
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
        latest = [remark_text(remark) for _, remark in list(self._players.remarks)[-_HISTORY:]]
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
        if not self.battle.view.result:
            yield from self._questions()

    def _questions(self) -> Iterator[Text]:
        players, keys = self.battle.players, self.keys
        votes, question = players.roster.votes if players.roster else (), players.question
        if players.is_paused:
            line = Text("The match is paused.", f"bold {WARN}")
            resume = clickable(Text(f" {keys['match']} resumes it.", STRONG), "match")
            yield line if self.battle.spectator else line + resume
        yield from (Text(f"{wish(v)}: {tally(v)}", FAINT) for v in votes if v != question)
        if isinstance(question, Vote):
            yield self._asking(f"{wish(question)} ({tally(question)})", "yes", "no")
        elif question:
            asks = f"{question.name} asks to watch team {question.team}"
            yield self._asking(asks, "allow", "refuse")

    def _asking(self, question: str, yes: str, no: str) -> Text:
        return Text.assemble(
            (f"{question}: ", f"bold {WARN}"),
            clickable(Text(f"{self.keys['allow']} {yes}", STRONG), "answer(True)"),
            " · ",
            clickable(Text(f"{self.keys['refuse']} {no}", STRONG), "answer(False)"),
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
