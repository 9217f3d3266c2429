"""Plays one phase of any state. It builds no view, so that a search can afford it."""

from collections.abc import Mapping
from typing import Final

from brg_engine.referee.fire import aim, apply_damage, crash, raise_dust, remove_wrecks, spend
from brg_engine.referee.mode import Stage, Stages
from brg_engine.referee.motion import halt_at_contact, move, plan_paths
from brg_engine.referee.resupply import resupply
from brg_engine.referee.spotting import look_again, name_target, reveal_shooters
from brg_engine.referee.state import Resolution, State
from brg_engine.referee.tactics import end_tactics, fire_overwatch, take_tactics
from brg_engine.types.orders import Orders
from brg_engine.types.views import Phase

# The stages that every mode has. A mode puts its own around them.
MOTION: tuple[Stage, ...] = (take_tactics, plan_paths, halt_at_contact, move, fire_overwatch)
FIRE: tuple[Stage, ...] = (aim, spend, reveal_shooters, apply_damage, raise_dust, crash)
AFTERMATH: tuple[Stage, ...] = (remove_wrecks, look_again, resupply, end_tactics)

# An enum's members are slow to look up.
_MOTION_PHASE: Final = Phase.MOTION
_FIRE_PHASE: Final = Phase.FIRE


def resolve(state: State, stages: Stages, orders: Mapping[int, Orders]) -> None:
    """The orders are by seat, and must be legal. A seat that has none holds."""
    resolution = Resolution(state.sees)
    named: dict[int, set[str]] = {}
    for seat, sealed in orders.items():
        squad = state.squads[seat]
        for order in sealed.units:
            resolution.orders[squad[order.unit]] = order
        if sealed.rallies or sealed.ping or sealed.withdraw:
            resolution.signals[seat] = sealed
        if sealed.team_target is not None:
            named.setdefault(state.setup.seats[seat].team, set()).add(sealed.team_target)
    for team, tags in named.items():
        name_target(state, team, tags)
    for stage in stages.motion if state.phase is _MOTION_PHASE else stages.fire:
        stage(state, resolution)
    state.last = resolution
    if state.result:
        state.phase = Phase.OVER
    elif state.phase is _MOTION_PHASE:
        state.phase = _FIRE_PHASE
    else:
        state.turn, state.phase = state.turn + 1, _MOTION_PHASE
