"""Assault: the attackers must take the map's objectives in order, before the time is up."""

import dataclasses

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, center_of, distance
from brg_engine.referee.features.boarding import Riders
from brg_engine.referee.features.layout import Layout
from brg_engine.referee.features.objectives import board_for, objective_mode, recall
from brg_engine.referee.features.scoring import Scores, finish, is_time_up
from brg_engine.referee.state import Resolution, State
from brg_engine.rulebook.sites import HELD, behind_gates
from brg_engine.text import slug
from brg_engine.types.board import ATTACKERS, DEFENDERS, Board, Goal, Site, Task
from brg_engine.types.events import Happening, News
from brg_engine.types.features import Kind, Objective
from brg_engine.types.setup import Mode

_CLEARING = 3 * RANGE  # the circle around a marker on open ground


@dataclasses.dataclass
class Markers:
    goals: tuple[Goal, ...] = ()  # of the current objective, as they stood at the end of a turn


def begin_objectives(state: State, resolution: Resolution) -> None:
    layout = state.of(Layout)
    for objective in state.ground.map.objectives:
        for at in _places(objective):
            index = _under(state, at)
            if index is None:
                layout.sites.append(
                    Site(Kind.ZONE, at, _CLEARING, Task.CLEAR.value, DEFENDERS, True)
                )
            elif layout.sites[index].kind in HELD:
                layout.sites[index] = replace(layout.sites[index], team=DEFENDERS, locked=True)
    state.of(Scores).target = len(state.ground.map.objectives)
    _advance(state)


def follow_objectives(state: State, resolution: Resolution) -> None:
    """An objective is taken when all of its markers are done at once. It is then never lost."""
    layout, objectives = state.of(Layout), state.ground.map.objectives
    current = objectives[layout.objective - 1]
    goals = state.of(Markers).goals = _goals(state, current)
    if not all(goal.done for goal in goals):
        return
    _lock(state, current, True)
    state.of(Scores).points[ATTACKERS] += 1
    resolution.news.append((None, News(Happening.OBJECTIVE, None, ATTACKERS, name=current.name)))
    for index, site in enumerate(layout.sites):
        if site.kind is Kind.GATE and slug(site.name) in current.opens:
            layout.sites[index] = replace(site, locked=False)
    state.ground = behind_gates(state.ground, layout.sites)
    if layout.objective == len(objectives):
        finish(state, ATTACKERS)
    else:
        _advance(state)


def judge_defense(state: State, resolution: Resolution) -> None:
    if is_time_up(state):
        finish(state, DEFENDERS, timed_out=True)


def board_with_markers(state: State, team: int | None) -> Board:
    return replace(board_for(state, team), goals=state.of(Markers).goals)


def recall_markers(state: State, team: int, board: Board) -> None:
    """A map's turret stands only if the state has a unit in its place."""
    recall(state, team, board)
    layout, turrets = state.of(Layout), {u.at: k for k, u in state.units.items() if u.design.role}
    for index, site in enumerate(layout.sites):
        if site.kind is Kind.TURRET and site.at in turrets:
            layout.posts[turrets[site.at]] = index
    state.of(Markers).goals = board.goals


def _advance(state: State) -> None:
    current = state.ground.map.objectives[state.of(Layout).objective]
    state.of(Layout).objective += 1
    _lock(state, current, False)
    state.of(Markers).goals = _goals(state, current)


def _lock(state: State, objective: Objective, locked: bool) -> None:
    sites = state.of(Layout).sites
    for at in _places(objective):
        index = _under(state, at)
        if index is not None and sites[index].kind in HELD:
            sites[index] = replace(sites[index], locked=locked)


def _goals(state: State, objective: Objective) -> tuple[Goal, ...]:
    layout, goals = state.of(Layout), []
    for at in _places(objective):
        index = _under(state, at)
        assert index is not None
        site = layout.sites[index]
        if site.kind is Kind.TURRET:
            standing = [
                key for key, post in layout.posts.items() if post == index and key in state.units
            ]
            goals.append(Goal(site.at, Task.DESTROY, not standing))
        elif site.kind is Kind.FERRY and site.to is not None:
            landing = distance(at, site.to) < distance(at, site.at)
            task = Task.DROP_OFF if landing else Task.PICK_UP
            goals.append(
                Goal(
                    site.to if landing else site.at,
                    task,
                    (index, landing) in state.of(Riders).ferried,
                )
            )
        else:
            task = Task.CLEAR if index >= len(layout.origins) else Task.CAPTURE
            goals.append(Goal(site.at, task, site.team == ATTACKERS))
    return tuple(goals)


def _places(objective: Objective) -> list[Point]:
    return [center_of((marker.x, marker.y)) for marker in objective.markers]


def _under(state: State, at: Point) -> int | None:
    """The nearest site, of those that a marker can mean, whose circle holds this place."""
    layout = state.of(Layout)
    near = [
        (distance(at, end), index)
        for index, site in enumerate(layout.origins)
        if _can_be_marked(site)
        for end in (site.at, site.to or site.at)
        if distance(at, end) <= site.radius
    ]
    clearings = range(len(layout.origins), len(layout.sites))  # each is for its own marker alone
    return min(near)[1] if near else next((n for n in clearings if layout.sites[n].at == at), None)


def _can_be_marked(site: Site) -> bool:
    if site.kind in (Kind.TURRET, Kind.FERRY):
        return site.team == (DEFENDERS if site.kind is Kind.TURRET else ATTACKERS)
    return site.kind in HELD and not site.locked


MODE = dataclasses.replace(
    objective_mode(
        Mode.ASSAULT,
        "Take the objectives in order, before the time is up",
        needs=(),
        opening=begin_objectives,
        scoring=(follow_objectives, judge_defense),
    ),
    victory=("took every objective", "held out"),
    ordered=True,
    board=board_with_markers,
    recall=recall_markers,
)
