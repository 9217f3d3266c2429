"""Checks the features and objectives of a map file."""

from collections.abc import Mapping, Sequence
from math import dist
from typing import Any

from msgspec.structs import asdict

from brg_engine.errors import suggest
from brg_engine.text import slug
from brg_engine.types.features import MAX_FEATURES, OWNED, Feature, Kind, Objective, Placing
from brg_engine.types.maps import Map, Terrain
from brg_maps.document import Document

_TWO_ENDED = (Kind.GATE, Kind.FERRY)


def checked_features(
    document: Document,
    placed: Mapping[Kind, Sequence[Placing]],
    objectives: Sequence[Objective],
    terrain: Sequence[str],
) -> tuple[Feature, ...]:
    """Raises InputError."""
    if (count := sum(map(len, placed.values()))) > MAX_FEATURES:
        raise document.error(f"a map has at most {MAX_FEATURES} features, not {count}", None)
    for kind, placings in placed.items():
        for number, placing in enumerate(placings, start=1):
            if problem := _problem(kind, placing, len(objectives), terrain):
                raise document.error(
                    f"{kind} {number} {problem}", document.table_line(kind, number)
                )
    gates = [slug(gate.name) for gate in placed[Kind.GATE] if gate.name]
    for number, objective in enumerate(objectives, start=1):
        problems = [unfit(marker.x, marker.y, terrain) for marker in objective.markers]
        problems = [f"has a marker that {problem}" for problem in problems if problem]
        for name in (name for name in objective.opens if name not in gates):
            remedy = suggest(name, gates) if gates else "give a [[gate]] that name"
            problems.append(f"opens {name!r}, which is no gate's name; {remedy}")
        if problems:
            line = document.table_line("objective", number)
            raise document.error(f"objective {number} {problems[0]}", line)
    return tuple(Feature(kind=kind, **asdict(p)) for kind, each in placed.items() for p in each)


def features_as_table(battle_map: Map) -> dict[str, Any]:
    """Under the file's keys. Kinds that the map lacks are left out."""
    table: dict[str, Any] = {}
    for feature in battle_map.features:
        fields = asdict(feature)
        table.setdefault(fields.pop("kind").value, []).append(Placing(**fields))
    return table | ({"objective": battle_map.objectives} if battle_map.objectives else {})


def _problem(kind: Kind, placing: Placing, objectives: int, terrain: Sequence[str]) -> str | None:
    ends = [(placing.x, placing.y)]
    if placing.to_x is not None and placing.to_y is not None and kind in _TWO_ENDED:
        ends.append((placing.to_x, placing.to_y))
    elif kind in _TWO_ENDED:
        return "needs another end; add to_x and to_y"
    elif (placing.to_x, placing.to_y) != (None, None):
        return "has only one place; remove to_x and to_y"
    if kind is Kind.FERRY and dist(ends[0], ends[1]) <= 2 * placing.radius + 1:
        return "has ends whose circles overlap; move them apart, or lower the radius"
    if kind in OWNED and placing.team is None:
        return "belongs to nobody; add team"
    if placing.objective and (kind is not Kind.SPAWN or placing.team is None):
        return "cannot have `objective`, which is for a team's spawn point; remove it"
    if placing.objective > objectives:
        return f"names objective {placing.objective}, and the map has {objectives}"
    problems = (unfit(x, y, terrain, anywhere=kind is Kind.GATE) for x, y in ends)
    return next(filter(None, problems), None)


def unfit(x: int, y: int, terrain: Sequence[str], *, anywhere: bool = False) -> str | None:
    if y >= len(terrain) or x >= len(terrain[0]):
        return f"is off the map; x runs to {len(terrain[0]) - 1} and y to {len(terrain) - 1}"
    if (kind := Terrain(terrain[y][x])) in (Terrain.WATER, Terrain.BUILDING) and not anywhere:
        return f"is on {kind.name.lower()}; move it to ground that a unit can stand on"
    return None
