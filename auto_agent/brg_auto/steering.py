"""Straight-line driving as Auto does it: no map reading, only feeling along what is in the way."""

from brg_engine.driving import Track, turn_cost
from brg_engine.geometry import RANGE, Point, advance, bearing, distance, swing
from brg_engine.ground import Ground
from brg_engine.types.events import Stop
from brg_engine.types.units import Unit

_SIDESTEPS = (30, 60, 90, 120)


class Steering:
    """Plans one unit's move so that it ends with `enemy` at `angle` degrees off its nose."""

    def __init__(self, ground: Ground, unit: Unit, enemy: Point | None, angle: int = 0) -> None:
        self.ground = ground
        self.unit = unit
        self.enemy = enemy
        self.angle = angle

    def straight(self, heading: int, length: int, *, reverse: bool = False, jump: int = 0) -> Track:
        """Goes `length` toward `heading`, the first `jump` of it through the air."""
        track = Track(self.ground, self.unit)
        if jump:
            length -= track.jump(heading, jump)
        nose = (heading + 180) % 360 if reverse else heading % 360
        if length >= RANGE // 8:
            keep = self._last_turn(advance(track.at, heading, min(length, track.mobility)), nose)
            if turn_cost(self.ground, track.heading, nose) + keep < track.mobility:
                track.turn(nose)
                track.drive(length, reverse=reverse, keep=keep)
        if self.enemy is not None and self.enemy != track.at:
            track.turn(bearing(track.at, self.enemy) - self.angle)
        return track

    def toward(self, heading: int, length: int) -> Track:
        """Like `straight`; when blocked it jumps if it can, and otherwise slides to one side."""
        direct = self.straight(heading, length)
        if not self._is_stuck(direct, length):
            return direct
        if direct.packs:
            leap = self.straight(heading, length, jump=length)
            if self._progress(leap) > self._progress(direct) + 2 * RANGE:
                return leap
        # The side it already leans to comes first, or it would dither in front of a wall.
        side = 1 if swing(heading, self.unit.heading + self.angle) >= 0 else -1
        for offset in (*(side * s for s in _SIDESTEPS[:3]), *(-side * s for s in _SIDESTEPS)):
            slide = self.straight(heading + offset, length)
            if not self._is_stuck(slide, length):
                return slide
        return direct

    def to(self, goal: Point) -> Track:
        return self.toward(bearing(self.unit.at, goal), distance(self.unit.at, goal))

    def _last_turn(self, end: Point, nose: int) -> int:
        if self.enemy is None:
            return 0
        return turn_cost(self.ground, nose, bearing(end, self.enemy) - self.angle)

    def _progress(self, track: Track) -> int:
        return distance(self.unit.at, track.at)

    def _is_stuck(self, track: Track, length: int) -> bool:
        enough = min(length, self.unit.mobility) // 2
        return track.stop is Stop.BLOCKED and self._progress(track) < enough
