"""A team's plan for one turn. Teammates in other seats reach the same one from the same board."""

from math import pow
from typing import Final

from brg_auto.commander.jobs import Job, Survey
from brg_auto.commander.network import FAR, network_of
from brg_auto.skills.viewpoint import from_start
from brg_auto.tuning import CommanderTuning
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.rulebook.ground import Ground
from brg_engine.types.features import Kind
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, View

_USUAL_PACE: Final = 3 * RANGE
_SAME_PLACE: Final = 4 * RANGE  # a statue moves no farther in a turn


class Plan:
    def __init__(
        self,
        ground: Ground,
        briefing: Briefing,
        view: View,
        tuning: CommanderTuning,
        last: "Plan | None" = None,
    ) -> None:
        board = view.board
        assert board
        self._tuning = tuning
        self._errands = {unit: last.jobs[n].at for unit, n in last.tasks.items()} if last else {}
        jobs = Survey(briefing, view, board, tuning).jobs()
        self.jobs: list[Job] = [job for job in jobs if job.priority]
        self.jobs.sort(key=lambda job: from_start(ground, briefing.team, job.at))
        ours = [site for site in board.sites if site.team == briefing.team]
        self.spawns = [site for site in ours if site.kind is Kind.SPAWN]
        self.spawns.sort(key=lambda spawn: from_start(ground, briefing.team, spawn.at))
        ferries = [(s.at, s.to) for s in ours if s.kind is Kind.FERRY and s.to is not None]
        places = tuple([job.at for job in self.jobs])
        self.network = network_of(ground, briefing.team, places, tuple(ferries))
        self._goals = [self.network.points.index(job.at) for job in self.jobs]
        tanks = [u for u in (*view.units, *view.allies) if u.is_tank]
        self.sent = [0] * len(self.jobs)
        tanks.sort(key=lambda unit: int(unit.id))
        self.tasks: dict[str, int] = self._form_groups(tanks)

    def priorities(self) -> list[float]:
        """Each waypoint's own or, if that is more, what spreads to it from its neighbors."""
        jobs = range(len(self.jobs))
        return [
            max([self._spread(n, self._way(n, here), _USUAL_PACE) for n in jobs], default=0.0)
            for here in range(len(self.network.points))
        ]

    def is_anchor(self, unit: Unit) -> bool:
        """Whether it was the first to answer its group's call."""
        task = self.tasks[unit.id]
        return unit.id == next(name for name, called in self.tasks.items() if called == task)

    def next_stop(self, unit: Unit) -> Point | None:
        """It goes from best neighbor to best neighbor, and stops only at its goal or a ferry."""
        if unit.id not in self.tasks:
            return None
        network, goal = self.network, self._goals[self.tasks[unit.id]]
        here, ways = network.waypoint_of(unit.at), network.ways_to(goal)
        while here != goal:
            links = network.links[here]
            best = min([(ways[other] + length, other) for other, length in links.items()])[1]
            if (here, best) in network.crossings:
                break
            here = best
        return network.points[here]

    def _form_groups(self, tanks: list[Unit]) -> dict[str, int]:
        """The strongest call is answered first. A place with enough units calls more faintly."""
        calls = {unit.id: self._calls(unit) for unit in tanks}
        tasks: dict[str, int] = {}
        while True:
            strongest, chosen, called = 0.0, "", 0
            for index, job in enumerate(self.jobs):
                crowding = pow(self._tuning.surplus, max(0.0, self.sent[index] + 1 - job.wanted))
                if job.is_open and not self.sent[index]:
                    crowding *= self._tuning.opening
                for name, heard in calls.items():
                    if heard[index] * crowding > strongest:
                        strongest, chosen, called = heard[index] * crowding, name, index
            if not chosen:
                return tasks
            tasks[chosen] = called
            self.sent[called] += 1
            del calls[chosen]

    def _calls(self, unit: Unit) -> list[float]:
        here, heard = self.network.waypoint_of(unit.at), []
        errand = self._errands.get(unit.id)
        pace = max(RANGE, (unit.mobility + _USUAL_PACE) // 2)
        for index, job in enumerate(self.jobs):
            way = self._way(index, here)
            if way < FAR:  # the waypoint is only near the unit
                way += distance(unit.at, job.at) - distance(self.network.points[here], job.at)
            call = self._spread(index, way, pace)
            if errand and distance(errand, job.at) <= _SAME_PLACE:
                call *= self._tuning.loyalty
            useless = job.is_crate and (unit.item is not None or way > self._tuning.detour * pace)
            heard.append(0.0 if useless else call)
        return heard

    def _way(self, job: int, waypoint: int) -> int:
        return self.network.ways_to(self._goals[job])[waypoint]

    def _spread(self, index: int, way: int, pace: int) -> float:
        job = self.jobs[index]
        turns = max(0, way - job.radius) / pace
        return 0.0 if way >= FAR else job.priority * pow(0.5, turns / max(0.1, self._tuning.reach))
