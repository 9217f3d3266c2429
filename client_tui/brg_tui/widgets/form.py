"""Lists of settings, actions or entries, worked with the arrows and Enter, or with the mouse."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from brg_tui.look.colors import FAINT, STRONG, WARN
from brg_tui.model.choices import T, cycle
from brg_tui.widgets.key_bar import KeyBar

_STRIDE = 10
_MORE = "more ↓"
_POINTER = Style.parse(f"bold {WARN}")
_CHOSEN = "option-list--option-highlighted"


@dataclass(frozen=True)
class Row:
    label: str
    value: str = ""
    change: Callable[[int], object] | None = None  # given a step, such as -1 or 1
    activate: Callable[[], object] | None = None
    note: str = ""  # more about it, for a screen that shows that
    key: str = ""  # tells it from another row with the same label

    @property
    def id(self) -> str:
        return self.key or self.label

    @property
    def is_live(self) -> bool:
        return bool(self.change or self.activate)


class Form(Static, can_focus=True):
    class Changed(Message):
        """The chosen row, or a value, is not what it was."""

    ALLOW_SELECT = False
    BINDINGS = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", "Choose", key_display="↑↓"),
        Binding("left", "change(-1)", show=False),
        Binding("right", "change(1)", "Change", key_display="←→"),
        Binding("shift+left", f"change(-{_STRIDE})", show=False),
        Binding("shift+right", f"change({_STRIDE})", show=False),
        Binding("enter,space", "activate", "Select", key_display="Enter"),
    ]

    def __init__(self, rows: Callable[[], Iterable[Row]], first: str = "", label: int = 14) -> None:
        """`label` is the columns for each row's label, with the pointer."""
        super().__init__(markup=False)
        self._label = label
        self._top = 0  # the first row shown
        self._make_rows = rows
        self._rows: Sequence[Row] = ()
        self._chosen = first  # a row's id, so that the choice stays put as rows come and go

    @property
    def chosen(self) -> Row | None:
        live = [row for row in self._rows if row.is_live]
        return next((row for row in live if row.id == self._chosen), live[0] if live else None)

    @property
    def _can_change(self) -> bool:
        return any(row.change for row in self._rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "change" or self._can_change

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        could_change, self._rows = self._can_change, list(self._make_rows())
        if could_change != self._can_change:
            self.refresh_bindings()
        if chosen := self.chosen:  # so that a row which comes back does not take the cursor back
            self._chosen = chosen.id
        rows, room = self._rows, self.size.height if self.has_class("scrolling") else 0
        if room and (chosen := self.chosen):
            index = rows.index(chosen)
            self._top = max(0, min(index - 1, max(self._top, index + 2 - room), len(rows) - room))
        lines = [self._line(row) for row in rows[self._top :]]
        if 0 < room < len(lines):
            self._mark_more(lines[room - 1])
        self.update(Text("\n").join(lines))
        self.post_message(self.Changed())

    def on_resize(self) -> None:
        self.redraw()

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def choose(self, row: str) -> None:
        self._chosen = row
        self.redraw()

    def action_move(self, step: int) -> None:
        if chosen := self.chosen:
            self._chosen = cycle([row.id for row in self._rows if row.is_live], chosen.id, step)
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
        """The left arrow goes back, and the value goes on. The label acts, once it is chosen."""
        spot = event.get_content_offset(self)
        shown = self._rows[self._top :]
        if spot and spot.y < len(shown) and (row := shown[spot.y]).is_live:
            was_chosen, self._chosen = row is self.chosen, row.id
            if row.change and spot.x >= self._label:
                self.action_change(-1 if spot.x < self._label + 2 else 1)
            elif row.activate and (was_chosen or not row.change):
                row.activate()
            self.redraw()

    def _mark_more(self, line: Text) -> None:
        """Says that rows follow, if the last line that is shown has room for that."""
        if (gap := self.size.width - line.cell_len - len(_MORE)) > 0:
            line.append(" " * gap + _MORE, FAINT)

    def _line(self, row: Row) -> Text:
        chosen = row is self.chosen and (self.has_focus or not self.has_class("paired"))
        style = (
            f"bold {WARN}" if chosen else STRONG if row.activate else "" if row.change else FAINT
        )
        label = Text(f"{'>' if chosen else ' '} {row.label}".ljust(self._label), style)
        if row.change:
            return Text.assemble(label, ("‹ ", FAINT), row.value, (" ›", FAINT))
        return Text.assemble(label, "  ", (row.value, FAINT))


class PickList(OptionList):
    """A list to pick one entry from, which may change while the player is choosing."""

    BINDINGS = [
        Binding("down", "cursor_down", "Choose", key_display="↑↓"),
        Binding("enter", "select", "Select", key_display="Enter"),
    ]

    def render_line(self, y: int) -> Strip:
        """The chosen entry has the same pointer as a form's row, in the padding at its left."""
        line = super().render_line(y)
        above = super().render_line(y - 1) if y else Strip([])
        if self._is_chosen(line) and not self._is_chosen(above) and self.has_focus:
            pointer = Strip(
                [Segment(">", _POINTER + self.get_component_rich_style(_CHOSEN).background_style)]
            )
            return Strip.join([pointer, line.crop(1)])
        return line

    def _is_chosen(self, line: Strip) -> bool:
        return any(s.style and s.style.meta.get("option", -1) == self.highlighted for s in line)

    def refill(self, new: list[Option]) -> None:
        """The highlight stays on the same entry, if that is still there."""
        held, ids = self.highlighted_option, [option.id for option in new]
        self.set_options(new)
        self.highlighted = ids.index(held.id) if held and held.id in ids else 0 if new else None


def titled(name: str, remark: str = "") -> Text:
    """The first line of a screen that fills the terminal."""
    return Text.assemble((name, STRONG), f" · {remark}" * bool(remark))


class ListScreen(Screen[T]):
    def __init__(self, title: Text, *below: Static) -> None:
        super().__init__()
        self.heading = Static(title, id="title")
        self.options = PickList()
        self._below = below

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.options, *self._below, KeyBar())
