"""What stands on a sketch: starts, features and markers, or a mission's units, posts and flag."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.geometry import Cell, center_of
from brg_engine.rulebook.sites import gate_cells
from brg_engine.text import slug
from brg_engine.types.board import Site
from brg_engine.types.features import MAX_FEATURES, Feature, Kind, Marker, Objective
from brg_engine.types.maps import Start
from brg_maps.mission_file import MAX_POSTS, MAX_SIDE, Enemy, Flag, Placed
from brg_tui.model.editing.sketch import Sketch

S = TypeVar("S", bound=Struct)

TWO_ENDED = (Kind.GATE, Kind.FERRY)
MOST_MARKERS = MOST_GATES = 8  # of one objective


class Sort(Enum):
    START = auto()
    FEATURE = auto()
    END = auto()  # a gate's other end, or where a ferry drops off
    MARKER = auto()
    UNIT = auto()
    ENEMY = auto()
    POST = auto()
    FLAG = auto()


class Thing(NamedTuple):
    sort: Sort
    at: int = 0  # its place in its list or, for an end, a marker or a post, its owner's
    part: int = 0  # which of its owner's markers or posts


def places(sketch: Sketch) -> dict[Thing, Cell]:
    """Everything that has a cell. A later one is drawn over an earlier."""
    found = {Thing(Sort.FEATURE, n): (f.x, f.y) for n, f in enumerate(sketch.features)}
    for n, feature in enumerate(sketch.features):
        if feature.to_x is not None and feature.to_y is not None:
            found[Thing(Sort.END, n)] = feature.to_x, feature.to_y
    for n, objective in enumerate(sketch.objectives):
        found |= {Thing(Sort.MARKER, n, i): (m.x, m.y) for i, m in enumerate(objective.markers)}
    found |= {Thing(Sort.START, n): (start.x, start.y) for n, start in enumerate(sketch.starts)}
    if terms := sketch.terms:
        if terms.flag:
            found[Thing(Sort.FLAG)] = terms.flag.x, terms.flag.y
        for n, enemy in enumerate(terms.enemies):
            found |= {Thing(Sort.POST, n, i): (p.x, p.y) for i, p in enumerate(enemy.posts)}
        found |= {Thing(Sort.ENEMY, n): enemy.cell for n, enemy in enumerate(terms.enemies)}
        found |= {Thing(Sort.UNIT, n): unit.cell for n, unit in enumerate(terms.units)}
    return found


def shown(sketch: Sketch) -> dict[Thing, Cell]:
    """A mission hides its map's starts and features, which play no part in it."""
    of_missions = (Sort.UNIT, Sort.ENEMY, Sort.POST, Sort.FLAG)
    return {
        thing: cell
        for thing, cell in places(sketch).items()
        if (thing.sort in of_missions) == bool(sketch.terms)
    }


def changed(sketch: Sketch, thing: Thing, **fields: object) -> Sketch:
    """With these fields of the thing's record replaced. An end's record is its feature's."""
    terms, at = sketch.terms, thing.at
    match thing.sort:
        case Sort.START:
            return replace(sketch, starts=_edited(sketch.starts, at, **fields))
        case Sort.FEATURE | Sort.END:
            return replace(sketch, features=_edited(sketch.features, at, **fields))
        case Sort.MARKER:
            markers = _edited(sketch.objectives[at].markers, thing.part, **fields)
            return with_objective(sketch, at, markers=markers)
    assert terms
    match thing.sort:
        case Sort.UNIT:
            return sketch.with_terms(units=_edited(terms.units, at, **fields))
        case Sort.ENEMY:
            return sketch.with_terms(enemies=_edited(terms.enemies, at, **fields))
        case Sort.POST:
            posts = _edited(terms.enemies[at].posts, thing.part, **fields)
            return changed(sketch, Thing(Sort.ENEMY, at), posts=posts)
    assert terms.flag
    return sketch.with_terms(flag=replace(terms.flag, **fields))


