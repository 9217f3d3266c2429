"""Who can see what.

A line of sight joins two cells' centers. It is worked out for the pair and not for a direction,
so it is always mutual.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from typing import Final

from brg_engine.geometry import RANGE, Point, cell_of
from brg_engine.rulebook.flight import Run, closest_pass
from brg_engine.rulebook.ground import PITCH, Ground
from brg_engine.types.maps import Terrain

# What a Ground notes of two cells, in a byte. Where it matters where in them the two units stand,
# the note is _WITHIN plus the ranges that sensors reach along the line.
_HIDDEN: Final = 0
_SEEN: Final = 1
_WITHIN: Final = 2
_UNTRACED: Final = 255
_MOST_NOTES: Final = 4 * 2**20  # for one map, after which it starts afresh
_BLOCKED: Final = 255  # ranges lost, which is more than any sensors have

# A line's cells, as offsets in stretches that each pass at one level above the line's start. Then
# the cell beside each that it only grazes, and bounds on the ranges between its two units.
Ray = tuple[tuple[tuple[int, tuple[int, ...]], ...], dict[int, int], int, int]


def can_see(ground: Ground, a: Point, b: Point, *, stealthy: bool = False) -> bool:
    """Whether a unit at `a` sees one at `b`, which may be hiding under stealth."""
    sight, (x, y), (to_x, to_y) = ground.rules.sight, a, b
    square = (to_x - x) * (to_x - x) + (to_y - y) * (to_y - y)
    too_far = (
        sight.stealth if stealthy and sight.stealth < sight.sensors else sight.sensors
    ) * RANGE + 1
    if square >= too_far * too_far:
        return False
    cell = (y >> 8) * ground.width + (x >> 8)
    notes = ground.sight_lines.get(cell) or _new_notes(ground, cell)
    other = (to_y >> 8) * ground.width + (to_x >> 8)
    note = notes[other]
    if note == _UNTRACED:
        note = notes[other] = _trace(ground, x >> 8, y >> 8, to_x >> 8, to_y >> 8)
    return note == _SEEN if note < _WITHIN else isqrt(square) <= (note - _WITHIN) * RANGE


def sight_table(ground: Ground, ones: Sequence[Point], others: Sequence[Point]) -> list[list[int]]:
    """For each of the ones, whether it `can_see` each of the others, as 1 or 0."""
    width, too_far = ground.width, ground.rules.sight.sensors * RANGE + 1
    beyond, table = too_far * too_far, []
    marks = [((y >> 8) * width + (x >> 8), x, y) for x, y in others]
    for x, y in ones:
        column, row, answers = x >> 8, y >> 8, []
        cell = row * width + column
        notes = ground.sight_lines.get(cell) or _new_notes(ground, cell)
        for other, to_x, to_y in marks:
            note = notes[other]
            if note >= _WITHIN:
                dx, dy = to_x - x, to_y - y
                square = dx * dx + dy * dy
                if square >= beyond:
                    note = _HIDDEN
                elif note == _UNTRACED:
                    note = notes[other] = _trace(ground, column, row, to_x >> 8, to_y >> 8)
                if note >= _WITHIN:
                    note = _SEEN if isqrt(square) <= (note - _WITHIN) * RANGE else _HIDDEN
            answers.append(note)
        table.append(answers)
    return table


def in_sight(
    ground: Ground, a: Point, a_run: Run, b: Point, b_run: Run, *, stealthy: bool = False
) -> bool:
    """`can_see` where either may be an Aero, which sees over everything but the trees."""
    if not (a_run or b_run):
        return can_see(ground, a, b, stealthy=stealthy)
    sight, apart = ground.rules.sight, closest_pass(a, a_run, b, b_run).apart
    below = cell_of(b if a_run else a)
    wooded = (
        not (a_run and b_run) and ground.holds(below) and ground.terrain_at(below) is Terrain.WOODS
    )
    reach = sight.sensors - sight.canopy * wooded
    return apart <= (min(reach, sight.stealth) if stealthy else reach) * RANGE


def _new_notes(ground: Ground, cell: int) -> bytearray:
    if len(ground.sight_lines) * len(ground.costs) >= _MOST_NOTES:
        ground.sight_lines.clear()
    notes = ground.sight_lines[cell] = bytearray([_UNTRACED]) * len(ground.costs)
    return notes


def _trace(ground: Ground, x: int, y: int, to_x: int, to_y: int) -> int:
    """The note for two cells. Each cell of woods between them takes from the sensors' reach."""
    if to_y < y:  # which halves the rays to be kept
        x, y, to_x, to_y = to_x, to_y, x, y
    level, sight, treetops = (
        ground.levels[y * ground.width + x],
        ground.rules.sight,
        ground.treetops,
    )
    rise = ground.levels[to_y * ground.width + to_x] - level
    stretches, grazed, nearest, farthest = _ray(to_x - x, to_y - y, rise)
    start, reach = y * PITCH + x, sight.sensors
    for above, offsets in stretches:
        line = level + above
        for offset in offsets:
            if treetops[start + offset] > line:
                lost = _BLOCKED if ground.tops[start + offset] > line else sight.woods
                if offset in grazed:  # it passes by the clearer of the two
                    lost = min(lost, _cover(ground, start + grazed[offset], line))
                reach -= lost
                if reach < nearest:
                    return _HIDDEN
    return _SEEN if reach >= farthest else _WITHIN + reach


def _cover(ground: Ground, index: int, line: int) -> int:
    if ground.tops[index] > line:
        return _BLOCKED
    return ground.rules.sight.woods if ground.treetops[index] > line else 0


@lru_cache(maxsize=2**14)
def _ray(dx: int, dy: int, rise: int) -> Ray:
    """Sensors stand half a level above the ground, and a line is as high as the level below it."""
    offsets, grazed, nearest, farthest = _crossed(dx, dy)
    steps, stretches, first = len(offsets) + 1, [], 0
    for passed in range(abs(rise)):
        # It passes a level's edge at each odd multiple of `steps / (2 * rise)`, rounded downhill.
        end = ((2 * passed + 1) * steps - (rise > 0)) // (2 * abs(rise))
        stretches.append((passed if rise > 0 else -passed, offsets[first:end]))
        first = end
    return (*stretches, (rise, offsets[first:])), grazed, nearest, farthest


@lru_cache(maxsize=2**12)
def _crossed(dx: int, dy: int) -> tuple[tuple[int, ...], dict[int, int], int, int]:
    """A ray, apart from its heights."""
    right, down = (1 if dx > 0 else -1), (PITCH if dy > 0 else -PITCH)
    if abs(dx) >= abs(dy):
        steps, drift, along, across = abs(dx), abs(dy), right, down
    else:
        steps, drift, along, across = abs(dy), abs(dx), down, right
    offsets, grazed = [], {}
    for step in range(1, steps):
        aside, rest = divmod(steps + 2 * drift * step, 2 * steps)
        offsets.append(step * along + aside * across)
        if not rest:
            grazed[offsets[-1]] = offsets[-1] - across
    nearest = isqrt(max(0, steps - 1) ** 2 + max(0, drift - 1) ** 2)
    return tuple(offsets), grazed, nearest, isqrt((steps + 1) ** 2 + (drift + 1) ** 2) + 1
