"""Elimination: the last team on the ground wins, and a field closes to make the teams meet."""

from functools import lru_cache

from brg_engine.geometry import RANGE, distance
from brg_engine.referee.damage import is_destroyed, strike_internals
from brg_engine.referee.features.drops import Supplies, current_drop, take_drop
from brg_engine.referee.fire import retire
from brg_engine.referee.mode import ModeDefinition, Stages
from brg_engine.referee.spotting import sight
from brg_engine.referee.state import SLOTS, Resolution, State
from brg_engine.referee.tactics import remove_ambushed
from brg_engine.referee.turn import AFTERMATH, FIRE, MOTION
from brg_engine.referee.verdict import conclude, leader, note_strength, team_values
from brg_engine.rulebook.field import from_center, ways_from
from brg_engine.rulebook.ground import Ground
from brg_engine.types.events import Cause
from brg_engine.types.setup import Mode
from brg_engine.types.views import Field


def closing_field(state: State) -> Field | None:
    """None until the warning, and always None where some team could not drive to the middle."""
    closing = state.rules.closing
    if state.turn < closing.start - closing.warning or not state.rules.mechanics.closing_field:
        return None
    return _field_on(state.ground, state.turn) if state.ground.is_connected else None


@lru_cache(maxsize=16)
def _field_on(ground: Ground, turn: int) -> Field:
    closing, driven = ground.rules.closing, ground.rules.mechanics.driven_field
    widest = _widest(ground, driven)
    least = min(widest, closing.radius * RANGE)
    turns = closing.turns
    if closing.top_speed:
        turns = max(turns, -(-(widest - least) // (closing.top_speed * RANGE)))

    def radius(on: int) -> int:
        closed = max(0, min(turns, on - closing.start + 1))
        return widest - (widest - least) * closed // turns

    starts_in = max(0, closing.start - turn)
    now, soon = radius(turn), radius(turn + starts_in + 1)
    return Field(ground.middle, now, soon, starts_in, driven)


@lru_cache(maxsize=16)
def _widest(ground: Ground, driven: bool) -> int:
    corners = [(x * RANGE, y * RANGE) for x in (0, ground.width) for y in (0, ground.height)]
    straight = max(distance(ground.middle, corner) for corner in corners)
    return max(straight, *ways_from(ground, ground.middle).values()) if driven else straight


def close_field(state: State, resolution: Resolution) -> None:
    field = closing_field(state)
    if field is None:
        return
    for key, unit in state.units.items():
        outside = not unit.run and from_center(state.ground, field, unit.at) > field.radius
        if outside and not is_destroyed(unit):
            state.units[key], resolution.burns[key] = strike_internals(
                state, unit, state.rules.closing.damage, (key, "field")
            )
            state.tallies[key].taken += state.rules.closing.damage


def withdraw_seats(state: State, resolution: Resolution) -> None:
    for seat, orders in resolution.signals.items():
        if orders.withdraw:
            for key in [key for key, unit in state.units.items() if unit.seat == seat]:
                retire(state, key, Cause.WITHDREW)


def withdraw_aeros(state: State, resolution: Resolution) -> None:
    """Aeros hold no ground: they leave with their team's last ground unit, or else when spent."""
    aeros = [key for key, unit in state.units.items() if unit.run]
    if not aeros:
        return
    living = [unit for unit in state.units.values() if not is_destroyed(unit)]
    holding = {unit.team for unit in living if not unit.run}
    out_of_time = len({u.team for u in living}) > 1 and state.turn >= state.rules.flight.endurance
    had_ground = {tally.first.team for tally in state.tallies.values() if not tally.first.run}
    for key in aeros:
        team = key // SLOTS
        if team not in holding and (team in had_ground or out_of_time):
            retire(state, key, Cause.WITHDREW)


def judge(state: State, resolution: Resolution) -> None:
    """Ends the match when one team or none is left, or at the turn limit."""
    standing = {key // SLOTS for key in state.units}
    if len(standing) <= 1 or state.turn >= state.rules.turn_limit:
        values = team_values(state)
        conclude(state, leader({team: values[team] for team in standing}), len(standing) > 1)


def judge_ambush(state: State, resolution: Resolution) -> None:
    """Overwatch can end a match before the fire phase."""
    if resolution.wrecks and len({key // SLOTS for key in state.units}) <= 1:
        note_strength(state, resolution)
        judge(state, resolution)


_WITHDRAWALS = (withdraw_seats, withdraw_aeros)

MODE = ModeDefinition(
    Mode.ELIMINATION,
    "Destroy the other side",
    "hills",
    Stages(
        (),
        (*MOTION, remove_ambushed, sight, judge_ambush),
        (*FIRE, close_field, *_WITHDRAWALS, *AFTERMATH, take_drop, note_strength, judge),
    ),
    ("was the last standing", "had the most left at the limit"),
    any_map=True,
    withdrawals=True,
    field=closing_field,
    drop=current_drop,
    fingerprint=lambda state: state.of(Supplies).taken_on,
)
