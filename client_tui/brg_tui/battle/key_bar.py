"""The battle's key bar. It has too many keys for one row of a narrow screen, and so takes two."""

from collections.abc import Callable, Container

from rich.text import Text
from textual.binding import Binding

from brg_tui.widgets.key_bar import KeyBar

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

    def rows(self) -> list[list[Binding]]:
        """A screen that is wide enough for one row shows the log, so its key can be spared."""
        (keys,) = super().rows()
        upper = [key for key in keys if key.action not in _SECOND_ROW]
        lower = [key for key in keys if key.action in _SECOND_ROW]
        if self.size.height > 1:
            return [upper, lower]
        has_room = self.width_of(keys) <= self.size.width
        return [upper + [key for key in lower if has_room or key.id != "log"]]

    def label(self, binding: Binding) -> Text:
        return Text(binding.description, "bold reverse" * (binding.id in self._switched_on()))
