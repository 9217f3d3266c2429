"""Orders to far places, which carry on from turn to turn until something ends them."""

from collections.abc import Collection
from itertools import pairwise

from brg_engine.geometry import RANGE, Point, between, cell_of, distance
from brg_engine.types.events import Fired
from brg_engine.types.units import Unit
from brg_engine.types.views import Phase, View
from brg_tui.model.plans.motion import Course, MotionPlan

_SAMPLES = 16  # places on each leg


class StandingOrders:
    def __init__(self, *, end_at_contact: bool) -> None:
        self.courses: dict[str, Course] = {}
        self._end_at_contact = end_at_contact
        self._set_out: dict[str, Unit] = {}  # each unit as it was when its last move was sent
        self._in_contact: set[str] = set()
        self._heard_fire = False  # in either phase of the last turn

    def can_run(self, view: View) -> bool:
        """They run by themselves while every unit has one and all is quiet."""
        return (
            view.phase is Phase.MOTION
            and bool(view.units)
            and all(unit.id in self.courses for unit in view.units)
            and not self._in_contact
            and not any(unit.rally and unit.entered == view.turn - 1 for unit in view.units)
            and not self._heard_fire
            and (view.field is None or view.field.starts_in > 0)
        )

    def set_out(self, moves: Collection[MotionPlan]) -> None:
        self.courses = {plan.unit.id: course for plan in moves if (course := plan.course)}
        self._set_out = {plan.unit.id: plan.unit for plan in moves}

    def follow(self, view: View) -> None:
        """A unit that returns has its rally order as a standing order, and no older one."""
        in_contact = {contact.id for contact in view.contacts if not contact.age}
        if in_contact - self._in_contact and self._end_at_contact:
            self.courses = {}
        self._in_contact = in_contact
        fired = any(isinstance(event, Fired) for event in view.events)
        self._heard_fire = fired or (self._heard_fire and view.phase is Phase.MOTION)
        for unit in view.units if view.board and view.phase is Phase.MOTION else ():
            if 0 < unit.entered == view.turn - 1:
                self.courses.pop(unit.id, None)
                self._set_out.pop(unit.id, None)
                if unit.rally:
                    self.courses[unit.id] = Course(cell_of(unit.rally), cell_of(unit.rally))

    def end_if_stuck(self, plan: MotionPlan, view: View) -> str | None:
        """Returns the reason, if this unit's order can get no farther."""
        if reason := _why_stuck(plan, self._set_out.pop(plan.unit.id, None), view):
            del self.courses[plan.unit.id]
        return reason


def _why_stuck(plan: MotionPlan, before: Unit | None, view: View) -> str | None:
    """`before` is the unit as it set out on its last move, if it was sent on one."""
    if plan.goal is None:
        return None
    if not (plan.arrives or plan.is_standing):
        return "there is no way there"
    if before is None:
        return None
    unit, gap = plan.unit, plan.ground.rules.motion.halt * RANGE
    has_moved = distance(before.at, unit.at) >= RANGE // 2
    for enemy in view.contacts:
        is_beside = not (enemy.age or enemy.altitude) and distance(unit.at, enemy.at) < gap + RANGE
        if is_beside and (not has_moved or _nearest_pass(plan, enemy.at) < gap):
            return f"{enemy.id} is in the way. Steer around it"
    is_still = (before.at, before.heading) == (unit.at, unit.heading)
    return "it cannot move that way" if is_still else None


def _nearest_pass(plan: MotionPlan, place: Point) -> int:
    legs = pairwise(plan.track.path)
    passed = (between(*leg, n, _SAMPLES) for leg in legs for n in range(1, _SAMPLES + 1))
    return min(distance(at, place) for at in (plan.unit.at, *passed))
