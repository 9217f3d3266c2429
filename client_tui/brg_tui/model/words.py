"""How lengths, headings, parts and dates are put to the player."""

from collections import Counter
from datetime import datetime

from brg_engine.geometry import RANGE
from brg_engine.rulebook.gunnery import dodge_of, shields
from brg_engine.types.rules import (
    JUMP_PACK,
    POINT_DEFENSE,
    STEALTH,
    Delivery,
    Rules,
    Tactic,
    TacticRules,
    Weapon,
)
from brg_engine.types.units import Design

_ARROWS = "↑↗→↘↓↙←↖"
_AERO_ARROWS = "⇑⇗⇒⇘⇓⇙⇐⇖"
_DELIVERIES = {
    Delivery.DIRECT: "",
    Delivery.MISSILE: "; can be shot down",
    Delivery.INDIRECT: "; needs no sight",
    Delivery.ANTI_AIR: "; once, at an Aero",
}
TACTIC_TAKEN = {Tactic.BRACE: "braced", Tactic.SPRINT: "sprinted", Tactic.OVERWATCH: "kept watch"}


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
        needs += f", -{weapon.shake}% a range moved" if weapon.shake else ""
        return f"{weapon.damage} damage at {reach(weapon)}{needs}{_DELIVERIES[weapon.delivery]}"
    return {
        JUMP_PACK: f"one leap of up to {rules.motion.jump} ranges, over anything",
        POINT_DEFENSE: f"stops {rules.fire.point_defense}% of missiles",
        STEALTH: f"seen only within {rules.sight.stealth}, or just after firing",
    }.get(name, "")


def tactic_gain(tactic: Tactic, rules: Rules, moved: int | None = None) -> str:
    """With the length `moved`, the dodge is the one that this move earns."""
    terms = rules.tactics[tactic]
    shield = [about_shield(terms)] * has_shield(terms)
    return ", ".join(gains_besides_shield(tactic, rules, moved) + shield) or "nothing"


def gains_besides_shield(tactic: Tactic, rules: Rules, moved: int | None) -> list[str]:
    terms = rules.tactics[tactic]
    dodge = f"up to -{terms.dodge} to their chance"
    if moved is not None:
        earned = dodge_of(rules, tactic, moved)
        dodge = f"-{earned or terms.dodge} to their chance"
        if earned < terms.dodge:
            dodge += f" (-{terms.dodge} if far)" if earned else " if far"
    gains = {
        f"fire as they cross ±{terms.cone}°": terms.cone,
        f"{terms.mobility}% move": terms.mobility > 100,
        f"+{terms.aim} aim": terms.aim > 0,
        f"+{terms.power}% damage": terms.power,
        dodge: terms.dodge,
    }
    return [text for text, applies in gains.items() if applies]


def has_overwatch(rules: Rules) -> bool:
    return any(terms.cone for terms in rules.tactics.values())


def has_shield(terms: TacticRules) -> bool:
    return any(shields(terms))


def about_shield(terms: TacticRules) -> str:
    front, side = terms.shield, terms.side_shield
    if front == side:
        return f"{front}% shield on all 3 front facings" if front else "no shield"
    if not front:
        return f"{side}% shield on the front left and right"
    return f"{front}% shield on the front{f', {side}% beside it' if side else ' facing only'}"


def tactic_price(tactic: Tactic, rules: Rules) -> str:
    return ", ".join(prices_of(tactic, rules)) or "none"


def prices_of(tactic: Tactic, rules: Rules) -> list[str]:
    terms = rules.tactics[tactic]
    prices = {
        "you can only turn": not terms.mobility,
        f"{terms.mobility}% move": 0 < terms.mobility < 100,
        f"{terms.aim} aim": terms.aim < 0,
        "no other shot" if terms.cone else "no shot this turn": not terms.fires,
    }
    return [text for text, applies in prices.items() if applies]


def repairs_at_resupply(rules: Rules) -> bool:
    return bool(rules.resupply.repair and rules.resupply.stock)


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def turns(count: int) -> str:
    return counted(count, "turn")


def short_time(time: datetime) -> str:
    return f"{time:%d %b %H:%M}" if time.year == datetime.now().year else f"{time:%d %b %Y} "


def rule_words(rules: Rules) -> dict[str, str]:
    """The ruleset's numbers as the help and the lessons put them, to go in their `{blanks}`."""
    every, reverse, capture = rules.resupply.every, rules.motion.reverse, rules.objectives.capture
    return {
        "arc": f"{rules.fire.arc}°",
        "resupply_turn": {1: "turn", 10: "tenth turn"}.get(every, turns(every)),
        "reversing": {1: "no more", 2: "double"}.get(reverse, f"{reverse} times as much"),
        "jump_ranges": counted(rules.motion.jump, "range"),
        "dodge_ranges": counted(rules.fire.evasion_ranges, "range"),
        "capture_turns": "Two turns" if capture == 2 else turns(capture),
        "stall_speed": str(rules.flight.stall_speed),
        "drop_repair": str(rules.drops.repair if rules.drops else 0),
        **{f"{tactic}_gain": tactic_gain(tactic, rules) for tactic in rules.tactics},
        **{f"{tactic}_shield": about_shield(terms) for tactic, terms in rules.tactics.items()},
        **{f"{tactic}_price": tactic_price(tactic, rules) for tactic in rules.tactics},
    }
