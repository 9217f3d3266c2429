"""The log and the question before quitting, each over the screen that opened it."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Collapsible, Static

from brg_tui.key_bar import KeyBar
from brg_tui.model.narration import Line
from brg_tui.panels.panel import TONES

_UNFOLDED = 3  # the latest turns of the log


class LogScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,l,q", "dismiss", "Close", key_display="Esc")]

    def __init__(self, log: dict[int, list[Line]]) -> None:
        super().__init__()
        self._turns = list(reversed(log.items()))

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="sheet") as sheet:
            sheet.border_title, sheet.border_subtitle = "Log", "↑↓ scroll · Tab, Enter fold a turn"
            for age, (turn, lines) in enumerate(self._turns):
                text = Text("\n").join(Text(line.text, TONES[line.tone]) for line in lines)
                yield Collapsible(Static(text), title=f"Turn {turn}", collapsed=age >= _UNFOLDED)
            if not self._turns:
                yield Static("Nothing has happened yet.")
        yield KeyBar()


class QuitScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("y,q,enter", "app.leave", "Leave", key_display="y"),
        Binding("n,escape", "dismiss", "Keep playing", key_display="n"),
    ]

    def __init__(self, *, solo: bool) -> None:
        super().__init__()
        self._note = (
            "It is saved, to continue from the menu." if solo else "A bot plays until you rejoin."
        )

    def compose(self) -> ComposeResult:
        yield Static(f"Leave this battle? (y/n)\n{self._note}", classes="question")
        yield KeyBar()
