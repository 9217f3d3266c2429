"""Who can see what.

A line of sight joins two cells' centers. It is worked out for the pair and not for a direction,
so it is always mutual.
"""

from typing import Final

from brg_engine.geometry import RANGE, Point, cell_of
from brg_engine.rulebook.flight import Run, closest_pass
from brg_engine.rulebook.ground import Ground
from brg_engine.types.maps import Terrain

_BLOCKED: Final = 255  # ranges lost, which is more than any sensors have


def can_see(ground: Ground, a: Point, b: Point, *, stealthy: bool = False) -> bool:
    """Whether a unit at `a` sees one at `b`, which may be hiding under stealth."""
    sight = ground.rules.sight
    dx, dy = b[0] - a[0], b[1] - a[1]
    square, sensors = dx * dx + dy * dy, sight.sensors
    too_far = (sight.stealth if stealthy else sensors) * RANGE + 1
    if square >= too_far * too_far:
        return False
    # Each slot holds a pair of cells, a byte for each coordinate, and then a byte for its loss.
    one, other = a[0] & 0xFF00 | a[1] >> 8, b[0] & 0xFF00 | b[1] >> 8
    pair = one << 16 | other if one < other else other << 16 | one
    lines = ground.sight_lines
    slot = pair % len(lines)
    line = lines[slot]
    if line >> 8 != pair:
        lost = _sight_lost(ground, pair >> 24, pair >> 16 & 255, pair >> 8 & 255, pair & 255)
        line = lines[slot] = pair << 8 | min(lost, _BLOCKED)
        ground.count_sight_line()
    too_far = (sensors - (line & _BLOCKED)) * RANGE + 1
    return too_far > 0 and square < too_far * too_far


def in_sight(
    ground: Ground, a: Point, a_run: Run, b: Point, b_run: Run, *, stealthy: bool = False
) -> bool:
    """The same where either may be an Aero, which sees over everything but the trees."""
    if not (a_run or b_run):
        return can_see(ground, a, b, stealthy=stealthy)
    sight, apart = ground.rules.sight, closest_pass(a, a_run, b, b_run).apart
    below = cell_of(b if a_run else a)
    wooded = (
        not (a_run and b_run) and ground.holds(below) and ground.terrain_at(below) is Terrain.WOODS
    )
    reach = sight.sensors - sight.canopy * wooded
    return apart <= (min(reach, sight.stealth) if stealthy else reach) * RANGE


def _sight_lost(ground: Ground, x: int, y: int, to_x: int, to_y: int) -> int:
    """How many ranges of the sensors' reach the cells between these two take away."""
    dx, dy, width = to_x - x, to_y - y, ground.width
    right, down = (1 if dx > 0 else -1), (width if dy > 0 else -width)
    if abs(dx) >= abs(dy):
        steps, drift, along, across = abs(dx), abs(dy), right, down
    else:
        steps, drift, along, across = abs(dy), abs(dx), down, right

    # Heights are in half levels times `steps`. Sensors stand half a level above the ground.
    index, scale, treetops = y * width + x, 2 * steps, ground.treetops
    line = (2 * ground.levels[index] + 1) * steps
    rise = 2 * (ground.levels[to_y * width + to_x] - ground.levels[index])
    lost, rest = 0, steps
    for _ in range(steps - 1):
        line += rise
        index += along
        rest += 2 * drift
        if rest >= scale:
            rest -= scale
            index += across
        if treetops[index] * scale > line:
            here = _cover(ground, index, line, scale)
            if not rest:  # the line grazes two cells, and passes by the clearer one
                here = min(here, _cover(ground, index - across, line, scale))
            if here == _BLOCKED:
                return _BLOCKED
            lost += here
    return lost


def _cover(ground: Ground, index: int, line: int, scale: int) -> int:
    if ground.tops[index] * scale > line:
        return _BLOCKED
    return ground.rules.sight.woods if ground.treetops[index] * scale > line else 0
