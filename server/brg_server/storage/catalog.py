"""Reads the stock files that a lobby offers, so that the core need not."""

from functools import cache

from brg_auto.registry import DIFFICULTIES
from brg_engine.modes import MODES
from brg_engine.types.bounds import MAX_BUDGET
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_maps.catalog import STOCK, load_map, stock_designs, stock_files
from brg_maps.generator import RANDOM
from brg_server.core.settings import Catalog


def load_catalog(rules: Rules, own: Map | None) -> Catalog:
    """The server's own map may take a stock name. None is a generated one for each match."""
    stock, own_name = _stock_maps(), own.name if own else RANDOM
    maps = {
        STOCK + found.name if found.name == own_name and found != own else found.name: found
        for found in stock.values()
    }
    return Catalog(
        rules,
        {**maps, RANDOM: None, own_name: own},
        {mode: stock[definition.map] for mode, definition in MODES.items()},
        stock_designs(rules, MAX_BUDGET),
        tuple(DIFFICULTIES),
    )


@cache
def _stock_maps() -> dict[str, Map]:
    return {name: load_map(STOCK + name) for name in stock_files("map")}
