"""What each team has left: it decides a match at the turn limit, and is charted afterwards."""

from brg_engine.referee.state import Resolution, State
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import Rules
from brg_engine.types.units import Unit


def note_strength(state: State, now: Resolution) -> None:
    for team, value in team_values(state).items():
        state.strength.setdefault(team, []).append(value // THOUSANDTHS)


def team_values(state: State) -> dict[int, int]:
    values = dict.fromkeys(state.leads, 0)
    for unit in state.units.values():
        values[unit.team] += _value(unit, state.rules)
    return values


def _value(unit: Unit, rules: Rules) -> int:
    """The unit's cost, scaled by the share of its armor and internals that is left."""
    new = unit.design
    left = unit.chassis + unit.control + unit.life_support + unit.reactor + unit.battery
    whole = new.chassis + new.control + new.life_support + new.reactor + new.battery
    for mount in unit.mounts:
        left += mount.points
        whole += rules.weapons[mount.weapon].points
    for hardpoint in unit.hardpoints:
        left, whole = left + hardpoint.points, whole + rules.fire.hardpoint_points
    return new.cost * (left + sum(unit.armor)) // (whole + sum(new.armor))
