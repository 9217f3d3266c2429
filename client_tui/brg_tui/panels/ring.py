"""Six armor facings in a ring, front up."""

from collections.abc import Iterator

from rich.text import Text

from brg_engine.types.units import Facing
from brg_tui.colors import BAD, FAINT
from brg_tui.panels.panel import health

_BAR = 5


def ring(
    armor: tuple[int, ...], full: tuple[int, ...], marked: Facing | None, mark: str, color: str = ""
) -> Iterator[Text]:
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
