"""How lengths, headings and parts are put to the player."""

from brg_engine.geometry import RANGE
from brg_engine.types.rules import Rules, Weapon
from brg_engine.types.units import Design

_ARROWS = "↑↗→↘↓↙←↖"


def ranges(length: int) -> str:
    return f"{length / RANGE:.1f}"


def arrow(heading: int) -> str:
    return _ARROWS[round(heading / 45) % 8]


def part(name: str) -> str:
    return name.replace("-", " ").replace("_", " ")


def armament(design: Design, rules: Rules) -> str:
    return ", ".join(
        f"{design.weapons.count(name)}× {part(name)} {reach(rules.weapons[name])}"
        for name in dict.fromkeys(design.weapons)
    )


def reach(weapon: Weapon) -> str:
    return f"{weapon.min_range}-{weapon.max_range}"
