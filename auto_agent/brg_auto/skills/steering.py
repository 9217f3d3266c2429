"""Straight-line driving as Auto does it, and the maneuvers of Kirby's article that are made of it.

Nothing here reads the map: a unit only feels its way along what blocks it.
"""

import math
from random import Random

from brg_engine.geometry import RANGE, Point, advance, bearing, distance, swing
from brg_engine.rulebook.driving import Track, turn_cost
from brg_engine.rulebook.ground import Ground
from brg_engine.types.events import Stop
from brg_engine.types.units import Unit

Move = tuple[Track, str]  # and its reason, for the replay

_SIDESTEPS = (30, 60, 90, 120)
_LEAST = RANGE // 8  # that is worth driving
_ROUNDING = 8  # more than it can add to the length of a move
_BLOCKED = Stop.BLOCKED  # an enum's members are slow to look up


class Steering:
    """Plans one unit's move so that it ends with `enemy` at `angle` degrees off its nose."""

    def __init__(self, ground: Ground, unit: Unit, enemy: Point | None, angle: int = 0) -> None:
        self.ground = ground
        self.unit = unit
        self.enemy = enemy
        self.angle = angle

    def straight(self, heading: int, length: int, *, reverse: bool = False, jump: int = 0) -> Track:
        """Goes `length` toward `heading`, the first `jump` of it through the air."""
        ground, enemy, track = self.ground, self.enemy, Track(self.ground, self.unit)
        if jump:
            length -= track.jump(heading, jump)
        nose = (heading + 180) % 360 if reverse else heading % 360
        if length >= _LEAST:
            keep = 0  # for the last turn
            if enemy is not None:
                end = advance(
                    track.at, heading, length if length < track.mobility else track.mobility
                )
                keep = turn_cost(ground, nose, bearing(end, enemy) - self.angle)
            if turn_cost(ground, track.heading, nose) + keep < track.mobility:
                track.turn(nose)
                track.drive(length, reverse=reverse, keep=keep)
        if enemy is not None and enemy != track.at:
            track.turn(bearing(track.at, enemy) - self.angle)
        return track

    def toward(self, heading: int, length: int) -> Track:
        """Like `straight`; when blocked it jumps if it can, and otherwise slides to one side."""
        direct = self.straight(heading, length)
        if direct.stop is not _BLOCKED or not self._is_stuck(direct, length):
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

    def _progress(self, track: Track) -> int:
        return distance(self.unit.at, track.at)

    def _is_stuck(self, track: Track, length: int) -> bool:
        mobility = self.unit.mobility
        return track.stop is _BLOCKED and self._progress(track) < min(length, mobility) // 2


def close_on(steering: Steering, enemy: Point, stop_at: int = 0, *, jump: bool = False) -> Track:
    heading = bearing(steering.unit.at, enemy)
    length = max(0, distance(steering.unit.at, enemy) - stop_at)
    if jump and length > steering.unit.mobility + RANGE:
        return steering.straight(heading, length, jump=length)
    return steering.toward(heading, length)


def run_from(steering: Steering, enemy: Point) -> Track:
    """As far away as possible, by jump pack too."""
    unit, ground = steering.unit, steering.ground
    heading = bearing(enemy, unit.at)
    leap = ground.rules.motion.jump * RANGE
    options = [steering.toward(heading, 2 * unit.mobility)]
    if options[0].packs:
        options.append(steering.straight(heading, leap + 2 * unit.mobility, jump=leap))
    return max(options, key=lambda track: distance(track.at, enemy))


def back_up(steering: Steering, enemy: Point, battle_range: int) -> Track:
    short_by = battle_range - distance(steering.unit.at, enemy)
    return steering.straight(bearing(enemy, steering.unit.at), short_by, reverse=True)


def open_range(steering: Steering, enemy: Point, battle_range: int) -> Track:
    """Backs up, or turns, runs and turns again: whichever gets farther."""
    at = steering.unit.at
    away, short_by = bearing(enemy, at), battle_range - distance(at, enemy)
    ahead = steering.straight(away, short_by)
    gap, rate = distance(ahead.at, enemy), ahead.ground.least_cost * ahead.ground.reverse_rate
    if (gap - distance(at, enemy) - _ROUNDING) * rate > steering.unit.mobility * 100:
        return ahead  # since no reverse could go so far
    back = steering.straight(away, short_by, reverse=True)
    return ahead if gap > distance(back.at, enemy) else back


def circles(
    steering: Steering, enemy: Point, battle_range: int, room: int, rng: Random, *, jump: bool
) -> Move:
    """Sets where the unit can go, its mobility circle, against where it wants to be."""
    unit = steering.unit
    apart = distance(unit.at, enemy)
    reach = max(1, unit.mobility - turn_cost(steering.ground, 0, 180))
    if apart + battle_range <= reach:
        spot = advance(enemy, rng.randrange(360), battle_range)
        return steering.to(spot), "darting around"
    faced = steering.enemy or enemy
    if distance(unit.at, faced) < room:  # a move around it would halt at contact, facing away
        return back_up(steering, faced, battle_range), "backing out of contact to fight"
    if apart >= reach + battle_range:
        return close_on(steering, enemy, battle_range, jump=jump), "closing on"
    if apart + reach <= battle_range:
        return open_range(steering, enemy, battle_range), "opening the range to"
    offset = crossing_angle(apart, reach, battle_range) * rng.choice((-1, 1))
    return steering.toward(bearing(unit.at, enemy) + offset, reach), "circling"


def crossing_angle(apart: int, reach: int, battle_range: int) -> int:
    """How far off the line to an enemy a full move ends at battle range. The circles must cross."""
    cosine = (apart * apart + reach * reach - battle_range * battle_range) / (2 * apart * reach)
    return round(math.degrees(math.acos(cosine)))
