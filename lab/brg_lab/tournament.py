"""A round robin: its pairings, its cross table and its ratings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from random import Random
from statistics import mean

from msgspec import Struct, structs
from openskill.models import PlackettLuce

from brg_auto.registry import seat_names
from brg_engine.types.scenario import Scenario, Side
from brg_lab.game import Faults
from brg_lab.series import Game, Series
from brg_lab.summary import summarize, wilson_interval

_ORDERS = 20  # of the games, over which ratings are averaged
_MOST_UPDATES = 100_000


class Standing(Struct, frozen=True):
    bot: str
    score: float  # wins plus half the draws, from 0 to 1
    interval: tuple[float, float]
    rating: float  # openskill's mean skill; all start at 25
    deviation: float
    games: int
    wins: int
    draws: int
    losses: int
    against: dict[str, float]  # its score against each other bot
    faults: Faults


def pairings(bots: Sequence[str], model: Series) -> list[Series]:
    """Every pairing plays the same maps, rosters and dice. Only the first bot's losses are kept."""
    return [
        replace(
            model,
            scenario=_between(pair, model.scenario),
            impartial=True,
            record_first=model.record_first and index == 0,
            record_losses=model.record_losses and pair[0] == bots[0],
        )
        for index, pair in enumerate(combinations(bots, 2))
    ]


def _between(bots: tuple[str, str], model: Scenario) -> Scenario:
    sides = zip(seat_names(bots), model.sides, bots, strict=True)
    return structs.replace(
        model, sides=tuple(Side(name, side.team, side.units, bot) for name, side, bot in sides)
    )


def standings(results: dict[tuple[str, str], list[Game]]) -> list[Standing]:
    """The best first. The order in which the bots were named changes nothing."""
    summaries = {pair: summarize(games) for pair, games in results.items()}
    ratings, table = _ratings(results), []
    for bot, (rating, deviation) in ratings.items():
        sides = [(pair, s, pair.index(bot)) for pair, s in summaries.items() if bot in pair]
        games, draws = sum(s.games for _, s, _ in sides), sum(s.draws for _, s, _ in sides)
        wins = sum(s.wins[side] for _, s, side in sides)
        score = (wins + draws / 2) / games
        scores = {p[1 - side]: (s.wins[side] + s.draws / 2) / s.games for p, s, side in sides}
        against = dict(sorted(scores.items()))
        interval, losses = wilson_interval(score, games), games - wins - draws
        faults = sum((s.faults[side] for _, s, side in sides), Faults())
        record = (games, wins, draws, losses, against, faults)
        table.append(Standing(bot, score, interval, rating, deviation, *record))
    return sorted(table, key=lambda standing: (-standing.rating, -standing.score))


def _outcome(pair: tuple[str, str], game: Game) -> tuple[str, str, bool]:
    """The winner, the loser, and whether it was in fact a draw."""
    if game.played.result.winner is None:
        return min(pair), max(pair), True
    return (pair[1], pair[0], False) if game.is_lost else (*pair, False)


def _ratings(results: dict[tuple[str, str], list[Game]]) -> dict[str, tuple[float, float]]:
    """A rating depends on the order of its games, and these have none, so orders are averaged."""
    model = PlackettLuce(tau=0.0)  # a bot's skill does not drift
    outcomes = sorted(_outcome(pair, game) for pair, games in results.items() for game in games)
    bots = sorted({bot for pair in results for bot in pair})
    runs, rng = [], Random(0)
    for _ in range(max(1, min(_ORDERS, _MOST_UPDATES // len(outcomes)))):
        rng.shuffle(outcomes)
        rated = {bot: model.rating() for bot in bots}
        for one, other, is_drawn in outcomes:
            (rated[one],), (rated[other],) = model.rate(
                [[rated[one]], [rated[other]]], ranks=[1, 1 if is_drawn else 2]
            )
        runs.append(rated)
    return {
        bot: (round(mean(r[bot].mu for r in runs), 2), round(mean(r[bot].sigma for r in runs), 2))
        for bot in bots
    }
