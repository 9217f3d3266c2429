"""What a hit does to armor and to the internals behind it."""

from typing import NamedTuple

from msgspec.structs import replace

from brg_engine.referee.state import Key, State
from brg_engine.rulebook.power import rated
from brg_engine.types.rules import Rules
from brg_engine.types.units import CORE, Facing, Unit

Source = tuple[Key, int | str]  # whose dice choose the internals, and for which shot

WEAPON, AMMUNITION, HARDPOINT = "weapon", "ammunition", "hardpoint"


class Internal(NamedTuple):
    kind: str
    place: int  # which mount or hardpoint
    points: int
    size: int


def is_destroyed(unit: Unit) -> bool:
    return not (unit.chassis and unit.control and unit.life_support)


def strike_armor(
    state: State, unit: Unit, facing: Facing, damage: int, source: Source
) -> tuple[Unit, tuple[str, ...]]:
    """The unit after a hit on one facing, and the names of the internals that it reached."""
    armor = list(unit.armor)
    stopped = damage if damage < armor[facing] else armor[facing]
    armor[facing] -= stopped
    unit = replace(unit, armor=tuple(armor), last_hit=facing)
    if stopped == damage:
        return unit, ()
    return strike_internals(state, unit, damage - stopped, source)


def strike_internals(
    state: State, unit: Unit, damage: int, source: Source
) -> tuple[Unit, tuple[str, ...]]:
    """Larger internals are struck more often. What one cannot absorb goes on to another."""
    if unit.design.drone and not is_destroyed(unit):
        return replace(unit, chassis=0), ("chassis",)
    struck: list[str] = []
    while damage and not is_destroyed(unit):
        part = _pick(state, unit, source, len(struck))
        lost = min(damage, part.points)
        damage -= lost
        unit = with_points(unit, part, part.points - lost, state.rules)
        name = unit.mounts[part.place].weapon if part.kind == WEAPON else part.kind
        struck.append(name.replace("_", "-"))
    unit = replace(unit, energy=min(unit.energy, unit.reactor + unit.battery))
    return rated(unit, state.rules), tuple(struck)


def _pick(state: State, unit: Unit, source: Source, count: int) -> Internal:
    per_point = state.rules.fire.rounds_per_point
    points = [unit.chassis, unit.control, unit.life_support, unit.reactor, unit.battery]
    for mount in unit.mounts:
        points.append(mount.points)
    for hardpoint in unit.hardpoints:
        points.append(hardpoint.points)
    for mount in unit.mounts:
        points.append(-(-mount.rounds // per_point))
    spot, index = state.roll(sum(points), source[0], f"internal/{source[1]}/{count}"), 0
    while spot >= points[index]:
        spot -= points[index]
        index += 1
    left, place = points[index], index - len(CORE)
    if place < 0:
        return Internal(CORE[index], 0, left, left)
    for kind, held in ((WEAPON, len(unit.mounts)), (HARDPOINT, len(unit.hardpoints))):
        if place < held:
            return Internal(kind, place, left, left)
        place -= held
    return Internal(AMMUNITION, place, left, left)


def internals(unit: Unit, rules: Rules) -> list[Internal]:
    """Everything that can be repaired, the most vital first."""
    return [
        *(Internal(kind, 0, getattr(unit, kind), getattr(unit.design, kind)) for kind in CORE),
        *(
            Internal(WEAPON, place, mount.points, rules.weapons[mount.weapon].points)
            for place, mount in enumerate(unit.mounts)
        ),
        *(
            Internal(HARDPOINT, place, hardpoint.points, rules.fire.hardpoint_points)
            for place, hardpoint in enumerate(unit.hardpoints)
        ),
    ]


def with_points(unit: Unit, part: Internal, points: int, rules: Rules) -> Unit:
    if part.kind in CORE:
        return replace(unit, **{part.kind: points})
    if part.kind == HARDPOINT:
        hardpoints = list(unit.hardpoints)
        old = hardpoints[part.place]
        hardpoints[part.place] = replace(old, points=points, load=old.load if points else None)
        return replace(unit, hardpoints=tuple(hardpoints))
    mounts = list(unit.mounts)
    mount = mounts[part.place]
    if part.kind == WEAPON:
        mounts[part.place] = replace(mount, points=points)
    else:
        lost = (part.points - points) * rules.fire.rounds_per_point
        mounts[part.place] = replace(mount, rounds=max(0, mount.rounds - lost))
    return replace(unit, mounts=tuple(mounts))
