"""What is wrong with a sketch: faults that its file could not have, and ones that spoil play."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from brg_engine.errors import InputError
from brg_engine.geometry import Cell
from brg_engine.modes import MODES
from brg_engine.rulebook.drones import entry_edge
from brg_engine.rulebook.ground import Ground
from brg_engine.text import slug
from brg_engine.types.features import Kind
from brg_engine.types.rules import JUMP_PACK, Rules
from brg_engine.types.setup import Mode
from brg_maps.map_checks import Problem
from brg_maps.map_file import map_problems
from brg_maps.mission_file import Aim, mission_problems
from brg_tui.model.editing.sketch import Sketch
from brg_tui.model.editing.things import Sort, Thing, enemy_letter, fence_of, name_of, places

_LEAST_ROOM = 16  # cells around a start
_OUT_OF_REACH = (Kind.GATE, Kind.TURRET)  # nobody has to drive to these
# The file's checks advise in the file's terms. These are the editor's.
_REMEDIES = {
    "add [[start]]": "place one with tool 8",
    "add [[unit]]": "place one with tool 8",
    "add [[enemy]]": "place one with tool 9",
    "add flag =": "place the flag with tool 0",
    "add its turn": "give it a turn, under i",
    "remove tactic": "take its tactic away, under e",
    "add team": "give it a team, under e",
}


class Flaw(NamedTuple):
    message: str
    cell: Cell | None = None
    is_fatal: bool = False  # the file would not open
    shore: frozenset[Cell] = frozenset()  # the rim of the ground that can be reached from the cell


def fatal_flaws(sketch: Sketch) -> list[Flaw]:
    problems = mission_problems(sketch.mission) if sketch.terms else map_problems(sketch.map)
    if sketch.terms:  # its hidden starts stand under its units, whose faults are the ones to tell
        problems = [problem for problem in problems if problem.key != "start"] or problems
    return [Flaw(_reworded(problem), problem.cell, is_fatal=True) for problem in problems]


def flaws(sketch: Sketch, rules: Rules, mode: Mode) -> list[Flaw]:
    """The fatal ones come first. It shares nothing, so it may run in another thread."""
    ground = Ground(sketch.map, rules)
    if sketch.terms:
        return [*fatal_flaws(sketch), *_of_mission(sketch, _Islands(sketch, ground))]
    return [*fatal_flaws(sketch), *_of_map(sketch, ground, mode), *_for_mode(sketch, ground, mode)]


def likely_mode(sketch: Sketch) -> Mode:
    """The one that makes the most of the map's features."""
    kinds = {feature.kind for feature in sketch.features}

    def fit(mode: Mode) -> tuple[bool, int, bool]:
        definition = MODES[mode]
        has = [kind in kinds for kind in definition.needs]
        return definition.ordered and bool(sketch.objectives), sum(has), all(has)

    objective_modes = [mode for mode in reversed(Mode) if MODES[mode].has_objectives]
    best = max(objective_modes, key=fit)
    return best if any(fit(best)[:2]) else Mode.ELIMINATION


class _Islands:
    """The stretches of ground within which a tank can drive, or be ferried."""

    def __init__(self, sketch: Sketch, ground: Ground) -> None:
        self.ground = ground
        self._found: list[frozenset[Cell]] = []
        ends = places(sketch)
        self._ferries = [
            (ends[Thing(Sort.FEATURE, n)], ends[Thing(Sort.END, n)])
            for n, feature in enumerate(sketch.features)
            if feature.kind is Kind.FERRY and not sketch.terms
        ]

    def around(self, cell: Cell) -> frozenset[Cell]:
        if known := next((island for island in self._found if cell in island), None):
            return known
        cells = set(self.ground.region(cell))
        while ferry := next((f for f in self._ferries if (f[0] in cells) != (f[1] in cells)), None):
            cells.update(self.ground.region(ferry[ferry[0] in cells]))
        self._found.append(frozenset(cells))
        return self._found[-1]

    def shore(self, cell: Cell) -> frozenset[Cell]:
        """The cells of its island that border on other ground."""
        island, holds = self.around(cell), self.ground.holds
        return frozenset(
            (x, y)
            for x, y in island
            for side in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
            if side not in island and holds(side)
        )