def moved(sketch: Sketch, thing: Thing, cell: Cell) -> Sketch:
    if thing.sort is Sort.END:
        return changed(sketch, thing, to_x=cell[0], to_y=cell[1])
    return changed(sketch, thing, x=cell[0], y=cell[1])


def with_objective(sketch: Sketch, at: int, **fields: object) -> Sketch:
    return replace(sketch, objectives=_edited(sketch.objectives, at, **fields))


def with_start(sketch: Sketch, team: int, cell: Cell) -> Sketch:
    others = (start for start in sketch.starts if start.team != team)
    starts = sorted((*others, Start(team, *cell)), key=lambda start: start.team)
    return replace(sketch, starts=tuple(starts))


def with_starts_under_units(sketch: Sketch) -> Sketch:
    """A mission's map must have starts, and its author, who never sees them, may paint them in."""
    if not (sketch.terms and sketch.terms.units and sketch.terms.enemies):
        return sketch
    ours, theirs = sketch.terms.units[0], sketch.terms.enemies[0]
    return replace(sketch, starts=(Start(1, *ours.cell), Start(2, *theirs.cell)))


def with_feature(sketch: Sketch, kind: Kind, cell: Cell, team: int | None) -> tuple[Sketch, int]:
    """And its place in the list. A gate or a ferry begins with both ends in the one cell."""
    _check_room(sketch.features, MAX_FEATURES, "features on a map")
    feature = Feature(kind=kind, x=cell[0], y=cell[1], team=team)
    if kind in TWO_ENDED:
        feature = replace(feature, to_x=cell[0], to_y=cell[1])
    if kind is Kind.GATE:  # an objective opens it by name
        names = (f"gate {n}" for n in range(1, MAX_FEATURES + 1))
        feature = replace(feature, name=next(n for n in names if slug(n) not in gate_names(sketch)))
    kinds = list(Kind)
    at = sum(kinds.index(other.kind) <= kinds.index(kind) for other in sketch.features)
    return replace(sketch, features=(*sketch.features[:at], feature, *sketch.features[at:])), at


def with_marker(sketch: Sketch, at: int, cell: Cell) -> Sketch:
    """Past the last objective, it begins a new one."""
    if at >= len(sketch.objectives):
        new = Objective(f"Objective {len(sketch.objectives) + 1}", (Marker(*cell),))
        return replace(sketch, objectives=(*sketch.objectives, new))
    markers = sketch.objectives[at].markers
    _check_room(markers, MOST_MARKERS, "markers in an objective")
    return with_objective(sketch, at, markers=(*markers, Marker(*cell)))


def with_unit(sketch: Sketch, sort: Sort, design: str, cell: Cell) -> Sketch:
    assert sketch.terms
    units, enemies = sketch.terms.units, sketch.terms.enemies
    _check_room(units if sort is Sort.UNIT else enemies, MAX_SIDE, "units on a side")
    if sort is Sort.UNIT:
        return sketch.with_terms(units=(*units, Placed(design, *cell)))
    return sketch.with_terms(enemies=(*enemies, Enemy(design, *cell)))


def with_post(sketch: Sketch, at: int, cell: Cell) -> tuple[Sketch, Thing]:
    assert sketch.terms
    posts = sketch.terms.enemies[at].posts
    _check_room(posts, MAX_POSTS, "posts in a patrol")
    longer = changed(sketch, Thing(Sort.ENEMY, at), posts=(*posts, Marker(*cell)))
    return longer, Thing(Sort.POST, at, len(posts))


def with_flag(sketch: Sketch, cell: Cell) -> Sketch:
    assert sketch.terms
    return sketch.with_terms(flag=replace(sketch.terms.flag or Flag(0, 0), x=cell[0], y=cell[1]))


