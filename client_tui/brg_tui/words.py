"""How lengths, headings and parts are put to the player."""

from brg_engine.geometry import RANGE

_ARROWS = "↑↗→↘↓↙←↖"


def ranges(length: int) -> str:
    return f"{length / RANGE:.1f}"


def arrow(heading: int) -> str:
    return _ARROWS[round(heading / 45) % 8]


def part(name: str) -> str:
    return name.replace("-", " ").replace("_", " ")
