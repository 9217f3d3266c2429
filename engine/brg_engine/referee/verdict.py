"""What each team has left, and the end of a match."""

from brg_engine.referee.ledgers import Tally
from brg_engine.referee.state import SLOTS, Key, Resolution, State, points_of
from brg_engine.types.board import Score
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.gauntlet import Record
from brg_engine.types.views import Fate, Result, Strength


def note_strength(state: State, resolution: Resolution) -> None:
    for team, value in team_values(state).items():
        state.strength[team] += (value // THOUSANDTHS,)


def team_values(state: State) -> dict[int, int]:
    """Each unit's cost, scaled by the share of its armor and internals that is left."""
    values = dict.fromkeys(state.teams, 0)
    for key, unit in [*state.units.items(), *state.carried.items()]:
        tally = state.tallies[key]
        values[key // SLOTS] += tally.cost * points_of(unit) // tally.whole
    return values


def leader(scores: dict[int, int]) -> int | None:
    """The one team with the most, if there is one."""
    best = [team for team, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None


def conclude(
    state: State,
    winner: int | None,
    timed_out: bool,
    scores: tuple[Score, ...] = (),
    waves: tuple[Record, ...] = (),
) -> None:
    state.result = Result(
        winner=winner,
        turns=state.turn,
        timed_out=timed_out,
        fates=tuple([_fate(state, key, state.tallies[key]) for key in sorted(state.tallies)]),
        strength=tuple([Strength(team, turns) for team, turns in state.strength.items()]),
        scores=scores,
        waves=waves,
    )


def _fate(state: State, key: Key, tally: Tally) -> Fate:
    unit = tally.first
    return Fate(
        team=unit.team,
        seat=unit.seat,
        unit=unit.id,
        design=unit.design.name,
        dealt=tally.dealt,
        taken=tally.taken,
        kills=tally.kills,
        shots=tally.shots,
        hits=tally.hits,
        lost_on=tally.lost_on,
        cause=tally.cause,
        killer=tally.killer,
        facing=tally.facing,
        tags=tuple([(team, known[key].tag) for team, known in state.known.items() if key in known]),
        losses=tally.losses,
    )
