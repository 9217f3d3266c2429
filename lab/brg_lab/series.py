"""Many games between two bots, on all cores or a cluster."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from brg_auto.bot import BotMaker
from brg_auto.hive.breeding import first_generation
from brg_auto.registry import short_name
from brg_engine.drones import gauntlet_setup
from brg_engine.seeds import derive, game_seed
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode, Seat, Setup
from brg_engine.types.units import Design
from brg_lab.entrants import Entrant, entrant, maker_for
from brg_lab.game import Played, play
from brg_lab.workers import workers
from brg_maps.generator import map_for_match
from brg_maps.rosters import aeros_dealt, deal, repeat

_BATCH = 20  # games
_TOO_FEW_TO_SHARE = 10  # for starting workers to pay


@dataclass(frozen=True)
class Series:
    bots: tuple[str, str]
    rules: Rules
    map: Map | None  # None is a generated one for each pair of games
    seed: int
    games: int
    units: int
    pool: tuple[Design, ...] = ()  # dealt at random to a bot with no designs of its own
    designs: tuple[tuple[Design, ...], tuple[Design, ...]] = ((), ())
    mode: Mode = Mode.ELIMINATION
    record_first: bool = False
    record_losses: bool = False  # the first bot's
    impartial: bool = False  # the bots take each roster in turn, and neither is the first


@dataclass(frozen=True)
class Game:
    number: int
    first_bot_team: int
    played: Played
    cpu_seconds: float

    @property
    def is_lost(self) -> bool:
        return self.played.result.winner not in (None, self.first_bot_team)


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
    return [_play_game(batch.series, number, makers) for number in batch.numbers]


def setup_of(series: Series, number: int) -> Setup:
    """Games come in pairs: the same map and rosters, with the sides swapped."""
    pair_seed = game_seed(series.seed, number - number % 2)
    battle_map = map_for_match(series.map, pair_seed, 2)
    sides = _sides(series, number)
    seats = tuple(
        Seat(
            short_name(series.bots[bot]),
            side + 1,
            _roster(series, side if series.impartial else bot, pair_seed, battle_map),
        )
        for side, bot in enumerate(sides)
    )
    if series.mode is Mode.GAUNTLET:  # against a first generation, which the other bot steers
        seed = pair_seed if series.impartial else game_seed(series.seed, number)
        waves = first_generation(Random(seed))
        return gauntlet_setup(series.rules, battle_map, seats[:1], waves, Difficulty.EASY)
    return Setup(series.rules, battle_map, seats, series.mode)


def _play_game(series: Series, number: int, makers: Sequence[BotMaker]) -> Game:
    started, sides = time.process_time(), _sides(series, number)
    wanted = series.record_first and number == 0
    played = play(
        setup_of(series, number),
        game_seed(series.seed, number),
        [makers[bot] for bot in sides],
        record=wanted or series.record_losses,
    )
    game = Game(number, sides.index(0) + 1, played, time.process_time() - started)
    return game if wanted or game.is_lost else replace(game, played=replace(played, replay=None))


def _sides(series: Series, number: int) -> tuple[int, int]:
    """The bot on team 1, and the bot on team 2."""
    if series.impartial:  # the seed, and not the order of the names, says who begins
        one, other = (derive(series.seed, "begins", bot) for bot in series.bots)
        number += one > other
    elif series.mode is Mode.GAUNTLET:
        return 0, 1
    return (1, 0) if number % 2 else (0, 1)


def _roster(series: Series, bot: int, seed: int, battle_map: Map) -> tuple[Design, ...]:
    if designs := series.designs[bot]:
        return repeat(designs, series.units)
    return deal(series.pool, seed, range(series.units), aeros_dealt(battle_map, series.mode))
