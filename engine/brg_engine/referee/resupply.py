"""Repair and resupply."""

from heapq import heapify, heapreplace

from msgspec.structs import replace

from brg_engine.referee.damage import internals, with_points
from brg_engine.referee.state import Key, Resolution, State
from brg_engine.rulebook.power import rated
from brg_engine.types.rules import Rules
from brg_engine.types.units import Unit


def resupply(state: State, resolution: Resolution) -> None:
    if state.turn == state.rules.resupply.next_on(state.turn):
        for key, unit in state.units.items():
            allowance = state.rules.resupply.repair * unit.life_support // unit.design.life_support
            used = refit(state, resolution, key, min(allowance, unit.repair_stock))
            state.units[key] = replace(state.units[key], repair_stock=unit.repair_stock - used)


def refit(state: State, resolution: Resolution, key: Key, allowance: int) -> int:
    """Reloads a unit, and repairs up to that many points of it. Returns how many it did."""
    repaired, used = _repair(state.units[key], state.rules, allowance)
    resolution.repairs[key] = resolution.repairs.get(key, 0) + used
    state.units[key] = rated(_reload(repaired), state.rules)
    return used


def _repair(unit: Unit, rules: Rules, allowance: int) -> tuple[Unit, int]:
    """Internals come first. Armor then goes, point by point, to the most worn facing."""
    design, left = unit.design, allowance
    for part in internals(unit, rules) if _is_pierced(unit, rules) else []:
        if mended := min(left, part.size - part.points):
            unit = with_points(unit, part, part.points + mended, rules)
            left -= mended
    armor = list(unit.armor)
    full = design.armor
    worn = [(armor[s] * 1000 // full[s], s) for s in range(len(full)) if armor[s] < full[s]]
    if sum(full) - sum(armor) <= left:
        armor, left, worn = list(full), left - sum(full) + sum(armor), []
    heapify(worn)
    while left and worn:
        side = worn[0][1]
        armor[side] += 1
        left -= 1
        heapreplace(worn, (armor[side] * 1000 // full[side], side))
    return replace(unit, armor=tuple(armor)), allowance - left


def _is_pierced(unit: Unit, rules: Rules) -> bool:
    """Whether any internal has lost a point."""
    new = unit.design
    return (
        (unit.chassis, unit.control, unit.life_support, unit.reactor, unit.battery)
        != (new.chassis, new.control, new.life_support, new.reactor, new.battery)
        or any(mount.points != rules.weapons[mount.weapon].points for mount in unit.mounts)
        or any(point.points != rules.fire.hardpoint_points for point in unit.hardpoints)
    )


def _reload(unit: Unit) -> Unit:
    return replace(
        unit,
        mounts=tuple(
            replace(mount, rounds=rounds)
            for mount, rounds in zip(unit.mounts, unit.design.rounds, strict=True)
        ),
        hardpoints=tuple(
            replace(hardpoint, load=hardpoint.next_load if hardpoint.points else None)
            for hardpoint in unit.hardpoints
        ),
    )
