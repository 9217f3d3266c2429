"""What the menu, the client and the replay viewer have in common."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from rich.console import Console
from textual.binding import Binding
from textual.dom import DOMNode
from textual.filter import LineFilter, Monochrome, NoColor
from textual.widget import Widget

from brg_engine.errors import InputWarning
from brg_tui.filters import AsciiOnly, Recolor
from brg_tui.keyboard.app import KeyboardApp
from brg_tui.map.palette import TRUE_COLOR, palette_for
from brg_tui.preferences import Preferences, load_preferences

T = TypeVar("T")

_NOTICE_SECONDS = 15


class GameApp(KeyboardApp[T]):
    TITLE = "Battle Range"
    CSS_PATH = Path(__file__).parent / "app.tcss"
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "interrupt", show=False, priority=True)]

    def __init__(self, preferences: Preferences | None = None) -> None:
        self.preferences = preferences or load_preferences()
        self.interrupted = False  # it was left by Ctrl-C or a signal, and not through its own keys
        no_color = bool(os.environ.get("NO_COLOR"))
        self._colors = None if no_color else Console(force_terminal=True).color_system
        self._choose_looks()
        super().__init__(ansi_color=not self.palette.levels)

    def on_load(self) -> None:
        self.set_keymap(self.preferences.keys)
        self._usual_warnings, warnings.showwarning = warnings.showwarning, self._show_warning

    def on_unmount(self) -> None:
        warnings.showwarning = self._usual_warnings

    def _show_warning(self, message: Warning | str, *_: object, **__: object) -> None:
        if isinstance(message, InputWarning):
            self.notify(str(message), severity="warning", timeout=_NOTICE_SECONDS, markup=False)

    def on_ready(self) -> None:
        if notice := self.preferences.notice:
            self.notify(notice, severity="warning", timeout=_NOTICE_SECONDS, markup=False)
            self.preferences.notice = ""
            self.preferences.save()

    def apply_preferences(self) -> None:
        """Saves them, and shows every screen as they now say."""
        self.preferences.save()
        self._choose_looks()
        self.ansi_color = not self.palette.levels
        self.set_keymap(self.preferences.keys)
        for screen in self.screen_stack:
            for widget in screen.walk_children(Widget, with_self=True):
                widget.refresh()

    def get_line_filters(self) -> Sequence[LineFilter]:
        """A palette that the player chose outranks NO_COLOR, so Textual's filter for that goes."""
        usual = (f for f in super().get_line_filters() if not isinstance(f, Monochrome | NoColor))
        return [*usual, *self._own_filters]

    def action_interrupt(self) -> None:
        self.interrupted = True
        self.exit()

    def _choose_looks(self) -> None:
        self.palette = palette_for(self.preferences.palette, self._colors)
        self._own_filters: list[LineFilter] = []
        if self.palette is not TRUE_COLOR:
            self._own_filters.append(Recolor(self.palette))
        if self.preferences.ascii:
            self._own_filters.append(AsciiOnly())


def game_of(node: DOMNode) -> GameApp[Any]:
    assert isinstance(node.app, GameApp)
    return node.app
