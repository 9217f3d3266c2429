"""The last line of every screen: the keys that work now. A click on one presses it."""

from collections.abc import Iterator

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widget import Widget

from brg_tui.colors import WARN
from brg_tui.keys import COMMANDS

_PLACES = {name: place for place, name in enumerate(COMMANDS)}


class KeyBar(Widget):
    """Textual's Footer mounts a widget for each key, which was a third of the work of a phase."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def on_unmount(self) -> None:
        self.screen.bindings_updated_signal.unsubscribe(self)

    def render(self) -> Text:
        return Text().join(label for _, label in self._entries())

    def on_mouse_down(self, event: events.MouseDown) -> None:
        end = 0
        for key, label in self._entries():
            end += label.cell_len
            if event.x < end:
                self.app.simulate_key(key)
                return

    def _entries(self) -> Iterator[tuple[str, Text]]:
        """An action's first key stands for it. A remapped key keeps its command's place."""
        first: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show:
                first.setdefault(active.binding.action, active.binding)
        for binding in sorted(first.values(), key=lambda b: _PLACES.get(b.id or "", 0)):
            key = self.app.get_key_display(binding)
            yield binding.key, Text.assemble(" ", (key, f"bold {WARN}"), f" {binding.description}")
