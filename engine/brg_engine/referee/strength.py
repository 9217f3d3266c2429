"""What each team has left: it decides a match at the turn limit, and is charted afterwards."""

from brg_engine.referee.state import SLOTS, Resolution, State, points_of
from brg_engine.types.bounds import THOUSANDTHS


def note_strength(state: State, now: Resolution) -> None:
    for team, value in team_values(state).items():
        state.strength[team].append(value // THOUSANDTHS)


def team_values(state: State) -> dict[int, int]:
    """Each unit's cost, scaled by the share of its armor and internals that is left."""
    values = dict.fromkeys(state.leads, 0)
    aboard = [(key, rider[1]) for key, rider in state.stakes.riders.items()]
    for key, unit in [*state.units.items(), *aboard]:
        tally = state.tallies[key]
        values[key // SLOTS] += tally.cost * points_of(unit) // tally.whole
    return values
