"""A list to pick one entry from, which may change while the player is choosing."""

from textual.binding import Binding
from textual.widgets import OptionList
from textual.widgets.option_list import Option


class PickList(OptionList):
    BINDINGS = [Binding("enter", "select", "Select", key_display="Enter")]

    def refill(self, new: list[Option]) -> None:
        """The highlight stays on the same entry, if that is still there."""
        held, ids = self.highlighted_option, [option.id for option in new]
        self.set_options(new)
        self.highlighted = ids.index(held.id) if held and held.id in ids else 0 if new else None
