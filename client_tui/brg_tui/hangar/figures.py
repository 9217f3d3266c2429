"""What a design comes to: its cost, mass, mobility and armor, and its damage at each range."""

from collections.abc import Iterator

from msgspec.structs import replace
from rich.text import Text

from brg_auto.tactics.targeting import hit_chance, main_weapon
from brg_engine.designs import bays_used, decimal, hull_of, new_unit, thick_points
from brg_engine.geometry import RANGE
from brg_engine.power import after_firing, rated
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.lines import Line
from brg_engine.types.orders import Shot
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design, Facing, Unit
from brg_tui.colors import BAD, FAINT, FRIEND, GOOD, WARN
from brg_tui.panels.ring import ring
from brg_tui.words import ranges

_LEAST_CHART = 20  # ranges


def figures(design: Design, rules: Rules, budget: int) -> Iterator[Text]:
    unit, spare = _cruising(design, rules), budget * THOUSANDTHS - design.cost
    verdict = f"{decimal(abs(spare))} {'over' if spare < 0 else 'left'}"
    yield _figure("Cost", decimal(design.cost), (verdict, f"bold {BAD}" if spare < 0 else GOOD))
    yield _figure("Tonnes", f"{unit.mass / THOUSANDTHS:.1f}")
    fired = after_firing(rules, unit, [Shot(index, "") for index in _powered(unit, rules)])
    for label, mobility in (
        ("Top speed" if design.flies else "Mobility", unit.mobility),
        (" if firing", min(unit.mobility, fired.mobility)),
    ):
        stalls = design.flies and mobility < rules.flight.stall_speed * RANGE
        yield _figure(label, ranges(mobility), ("stalls" * stalls, f"bold {BAD}"))
    thick = thick_points(design.armor, rules)
    yield _figure("Armor", str(sum(design.armor)), (f"{thick} thick" if thick else "", WARN))
    used, bays = bays_used(design.weapons, rules), hull_of(design.hull, rules).bays
    yield _figure("Bays", f"{used} of {bays}", (f"+{used - bays} bought" * (used > bays), WARN))
    weapon = main_weapon(rules, unit)
    yield _figure("Best range", str(weapon.battle_range)) if weapon else Text("No weapon", BAD)
    if len(_powered(unit, rules)) < len(unit.mounts):
        yield Text("Too little energy to fire all", BAD)
    yield Text()
    yield from ring(design.armor, (max(design.armor),) * 6, None, "", FRIEND)


def damage_by_range(design: Design, rules: Rules, *, running: bool) -> list[float]:
    """The mean for a full volley at a ground target, at each whole range from 0."""
    unit = _cruising(design, rules)
    reach = max([_LEAST_CHART, *(rules.weapons[name].max_range + 2 for name in design.weapons)])
    moved = running * rules.fire.evasion_ranges * RANGE
    damages = []
    for apart in range(reach + 1):
        line = Line((0, 0), (0, 0), apart * RANGE, 0, Facing.FRONT, moved, False, True)
        left, total = unit, 0.0
        for mount in unit.mounts:
            if chance := hit_chance(rules, left, mount, line):
                weapon = rules.weapons[mount.weapon]
                total += weapon.damage * chance / 100
                left = replace(left, energy=left.energy - weapon.energy)
        damages.append(total)
    return damages


def _cruising(design: Design, rules: Rules) -> Unit:
    """Fully loaded, and on its reactor alone."""
    return rated(replace(new_unit(rules, design), energy=design.reactor), rules)


def _powered(unit: Unit, rules: Rules) -> list[int]:
    """The mounts that one turn's energy can fire."""
    energy, found = unit.energy, []
    for index, mount in enumerate(unit.mounts):
        if (needs := rules.weapons[mount.weapon].energy) <= energy:
            energy -= needs
            found.append(index)
    return found


def _figure(label: str, value: str, note: tuple[str, str] = ("", "")) -> Text:
    return Text.assemble((label.ljust(11), FAINT), value, " ", note)
