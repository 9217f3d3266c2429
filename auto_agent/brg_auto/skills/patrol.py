"""Where a unit goes when it has no target. Without this, games are mostly search."""

from random import Random

from brg_auto.skills.routes import drive_route, routes_to
from brg_auto.skills.steering import Move, Steering
from brg_auto.tuning import AutoTuning
from brg_engine.geometry import RANGE, Point, cell_of, center_of, distance
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.field import from_center
from brg_engine.rulebook.ground import Ground
from brg_engine.types.units import Unit
from brg_engine.types.views import View


class Patrol:
    """One unit's rounds: the middle of the field, then the last sighting, then random points."""

    def __init__(self, ground: Ground, tuning: AutoTuning, rng: Random) -> None:
        self.ground = ground
        self.tuning = tuning
        self.rng = rng
        self.goal = ground.middle
        self.reason = "heading for the middle"
        self.patience = 0  # turns left to reach a goal other than the middle
        self._sighting: tuple[Unit, Point] | None = None

    def note_sighting(self, unit: Unit, at: Point) -> None:
        self._sighting = unit, at

    def move(self, unit: Unit, view: View) -> Move:
        if self._sighting:
            self._head_for(self._sighting[0], self._sighting[1], "going to the last sighting")
            self._sighting = None
        self.patience -= 1
        if self._is_done(unit, view):
            self._head_for(unit, self._next_point(unit, view), "patrolling")
        if self.goal == self.ground.middle:
            return _to_middle(self.ground, unit), self.reason
        return Steering(self.ground, unit, None).to(self.goal), self.reason

    def _head_for(self, unit: Unit, goal: Point, reason: str) -> None:
        self.goal, self.reason = goal, reason
        self.patience = 3 + 3 * distance(unit.at, goal) // (2 * max(unit.mobility, RANGE))

    def _is_done(self, unit: Unit, view: View) -> bool:
        arrived = distance(unit.at, self.goal) < self.tuning.arrival * RANGE
        hopeless = self.patience <= 0 or not is_safe(self.ground, view, self.goal, self.tuning)
        return arrived or (hopeless and self.goal != self.ground.middle)

    def _next_point(self, unit: Unit, view: View) -> Point:
        """A random point, or the middle again for a unit that has strayed far from it."""
        ground, far = self.ground, 4 * self.tuning.arrival * RANGE
        if distance(unit.at, ground.middle) > far and ground.is_connected:
            return ground.middle
        for _ in range(20):
            point = center_of((self.rng.randrange(ground.width), self.rng.randrange(ground.height)))
            if ground.can_stand(point) and is_safe(ground, view, point, self.tuning):
                return point
        return ground.middle


def is_safe(ground: Ground, view: View, point: Point, tuning: AutoTuning) -> bool:
    """Whether a point will still be well inside the closing field next turn."""
    field = view.field
    if field is None:
        return True
    margin = min(tuning.field_margin * RANGE, field.next_radius // 4)
    return from_center(ground, field, point) <= field.next_radius - margin


def stay_inside(
    ground: Ground, unit: Unit, view: View, face: int | None, tuning: AutoTuning
) -> Move:
    """Keeps to that heading on the way in if there is time to, and otherwise hurries."""
    track = _to_middle(ground, unit, face)
    if face is not None and not is_safe(ground, view, track.at, tuning):
        track = _to_middle(ground, unit)
    return track, "staying inside the field"


def _to_middle(ground: Ground, unit: Unit, face: int | None = None) -> Track:
    route = routes_to(ground, cell_of(ground.middle)).route(cell_of(unit.at))
    if route is None:
        return Steering(ground, unit, None).to(ground.middle)
    track = Track(ground, unit)
    drive_route(track, route, face)
    if face is not None:
        track.turn(face)
    return track
