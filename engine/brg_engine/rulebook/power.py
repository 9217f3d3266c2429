"""Mass, energy and the mobility that comes of them."""

from collections.abc import Sequence
from typing import Final

from msgspec.structs import replace

from brg_engine.geometry import RANGE
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.orders import Shot
from brg_engine.types.rules import JUMP_PACK, Rules
from brg_engine.types.units import Mount, Role, Unit

_TURRET: Final = Role.TURRET
_SCALE: Final = THOUSANDTHS * RANGE


def rated(unit: Unit, rules: Rules) -> Unit:
    """The unit with its mass and mobility brought up to date."""
    mass = unit.design.empty_mass
    for mount in unit.mounts:
        if mount.rounds:
            mass += mount.rounds * rules.weapons[mount.weapon].round_mass
    return replace(unit, mass=mass, mobility=mobility_with(unit, unit.energy, mass, rules))


def mobility_with(unit: Unit, energy: int, mass: int, rules: Rules) -> int:
    if unit.design.role is _TURRET:
        return 0
    if unit.run:
        ratio, top = rules.flight.power_ratio, rules.flight.top_speed * RANGE
    else:
        ratio, top = rules.motion.power_ratio, rules.motion.top_mobility * RANGE
    mobility, whole = ratio * energy * _SCALE // mass, unit.design.chassis
    # A chassis that is nearly gone carries the unit at half its speed.
    return (mobility if mobility < top else top) * (whole + unit.chassis) // (2 * whole)


def energy_after_move(unit: Unit, spent_mobility: int, rules: Rules) -> int:
    """The energy for this turn's fire and the next move: the reactor's, plus what was stored."""
    if not unit.battery:
        return unit.reactor
    ratio = rules.flight.power_ratio if unit.run else rules.motion.power_ratio
    used = -(-spent_mobility * unit.mass // (ratio * _SCALE))
    return unit.reactor + min(unit.battery, max(0, unit.energy - used))


def jump_packs(unit: Unit) -> int:
    packs = 0
    for hardpoint in unit.hardpoints:
        packs += hardpoint.load == JUMP_PACK
    return packs


def after_firing(rules: Rules, unit: Unit, shots: Sequence[Shot]) -> Unit:
    """The unit less the rounds, the loads and the energy that these legal shots take."""
    mounts, points, energy, mass = list(unit.mounts), unit.hardpoints, unit.energy, unit.mass
    for shot in shots:
        if shot.mount < len(mounts):
            mount = mounts[shot.mount]
            weapon = rules.weapons[mount.weapon]
            if mount.rounds:
                mounts[shot.mount] = Mount(mount.weapon, mount.points, mount.rounds - 1)
                mass -= weapon.round_mass
        else:
            index = shot.mount - len(mounts)
            weapon = rules.weapons[points[index].load or ""]
            points = (*points[:index], replace(points[index], load=None), *points[index + 1 :])
        energy -= weapon.energy
    return replace(
        unit,
        mounts=tuple(mounts),
        hardpoints=points,
        energy=energy,
        mass=mass,
        mobility=mobility_with(unit, energy, mass, rules),
        fired=bool(shots),
    )