def renamed(sketch: Sketch, at: int, name: str) -> Sketch:
    """The objectives that opened a gate go on opening it."""
    old, new = sketch.features[at], changed(sketch, Thing(Sort.FEATURE, at), name=name)
    if old.kind is not Kind.GATE:
        return new
    for n, objective in enumerate(sketch.objectives):
        if slug(old.name) in objective.opens:
            opens = tuple(dict.fromkeys((*objective.opens, slug(name))))
            new = with_objective(new, n, opens=opens)
    return _without_lost_gates(new)


def removed(sketch: Sketch, thing: Thing) -> Sketch:
    """Whatever named the thing by its name or its number is put right."""
    terms, at = sketch.terms, thing.at
    match thing.sort:
        case Sort.START:
            return replace(sketch, starts=_less(sketch.starts, at))
        case Sort.FEATURE | Sort.END:
            return _without_lost_gates(replace(sketch, features=_less(sketch.features, at)))
        case Sort.MARKER:
            if markers := _less(sketch.objectives[at].markers, thing.part):
                return with_objective(sketch, at, markers=markers)
            features = tuple(
                replace(
                    f, objective=0 if f.objective == at + 1 else f.objective - (f.objective > at)
                )
                for f in sketch.features
            )
            return replace(sketch, features=features, objectives=_less(sketch.objectives, at))
    assert terms
    match thing.sort:
        case Sort.UNIT:
            moves = (move for move in terms.solution if move.unit != at + 1)
            solution = tuple(replace(move, unit=move.unit - (move.unit > at)) for move in moves)
            return sketch.with_terms(units=_less(terms.units, at), solution=solution)
        case Sort.ENEMY:
            return sketch.with_terms(enemies=_less(terms.enemies, at))
        case Sort.POST:
            posts = _less(terms.enemies[at].posts, thing.part)
            return changed(sketch, Thing(Sort.ENEMY, at), posts=posts)
    return sketch.with_terms(flag=None)


def gate_names(sketch: Sketch) -> dict[str, str]:
    """As an objective calls each gate, and as the gate calls itself."""
    return {slug(f.name): f.name for f in sketch.features if f.kind is Kind.GATE and f.name}


def fence_of(gate: Feature) -> list[Cell]:
    end = center_of((gate.to_x or 0, gate.to_y or 0))
    return gate_cells(Site(Kind.GATE, center_of((gate.x, gate.y)), 0, to=end))


def enemy_letter(at: int) -> str:
    return chr(ord("A") + at)


def name_of(sketch: Sketch, thing: Thing) -> str:
    """As a sentence would have it."""
    at = thing.at
    match thing.sort:
        case Sort.START:
            return f"team {sketch.starts[at].team}'s start"
        case Sort.FEATURE | Sort.END:
            feature = sketch.features[at]
            owner = f"team {feature.team}'s" if feature.team else "the"
            name = f' "{feature.name}"' * bool(feature.name)
            return "the far end of " * (thing.sort is Sort.END) + f"{owner} {feature.kind}{name}"
        case Sort.MARKER:
            return f"a marker of objective {at + 1}"
        case Sort.UNIT:
            return f"unit {at + 1}"
        case Sort.ENEMY:
            return f"enemy {enemy_letter(at)}"
        case Sort.POST:
            return f"post {thing.part + 1} of enemy {enemy_letter(at)}"
    return "the flag"


def _without_lost_gates(sketch: Sketch) -> Sketch:
    gates = gate_names(sketch)
    for n, objective in enumerate(sketch.objectives):
        sketch = with_objective(sketch, n, opens=tuple(g for g in objective.opens if g in gates))
    return sketch


def _check_room(items: Sequence[object], most: int, what: str) -> None:
    if len(items) >= most:
        raise InputError(f"there can be at most {most} {what}")


def _edited(items: tuple[S, ...], at: int, /, **fields: object) -> tuple[S, ...]:
    return (*items[:at], replace(items[at], **fields), *items[at + 1 :])


def _less(items: tuple[S, ...], at: int) -> tuple[S, ...]:
    return (*items[:at], *items[at + 1 :])
