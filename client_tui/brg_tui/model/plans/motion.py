"""One unit's move as the player plans it: a place, a final facing, and a jump or a tactic."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import dist
from typing import NamedTuple

from msgspec import structs

from brg_auto.skills.routes import drive_route, routes_to
from brg_engine.geometry import RANGE, Cell, Point, bearing, cell_of, center_of, distance, swing
from brg_engine.rulebook.driving import Track, follow, turn_cost
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.power import energy_after_move
from brg_engine.rulebook.tactics import under_way, with_tactic
from brg_engine.types.orders import Order
from brg_engine.types.rules import Tactic
from brg_engine.types.units import Unit

_ONE_MOVE = 16  # cells of a route, which is more than a move covers
_AHEAD = 75  # degrees off the nose within which an enemy is well on one of the front facings


class Course(NamedTuple):
    """A standing order."""

    goal: Cell
    via: Cell  # the goal itself, or a place near it that the whole group heads for
    tactic: Tactic | None = None  # kept up only while no enemy is in sight


@dataclass(frozen=True)
class MotionPlan:
    """Immutable, so that a preview can never outlive the plan it was worked out from."""

    ground: Ground
    unit: Unit
    enemy: Point | None  # faced at the end of a move, unless the player chooses otherwise
    goal: Cell | None = None
    face: int | None = None
    jump: bool = False
    proposal: Order | None = None
    via: Cell | None = None  # as in a Course; None while the player is pointing
    tactic: Tactic | None = None

    def blank(self) -> "MotionPlan":
        return MotionPlan(self.ground, self.unit, self.enemy)

    def going_to(self, cell: Cell, via: Cell | None = None) -> "MotionPlan":
        """A unit that must stand turns toward the cell instead."""
        goal = None if cell == cell_of(self.unit.at) else cell
        if self.is_rooted:
            face = goal and bearing(self.unit.at, center_of(goal))
            return replace(self, face=face, proposal=None)
        return replace(self, goal=goal, via=via, proposal=None)

    def facing(self, heading: int) -> "MotionPlan":
        plan = self._adopted()
        return replace(plan, face=heading % 360)

    def jumping(self) -> "MotionPlan":
        plan = self._adopted()
        return replace(plan, jump=not plan.jump, tactic=None)

    def using(self, tactic: Tactic | None) -> "MotionPlan":
        plan = self._adopted()
        plan = replace(plan, tactic=tactic, jump=plan.jump and tactic is None)
        return replace(plan, goal=None, via=None) if plan.is_rooted else plan

    def following(self, proposal: Order) -> "MotionPlan":
        return replace(self.blank(), proposal=proposal, tactic=proposal.tactic)

    def resuming(self, course: Course) -> "MotionPlan":
        plan = self if self.enemy else self.using(course.tactic)
        return plan.going_to(course.goal, course.via)

    @cached_property
    def mover(self) -> Unit:
        """The unit as it would set out."""
        return with_tactic(self.ground.rules, self.unit, self.tactic)

    @cached_property
    def moments(self) -> list[Unit]:
        """The unit at each place on its way at which overwatch could fire on it."""
        return under_way(self.mover, self.track.legs, self.track.path)

    @property
    def is_blank(self) -> bool:
        return self == self.blank()

    @property
    def is_rooted(self) -> bool:
        return self.tactic is not None and not self.ground.rules.tactics[self.tactic].mobility

    @cached_property
    def track(self) -> Track:
        if self.proposal:
            return follow(self.ground, self.mover, self.proposal.legs)
        if self.goal is not None:
            return self._best_track(self.goal)
        track = Track(self.ground, self.mover)
        return track if self.face is None and self.tactic is None else self._finish(track)

    @property
    def order(self) -> Order:
        return self.proposal or Order(self.unit.id, legs=tuple(self.track.legs), tactic=self.tactic)

    @property
    def arrives(self) -> bool:
        return self.goal is None or cell_of(self.track.at) == self.goal

    @property
    def is_standing(self) -> bool:
        """Whether the goal is more than one move away, with a way to it."""
        return self.goal is not None and not self.arrives and self._route is not None

    @property
    def course(self) -> Course | None:
        if self.goal is None or not self.is_standing:
            return None
        return Course(self.goal, self._shared_way or self.goal, self.tactic)

    @cached_property
    def onward(self) -> list[Cell]:
        """The rest of a standing order's route, after this move."""
        if self.goal is None or self.arrives or not (route := self._route):
            return []
        end = cell_of(self.track.at)
        if self.via:
            routes = routes_to(self.ground, self._shared_way or self.goal)
            return routes.route(end, len(self.ground.costs)) or []
        return route[route.index(min(route, key=lambda cell: dist(cell, end))) + 1 :]

    @cached_property
    def moved_unit(self) -> Unit:
        """The unit as it would stand in the fire phase."""
        unit, track = self.mover, self.track
        energy = energy_after_move(unit, unit.mobility - track.mobility, self.ground.rules)
        moved = distance(unit.at, track.at)
        return structs.replace(unit, at=track.at, heading=track.heading, energy=energy, moved=moved)

    @property
    def reach(self) -> frozenset[Cell]:
        if self.is_rooted:
            return frozenset()
        return _reach(replace(self, goal=None, via=None, proposal=None))

    def _adopted(self) -> "MotionPlan":
        """The plan as the player's own, so that a proposal can be adjusted."""
        if self.proposal is None:
            return self
        if self.is_rooted:
            return replace(self, face=self.track.heading, proposal=None)
        return replace(self.going_to(cell_of(self.track.at)), jump=bool(self.track.flights))

    def _best_track(self, goal: Cell) -> Track:
        """Forward, in reverse or round a corner: whichever arrives with the most to spare."""
        tracks = [self._straight(goal, reverse=False), self._straight(goal, reverse=True)]
        arrived = [track for track in tracks if cell_of(track.at) == goal]
        if arrived:
            return max(arrived, key=lambda track: track.mobility)
        if self.jump or (route := self._route) is None:
            return tracks[0]
        track = Track(self.ground, self.mover)
        drive_route(track, route[:_ONE_MOVE], self._final_heading(self.unit.at))
        return self._finish(track)

    @cached_property
    def _route(self) -> list[Cell] | None:
        """The search spreads from the end that stays put, so that it is kept and only extended.

        That is the unit while the player points, and the goal while the unit drives.
        """
        ground, here, goal = self.ground, cell_of(self.unit.at), self.goal
        if goal is None or not ground.cost_at(goal):
            return None
        if self.via:
            return routes_to(ground, self._shared_way or goal).route(here, _ONE_MOVE)
        back = routes_to(ground, here).route(goal, len(ground.costs))
        return None if back is None else [goal, *back][-2::-1]

    @cached_property
    def _shared_way(self) -> Cell | None:
        """The group's place, until it is so near that the unit must look for its own."""
        if self.via is None:
            return None
        route = routes_to(self.ground, self.via).route(cell_of(self.unit.at), _ONE_MOVE)
        return None if route is not None and len(route) < _ONE_MOVE else self.via

    def _straight(self, goal: Cell, *, reverse: bool) -> Track:
        track, end = Track(self.ground, self.mover), center_of(goal)
        if self.jump:
            track.jump(bearing(track.at, end), distance(track.at, end))
        if cell_of(track.at) != goal:
            nose = (bearing(track.at, end) + 180 * reverse) % 360
            final = self._final_heading(end)
            keep = 0 if final is None else turn_cost(self.ground, nose, final)
            if turn_cost(self.ground, track.heading, nose) + keep < track.mobility:
                track.turn(nose)
                track.drive(distance(track.at, end), reverse=reverse, keep=keep)
        return self._finish(track)

    def _finish(self, track: Track) -> Track:
        if (final := self._final_heading(track.at)) is not None:
            track.turn(final)
        return track

    def _final_heading(self, at: Point) -> int | None:
        if self.face is not None or self.enemy is None:
            return self.face
        toward = bearing(at, self.enemy)
        return None if self._keeps_its_facing(toward) else toward

    def _keeps_its_facing(self, enemy: int) -> bool:
        """Turning to this bearing would undo a fresh facing that the player chose a turn ago.

        That is worth it only where the nose has the better shield.
        """
        if self.tactic is None or not self.is_rooted:
            return False
        terms = self.ground.rules.tactics[self.tactic]
        return terms.side_shield >= terms.shield and abs(swing(self.unit.heading, enemy)) <= _AHEAD


@lru_cache(maxsize=16)
def _reach(plan: MotionPlan) -> frozenset[Cell]:
    motion, unit = plan.ground.rules.motion, plan.mover
    most = unit.mobility * 100 // min(motion.road, motion.open) + plan.jump * motion.jump * RANGE
    (x, y), span = cell_of(unit.at), most // RANGE + 1
    nearby = ((x + dx, y + dy) for dx in range(-span, span + 1) for dy in range(-span, span + 1))
    return frozenset(
        cell
        for cell in nearby
        if plan.ground.cost_at(cell)
        and distance(unit.at, center_of(cell)) <= most + RANGE
        and plan.going_to(cell).arrives
    )
