"""Mass, energy and the mobility that comes of them."""

from msgspec.structs import replace

from brg_engine.geometry import RANGE
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import JUMP_PACK, Rules
from brg_engine.types.units import Unit


def rated(unit: Unit, rules: Rules) -> Unit:
    """The unit with its mass and mobility brought up to date."""
    mass = unit.design.empty_mass
    for mount in unit.mounts:
        mass += mount.rounds * rules.weapons[mount.weapon].round_mass
    motion = rules.motion
    mobility = motion.power_ratio * unit.energy * THOUSANDTHS * RANGE // mass
    mobility = min(mobility, motion.top_mobility * RANGE)
    # A chassis that is nearly gone carries the unit at half its speed.
    mobility = mobility * (unit.design.chassis + unit.chassis) // (2 * unit.design.chassis)
    return replace(unit, mass=mass, mobility=mobility)


def energy_after_move(unit: Unit, spent_mobility: int, rules: Rules) -> int:
    """The energy for this turn's fire and the next move: the reactor's, plus what was stored."""
    used = -(-spent_mobility * unit.mass // (rules.motion.power_ratio * THOUSANDTHS * RANGE))
    return unit.reactor + min(unit.battery, max(0, unit.energy - used))


def jump_packs(unit: Unit) -> int:
    return sum(hardpoint.load == JUMP_PACK for hardpoint in unit.hardpoints)
