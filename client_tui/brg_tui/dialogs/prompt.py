"""Asks for one line of text, or for a yes or no."""

from collections.abc import Callable

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from brg_engine.errors import InputError
from brg_tui.look.colors import BAD
from brg_tui.widgets.key_bar import KeyBar


class _Answer(Input):
    BINDINGS = [Binding("enter", "submit", "Done", key_display="Enter")]


class Prompt(ModalScreen[str]):
    """`check` gives the text in its final form, or raises InputError."""

    BINDINGS = [Binding("escape", "dismiss", "Cancel", key_display="Esc")]

    def __init__(
        self,
        question: str,
        value: str = "",
        check: Callable[[str], str] = str,
        *,
        secret: bool = False,
        longest: int = 256,
    ) -> None:
        super().__init__()
        self._question = Static(Text(question))
        self._input = _Answer(value, password=secret, max_length=longest, compact=True)
        self._problem = Static()
        self._check = check

    def compose(self) -> ComposeResult:
        yield Vertical(self._question, self._input, self._problem, classes="card prompt")
        yield KeyBar()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.dismiss(self._check(event.value))
        except InputError as error:
            self._problem.update(Text(str(error), BAD))


class Confirm(ModalScreen[bool]):
    BINDINGS = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("n,escape", "dismiss(False)", "No", key_display="n"),
    ]

    def __init__(self, question: str) -> None:
        super().__init__()
        self._question = question

    def compose(self) -> ComposeResult:
        yield Static(Text(f"{self._question} (y/n)"), classes="card prompt")
        yield KeyBar()
