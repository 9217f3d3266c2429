"""The one place where every key is judged, before any screen gets it."""

import asyncio
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import TypeVar

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.message import Message
from textual.widgets import Input

from brg_tui.keyboard.repeats import Repeats
from brg_tui.keyboard.twins import is_foreign, is_modifier, twin_of
from brg_tui.keys import key_of
from brg_tui.preferences import Preferences

T = TypeVar("T")

_DECIDING = {"enter", "space", "escape", "q", "y", "r"}
_ARROWS = {"up", "down", "left", "right"}
_STEERING = {*_ARROWS, "face_left", "face_right"}
_LAYOUT_NOTE = "Commands need a Latin or Russian layout."
_NOTE_SECONDS = 5


class KeyboardApp(App[T]):
    preferences: Preferences

    def __init__(self, *, ansi_color: bool) -> None:
        self._repeats = Repeats()
        self._pressed_on: object = None  # the screen that got the last key
        self._deaf_until = self._noted_at = -math.inf
        self._listening = asyncio.Event()
        self._listening.set()
        super().__init__(ansi_color=ansi_color)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32":
            return super().get_driver_class()
        from brg_tui.keyboard.driver import TerminalDriver

        return TerminalDriver

    @contextmanager
    def keys_held_back(self) -> Iterator[None]:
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
        return key not in _ARROWS and self._pressed_on not in (None, self.screen)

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
