"""Mass, energy and the mobility that comes of them."""

from collections.abc import Sequence

from msgspec.structs import replace

from brg_engine.geometry import RANGE
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.orders import Shot
from brg_engine.types.rules import JUMP_PACK, Rules
from brg_engine.types.units import Unit


def rated(unit: Unit, rules: Rules) -> Unit:
    """The unit with its mass and mobility brought up to date."""
    mass = unit.design.empty_mass
    for mount in unit.mounts:
        mass += mount.rounds * rules.weapons[mount.weapon].round_mass
    ratio, top = _drive(unit, rules)
    mobility = min(ratio * unit.energy * THOUSANDTHS * RANGE // mass, top * RANGE)
    # A chassis that is nearly gone carries the unit at half its speed.
    mobility = mobility * (unit.design.chassis + unit.chassis) // (2 * unit.design.chassis)
    return replace(unit, mass=mass, mobility=mobility)


def energy_after_move(unit: Unit, spent_mobility: int, rules: Rules) -> int:
    """The energy for this turn's fire and the next move: the reactor's, plus what was stored."""
    used = -(-spent_mobility * unit.mass // (_drive(unit, rules)[0] * THOUSANDTHS * RANGE))
    return unit.reactor + min(unit.battery, max(0, unit.energy - used))


def _drive(unit: Unit, rules: Rules) -> tuple[int, int]:
    """Its power ratio and its top mobility."""
    if unit.design.flies:
        return rules.flight.power_ratio, rules.flight.top_speed
    return rules.motion.power_ratio, rules.motion.top_mobility


def jump_packs(unit: Unit) -> int:
    return sum(hardpoint.load == JUMP_PACK for hardpoint in unit.hardpoints)


def after_firing(rules: Rules, unit: Unit, shots: Sequence[Shot]) -> Unit:
    """The unit less the rounds, the loads and the energy that these legal shots take."""
    mounts, points, energy = list(unit.mounts), list(unit.hardpoints), unit.energy
    for shot in shots:
        if shot.mount < len(mounts):
            mount = mounts[shot.mount]
            mounts[shot.mount] = replace(mount, rounds=max(0, mount.rounds - 1))
            energy -= rules.weapons[mount.weapon].energy
        else:
            index = shot.mount - len(mounts)
            energy -= rules.weapons[points[index].load or ""].energy
            points[index] = replace(points[index], load=None)
    unit = replace(
        unit, mounts=tuple(mounts), hardpoints=tuple(points), energy=energy, fired=bool(shots)
    )
    return rated(unit, rules)