def _of_map(sketch: Sketch, ground: Ground, mode: Mode) -> Iterator[Flaw]:
    spots, opened = places(sketch), {name for each in sketch.objectives for name in each.opens}
    shut: set[Cell] = set()
    for n, gate in enumerate(sketch.features):
        if gate.kind is Kind.GATE and slug(gate.name) not in opened and MODES[mode].has_objectives:
            thing = Thing(Sort.FEATURE, n)
            shut.update(fence_of(gate))
            yield Flaw(
                f"no objective opens {name_of(sketch, thing)}, so it stays shut", spots[thing]
            )
    islands = _Islands(sketch, ground.fenced(frozenset(shut)) if sketch.starts else ground)
    standing = {thing: cell for thing, cell in spots.items() if islands.ground.cost_at(cell)}
    starts = {thing: cell for thing, cell in standing.items() if thing.sort is Sort.START}
    if not starts:
        return
    chief = max(starts, key=lambda start: len(islands.around(starts[start])))
    mainland = islands.around(starts[chief])
    for thing, cell in starts.items():
        name, island = name_of(sketch, thing), islands.around(cell)
        if cell not in mainland:
            message = f"{name} is cut off from {name_of(sketch, chief)}"
            yield Flaw(message, cell, shore=islands.shore(cell))
        elif len(island) < _LEAST_ROOM:
            yield Flaw(
                f"{name} has too little ground around it for a team",
                cell,
                shore=islands.shore(cell),
            )
        if (first := next(other for other in starts if starts[other] == cell)) != thing:
            yield Flaw(f"{name} is in the same cell as {name_of(sketch, first)}", cell)
    reached = [islands.around(cell) for cell in starts.values()]
    for thing, cell in standing.items():
        is_visited = (
            thing.sort is Sort.FEATURE and sketch.features[thing.at].kind not in _OUT_OF_REACH
        )
        if is_visited and not any(cell in island for island in reached):
            message = f"no tank can drive to {name_of(sketch, thing)}"
            yield Flaw(message, cell, shore=islands.shore(cell))


def _for_mode(sketch: Sketch, ground: Ground, mode: Mode) -> Iterator[Flaw]:
    teams, definition = [start.team for start in sketch.starts], MODES[mode]
    if gap := next((team for team in range(1, max(teams, default=0)) if team not in teams), None):
        yield Flaw(f"team {gap} has no start, so it would begin wherever there is most room")
    try:
        definition.check(sketch.map, 2 if definition.ordered else teams)
    except InputError as error:
        lack = re.sub(r"\[\[(\w+)\]\]", r"\1", str(error).removeprefix(sketch.name))
        yield Flaw(f"the map{lack.partition(';')[0]}")
    edge = entry_edge(sketch.map)[0]
    if definition.waves and not any(map(ground.cost_at, edge)):
        yield Flaw("drones cannot enter: the edge by team 2's start is blocked", edge[0])


def _of_mission(sketch: Sketch, islands: _Islands) -> Iterator[Flaw]:
    mission, ground = sketch.mission, islands.ground
    if mission.goal is Aim.REACH and (flag := mission.flag):
        for n, unit in enumerate(mission.units):
            design, island = mission.design_of(unit), islands.around(unit.cell)
            is_bound = not (design.flies or JUMP_PACK in design.hardpoints) and ground.cost_at(
                unit.cell
            )
            if is_bound and (flag.x, flag.y) not in island:
                yield Flaw(
                    f"unit {n + 1} cannot drive to the flag",
                    unit.cell,
                    shore=islands.shore(unit.cell),
                )
    elif mission.flag and mission.goal is Aim.DESTROY:
        message = "the flag only points the way; to make it the goal, choose reach, under i"
        yield Flaw(message, (mission.flag.x, mission.flag.y))
    for n, enemy in enumerate(mission.enemies):
        if ground.cost_at(enemy.cell) and not mission.design_of(enemy).flies:
            for i, cell in enumerate((post.x, post.y) for post in enemy.posts):
                if ground.cost_at(cell) and cell not in islands.around(enemy.cell):
                    yield Flaw(f"enemy {enemy_letter(n)} cannot drive to its post {i + 1}", cell)


def _reworded(problem: Problem) -> str:
    """On the editor's map, an enemy has a letter."""
    message = re.sub(
        r"\benemy (\d)", lambda n: f"enemy {enemy_letter(int(n[1]) - 1)}", problem.message
    )
    fault, _, remedy = message.partition("; ")
    remedy = next((new for old, new in _REMEDIES.items() if remedy.startswith(old)), remedy)
    return f"{fault}; {remedy}" if remedy else fault
