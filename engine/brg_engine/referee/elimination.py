"""The stages that elimination play adds: the closing field, and the last team on the ground."""

from msgspec.structs import replace

from brg_engine.geometry import RANGE, distance
from brg_engine.referee.damage import is_destroyed, strike_internals
from brg_engine.referee.fire import retire
from brg_engine.referee.state import Key, Resolution, State
from brg_engine.referee.strength import team_values
from brg_engine.types.events import Cause
from brg_engine.types.views import Field, Result, Strength


def closing_field(state: State) -> Field | None:
    """None until the warning, and always None where some team could not drive to the middle."""
    ground, closing = state.ground, state.rules.closing
    if state.turn < closing.start - closing.warning or not ground.is_connected:
        return None
    corners = [(x * RANGE, y * RANGE) for x in (0, ground.width) for y in (0, ground.height)]
    widest = max(distance(ground.middle, corner) for corner in corners)
    least = min(widest, closing.radius * RANGE)

    def radius(turn: int) -> int:
        closed = max(0, min(closing.turns, turn - closing.start + 1))
        return widest - (widest - least) * closed // closing.turns

    starts_in = max(0, closing.start - state.turn)
    return Field(ground.middle, radius(state.turn), radius(state.turn + starts_in + 1), starts_in)


def close_field(state: State, now: Resolution) -> None:
    field = closing_field(state)
    if field is None:
        return
    for key, unit in state.units.items():
        outside = not unit.run and distance(unit.at, field.center) > field.radius
        if outside and not is_destroyed(unit):
            state.units[key], now.burns[key] = strike_internals(
                state, unit, state.rules.closing.damage, (key, "field")
            )
            fate = state.fates[key]
            state.fates[key] = replace(fate, taken=fate.taken + state.rules.closing.damage)


def withdraw_aeros(state: State, now: Resolution) -> None:
    """Aeros hold no ground: they leave with their team's last ground unit, or else when spent."""
    aeros = [key for key, unit in state.units.items() if unit.run]
    if not aeros:
        return
    holding = {key[0] for key, unit in state.units.items() if not (unit.run or is_destroyed(unit))}
    contested = len({key[0] for key, u in state.units.items() if not is_destroyed(u)}) > 1
    out_of_time = contested and state.turn >= state.rules.flight.endurance
    for key in aeros:
        spent = key[0] in state.ground_teams or out_of_time
        if spent and key[0] not in holding:
            retire(state, key, Cause.WITHDREW)


def judge(state: State, now: Resolution) -> None:
    """Ends the match when one team or none is left, or at the turn limit."""
    standing = {team for team, _ in state.units}
    if len(standing) > 1 and state.turn < state.rules.turn_limit:
        return
    values = team_values(state)
    best = [team for team in standing if values[team] == max(values.values())]
    state.result = Result(
        winner=best[0] if len(best) == 1 else None,
        turns=state.turn,
        timed_out=len(standing) > 1,
        fates=tuple(replace(fate, tags=_tags(state, key)) for key, fate in state.fates.items()),
        strength=tuple(Strength(team, tuple(turns)) for team, turns in state.strength.items()),
    )


def _tags(state: State, key: Key) -> tuple[tuple[int, str], ...]:
    return tuple((team, leads[key].tag) for team, leads in state.leads.items() if key in leads)
