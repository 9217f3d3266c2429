"""Reads and writes the mission file: a map, both sides' units, a goal, and what earns each medal.

A mission is only data. The only other files that it can name are the stock maps and designs.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import cache
from itertools import islice
from typing import Annotated, Any

import tomli_w
from msgspec import Meta, Struct, field, to_builtins
from msgspec.structs import asdict

from brg_engine.errors import InputError, suggest
from brg_engine.geometry import Cell
from brg_engine.rulebook.designs import price
from brg_engine.text import printable, slug
from brg_engine.types.bounds import MAX_MAP_SIDE, Count
from brg_engine.types.features import Marker
from brg_engine.types.maps import Map, Terrain
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.setup import Damage
from brg_engine.types.units import VITALS, Blueprint, Design
from brg_maps.catalog import BLITZ, STOCK, load_blueprint, load_map, load_rules, stock_files
from brg_maps.document import FORMAT, Document, read_document, unmistakable
from brg_maps.map_checks import Problem, unfit
from brg_maps.map_file import (
    grid_rows,
    map_as_table,
    map_file_table,
    map_problems,
    parse_map,
    table_problems,
)
from brg_maps.schema import fit

MAX_TURNS = 30
MAX_SIDE = 9  # units, so that each of the player's has a number key
MAX_POSTS = 16
MAX_PROSE = 400  # characters

_PROSE = ("about", "briefing", "hint")
_LITERAL = r"""'{3}.*?'{3}|"{3}.*?"{3}|[^\n]*"""

Turn = Annotated[int, Meta(ge=1, le=MAX_TURNS)]
Degrees = Annotated[int, Meta(ge=0, le=359)]
Presses = Annotated[int, Meta(ge=-30, le=30)]


class Aim(StrEnum):
    DESTROY = "destroy"  # the enemies that are targets or, if none is, all of them
    REACH = "reach"  # end a turn with every tank near the flag
    SURVIVE = "survive"  # to the end of the last turn
    SUPPLY = "supply"  # take the supply drop


class Flag(Struct, frozen=True, omit_defaults=True):
    x: Count
    y: Count
    radius: Annotated[int, Meta(ge=0, le=20)] = 1


class Placed(Struct, frozen=True, omit_defaults=True):
    design: str  # the name of one of the mission's blueprints, or of a stock design
    x: Count
    y: Count
    heading: Degrees | None = None  # by default, toward the nearest enemy
    damage: Damage | None = None

    @property
    def cell(self) -> Cell:
        return self.x, self.y


class Enemy(Placed, frozen=True, omit_defaults=True):
    """A unit and its drill. By default it stands, turns to the nearest enemy, and fires."""

    target: bool = False
    posts: Annotated[tuple[Marker, ...], Meta(max_length=MAX_POSTS)] = ()  # several are a patrol
    tactic: Tactic | None = None  # with one post, only once it is there, unless it is a sprint
    chases: bool = False
    turns: bool = True
    fires: bool = True
    waits: Annotated[int, Meta(ge=0, le=MAX_TURNS)] = 0  # turns before it drives anywhere


class Move(Struct, frozen=True, omit_defaults=True):
    """One unit's turn in a solution, in the terms of the battle screen."""

    turn: Turn
    unit: Annotated[int, Meta(ge=1, le=MAX_SIDE)] = 1
    x: Count | None = None
    y: Count | None = None
    tactic: Tactic | None = None
    jump: bool = False
    face: Degrees | None = None
    steer: Presses = 0  # these three are an Aero's, in presses of their keys
    faster: Presses = 0
    climb: Presses = 0
    fire_at: str = ""  # a contact's letter, if not the one that the screen would choose
    holds_fire: bool = False


