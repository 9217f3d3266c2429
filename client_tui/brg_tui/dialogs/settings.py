"""Palette, ASCII mode, animation, hints and keys. Each change shows at once, and is saved."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from brg_engine.geometry import center_of
from brg_engine.rulebook.ground import ground_for
from brg_maps.catalog import load_map, load_rules
from brg_tui.app import game_of
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, GOOD, WARN
from brg_tui.look.palette import PALETTES, Ink
from brg_tui.map.picture import Figure, Mark, Picture
from brg_tui.map.widgets import MapView
from brg_tui.model.choices import cycle, nudge
from brg_tui.profile.commands import COMMANDS, is_key, rebound
from brg_tui.widgets.form import Form, Row, titled
from brg_tui.widgets.key_bar import KeyBar

_SPEEDS = {0.5: "slow", 1: "normal", 2: "fast", 0: "off"}


class SettingsScreen(Screen[None]):
    BINDINGS = [back()]

    def __init__(self) -> None:
        super().__init__()
        self._form = Form(self._rows, label=26).add_class("scrolling")
        self._sample = MapView()

    def compose(self) -> ComposeResult:
        yield Static(titled("Settings", "each change is saved at once"), id="title")
        with Horizontal():
            yield self._form
            with Vertical(id="sample"):
                yield self._sample
                yield Static(
                    Text.assemble(
                        ("good  ", GOOD), ("take care  ", WARN), ("bad  ", BAD), ("notes", FAINT)
                    )
                )
        yield KeyBar()

    def on_mount(self) -> None:
        self._sample.show(_sample_picture())

    def _rows(self) -> Iterator[Row]:
        now, change = game_of(self).preferences, self._set
        palettes = ["automatic", *PALETTES]
        speed = _SPEEDS.get(now.animation, f"{now.animation:g}×")
        yield Row("Palette", now.palette, lambda s: change(palette=cycle(palettes, now.palette, s)))
        yield Row("ASCII only", _on(now.ascii), lambda _: change(ascii=not now.ascii))
        yield Row(
            "Animation", speed, lambda s: change(animation=nudge(list(_SPEEDS), now.animation, s))
        )
        yield Row("Hints", _on(now.hints), lambda _: change(hints=not now.hints, hints_seen={}))
        yield Row("")
        yield Row("Restore the usual keys", activate=lambda: change(keys={}))
        for name, command in COMMANDS.items():
            yield Row(
                command.meaning, game_of(self).key_names[name], activate=partial(self._remap, name)
            )

    def _remap(self, name: str) -> None:
        def take(key: str | None) -> None:
            if key:
                self._set(keys=rebound(game_of(self).preferences.keys, name, key))

        self.app.push_screen(KeyPrompt(COMMANDS[name].meaning), take)

    def _set(self, **changes: object) -> None:
        game_of(self).change_preferences(**changes)
        self._form.redraw()
        self._sample.show(_sample_picture())


class KeyPrompt(ModalScreen[str]):
    def __init__(self, meaning: str) -> None:
        super().__init__()
        self._meaning = meaning

    def compose(self) -> ComposeResult:
        question = f"Press the new key for: {self._meaning}\nA key in use is swapped. Esc cancels."
        yield Static(question, classes="question")

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        if self.is_active and is_key(event.key):
            self.dismiss(None if event.key == "escape" else event.key)


def _on(value: bool) -> str:
    return "on" if value else "off"


def _sample_picture() -> Picture:
    eye = center_of((21, 15))
    picture = Picture(ground_for(load_map("river"), load_rules()), eye, None, subjects=[eye])
    marks = {
        (21, 15): Mark("1→", Ink.SELECTED),
        (18, 18): Mark("2↗", Ink.FRIEND),
        (27, 17): Mark("A←", Ink.ENEMY),
        (27, 12): Mark("B↙", Ink.TARGET),
        (28, 20): Mark("C?", Ink.RELAYED),
    }
    picture.put_units(Figure("", center_of(cell), mark) for cell, mark in marks.items())
    picture.reach = frozenset((x, y) for x in (20, 21, 22) for y in (14, 15, 16))
    return picture
