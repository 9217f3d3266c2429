"""The one App. Every part of the game is a screen in it.

It holds the profile and the looks, and judges every key before any screen gets it.
"""

import asyncio
import math
import os
import sys
import warnings
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

from rich.console import Console
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.driver import Driver
from textual.filter import LineFilter, Monochrome, NoColor
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input

from brg_engine.errors import InputWarning
from brg_tui.keyboard.bindings import key_names
from brg_tui.keyboard.repeats import Repeats
from brg_tui.keyboard.twins import is_foreign, twin_of
from brg_tui.look.filters import AsciiOnly, Recolor
from brg_tui.look.palette import TRUE_COLOR, palette_for
from brg_tui.profile.commands import ARROWS, is_modifier, key_of
from brg_tui.profile.preferences import Profile

_NOTICE_SECONDS = 15

_DECIDING = {"enter", "space", "escape", "q", "y", "r"}
_STEERING = {*ARROWS, "face_left", "face_right"}
_LAYOUT_NOTE = "Commands need a Latin or Russian layout."
_NOTE_SECONDS = 5


class GameApp(App[Exception]):
    """Exits when its first screen is dismissed, with the error that ended that, if one did."""

    TITLE = "Battle Range"
    CSS_PATH = Path(__file__).parent / "app.tcss"
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "interrupt", show=False, priority=True)]

    def __init__(self, profile: Profile, first: Callable[[], Screen[Any]]) -> None:
        self.profile, self.preferences = profile, profile.preferences
        self._first = first
        self.interrupted = False  # it was left by Ctrl-C or a signal, and not through its own keys
        no_color = bool(os.environ.get("NO_COLOR"))
        self._colors = None if no_color else Console(force_terminal=True).color_system
        self._repeats = Repeats()
        self._pressed_on: object = None  # the screen that got the last key
        self._deaf_until = self._noted_at = -math.inf
        self._listening = asyncio.Event()
        self._listening.set()
        self._choose_looks()
        super().__init__(ansi_color=not self.palette.levels)

    @property
    def key_names(self) -> dict[str, str]:
        return key_names(tuple(self.preferences.keys.items()), self.preferences.ascii)

    def on_load(self) -> None:
        self.set_keymap(self.preferences.keys)
        self._usual_warnings, warnings.showwarning = warnings.showwarning, self._show_warning

    def on_mount(self) -> None:
        self.push_screen(self._first(), self.exit)

    def on_unmount(self) -> None:
        warnings.showwarning = self._usual_warnings

    def _show_warning(self, message: Warning | str, *_: object, **__: object) -> None:
        if isinstance(message, InputWarning):
            self.notify(str(message), severity="warning", timeout=_NOTICE_SECONDS, markup=False)

    def on_ready(self) -> None:
        if notice := self.preferences.notice:
            self.notify(notice, severity="warning", timeout=_NOTICE_SECONDS, markup=False)
            self.profile.change(notice="")

    def change_preferences(self, **fields: object) -> None:
        """Saves them, and shows every screen as they now say."""
        self.profile.change(**fields)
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

    async def action_visit(self, action: str) -> None:
        """Leaving and the like are up to the visit, which lies under a lobby or a battle."""
        for screen in self.screen_stack:
            if screen.id == "visit":
                await self.run_action(action, screen)

    def _choose_looks(self) -> None:
        self.palette = palette_for(self.preferences.palette, self._colors)
        self._own_filters: list[LineFilter] = []
        if self.palette is not TRUE_COLOR:
            self._own_filters.append(Recolor(self.palette))
        if self.preferences.ascii:
            self._own_filters.append(AsciiOnly())

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from brg_tui.keyboard.driver import TerminalDriver

        return TerminalDriver

    @asynccontextmanager
    async def keys_held_back(self) -> AsyncIterator[None]:
        """Keys wait, in order, until the screens have been rearranged."""
        self._listening.clear()
        try:
            yield
        finally:
            self._listening.set()

    def forget_keys(self) -> None:
        """Those on their way were meant for another screen. Typing and the chat key still count."""
        self._deaf_until = perf_counter()

    def post_message(self, message: Message) -> bool:
        if isinstance(message, events.Key) and not message.is_forwarded:
            if is_modifier(message.key):
                return False
            self._repeats.arrive(message)
        return super().post_message(message)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste):
            await self._listening.wait()
        if isinstance(event, events.Key) and not event.is_forwarded:
            if await self._repeats.is_repeat(event, matters=self._acts_once(event)):
                return
            await self._listening.wait()
            self._pressed_on, event = self.screen, self._as_meant(event)
        if not (isinstance(event, events.Key) and self._is_stale(event)):
            await super().on_event(event)

    def _acts_once(self, event: events.Key) -> bool:
        """A held key decides nothing twice, and only an arrow runs on into another screen."""
        key, character = twin_of(event)
        if isinstance(self.focused, Input) and character and character.isprintable():
            return False
        remapped = self.preferences.keys
        steering = {key_of(name, remapped) for name in _STEERING}
        if key in _DECIDING - steering or key == key_of("commit", remapped):
            return True
        return key not in ARROWS and self._pressed_on not in (None, self.screen)

    def _as_meant(self, event: events.Key) -> events.Key:
        """Only its name changes, so an input still gets the character that was typed."""
        key, character = twin_of(event)
        is_odd = key != event.key or is_foreign(key)
        if is_odd and event.key in self.screen.active_bindings:  # the player has bound it as it is
            key = event.key
        elif is_foreign(key) and not isinstance(self.focused, Input):
            self._note_layout(event.time)
        meant = events.Key(key, character)
        meant.time = event.time
        return meant

    def _is_stale(self, event: events.Key) -> bool:
        return (
            event.time < self._deaf_until
            and not isinstance(self.focused, Input)
            and event.key != key_of("chat", self.preferences.keys)
        )

    def _note_layout(self, time: float) -> None:
        if time - self._noted_at > _NOTE_SECONDS:
            self._noted_at = time
            self.notify(_LAYOUT_NOTE, timeout=_NOTE_SECONDS)


def game_of(node: DOMNode) -> GameApp:
    assert isinstance(node.app, GameApp)
    return node.app