class _Terms(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    number: Count = 0  # its place in the list
    about: str = ""  # a line for the list
    briefing: str = ""
    hint: str = ""
    goal: Aim = Aim.DESTROY
    turns: Turn  # within which meeting the goal earns bronze
    par: Turn  # and within which, with no unit lost, it earns silver
    gold_damage: Count = 0  # the most that the squad may take on top of that, for gold
    seed: Annotated[int, Meta(ge=0, le=10**9)] = 0
    drop: Turn | None = None  # the turn on which a supply drop lands in the middle
    flag: Flag | None = None
    units: Annotated[tuple[Placed, ...], Meta(max_length=MAX_SIDE)] = field(default=(), name="unit")
    enemies: Annotated[tuple[Enemy, ...], Meta(max_length=MAX_SIDE)] = field(
        default=(), name="enemy"
    )
    blueprints: Annotated[tuple[Blueprint, ...], Meta(max_length=2 * MAX_SIDE)] = field(
        default=(), name="blueprint"
    )
    solution: Annotated[tuple[Move, ...], Meta(max_length=MAX_TURNS * MAX_SIDE)] = ()


class MissionFile(_Terms, frozen=True, kw_only=True, omit_defaults=True):
    map: Any  # a stock map's name, or a table with the keys of a map file


class Mission(_Terms, frozen=True, kw_only=True, omit_defaults=True):
    map: Map

    @property
    def rules(self) -> Rules:
        return load_rules(BLITZ)

    def design_of(self, unit: Placed) -> Design:
        """No budget applies. Raises InputError."""
        own, name = {slug(each.name): each for each in self.blueprints}, slug(unit.design)
        if name in own:
            return price(own[name], self.rules)
        if name not in (stock := stock_files("design")):
            raise InputError(f"no design is called {name!r:.40}; {suggest(name[:40], own | stock)}")
        return _stock_design(name)


@cache
def stock_missions() -> dict[str, Mission]:
    """By name, from the easiest."""
    found = {n: parse_mission(read_document(path)) for n, path in stock_files("mission").items()}
    return dict(sorted(found.items(), key=lambda item: item[1].number))


def parse_mission(document: Document) -> Mission:
    """Raises InputError for the first problem."""
    document = replace(document, text=_without_prose(document.text))
    file = fit(document, MissionFile)
    prose = {key: " ".join(printable(getattr(file, key)).split()) for key in _PROSE}
    fields: dict[str, Any] = asdict(file) | prose | {"map": _map_of(file, document)}
    mission = Mission(**fields)
    if problem := next(_problems(mission), None):
        _, key, number, _ = problem
        line = document.table_line(key, number) if number else document.line_of(key)
        raise document.error(problem.message, line)
    return mission


def mission_problems(mission: Mission) -> list[Problem]:
    """What would stop its file from opening. Of bad names and numbers, only the first is told."""
    found = [*map_problems(mission.map), *_problems(mission)]
    return found + table_problems(_file_table(mission) | {"map": ""}, MissionFile)


def mission_file_text(mission: Mission) -> str:
    """To be saved as UTF-8. A stock map is named, and any other is written out."""
    table, name = {"format": FORMAT} | _file_table(mission), slug(mission.map.name)
    if name in stock_files("map") and load_map(STOCK + name) == mission.map:
        table["map"] = name
    else:
        table["map"] = map_file_table(mission.map)
    return unmistakable(tomli_w.dumps(table, multiline_strings=True))


def mission_as_table(mission: Mission) -> dict[str, Any]:
    """The mission under its file's keys, with its map in full."""
    return {"format": FORMAT} | _file_table(mission) | {"map": map_as_table(mission.map)}


def _file_table(mission: Mission) -> dict[str, Any]:
    table: dict[str, Any] = to_builtins(mission)
    table["blueprint"] = [
        {key: value for key, value in blueprint.items() if value is not None}
        for blueprint in table.get("blueprint", ())
    ]
    return {key: value for key, value in table.items() if key != "map" and value != []}


def _map_of(file: MissionFile, document: Document) -> Map:
    """A mission places every unit, so its own map needs no name and no starts."""
    if isinstance(file.map, dict):
        given = {slug(key): value for key, value in file.map.items()}
        unsaid = {"name": file.name, "start": _any_starts(given.get("terrain"))}
        table = file.map | {key: value for key, value in unsaid.items() if key not in given}
        return parse_map(replace(document, table=table, doubt=""))
    stock = stock_files("map")
    if not isinstance(file.map, str):
        message = "map must be a stock map's name in quotes, or a [map] table"
    elif (name := slug(file.map).removeprefix(STOCK)) in stock:
        return load_map(STOCK + name)
    else:
        fix = suggest(name[:40], stock)
        message = f"no stock map is called {file.map!r:.40}, and any other goes under [map]; {fix}"
    raise document.error(message, document.line_of("map"))


def _any_starts(terrain: object) -> list[dict[str, int]]:
    """The first and the last cell on which a tank can stand."""
    rows, barred = grid_rows(str(terrain)).values(), (Terrain.WATER, Terrain.BUILDING)
    cells = [
        (x, y)
        for y, row in enumerate(islice(rows, MAX_MAP_SIDE))
        for x, kind in enumerate(row[:MAX_MAP_SIDE])
        if kind not in barred
    ] or [(0, 0)]
    return [{"team": n, "x": x, "y": y} for n, (x, y) in enumerate((cells[0], cells[-1]), start=1)]


def _problems(mission: Mission) -> Iterator[Problem]:
    for key in _PROSE:
        if (length := len(getattr(mission, key))) > MAX_PROSE:
            yield Problem(f"{key} takes at most {MAX_PROSE} characters, not {length}", key)
    yield from _design_problems(mission)
    yield from _placing_problems(mission)
    yield from _goal_problems(mission)
    yield from _solution_problems(mission)


def _design_problems(mission: Mission) -> Iterator[Problem]:
    names = [slug(blueprint.name) for blueprint in mission.blueprints]
    for number, blueprint in enumerate(mission.blueprints, start=1):
        try:
            price(blueprint, mission.rules)
        except InputError as error:
            yield Problem(f"blueprint {number}: {error}", "blueprint", number)
        if names.index(slug(blueprint.name)) < number - 1:
            yield Problem(f"two blueprints are called {blueprint.name!r}", "blueprint", number)
    for key, number, unit in _numbered(mission):
        try:
            design = mission.design_of(unit)
        except InputError as error:
            fault = str(error)
        else:
            fault = _unit_fault(unit, design)
        if fault:
            yield Problem(f"{key} {number}: {fault}", key, number, unit.cell)


def _unit_fault(unit: Placed, design: Design) -> str:
    if unit.damage and any(getattr(unit.damage, v) >= getattr(design, v) for v in VITALS):
        return f"that much damage would destroy the {design.name}; give it less"
    if isinstance(unit, Enemy) and unit.tactic and design.flies:
        return "an Aero has no tactics; remove tactic"
    if isinstance(unit, Enemy) and unit.tactic is Tactic.BRACE and len(unit.posts) > 1:
        return "a tank that braces cannot patrol; give it one post or none"
    return ""


def _placing_problems(mission: Mission) -> Iterator[Problem]:
    for key, side in (("unit", mission.units), ("enemy", mission.enemies)):
        if not side:
            yield Problem(f"a mission needs one {key} or more; add [[{key}]] with design, x, y")
    taken: dict[Cell, str] = {}
    for key, number, unit in _numbered(mission):
        cell, who = unit.cell, f"{key} {number}"
        if fault := unfit(cell, mission.map.terrain):
            yield Problem(f"{who} at {cell} {fault}", key, number, cell)
        elif taken.setdefault(cell, who) != who:
            yield Problem(f"{who} is at {cell}, and so is {taken[cell]}", key, number, cell)
        for post in [(p.x, p.y) for p in unit.posts] if isinstance(unit, Enemy) else ():
            if fault := unfit(post, mission.map.terrain):
                yield Problem(f"{who}'s post {post} {fault}", key, number, post)


def _goal_problems(mission: Mission) -> Iterator[Problem]:
    goal, turns, flag = mission.goal, mission.turns, mission.flag
    if mission.par > turns:
        yield Problem(f"par is {mission.par}, and the mission ends after turn {turns}", "par")
    if goal is Aim.SURVIVE and mission.par < turns:
        yield Problem(f"surviving takes all {turns} turns; make par {turns}", "par")
    if goal is Aim.REACH and flag is None:
        yield Problem("there is nowhere to reach; add flag = { x = 1, y = 1 }", "goal")
    if flag and (fault := unfit((flag.x, flag.y), mission.map.terrain)):
        yield Problem(f"the flag {fault}", "flag", 0, (flag.x, flag.y))
    if goal is Aim.SUPPLY and mission.drop is None:
        yield Problem("there is no supply drop; add its turn, as in drop = 3", "goal")
    if mission.drop and mission.drop > turns:
        yield Problem(f"the drop lands after the mission ends on turn {turns}", "drop")


def _solution_problems(mission: Mission) -> Iterator[Problem]:
    planned = set()
    for number, move in enumerate(mission.solution, start=1):
        if move.unit > len(mission.units):
            fault = f"is for unit {move.unit}, and the squad has {len(mission.units)}"
        elif (move.x is None) != (move.y is None):
            fault = "needs both x and y, or neither"
        elif (move.turn, move.unit) in planned:
            fault = f"is unit {move.unit}'s second on turn {move.turn}; remove one"
        else:
            planned.add((move.turn, move.unit))
            continue
        yield Problem(f"move {number} of the solution {fault}", "solution", number)


def _numbered(mission: Mission) -> Iterator[tuple[str, int, Placed]]:
    yield from (("unit", n, unit) for n, unit in enumerate(mission.units, start=1))
    yield from (("enemy", n, unit) for n, unit in enumerate(mission.enemies, start=1))


@cache
def _stock_design(name: str) -> Design:
    return price(load_blueprint(STOCK + name), load_rules(BLITZ))


def _without_prose(text: str) -> str:
    """Line for line, so that a word in the briefing is not taken for the key at fault."""
    return re.sub(
        rf"(?msi)^([ \t]*(?:{'|'.join(_PROSE)})[ \t]*=[ \t]*)({_LITERAL})",
        lambda found: found[1] + "\n" * found[2].count("\n"),
        text,
    )
