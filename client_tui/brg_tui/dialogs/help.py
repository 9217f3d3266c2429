"""The sheet that ? opens: keys and signs by topic, each with what it means."""

from collections.abc import Iterable, Mapping

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_tui.keyboard.bindings import close
from brg_tui.look.colors import FRIEND, WARN
from brg_tui.widgets.key_bar import KeyBar

Line = tuple[str, str]  # keys and their meaning, which has the whole width if they are ""

_KEYS = 14  # columns


class HelpSheet(ModalScreen[None]):
    BINDINGS = [close("question_mark", "f1", "enter")]

    def __init__(self, title: str, topics: Mapping[str, Iterable[Line]]) -> None:
        super().__init__()
        self._title, self._topics = title, topics

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="sheet") as sheet:
            sheet.border_title, sheet.border_subtitle = self._title, "↑↓ scroll"
            for number, (topic, lines) in enumerate(self._topics.items()):
                table = Table.grid(padding=(0, 1))
                for keys, meaning in lines:
                    table.add_row(*[Text(keys.ljust(_KEYS), WARN)] * bool(keys), Text(meaning))
                yield Static(Text("\n" * bool(number) + topic, f"bold {FRIEND}"))
                yield Static(table)
        yield KeyBar()
