"""The sheet on which the replay viewer shows a bot's fault in full."""

import json
from collections.abc import Callable
from contextlib import suppress

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_engine.text import printable
from brg_tui.keyboard.bindings import close
from brg_tui.look.colors import FAINT, STRONG, WARN
from brg_tui.model.choices import cycle
from brg_tui.model.replay import ReplayPosition
from brg_tui.widgets.key_bar import KeyBar


class FaultsScreen(ModalScreen[None]):
    """It moves the replay to each fault that it shows, so that closing it shows the scene."""

    BINDINGS = [
        Binding("left", "leaf(-1)", show=False, priority=True),
        Binding("right", "leaf(1)", "Other faults", key_display="←→", priority=True),
        close("f"),
    ]

    def __init__(self, position: ReplayPosition, redraw_behind: Callable[[], None]) -> None:
        """The replay must stand at one of its `faulty` positions."""
        super().__init__()
        self._position, self._redraw_behind = position, redraw_behind
        self._text = Static()
        self._sheet = VerticalScroll(self._text, classes="sheet")

    def compose(self) -> ComposeResult:
        yield self._sheet
        yield KeyBar()

    def on_mount(self) -> None:
        self.action_leaf(0)

    def action_leaf(self, step: int) -> None:
        position, faulty = self._position, self._position.faulty
        position.seek(cycle(faulty, position.played, step))
        self._redraw_behind()
        frame = position.replay.frames[position.played - 1]
        lines = [Text(f"Turn {frame.turn}, {frame.phase} phase", STRONG)]
        for name, fault in position.faults():
            lines += [Text(), Text(printable(f"{name} held: {fault.reason}", "?"), WARN)]
            if fault.refused:
                lines += [Text(), Text.assemble(("The answer that was refused:", FAINT))]
                lines += [Text(printable(line, "?")) for line in _by_unit(fault.refused)]
        self._text.update(Text("\n").join(lines))
        self._sheet.border_title = f"Fault {faulty.index(position.played) + 1} of {len(faulty)}"
        self._sheet.scroll_home(animate=False)


def _by_unit(answer: str) -> list[str]:
    """A line for each unit's order. An answer that is not orders, or was cut short, is one line."""
    with suppress(ValueError, RecursionError):
        match json.loads(answer):
            case {"units": [_, *_] as orders, **rest}:
                parts = [*orders, rest] if rest else orders
                return [json.dumps(part, ensure_ascii=False) for part in parts]
    return [answer]
