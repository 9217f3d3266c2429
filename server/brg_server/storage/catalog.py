"""Reads the stock files that a lobby offers, so that the core need not."""

from collections.abc import Mapping
from functools import cache
from typing import TypeVar

from brg_auto.registry import DIFFICULTIES
from brg_engine.modes import MODES
from brg_engine.types.bounds import MAX_BUDGET
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_maps.catalog import (
    STOCK,
    load_map,
    load_rules,
    stock_designs,
    stock_files,
)
from brg_maps.generator import RANDOM
from brg_maps.outfitting import stock_rulesets
from brg_server.core.settings import Catalog, Ruleset

T = TypeVar("T")


def load_catalog(rules: Rules, own: Map | None) -> Catalog:
    """The server's own rules or map may take a stock name. No map is a generated one each time."""
    stock, own_name = _stock_maps(), own.name if own else RANDOM
    offered = (load_rules(), *stock_rulesets().values())
    rulesets = _beside(rules.name, rules, {each.name: each for each in offered})
    return Catalog(
        {name: Ruleset(each, stock_designs(each, MAX_BUDGET)) for name, each in rulesets.items()},
        _beside(own_name, own, {**{found.name: found for found in stock.values()}, RANDOM: None}),
        {mode: stock[definition.map] for mode, definition in MODES.items()},
        tuple(DIFFICULTIES),
    )


def _beside(name: str, own: T, stock: Mapping[str, T]) -> dict[str, T]:
    kept = {STOCK * (n == name and found != own) + n: found for n, found in stock.items()}
    return kept | {name: own}


@cache
def _stock_maps() -> dict[str, Map]:
    return {name: load_map(STOCK + name) for name in stock_files("map")}
