"""The end of a match."""

from brg_engine.referee.state import Key, State, Tally
from brg_engine.types.board import Score
from brg_engine.types.views import Fate, Result, Strength


def leader(scores: dict[int, int]) -> int | None:
    """The one team with the most, if there is one."""
    best = [team for team, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None


def conclude(state: State, winner: int | None, timed_out: bool) -> None:
    state.result = Result(
        winner=winner,
        turns=state.turn,
        timed_out=timed_out,
        fates=tuple([_fate(state, key, state.tallies[key]) for key in sorted(state.tallies)]),
        strength=tuple([Strength(team, tuple(turns)) for team, turns in state.strength.items()]),
        scores=tuple([Score(team, points) for team, points in state.stakes.scores.items()]),
        waves=tuple(state.stakes.waves),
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
        tags=tuple([(team, leads[key].tag) for team, leads in state.leads.items() if key in leads]),
        losses=tally.losses,
    )
