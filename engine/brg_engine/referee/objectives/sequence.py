"""Objectives that the attackers must take in order."""

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, Point, center_of, distance
from brg_engine.referee.state import Resolution, State
from brg_engine.referee.verdict import conclude
from brg_engine.sites import HELD, behind_gates
from brg_engine.text import slug
from brg_engine.types.board import ATTACKERS, DEFENDERS, Goal, Site, Task
from brg_engine.types.events import Happening, News
from brg_engine.types.features import Kind, Objective

_CLEARING = 3 * RANGE  # the circle around a marker on open ground


def begin_objectives(state: State, now: Resolution) -> None:
    stakes = state.stakes
    if list(state.leads) != [ATTACKERS, DEFENDERS]:
        raise InputError("an assault is for two teams: 1 attacks and 2 defends; use --teams 2")
    for objective in state.ground.map.objectives:
        for at in _places(objective):
            index = _under(state, at)
            if index is None:
                stakes.sites.append(
                    Site(Kind.ZONE, at, _CLEARING, Task.CLEAR.value, DEFENDERS, True)
                )
            elif stakes.sites[index].kind in HELD:
                stakes.sites[index] = replace(stakes.sites[index], team=DEFENDERS, locked=True)
    stakes.target = len(state.ground.map.objectives)
    _advance(state)


def follow_objectives(state: State, now: Resolution) -> None:
    """An objective is taken when all of its markers are done at once. It is then never lost."""
    stakes, objectives = state.stakes, state.ground.map.objectives
    current = objectives[stakes.objective - 1]
    stakes.goals = _goals(state, current)
    if not all(goal.done for goal in stakes.goals):
        return
    _lock(state, current, True)
    stakes.scores[ATTACKERS] += 1
    now.news.append((None, News(Happening.OBJECTIVE, None, ATTACKERS, name=current.name)))
    for index, site in enumerate(stakes.sites):
        if site.kind is Kind.GATE and slug(site.name) in current.opens:
            stakes.sites[index] = replace(site, locked=False)
    state.ground = behind_gates(state.ground, stakes.sites)
    if stakes.objective == len(objectives):
        conclude(state, ATTACKERS, False)
    else:
        _advance(state)


def judge_defense(state: State, now: Resolution) -> None:
    if state.result is None and state.turn >= state.stakes.last_turn:
        conclude(state, DEFENDERS, True)


def _advance(state: State) -> None:
    current = state.ground.map.objectives[state.stakes.objective]
    state.stakes.objective += 1
    _lock(state, current, False)
    state.stakes.goals = _goals(state, current)


def _lock(state: State, objective: Objective, locked: bool) -> None:
    sites = state.stakes.sites
    for at in _places(objective):
        index = _under(state, at)
        if index is not None and sites[index].kind in HELD:
            sites[index] = replace(sites[index], locked=locked)


def _goals(state: State, objective: Objective) -> list[Goal]:
    stakes, goals = state.stakes, []
    for at in _places(objective):
        index = _under(state, at)
        assert index is not None
        site = stakes.sites[index]
        if site.kind is Kind.TURRET:
            standing = [
                key for key, post in stakes.posts.items() if post == index and key in state.units
            ]
            goals.append(Goal(site.at, Task.DESTROY, not standing))
        elif site.kind is Kind.FERRY and site.to is not None:
            landing = distance(at, site.to) < distance(at, site.at)
            task = Task.DROP_OFF if landing else Task.PICK_UP
            goals.append(
                Goal(site.to if landing else site.at, task, (index, landing) in stakes.ferried)
            )
        else:
            task = Task.CLEAR if index >= len(stakes.origins) else Task.CAPTURE
            goals.append(Goal(site.at, task, site.team == ATTACKERS))
    return goals


def _places(objective: Objective) -> list[Point]:
    return [center_of((marker.x, marker.y)) for marker in objective.markers]


def _under(state: State, at: Point) -> int | None:
    """The nearest site, of those that a marker can mean, whose circle holds this place."""
    stakes = state.stakes
    near = [
        (distance(at, end), index)
        for index, site in enumerate(stakes.origins)
        if _can_be_marked(site)
        for end in (site.at, site.to or site.at)
        if distance(at, end) <= site.radius
    ]
    clearings = range(len(stakes.origins), len(stakes.sites))  # each is for its own marker alone
    return min(near)[1] if near else next((n for n in clearings if stakes.sites[n].at == at), None)


def _can_be_marked(site: Site) -> bool:
    if site.kind in (Kind.TURRET, Kind.FERRY):
        return site.team == (DEFENDERS if site.kind is Kind.TURRET else ATTACKERS)
    return site.kind in HELD and not site.locked
