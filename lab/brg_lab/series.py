"""Many games between two bots, on all cores or a cluster."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from msgspec import structs

from brg_auto.decider import BotMaker
from brg_auto.hive.breeding import first_generation
from brg_auto.outside.user_bot import retire_programs
from brg_auto.registry import seat_names
from brg_engine.modes import MODES
from brg_engine.seeds import derive, game_seed
from brg_engine.types.scenario import Piece, Scenario, Side, squad
from brg_engine.types.setup import Setup
from brg_engine.types.units import Design
from brg_engine.types.views import Result
from brg_lab.entrants import Entrant, entrant, maker_for
from brg_lab.game import Faults, Played, play
from brg_lab.workers import workers
from brg_maps.scenarios import setup_for

_BATCH = 20  # games
_TOO_FEW_TO_SHARE = 10  # for starting workers to pay

Squad = tuple[Piece, ...]


@dataclass(frozen=True)
class Series:
    """Games come in pairs, which have the same map and rosters and the sides swapped."""

    scenario: Scenario  # of two sides
    seed: int
    games: int
    record_first: bool = False
    record_losses: bool = False  # the first bot's
    impartial: bool = False  # the bots take each roster in turn, and neither is the first
    own_squads: tuple[Squad | None, Squad | None] = (None, None)  # which follow their bots

    @property
    def bots(self) -> tuple[str, str]:
        first, second = (side.bot or "idle" for side in self.scenario.sides)
        return first, second


@dataclass(frozen=True)
class Game:
    number: int
    first_bot_team: int
    played: Played
    cpu_seconds: float

    @property
    def is_lost(self) -> bool:
        return self.played.result.winner not in (None, self.first_bot_team)

    def faults_of(self, bot: int) -> Faults:
        """0 is the series' first bot, and 1 its second."""
        seat, faults = bot ^ (self.first_bot_team == 2), self.played.faults
        return faults[seat] if faults else Faults()


def two_sides(
    bots: Sequence[str], units: int, designs: Sequence[Sequence[Design]] = ((), ())
) -> tuple[Side, ...]:
    """A bot with no designs of its own has them dealt."""
    names = seat_names(bots[:2])
    return tuple(Side(names[n], n + 1, squad(tuple(designs[n]), units), bots[n]) for n in (0, 1))


def play_series(series: Series, jobs: int | None = 1) -> Iterator[Game]:
    return (game for _, game in play_all([series], jobs))


def play_all(
    every: Sequence[Series], jobs: int | None, scheduler: str | None = None
) -> Iterator[tuple[int, Game]]:
    """Each series' index and its games, in order. A game never depends on who plays it."""
    names, total = {bot for series in every for bot in series.bots}, sum(s.games for s in every)
    bots = {name: entrant(name, remote=scheduler is not None) for name in sorted(names)}
    with workers(1 if total <= _TOO_FEW_TO_SHARE else jobs, scheduler) as crew:
        size = max(2, min(_BATCH, total // (8 * crew.size)))
        batches = [
            _Batch(
                index,
                series,
                [bots[name] for name in series.bots],
                range(series.games)[n : n + size],
            )
            for index, series in enumerate(every)
            for n in range(0, series.games, size)
        ]
        for batch, games in zip(batches, crew.map(_play_batch, batches), strict=True):
            yield from ((batch.index, game) for game in games)


@dataclass(frozen=True)
class _Batch:
    index: int
    series: Series
    bots: list[Entrant]
    numbers: range


def _play_batch(batch: _Batch) -> list[Game]:
    makers = [maker_for(bot) for bot in batch.bots]
    retire_programs(keep=makers)
    return [play_game(batch.series, number, makers) for number in batch.numbers]


def setup_of(series: Series, number: int) -> Setup:
    scenario, pair_seed = series.scenario, game_seed(series.seed, number - number % 2)
    given = scenario.sides
    sides = tuple(
        Side(
            given[bot].name,
            place + 1,
            series.own_squads[bot] or given[place if series.impartial else bot].units,
        )
        for place, bot in enumerate(_sides(series, number))
    )
    if not MODES[scenario.mode].waves:
        return setup_for(structs.replace(scenario, sides=sides), pair_seed)
    # Against a first generation, which the other bot steers.
    dice = Random(pair_seed if series.impartial else game_seed(series.seed, number))
    return setup_for(structs.replace(scenario, sides=sides[:1]), pair_seed, first_generation(dice))


def play_game(
    series: Series, number: int, makers: Sequence[BotMaker], *, record: bool = False
) -> Game:
    started, sides = time.process_time(), _sides(series, number)
    wanted = record or (series.record_first and number == 0)
    played = play(
        setup_of(series, number),
        game_seed(series.seed, number),
        [makers[bot] for bot in sides],
        record=wanted or series.record_losses,
    )
    game = Game(number, sides.index(0) + 1, played, time.process_time() - started)
    return game if wanted or game.is_lost else replace(game, played=replace(played, replay=None))


def forfeited(series: Series, number: int, loser: int) -> Game:
    """A game that was not played, since the first bot (0) or the second (1) is broken."""
    sides = _sides(series, number)
    result = Result(winner=2 - sides.index(loser), turns=1, timed_out=False, fates=())
    return Game(number, sides.index(0) + 1, Played(result, 0, None), 0)


def _sides(series: Series, number: int) -> tuple[int, int]:
    """The bot on team 1, and the bot on team 2."""
    if series.impartial:  # the seed, and not the order of the names, says who begins
        one, other = (derive(series.seed, "begins", bot) for bot in series.bots)
        number += one > other
    elif MODES[series.scenario.mode].waves:
        return 0, 1
    return (1, 0) if number % 2 else (0, 1)
