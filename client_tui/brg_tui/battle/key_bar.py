"""The battle's key bar. It has too many keys for one row of a narrow screen, and so takes two."""

from collections.abc import Callable, Container

from rich.text import Text
from textual import events

from brg_tui.look.colors import WARN
from brg_tui.profile.commands import COMMANDS
from brg_tui.widgets.key_bar import KeyBar

Pieces = list[tuple[str, Text]]  # each with the key that a click on it presses

_ONE_ROW = 140  # columns
# The actions that give no order.
_SECOND_ROW = {
    "consider(1)",
    "danger",
    "next_unit",
    "everyone",
    "chat",
    "zoom",
    "log",
    "match",
    "help",
    "leave",
}


class BattleKeyBar(KeyBar):
    def __init__(self, switched_on: Callable[[], Container[str]]) -> None:
        """`switched_on` names the commands to highlight."""
        super().__init__()
        self._switched_on = switched_on

    def on_resize(self) -> None:
        self.styles.height = 1 if self.size.width >= _ONE_ROW else 2

    def render(self) -> Text:
        return Text("\n").join(Text().join(label for _, label in row) for row in self._rows())

    def on_mouse_down(self, event: events.MouseDown) -> None:
        event.prevent_default()
        end = 0
        for key, label in self._rows()[event.y]:
            end += label.cell_len
            if event.x < end:
                self.app.simulate_key(key)
                return

    def _rows(self) -> list[Pieces]:
        """A screen that is wide enough for one row shows the log, so its key can be spared."""
        rows, width = self._rows_without(""), self.size.width
        is_crowded = width >= _ONE_ROW and sum(label.cell_len for _, label in rows[0]) > width
        return self._rows_without("log") if is_crowded else rows

    def _rows_without(self, spared: str) -> list[Pieces]:
        bindings = [active.binding for active in self.screen.active_bindings.values()]
        first = {binding.id: binding for binding in reversed(bindings) if binding.show}
        first.pop(spared, None)
        upper: Pieces = []
        lower: Pieces = []
        for name in filter(first.__contains__, COMMANDS):
            binding = first[name]
            row = lower if binding.action in _SECOND_ROW else upper
            style = "bold reverse" if name in self._switched_on() else ""
            row.append((binding.key, Text(" ")))
            row += [(key, Text(shown, f"bold {WARN}")) for key, shown in self._keys(binding)]
            row.append((binding.key, Text.assemble(" ", (binding.description, style))))
        return [upper, lower] if self.size.height > 1 else [upper + lower]
