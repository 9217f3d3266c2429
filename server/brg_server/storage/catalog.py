"""Reads the maps and rulesets that a lobby offers, so that the core need not."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TypeVar

from brg_auto.registry import DIFFICULTIES
from brg_engine.errors import InputError, InputWarning
from brg_engine.modes import MODES
from brg_engine.text import check_name
from brg_engine.types.bounds import MAX_BUDGET
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_maps.catalog import (
    STOCK,
    load_map,
    load_rules,
    stock_designs,
    stock_files,
    stock_rulesets,
)
from brg_maps.generator import RANDOM
from brg_maps.shelf import Shelf
from brg_server.core.settings import Catalog, Ruleset

T = TypeVar("T")
Own = TypeVar("Own", Map, Rules)


def load_catalog(rules: Rules, own: Sequence[Map | None], shelf: Shelf | None = None) -> Catalog:
    """The server's own rules and maps may take stock names. No map is a generated one each time.

    The shelf's files are offered too.
    """
    stock = _stock_maps()
    maps: dict[str, Map | None] = {**{found.name: found for found in stock.values()}, RANDOM: None}
    named = {each.name if each else RANDOM: each for each in own}
    if twin := next((each for each in own if each and named[each.name] != each), None):
        raise InputError(f"two different maps are called {twin.name}; rename one")
    for name, each in named.items():
        maps = _beside(name, each, maps)
    offered = (load_rules(), *stock_rulesets().values())
    rulesets = _beside(rules.name, rules, {each.name: each for each in offered})
    if shelf:
        maps |= _shelved(shelf, "map", load_map, maps)
        rulesets |= _shelved(shelf, "ruleset", load_rules, rulesets)
    return Catalog(
        {name: Ruleset(each, stock_designs(each, MAX_BUDGET)) for name, each in rulesets.items()},
        maps,
        {mode: stock[definition.map] for mode, definition in MODES.items()},
        tuple(DIFFICULTIES),
    )


def _beside(name: str, own: T, stock: Mapping[str, T]) -> dict[str, T]:
    kept = {STOCK * (n == name and found != own) + n: found for n, found in stock.items()}
    return kept | {name: own}


def _shelved(
    shelf: Shelf, kind: str, load: Callable[[str], Own], offered: Mapping[str, Own | None]
) -> dict[str, Own]:
    """One whose name is taken goes by its file's. A broken one is reported, and left out."""
    found: dict[str, Own] = {}
    for path in shelf.files(kind).values():
        try:
            each, taken = load(str(path)), {**offered, **found}
            if each not in taken.values():
                name = check_name(path.stem) if each.name in taken else each.name
                if name in taken:
                    raise InputError(f"{path}: another {kind} is called {name}; rename it")
                found[name] = each
        except InputError as error:
            warnings.warn(InputWarning(f"{error} (so it is not on offer)"), stacklevel=1)
    return found


@cache
def _stock_maps() -> dict[str, Map]:
    return {name: load_map(STOCK + name) for name in stock_files("map")}
