"""Finds a map, a design or a ruleset by its stock name or its path.

A name that release 0.1.0 shipped always means the stock file. A later stock name gives way to a
user's file, which may have had the name first. `stock:NAME` means the stock file in either case.
"""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path

from brg_engine.errors import InputError, suggest
from brg_engine.rulebook.designs import DesignError, build
from brg_engine.text import printable, slug
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint, Design
from brg_maps.design_file import parse_blueprint, parse_design
from brg_maps.document import Document, read_document
from brg_maps.generator import RANDOM, generate
from brg_maps.map_file import MapFile, parse_map
from brg_maps.ruleset_file import parse_rules
from brg_maps.schema import fit

DEFAULT_MAP = "hills"
DEFAULT_BUDGET = 1000

STOCK = "stock:"
STANDARD = "standard"  # the ruleset of scripts and servers
BLITZ = f"{STOCK}blitz"  # and of `brg play` and the menu
MIXED_SQUAD = ("lancer", "archer", "gunner", "raider", "beamer")
USUAL_SQUAD = 3  # units

_FOLDER = Path(__file__).parent / "stock"
_RESERVED = {  # these never grow
    "bot": "auto commander easy hard hive idle normal veteran walker",
    "design": "archer beamer condor gunner hawk lancer mortar raider sentry stalker",
    "map": "airfield arena atoll crater crossroads forest hills mesas river town "
    "assault domination gauntlet hill isles rocket statue",
    "ruleset": "standard",
}


def stock_names(kind: str) -> list[str]:
    """`kind` is a folder of `stock`, in the singular. The modes' maps are of the kind `mode`."""
    return sorted(path.stem for path in (_FOLDER / f"{kind}s").glob("*.toml"))


def stock_files(kind: str) -> dict[str, Path]:
    """Every stock file of this kind, by name. For maps, that takes in the modes' own."""
    shelves = (kind, "mode") if kind == "map" else (kind,)
    return {n: _FOLDER / f"{shelf}s" / f"{n}.toml" for shelf in shelves for n in stock_names(shelf)}


def is_reserved(kind: str, name: str) -> bool:
    """Whether the name means the stock file even when a user has a file of that name."""
    return slug(name) in _RESERVED.get(kind, "").split()


def load_map(name: str) -> Map:
    return parse_map(_find("map", name))


def choose_map(name: str, teams: int = 2) -> Map | None:
    """Also takes `random:NUMBER`, and `random`, which is None: a new map for each match."""
    if not is_random(name):
        return load_map(name)
    number = name.strip()[len(RANDOM) :].lstrip(": -")
    if not number:
        return None
    if not re.fullmatch(r"[0-9]{1,6}", number):
        raise InputError(f"{name!r:.40} is no generated map; use random, or random:0 to 999999")
    return generate(int(number), teams)


def is_random(name: str) -> bool:
    return bool(re.fullmatch(r"random([: ].*|-[0-9]+)?", name.strip(), re.I)) and "." not in name


def about_map(name: str) -> str:
    """Its line for menus."""
    if is_random(name):
        return "a new, fair map each time"
    return printable(fit(_find("map", name), MapFile).about[:200], " ")


def load_blueprint(name: str) -> Blueprint:
    return parse_blueprint(_find("design", name))


def load_design(name: str, rules: Rules, budget: int) -> Design:
    return parse_design(_find("design", name), rules, budget)


def stock_designs(rules: Rules, budget: int) -> tuple[Design, ...]:
    """The stock designs that are legal under these rules and this budget."""
    designs = []
    for blueprint in _stock_blueprints():
        with suppress(DesignError):
            designs.append(build(blueprint, rules, budget))
    return tuple(designs)


@cache
def _stock_blueprints() -> tuple[Blueprint, ...]:
    return tuple(load_blueprint(STOCK + name) for name in stock_names("design"))


def mixed_squad(units: int, first: Sequence[str] = ()) -> list[str]:
    """The names of that many designs: the `first`, and then ones that are not among those."""
    others = (name for name in MIXED_SQUAD if name not in first)
    return list(islice(chain(first, others, cycle(MIXED_SQUAD)), units))


def load_rules(name: str | None = None) -> Rules:
    name = name or STANDARD
    return _stock_rules(name) if name in (STANDARD, BLITZ) else parse_rules(_find("ruleset", name))


@cache
def _stock_rules(name: str) -> Rules:
    return parse_rules(_find("ruleset", name))


def stock_rulesets() -> dict[str, Rules]:
    """Blitz and then standard, each by a name that no user's file can take."""
    return {name: load_rules(name) for name in (BLITZ, STANDARD)}


def locate(kind: str, name: str, also: Iterable[str] = ()) -> Path:
    """`also` has more names to suggest."""
    stock, path = stock_files(kind), Path(name)
    found = stock.get(slug(name).removeprefix(STOCK))
    if found and (is_reserved(kind, name) or not os.path.isfile(name)):  # noqa: PTH113
        return found
    if path.suffix or len(path.parts) > 1 or os.path.exists(name):  # noqa: PTH110 (any length)
        return path.expanduser() if name.startswith("~/") else path
    names = [*stock, *also, *[RANDOM.lower()] * (kind == "map")]
    raise InputError(f"no {kind} is called {name!r:.60}; {suggest(name[:60], names)}")


def _find(kind: str, name: str) -> Document:
    return read_document(locate(kind, name))
