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
        self.app.screen_change_signal.subscribe(self, lambda _: self.refresh())

    def on_unmount(self) -> None:
        self.screen.bindings_updated_signal.unsubscribe(self)
        self.app.screen_change_signal.unsubscribe(self)

    def render(self) -> Text:
        """It is empty under a dialog, where none of its keys work."""
        rows = self._laid_out() if self.screen.is_active else []
        return Text("\n").join(Text().join(label for _, label in row) for row in rows)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        end = 0
        for key, label in self._laid_out()[event.y]:
            end += label.cell_len
            if event.x < end:
                self.app.simulate_key(key)
                return

    def rows(self) -> list[list[Binding]]:
        """An action's first key stands for it. A remapped key keeps its command's place."""
        first: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show:
                first.setdefault(active.binding.id or active.binding.action, active.binding)
        return [sorted(first.values(), key=_place)]

    def label(self, binding: Binding) -> Text:
        return Text(binding.description)

    def width_of(self, row: list[Binding], gap: int = 1) -> int:
        return sum(label.cell_len for _, label in self._pieces(row, gap))

    def _laid_out(self) -> list[list[tuple[str, Text]]]:
        rows = self.rows()
        gap = 2 if all(self.width_of(row, 2) < self.size.width for row in rows) else 1
        return [list(self._pieces(row, gap)) for row in rows]

    def _pieces(self, row: list[Binding], gap: int) -> Iterator[tuple[str, Text]]:
        """Each comes with the key that a click on it presses."""
        for index, binding in enumerate(row):
            yield binding.key, Text(" " * (gap if index else 1))
            yield from ((key, Text(name, f"bold {WARN}")) for key, name in self._keys(binding))
            yield binding.key, Text.assemble(" ", self.label(binding))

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


def _place(binding: Binding) -> int:
    """The way out comes last."""
    return _PLACES.get(binding.id or "", int(binding.key == "q"))
