"""Updates a list while the player is choosing from it."""

from textual.widgets import OptionList
from textual.widgets.option_list import Option


def refill(options: OptionList, new: list[Option]) -> None:
    """Replaces what a list holds, keeping the highlight on the same entry if it is still there."""
    held = options.highlighted_option
    ids = [option.id for option in new]
    options.set_options(new)
    options.highlighted = ids.index(held.id) if held and held.id in ids else 0 if new else None
