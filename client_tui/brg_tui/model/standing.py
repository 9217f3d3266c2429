"""When a standing order can get no farther."""

from itertools import pairwise

from brg_engine.geometry import RANGE, Point, between, distance
from brg_engine.types.units import Unit
from brg_engine.types.views import View
from brg_tui.model.motion_plan import MotionPlan

_SAMPLES = 16  # places on each leg


def why_stuck(plan: MotionPlan, before: Unit | None, view: View) -> str | None:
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
