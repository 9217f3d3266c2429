"""The maneuvers of Kirby's article, each from where a unit is to where it wants to be."""

import math
from random import Random

from brg_auto.steering import Steering
from brg_engine.driving import Track, turn_cost
from brg_engine.geometry import RANGE, Point, advance, bearing, distance


def close(steering: Steering, enemy: Point, stop_at: int = 0, *, jump: bool = False) -> Track:
    heading = bearing(steering.unit.at, enemy)
    length = max(0, distance(steering.unit.at, enemy) - stop_at)
    if jump and length > steering.unit.mobility + RANGE:
        return steering.straight(heading, length, jump=length)
    return steering.toward(heading, length)


def run(steering: Steering, enemy: Point) -> Track:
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
    short_by = battle_range - distance(steering.unit.at, enemy)
    about_face = steering.straight(bearing(enemy, steering.unit.at), short_by)
    options = (back_up(steering, enemy, battle_range), about_face)
    return max(options, key=lambda track: distance(track.at, enemy))


def circles(
    steering: Steering, enemy: Point, battle_range: int, room: int, rng: Random, *, jump: bool
) -> tuple[Track, str]:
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
        return close(steering, enemy, battle_range, jump=jump), "closing on"
    if apart + reach <= battle_range:
        return open_range(steering, enemy, battle_range), "opening the range to"
    offset = crossing_angle(apart, reach, battle_range) * rng.choice((-1, 1))
    return steering.toward(bearing(unit.at, enemy) + offset, reach), "circling"


def crossing_angle(apart: int, reach: int, battle_range: int) -> int:
    """How far off the line to an enemy a full move ends at battle range. The circles must cross."""
    cosine = (apart * apart + reach * reach - battle_range * battle_range) / (2 * apart * reach)
    return round(math.degrees(math.acos(cosine)))
