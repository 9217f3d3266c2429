"""Sets designs against each other across the stock maps, with Auto driving both sides."""

from collections.abc import Iterator, Sequence
from functools import cache

from brg_engine.seeds import derive
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Scenario
from brg_engine.types.units import Design
from brg_lab.series import Game, Series, play_series, two_sides
from brg_lab.summary import summarize
from brg_maps.catalog import STOCK, load_map, stock_names

TRIAL_SEED = 1991


@cache
def stock_maps() -> tuple[Map, ...]:
    return tuple(load_map(STOCK + name) for name in stock_names("map"))


def contest(
    rules: Rules,
    ours: Sequence[Design],
    theirs: Sequence[Design],
    seed: int,
    pairs: int = 1,
    *,
    deal: bool = False,
    maps: Sequence[Map] = (),
) -> Iterator[Game]:
    """`pairs` of games on each map, one from each side. With `deal`, `theirs` is only a pool."""
    sides = two_sides(("auto", "auto"), len(ours), (ours, () if deal else theirs))
    for battle_map in maps or stock_maps():
        scenario = Scenario(rules, battle_map, sides, pool=tuple(theirs))
        yield from play_series(Series(scenario, derive(seed, battle_map.name), 2 * pairs))


def trial(rules: Rules, design: Design, enemy: Design) -> float:
    """The design's score in duels. The dice never change, so that trials can be compared."""
    return summarize(list(contest(rules, [design], [enemy], TRIAL_SEED))).score
