"""The places that have a priority of their own. Every other waypoint's spreads from these."""

from dataclasses import dataclass
from math import pow
from typing import Final

from brg_auto.tuning import CommanderTuning
from brg_engine.geometry import RANGE, Point, center_of, distance
from brg_engine.modes import MODES
from brg_engine.rulebook.sites import HELD, MOST_HAULERS
from brg_engine.types.board import ATTACKERS, Board, Goal, Site, Task
from brg_engine.types.features import Kind
from brg_engine.types.units import Role
from brg_engine.types.views import Briefing, View

UNHELD: Final = 0.95
URGENT: Final = 1.0
_THREATENED: Final = 0.9
_ASIDE: Final = 0.4  # a place that does not score in this mode
_KEPT: Final = 0.4  # a marker that is done, and must stay so until the rest are
_RESERVE: Final = 0.001
_EVERYONE: Final = 99.0
_SHOOTING_RANGE: Final = 7 * RANGE


@dataclass
class Job:
    at: Point
    radius: int
    priority: float
    wanted: float  # units
    why: str
    is_crate: bool = False
    is_open: bool = False  # one unit would be of use there by itself


class Survey:
    """One team's reading of a board."""

    def __init__(
        self, briefing: Briefing, view: View, board: Board, tuning: CommanderTuning
    ) -> None:
        self._team = briefing.team
        self._scoring = MODES[briefing.mode].needs
        self._objectives = briefing.map.objectives
        self._view = view
        self._board = board
        self._tuning = tuning
        self._enemies = [c.at for c in view.contacts if c.age <= 2 and not c.altitude]
        self._fuel = {score.team: score.points for score in board.scores}

    def jobs(self) -> list[Job]:
        board, tuning = self._board, self._tuning
        found = [self._marker(goal) for goal in board.goals]
        if self._team != ATTACKERS and 0 < board.objective < len(self._objectives):
            for marker in self._objectives[board.objective].markers:  # for those who are cut off
                at = center_of((marker.x, marker.y))
                found.append(Job(at, 3 * RANGE, _RESERVE, _EVERYONE, "manning the next line"))
        marked = [goal.at for goal in board.goals]
        for site in board.sites:
            if site.at not in marked and (job := self._site(site)):
                found.append(job)
        for unit in self._view.allies:
            if unit.design.role is Role.TURRET:
                found.append(Job(unit.at, 3 * RANGE, tuning.guard / 2, 1, "guarding a turret"))
        for at in board.pings:
            found.append(Job(at, 2 * RANGE, URGENT, 3, "answering a ping", is_open=True))
        return found

    def _marker(self, goal: Goal) -> Job:
        """Defenders use the attackers' list: the current objective is the line to hold."""
        site = next((site for site in self._board.sites if site.at == goal.at), None)
        radius = site.radius if site and goal.task is not Task.DESTROY else _SHOOTING_RANGE
        if self._team != ATTACKERS:
            why = "retaking the objective" if goal.done else "defending the objective"
            lost = goal.done and goal.task is Task.DESTROY
            return self._job(goal.at, radius, 0.0 if lost else UNHELD, why)
        if goal.done:
            priority = 0.0 if goal.task is Task.DESTROY else max(_KEPT, self._held(goal.at))
            return self._job(goal.at, radius, priority, "keeping the objective")
        return self._job(goal.at, radius, self._unheld(goal.at), f"on the objective: {goal.task}")

    def _site(self, site: Site) -> Job | None:
        name, ours = site.name or site.kind.value, site.team == self._team
        if site.kind in HELD and not site.locked:
            priority = self._held(site.at) if ours else self._unheld(site.at)
            is_spare = site.kind is Kind.PANEL and self._is_fueled(self._team)
            if is_spare or site.kind not in self._scoring:
                priority *= _ASIDE
            why = f"holding {name}" if ours else f"taking {name}"
            job = self._job(site.at, site.radius, priority, why)
            job.is_open = not (ours or self._threats(site.at))
            return job
        if site.kind is Kind.CRATE:
            return Job(site.at, site.radius, self._tuning.crates, 1, "fetching a crate", True)
        if site.kind not in self._scoring:
            return None
        if site.kind is Kind.STATUE:
            return self._statue(site)
        return self._rocket(site) if site.kind is Kind.ROCKET else None

    def _statue(self, statue: Site) -> Job:
        """One that is gone from where it was last seen is on its way to an enemy's home."""
        ours = [unit.at for unit in (*self._view.units, *self._view.allies)]
        homes = [s.at for s in self._board.sites if s.kind is Kind.HOME and s.team != self._team]
        if homes and statue.age and any(distance(u, statue.at) <= 2 * statue.radius for u in ours):
            home = min(homes, key=lambda at: distance(at, statue.at))
            return self._job(home, statue.radius, UNHELD, "hunting a statue")
        why = "hauling a statue" if statue.team == self._team else "going for a statue"
        job = self._job(statue.at, RANGE, UNHELD, why)
        job.wanted += MOST_HAULERS
        return job

    def _rocket(self, rocket: Site) -> Job | None:
        """A rocket matters from a few turns before it is full."""
        if rocket.team is None or not self._is_fueled(rocket.team):
            return None
        if rocket.team == self._team:
            why = "guarding the rocket" if rocket.countdown else "boarding the rocket"
            return Job(rocket.at, rocket.radius, URGENT, _EVERYONE, why)
        priority = URGENT if not self._is_fueled(self._team) else _ASIDE
        return Job(rocket.at, rocket.radius, priority, _EVERYONE, "stopping their rocket")

    def _is_fueled(self, team: int) -> bool:
        panels = sum([site.kind is Kind.PANEL and site.team == team for site in self._board.sites])
        return self._fuel[team] + 3 * panels >= self._board.target

    def _job(self, at: Point, radius: int, priority: float, why: str) -> Job:
        wanted = self._tuning.group + self._tuning.odds * self._threats(at)
        return Job(at, radius, priority, wanted, why)

    def _held(self, at: Point) -> float:
        return _THREATENED if self._threats(at) else self._tuning.guard

    def _unheld(self, at: Point) -> float:
        return UNHELD * pow(self._tuning.wariness, self._threats(at))

    def _threats(self, at: Point) -> int:
        return sum([distance(at, enemy) <= self._tuning.alarm * RANGE for enemy in self._enemies])
