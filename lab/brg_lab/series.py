"""Many games between two bots, on all cores."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from brg_auto.registry import find_bot
from brg_engine.seeds import game_seed
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode, Seat, Setup
from brg_engine.types.units import Design
from brg_lab.game import Played, play
from brg_lab.workers import worker_pool
from brg_maps.generator import map_for_match
from brg_maps.rosters import deal, repeat

_BATCH = 20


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


@dataclass(frozen=True)
class Game:
    first_bot_team: int
    played: Played
    cpu_seconds: float


def play_series(series: Series, jobs: int = 1) -> Iterator[Game]:
    """The games in order. Each depends on the seed and its number alone, never on `jobs`."""
    numbers = range(series.games)
    jobs = min(jobs, -(-series.games // _BATCH))
    if jobs == 1:
        yield from map(partial(play_game, series), numbers)
        return
    with worker_pool(jobs) as pool:
        yield from pool.map(partial(play_game, series), numbers, chunksize=_BATCH)


def play_game(series: Series, number: int) -> Game:
    """Games come in pairs: the same rosters, with the sides swapped."""
    started = time.process_time()
    pair_seed = game_seed(series.seed, number - number % 2)
    sides = (1, 0) if number % 2 else (0, 1)
    battle_map = map_for_match(series.map, pair_seed, 2)
    seats = tuple(
        Seat(series.bots[bot][:24], team, _roster(series, bot, pair_seed, battle_map))
        for team, bot in enumerate(sides, start=1)
    )
    played = play(
        Setup(series.rules, battle_map, seats, series.mode),
        game_seed(series.seed, number),
        [find_bot(series.bots[bot]) for bot in sides],
        record=series.record_first and number == 0,
    )
    return Game(sides.index(0) + 1, played, time.process_time() - started)


def _roster(series: Series, bot: int, seed: int, battle_map: Map) -> tuple[Design, ...]:
    if designs := series.designs[bot]:
        return repeat(designs, series.units)
    return deal(series.pool, seed, range(series.units), battle_map.aeros)
