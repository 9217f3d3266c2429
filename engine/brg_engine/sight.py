"""Who can see what.

A line of sight joins two cells' centers. It is worked out for the pair and not for a direction,
so it is always mutual.
"""

from brg_engine.flight import Run, closest_pass
from brg_engine.geometry import RANGE, Cell, Point, cell_of, distance
from brg_engine.ground import Ground
from brg_engine.types.maps import Terrain

_BLOCKED = 255  # ranges lost, which is more than any sensors have
_WOODS, _BUILDING = Terrain.WOODS.value, Terrain.BUILDING.value


def can_see(ground: Ground, a: Point, b: Point, *, stealthy: bool = False) -> bool:
    """Whether a unit at `a` sees one at `b`, which may be hiding under stealth."""
    sight = ground.rules.sight
    apart = distance(a, b)
    if apart > (sight.stealth if stealthy else sight.sensors) * RANGE:
        return False
    one, other = cell_of(a), cell_of(b)
    if other < one:
        one, other = other, one
    # Each slot holds a pair of cells, a byte for each coordinate, and then a byte for its loss.
    pair = one[0] << 24 | one[1] << 16 | other[0] << 8 | other[1]
    lines = ground.sight_lines
    line = lines[pair % len(lines)]
    if line >> 8 != pair:
        lost = min(_sight_lost(ground, one, other), _BLOCKED)
        line = lines[pair % len(lines)] = pair << 8 | lost
    return apart + (line & _BLOCKED) * RANGE <= sight.sensors * RANGE


def in_sight(
    ground: Ground, a: Point, a_run: Run, b: Point, b_run: Run, *, stealthy: bool = False
) -> bool:
    """The same where either may be an Aero, which sees over everything but the trees."""
    if not (a_run or b_run):
        return can_see(ground, a, b, stealthy=stealthy)
    sight, apart = ground.rules.sight, closest_pass(a, a_run, b, b_run).apart
    below = cell_of(b if a_run else a)
    wooded = not (a_run and b_run) and ground.holds(below) and ground.terrain_at(below) == _WOODS
    reach = sight.sensors - sight.canopy * wooded
    return apart <= (min(reach, sight.stealth) if stealthy else reach) * RANGE


def _sight_lost(ground: Ground, a: Cell, b: Cell) -> int:
    """How many ranges of the sensors' reach the cells between `a` and `b` take away."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    right, down = (1 if dx > 0 else -1), (ground.width if dy > 0 else -ground.width)
    if abs(dx) >= abs(dy):
        steps, drift, along, across = abs(dx), abs(dy), right, down
    else:
        steps, drift, along, across = abs(dy), abs(dx), down, right

    # Heights are in half levels times `steps`. Sensors stand half a level above the ground.
    eye = (2 * ground.level_at(a) + 1) * steps
    rise = 2 * (ground.level_at(b) - ground.level_at(a))
    start = a[1] * ground.width + a[0]
    lost = 0
    for step in range(1, steps):
        line = eye + rise * step
        offset, rest = divmod(2 * drift * step + steps, 2 * steps)
        index = start + along * step + across * offset
        here = _cover(ground, index, line, 2 * steps)
        if here and not rest:  # the line grazes two cells, and passes by the clearer one
            here = min(here, _cover(ground, index - across, line, 2 * steps))
        if here == _BLOCKED:
            return _BLOCKED
        lost += here
    return lost


def _cover(ground: Ground, index: int, line: int, scale: int) -> int:
    level, kind, sight = ground.levels[index], ground.terrain[index], ground.rules.sight
    if kind == _BUILDING:
        level += sight.building_height
    if level * scale > line:
        return _BLOCKED
    if kind == _WOODS and (level + sight.woods_height) * scale > line:
        return sight.woods
    return 0
