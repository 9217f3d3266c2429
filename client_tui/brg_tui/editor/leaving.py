"""The question on leaving the editor with unsaved changes."""

from enum import Enum, auto

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_tui.look.colors import STRONG, WARN
from brg_tui.widgets.key_bar import KeyBar


class Parting(Enum):
    SAVE = auto()
    KEEP = auto()
    DISCARD = auto()


class LeaveScreen(ModalScreen[Parting]):
    BINDINGS = [
        Binding("s", "part('SAVE')", "Save"),
        Binding("k", "part('KEEP')", "Keep a draft"),
        Binding("x", "part('DISCARD')", "Discard"),
        Binding("escape,n", "dismiss", "Go on editing", key_display="Esc"),
    ]

    def compose(self) -> ComposeResult:
        key = f"bold {WARN}"
        text = Text.assemble(
            ("Some changes are not saved.\n", STRONG),
            *(("\ns", key), " Save them, and leave"),
            *(("\nk", key), " Keep them as a draft, for the next time"),
            *(("\nx", key), " Discard them"),
        )
        yield Static(text, classes="question")
        yield KeyBar()

    def action_part(self, how: str) -> None:
        self.dismiss(Parting[how])
