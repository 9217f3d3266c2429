"""A list to pick from that opens at once however long it is, since only lines in view are made."""

from collections.abc import Callable

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from brg_tui.look.colors import WARN


class LongList(ScrollView, can_focus=True):
    class Moved(Message):
        """Another line is the chosen one."""

    class Picked(Message):
        """Enter was pressed on the chosen line, or it was clicked."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES = {"long-list--chosen"}
    BINDINGS = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", "Choose", key_display="↑↓"),
        Binding("pageup", "leap(-1)", show=False),
        Binding("pagedown", "leap(1)", show=False),
        Binding("home", "choose(0)", show=False),
        Binding("end", "last", show=False),
        Binding("enter", "pick", "Open", key_display="Enter"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.chosen = self._length = 0
        self._line: Callable[[int], Text] = lambda _: Text()

    def show(self, length: int, line: Callable[[int], Text]) -> None:
        self._length, self._line = length, line
        self.virtual_size = Size(0, length)
        self.action_choose(0)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._length > 0

    def action_choose(self, index: int) -> None:
        self.chosen = max(0, min(index, self._length - 1))
        self.scroll_to_region(Region(0, self.chosen, 1, 1), animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, step: int) -> None:
        self.action_choose(self.chosen + step)

    def action_leap(self, pages: int) -> None:
        self.action_move(pages * self.size.height)

    def action_last(self) -> None:
        self.action_choose(self._length - 1)

    def action_pick(self) -> None:
        self.post_message(self.Picked())

    def on_click(self, event: events.Click) -> None:
        spot = event.get_content_offset(self)
        if spot is not None and (index := self.scroll_offset.y + spot.y) < self._length:
            self.action_choose(index)
            self.action_pick()

    def render_line(self, y: int) -> Strip:
        index, style, line = self.scroll_offset.y + y, self.rich_style, Text()
        if index < self._length:
            pointer = "> " if index == self.chosen else "  "
            line = Text.assemble((pointer, f"bold {WARN}"), self._line(index))
            if index == self.chosen:
                style = self.get_component_rich_style("long-list--chosen")
        line.truncate(self.scrollable_content_region.width, overflow="ellipsis", pad=True)
        return Strip(line.render(self.app.console)).apply_style(style)
