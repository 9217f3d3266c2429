"""A list of settings and actions, worked with the arrows and Enter, or with the mouse."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widgets import Static

from brg_tui.panels.panel import FAINT, STRONG, WARN

T = TypeVar("T")

_LABEL = 14  # columns, with the pointer


@dataclass(frozen=True)
class Row:
    label: str
    value: str = ""
    change: Callable[[int], object] | None = None  # given -1 or 1
    activate: Callable[[], object] | None = None

    @property
    def is_live(self) -> bool:
        return bool(self.change or self.activate)


class Form(Static, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", "Choose", key_display="↑↓"),
        Binding("left", "change(-1)", show=False),
        Binding("right", "change(1)", "Change", key_display="←→"),
        Binding("enter,space", "activate", "Select", key_display="Enter"),
    ]

    def __init__(self, rows: Callable[[], Sequence[Row]], first: str = "") -> None:
        super().__init__(markup=False)
        self._make_rows = rows
        self._rows: Sequence[Row] = ()
        self._chosen = first  # a label, so that the choice stays put as rows come and go

    @property
    def chosen(self) -> Row | None:
        live = [row for row in self._rows if row.is_live]
        return next((row for row in live if row.label == self._chosen), live[0] if live else None)

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._rows = self._make_rows()
        self.update(Text("\n").join(map(self._line, self._rows)))

    def action_move(self, step: int) -> None:
        if chosen := self.chosen:
            self._chosen = cycle(
                [row.label for row in self._rows if row.is_live], chosen.label, step
            )
            self.redraw()

    def action_change(self, step: int) -> None:
        if (row := self.chosen) and row.change:
            row.change(step)
            self.redraw()

    def action_activate(self) -> None:
        if (row := self.chosen) and row.activate:
            row.activate()
        else:
            self.action_change(1)

    def on_click(self, event: events.Click) -> None:
        """The label acts, the left arrow goes back, and the value goes on."""
        spot = event.get_content_offset(self)
        if spot and spot.y < len(self._rows) and (row := self._rows[spot.y]).is_live:
            self._chosen = row.label
            if row.change and spot.x >= _LABEL:
                self.action_change(-1 if spot.x < _LABEL + 2 else 1)
            elif row.activate:
                row.activate()
            self.redraw()

    def _line(self, row: Row) -> Text:
        chosen = row is self.chosen
        style = (
            f"bold {WARN}" if chosen else STRONG if row.activate else "" if row.change else FAINT
        )
        label = Text(f"{'>' if chosen else ' '} {row.label}".ljust(_LABEL), style)
        if row.change:
            return Text.assemble(label, ("‹ ", FAINT), row.value, (" ›", FAINT))
        return Text.assemble(label, "  ", (row.value, FAINT))


def cycle(choices: Sequence[T], current: T, step: int) -> T:
    return (
        choices[(choices.index(current) + step) % len(choices)]
        if current in choices
        else choices[0]
    )


def nudge(choices: Sequence[T], current: T, step: int) -> T:
    """Like `cycle`, but it stops at the ends, as numbers should."""
    index = choices.index(current) + step if current in choices else 0
    return choices[max(0, min(len(choices) - 1, index))]
