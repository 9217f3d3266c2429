"""The last line of every screen: the keys that work now. A click on one presses it."""

from collections.abc import Iterator

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widget import Widget

from brg_tui.app import game_of
from brg_tui.look.colors import WARN
from brg_tui.profile.commands import COMMANDS, key_of

_PLACES = {name: place for place, name in enumerate(COMMANDS)}
_PAIRED = {"↑": "up", "↓": "down", "←": "left", "→": "right", "+": "plus", "-": "minus"}


class KeyBar(Widget):
    """Textual's Footer mounts a widget for each key, which was a third of the work of a phase."""

    ALLOW_SELECT = False

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def on_unmount(self) -> None:
        self.screen.bindings_updated_signal.unsubscribe(self)

    def render(self) -> Text:
        return Text().join(label for _, label in self._pieces())

    def on_mouse_down(self, event: events.MouseDown) -> None:
        end = 0
        for key, label in self._pieces():
            end += label.cell_len
            if event.x < end:
                self.app.simulate_key(key)
                return

    def _pieces(self) -> Iterator[tuple[str, Text]]:
        """An action's first key stands for it. A remapped key keeps its command's place."""
        first: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show:
                first.setdefault(active.binding.action, active.binding)
        for binding in sorted(first.values(), key=lambda b: _PLACES.get(b.id or "", 0)):
            yield binding.key, Text(" ")
            yield from ((key, Text(name, f"bold {WARN}")) for key, name in self._keys(binding))
            yield binding.key, Text(f" {binding.description}")

    def _keys(self, binding: Binding) -> list[tuple[str, str]]:
        """Each key that is shown for it, with its name. A pair goes one way and the other."""
        names = game_of(self).key_names
        if binding.id == "face_right":
            left = key_of("face_left", game_of(self).preferences.keys)
            return [(left, f"{names['face_left']} "), (binding.key, names["face_right"])]
        shown = names[binding.id] if binding.id in COMMANDS else self.app.get_key_display(binding)
        if len(shown) == 2 and set(shown) <= _PAIRED.keys():
            return [(_PAIRED[sign], sign) for sign in shown]
        return [(binding.key, shown)]
