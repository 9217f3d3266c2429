"""A block of text that is worked out from the battle, and the pieces that such blocks share."""

from collections.abc import Iterable, Iterator

from rich.style import Style
from rich.text import Text
from textual.widgets import Static

from brg_engine.types.units import Facing
from brg_tui.app import game_of
from brg_tui.look.colors import BAD, FAINT, GOOD, WARN
from brg_tui.model.battle import Battle
from brg_tui.model.history import Tone

TONES = {
    Tone.PLAIN: "",
    Tone.GOOD: GOOD,
    Tone.BAD: BAD,
    Tone.KILL: f"bold {GOOD}",
    Tone.LOSS: f"bold {BAD}",
}
ADVICE_WIDTH = 79  # of the lines under the map, on any screen
_BAR = 5
_DOT = Text.assemble((" · ", FAINT))


class Panel(Static):
    ALLOW_SELECT = False
    FITS_ITS_TEXT = False  # so that any change of text may change its size

    def __init__(self, battle: Battle) -> None:
        super().__init__(markup=False)
        self.battle = battle
        self.auto_links = False
        self._shown: list[Text] = []

    @property
    def keys(self) -> dict[str, str]:
        return game_of(self).key_names

    def lines(self) -> Iterable[Text]:
        raise NotImplementedError

    def redraw(self) -> None:
        lines = list(self.lines())
        if lines != self._shown:
            resized = self.FITS_ITS_TEXT or len(lines) != len(self._shown)
            self.update(Text("\n").join(lines), layout=resized)
            self._shown = lines

    def on_resize(self) -> None:
        self.redraw()


def clickable(text: Text, action: str) -> Text:
    """`action` is run by Textual, so it must never hold text from the wire."""
    text.stylize(Style.from_meta({"@click": f"screen.{action}"}))
    return text


def dotted(*notes: Text) -> Text:
    return _DOT.join(notes)


def fitted(lead: Text, notes: Iterable[Text], width: int) -> Text:
    """A note that does not fit is left out whole, so the most pressing should come first."""
    line = lead.copy()
    for index, note in enumerate(notes):
        if not index:
            line += note
        elif line.cell_len + len(_DOT) + note.cell_len <= width:
            line += _DOT + note
    return line


def heading(text: str) -> Text:
    return Text(text.ljust(24), f"{FAINT} on #1d252c")


def health(left: int, full: int) -> str:
    return GOOD if 3 * left > 2 * full else WARN if 3 * left > full else BAD


def chance_color(chance: int) -> str:
    """For a shot of the player's own."""
    return GOOD if chance >= 60 else WARN if chance >= 30 else BAD


def ring(
    armor: tuple[int, ...], full: tuple[int, ...], marked: Facing | None, mark: str, color: str = ""
) -> Iterator[Text]:
    """Six armor facings in a ring, front up."""

    def side(facing: Facing) -> Text:
        left = armor[facing]
        filled = -(-_BAR * left // full[facing]) if full[facing] else 0
        return Text.assemble(
            (mark if marked is facing else " ", f"bold {BAD}"),
            (f"{left:>3} ", "" if left else f"bold {BAD}"),
            ("■" * filled, color or health(left, full[facing])),
            ("·" * (_BAR - filled), FAINT),
        )

    yield Text.assemble(" " * 6, side(Facing.FRONT), (" front", FAINT))
    yield Text.assemble(side(Facing.FRONT_LEFT), "    ", side(Facing.FRONT_RIGHT))
    yield Text.assemble(side(Facing.REAR_LEFT), "    ", side(Facing.REAR_RIGHT))
    yield Text.assemble(" " * 6, side(Facing.REAR), (" rear", FAINT))
