"""The figures of a series."""

import math
from collections.abc import Sequence
from statistics import median

from msgspec import Struct

from brg_engine.types.events import Cause
from brg_lab.game import Faults
from brg_lab.series import Game

_Z = 1.96


class Summary(Struct, frozen=True):
    """Pairs are the first bot's figure, then the second's."""

    games: int
    wins: tuple[int, int]
    draws: int
    timeouts: int
    field_kills: int
    score: float  # the first bot's wins plus half the draws, from 0 to 1
    interval: tuple[float, float]
    first_side_score: float
    kills: tuple[int, int]  # by fire; the field's are not among them
    median_turns: float
    unit_turns: int
    cpu_seconds: float
    median_first_kill: float | None  # the turn, over the games in which a unit was destroyed
    faults: tuple[Faults, Faults]


def summarize(games: Sequence[Game]) -> Summary:
    results = [game.played.result for game in games]
    draws = sum(result.winner is None for result in results)
    wins = sum(game.played.result.winner == game.first_bot_team for game in games)
    score = (wins + draws / 2) / len(games)
    kills = [0, 0]
    for game in games:
        for fate in game.played.result.fates:
            kills[fate.team != game.first_bot_team] += fate.kills
    firsts = [game.played.first_kill for game in games if game.played.first_kill]
    return Summary(
        games=len(games),
        wins=(wins, len(games) - wins - draws),
        draws=draws,
        timeouts=sum(result.timed_out for result in results),
        field_kills=sum(fate.cause is Cause.FIELD for r in results for fate in r.fates),
        score=score,
        interval=wilson_interval(score, len(games)),
        first_side_score=(sum(r.winner == 1 for r in results) + draws / 2) / len(games),
        kills=(kills[0], kills[1]),
        median_turns=median(result.turns for result in results),
        unit_turns=sum(game.played.unit_turns for game in games),
        cpu_seconds=round(sum(game.cpu_seconds for game in games), 3),
        median_first_kill=median(firsts) if firsts else None,
        faults=(
            sum((g.faults_of(0) for g in games), Faults()),
            sum((g.faults_of(1) for g in games), Faults()),
        ),
    )


def wilson_interval(score: float, games: int) -> tuple[float, float]:
    """The 95% interval, rounded outward so that it always holds the score."""
    weight = _Z**2 / games
    middle = (score + weight / 2) / (1 + weight)
    spread = _Z * math.sqrt(score * (1 - score) / games + weight / (4 * games)) / (1 + weight)
    low, high = math.floor((middle - spread) * 1e4), math.ceil((middle + spread) * 1e4)
    return max(0, low) / 1e4, min(1e4, high) / 1e4
