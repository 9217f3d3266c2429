"""Turrets need no orders."""

from msgspec.structs import replace

from brg_engine.geometry import bearing, distance
from brg_engine.referee.state import Resolution, State
from brg_engine.rulebook.gunnery import line_between, volley
from brg_engine.types.orders import Order, Shot
from brg_engine.types.units import Role


def aim_turrets(state: State, resolution: Resolution) -> None:
    """Each swings to the nearest enemy that it sees, and fires what it can."""
    rules = state.rules
    for key, unit in state.units.items():
        if unit.design.role is not Role.TURRET or not (seen := state.sees.seen_by(key)):
            continue
        known = state.known[unit.team]
        _, tag, nearest = min([(distance(unit.at, known[k].at), known[k].tag, k) for k in seen])
        unit = state.units[key] = replace(unit, heading=bearing(unit.at, known[nearest].at))
        line = line_between(rules, unit, state.units[nearest], in_sight=True)
        shots = [Shot(mount, tag) for mount in volley(rules, unit, line)]
        resolution.orders[key] = Order(unit.id, shots=tuple(shots))
