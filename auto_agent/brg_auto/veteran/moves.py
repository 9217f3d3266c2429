"""The moves that Veteran tries."""

from brg_auto.skills.routes import drive_route
from brg_engine.geometry import RANGE, Cell, swing
from brg_engine.rulebook.driving import Track, turn_cost
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.tactics import cone_of
from brg_engine.types.units import Unit

_WAYS = 12
_SLACK = 40  # degrees by which the last turn may fall short of facing the enemy


def moves(
    ground: Ground, unit: Unit, front: int, route: list[Cell] | None, fighting: bool
) -> list[Track]:
    """`front` is the heading toward the enemy or the goal. `route` leads there."""
    found = [Track(ground, unit)]
    if found[0].rooted:
        return found
    if unit.tactic is not None:
        return _with_tactic(ground, unit, front, route, fighting)
    if route:
        found.append(Track(ground, unit))
        drive_route(found[-1], route, front if fighting else None)
    for way in range(_WAYS):
        heading = (front + way * 360 // _WAYS) % 360
        found.append(_straight(ground, unit, heading, front, unit.mobility * 2, False))
        if fighting and abs(swing(front, heading)) >= 120:
            found.append(_straight(ground, unit, heading, front, unit.mobility, True))
        elif way % 3 == 0 and unit.mobility > 2 * RANGE:
            found.append(_straight(ground, unit, heading, front, unit.mobility // 2, False))
    if found[0].packs:
        leap = ground.rules.motion.jump * RANGE
        for way in range(0, 360, 45) if fighting else (0,):
            for length in (leap, leap * 5 // 8):
                track = Track(ground, unit)
                if track.jump(front + way, length):
                    found.append(track)
    return found


def _with_tactic(
    ground: Ground, unit: Unit, front: int, route: list[Cell] | None, fighting: bool
) -> list[Track]:
    """Fewer, since a watcher must end facing the enemy, and anything else is for going far."""
    watches, far = cone_of(ground.rules, unit) > 0, unit.mobility * 2
    if watches and not fighting:
        return []
    found = [Track(ground, unit)] if watches else []
    if route:
        found.append(Track(ground, unit))
        drive_route(found[-1], route, front if fighting else None)
    for way in range(0, 360, 45):
        backward = watches and 90 < way < 270
        found.append(_straight(ground, unit, front + way, front, far, backward))
    return found


def _straight(
    ground: Ground, unit: Unit, heading: int, front: int, length: int, reverse: bool
) -> Track:
    track, nose = Track(ground, unit), (heading + 180 * reverse) % 360
    slack = 0 if cone_of(ground.rules, unit) else _SLACK
    keep = turn_cost(ground, 0, max(0, abs(swing(nose, front)) - slack))
    if turn_cost(ground, unit.heading, nose) + keep < unit.mobility:
        track.turn(nose)
        track.drive(length, reverse=reverse, keep=keep)
    return track
