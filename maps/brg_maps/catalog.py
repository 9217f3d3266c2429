"""Finds a map, a design or a ruleset by its stock name or its path."""

from functools import cache
from pathlib import Path

from brg_engine.errors import InputError, suggest
from brg_engine.text import slug
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint, Design
from brg_maps.design_file import parse_blueprint, parse_design
from brg_maps.document import Document, read_document
from brg_maps.map_file import parse_map
from brg_maps.schema import fit

DEFAULT_MAP = "hills"
DEFAULT_BUDGET = 1000

_STOCK = Path(__file__).parent / "stock"


def stock_names(kind: str) -> list[str]:
    """`kind` is map, design or ruleset."""
    return sorted(path.stem for path in (_STOCK / f"{kind}s").glob("*.toml"))


def load_map(name: str) -> Map:
    return parse_map(_find("map", name))


def load_blueprint(name: str) -> Blueprint:
    return parse_blueprint(_find("design", name))


def load_design(name: str, rules: Rules, budget: int) -> Design:
    return parse_design(_find("design", name), rules, budget)


def load_rules(name: str | None = None) -> Rules:
    return fit(_find("ruleset", name), Rules) if name else _standard_rules()


@cache
def _standard_rules() -> Rules:
    return load_rules("standard")


def locate(kind: str, name: str) -> Path:
    names = stock_names(kind)
    if slug(name) in names:
        return _STOCK / f"{kind}s" / f"{slug(name)}.toml"
    path = Path(name)
    if path.suffix or len(path.parts) > 1 or (0 < len(name) < 256 and path.exists()):
        return path.expanduser() if name.startswith("~/") else path
    raise InputError(f"no {kind} is called {name!r:.60}; {suggest(name[:60], names)}")


def _find(kind: str, name: str) -> Document:
    return read_document(locate(kind, name))
