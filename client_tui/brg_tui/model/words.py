"""How lengths, headings and parts are put to the player."""

from collections import Counter

from brg_engine.geometry import RANGE
from brg_engine.types.rules import JUMP_PACK, POINT_DEFENSE, STEALTH, Delivery, Rules, Weapon
from brg_engine.types.units import Design

_ARROWS = "↑↗→↘↓↙←↖"
_AERO_ARROWS = "⇑⇗⇒⇘⇓⇙⇐⇖"
_DELIVERIES = {
    Delivery.DIRECT: "",
    Delivery.MISSILE: "; can be shot down",
    Delivery.INDIRECT: "; needs no sight",
    Delivery.ANTI_AIR: "; once, at an Aero",
}


def ranges(length: int) -> str:
    return f"{length / RANGE:.1f}"


def arrow(heading: int, *, flies: bool = False) -> str:
    return (_AERO_ARROWS if flies else _ARROWS)[round(heading / 45) % 8]


def part(name: str) -> str:
    return name.replace("aa-", "AA ").replace("-", " ").replace("_", " ")


def armament(design: Design, rules: Rules) -> str:
    return ", ".join(
        f"{count}× {part(name)} {reach(rules.weapons[name])}"
        for name, count in Counter((*design.weapons, *design.hardpoints)).items()
        if name in rules.weapons
    )


def reach(weapon: Weapon) -> str:
    return f"{weapon.min_range}-{weapon.max_range}"


def about_part(name: str, rules: Rules) -> str:
    """What a weapon, a system or a load does."""
    if weapon := rules.weapons.get(name):
        needs = f", {weapon.energy} energy" if weapon.energy else ""
        return f"{weapon.damage} damage at {reach(weapon)}{needs}{_DELIVERIES[weapon.delivery]}"
    return {
        JUMP_PACK: f"one leap of up to {rules.motion.jump} ranges, over anything",
        POINT_DEFENSE: f"stops {rules.fire.point_defense}% of missiles",
        STEALTH: f"seen only within {rules.sight.stealth}, or just after firing",
    }.get(name, "")


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def turns(count: int) -> str:
    return f"{count} turn{'s' * (count != 1)}"


def rule_words(rules: Rules) -> dict[str, str]:
    """The ruleset's numbers as the help and the lessons put them, to go in their `{blanks}`."""
    every, reverse, capture = rules.resupply.every, rules.motion.reverse, rules.objectives.capture
    return {
        "arc": f"{rules.fire.arc}°",
        "resupply_turn": {1: "turn", 10: "tenth turn"}.get(every, turns(every)),
        "reversing": {1: "no more", 2: "double"}.get(reverse, f"{reverse} times as much"),
        "jump_ranges": f"{rules.motion.jump} range{'s' * (rules.motion.jump != 1)}",
        "capture_turns": "Two turns" if capture == 2 else turns(capture),
        "stall_speed": str(rules.flight.stall_speed),
    }
