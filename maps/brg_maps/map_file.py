"""Reads and writes the map file: two grids of characters, the starts, and any features."""

from itertools import chain
from typing import Annotated, Any

import tomli_w
from msgspec import Meta, Struct, to_builtins
from msgspec.structs import asdict

from brg_engine.text import printable, slug
from brg_engine.types.bounds import MAX_TEAMS, Count, Name
from brg_engine.types.features import (
    MAX_FEATURES,
    MAX_OBJECTIVES,
    Feature,
    Kind,
    Objective,
    Placing,
)
from brg_engine.types.maps import Map, Start
from brg_maps.document import FORMAT, Document, unmistakable
from brg_maps.map_checks import Problem, grid_problems, placing_problems
from brg_maps.schema import Misfit, fit, fit_table

Placings = Annotated[tuple[Placing, ...], Meta(max_length=MAX_FEATURES)]


class MapFile(Struct, frozen=True):
    name: Name
    terrain: str
    about: str = ""  # a line for menus
    aeros: Count = 0
    height: str = ""
    start: Annotated[tuple[Start, ...], Meta(max_length=MAX_TEAMS)] = ()
    zone: Placings = ()
    spawn: Placings = ()
    panel: Placings = ()
    bomb: Placings = ()
    gate: Placings = ()
    turret: Placings = ()
    statue: Placings = ()
    home: Placings = ()
    rocket: Placings = ()
    ferry: Placings = ()
    crate: Placings = ()
    objective: Annotated[tuple[Objective, ...], Meta(max_length=MAX_OBJECTIVES)] = ()


def parse_map(document: Document) -> Map:
    """Raises InputError for the first problem."""
    file = fit(document, MapFile)
    terrain, height = (tuple(grid_rows(grid).values()) for grid in (file.terrain, file.height))
    features = tuple(Feature(kind=kind, **asdict(p)) for kind in Kind for p in getattr(file, kind))
    placings = placing_problems(terrain, file.start, features, file.objective)
    if problem := next(chain(grid_problems(terrain, height), placings), None):
        raise document.error(problem.message, _line_of(problem, document, file))
    height = height or ("0" * len(terrain[0]),) * len(terrain)
    starts = tuple(sorted(file.start, key=lambda start: start.team))
    return Map(file.name, terrain, height, starts, file.aeros, features, file.objective)


def map_problems(battle_map: Map) -> list[Problem]:
    """What would stop its file from opening. Of bad names and numbers, only the first is told."""
    terrain, starts = battle_map.terrain, battle_map.starts
    found = list(grid_problems(terrain, battle_map.height))
    found += placing_problems(terrain, starts, battle_map.features, battle_map.objectives)
    return found + table_problems(map_file_table(battle_map), MapFile)


def table_problems(table: dict[str, Any], record: type) -> list[Problem]:
    """The first name or number in the table that does not fit the record, if there is one."""
    try:
        fit_table(table, record)
    except Misfit as misfit:
        key, is_nested = misfit.trail[0], len(misfit.trail) > 1
        return [Problem(str(misfit), key, misfit.trail.count(key) if is_nested else 0)]
    return []


def map_file_text(battle_map: Map, about: str = "") -> str:
    """To be saved as UTF-8. It reads back with its starts by team, and its features by kind."""
    head = {"format": FORMAT, "name": battle_map.name, "about": printable(about)}
    table = {key: value for key, value in (head | map_file_table(battle_map)).items() if value}
    return unmistakable(tomli_w.dumps(table, multiline_strings=True))


def map_as_table(battle_map: Map) -> dict[str, Any]:
    """The map under its file's keys, with each grid as a list of rows and no empty kinds."""
    table: dict[str, Any] = {"format": FORMAT, "name": battle_map.name}
    table |= {"terrain": battle_map.terrain, "height": battle_map.height}
    table |= {"aeros": battle_map.aeros, "start": battle_map.starts}
    for feature in to_builtins(battle_map.features):
        table.setdefault(feature.pop("kind"), []).append(feature)
    return table | ({"objective": battle_map.objectives} if battle_map.objectives else {})


def map_file_table(battle_map: Map) -> dict[str, Any]:
    """The grids are text, and follow the short keys. An objective calls a gate by its own name."""
    table: dict[str, Any] = to_builtins(map_as_table(battle_map))
    del table["format"]
    for grid in ("terrain", "height"):
        table[grid] = "".join(f"{row}\n" for row in table.pop(grid))
    gates = {slug(gate.name): gate.name for gate in battle_map.features if gate.kind is Kind.GATE}
    for objective in table.get("objective", ()):
        if opens := objective.pop("opens"):
            objective["opens"] = [gates.get(name, name) for name in opens]
    return table


def grid_rows(grid: str) -> dict[int, str]:
    """By their lines in the text. Blank lines, and space around a row, are not part of the grid."""
    return {n: line.strip().upper() for n, line in enumerate(grid.split("\n")) if line.strip()}


def _line_of(problem: Problem, document: Document, file: MapFile) -> int | None:
    _, key, number, _ = problem
    if not number:
        return document.line_of(key)
    if key == "start":
        return document.line_of(*[key] * number)
    if key not in ("terrain", "height"):
        return document.table_line(key, number)
    line = document.line_of(key) or 1
    # TOML drops a line break that comes straight after the opening quotes.
    line += document.text.split("\n")[line - 1].endswith(("'''", '"""'))
    return line + list(grid_rows(getattr(file, key)))[number - 1]
