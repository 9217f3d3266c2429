"""Integer geometry.

Lengths are in 1/256 of a range. x runs right and y runs down. Headings are compass degrees: 0 is
up the map, and they run clockwise. Rounding is symmetric about zero, so that a battle turned half
round plays out as its own mirror image.
"""

from itertools import pairwise
from math import isqrt
from typing import Final

RANGE: Final = 256
DIAGONAL: Final = 362  # from one corner of a cell to the opposite one

Point = tuple[int, int]
Cell = tuple[int, int]

_ONE: Final = 65536
_HALF: Final = _ONE // 2  # added before a shift, less one if negative, it rounds as `divide` does
# fmt: off
_QUARTER_SINES: tuple[int, ...] = (
    0, 1144, 2287, 3430, 4572, 5712, 6850, 7987, 9121, 10252, 11380, 12505, 13626, 14742, 15855,
    16962, 18064, 19161, 20252, 21336, 22415, 23486, 24550, 25607, 26656, 27697, 28729, 29753,
    30767, 31772, 32768, 33754, 34729, 35693, 36647, 37590, 38521, 39441, 40348, 41243, 42126,
    42995, 43852, 44695, 45525, 46341, 47143, 47930, 48703, 49461, 50203, 50931, 51643, 52339,
    53020, 53684, 54332, 54963, 55578, 56175, 56756, 57319, 57865, 58393, 58903, 59396, 59870,
    60326, 60764, 61183, 61584, 61966, 62328, 62672, 62997, 63303, 63589, 63856, 64104, 64332,
    64540, 64729, 64898, 65048, 65177, 65287, 65376, 65446, 65496, 65526, 65536,
)
# fmt: on
_HALF_SINES = _QUARTER_SINES + _QUARTER_SINES[89:0:-1]
_SINES: Final = _HALF_SINES + tuple(-sine for sine in _HALF_SINES)
_COSINES: Final = _SINES[90:] + _SINES[:90]
# The tangents of 0.5, 1.5 ... 44.5 degrees: where one whole degree gives way to the next.
_TANGENTS: Final = tuple(
    (_SINES[d] + _SINES[d + 1]) * _ONE // (_COSINES[d] + _COSINES[d + 1]) for d in range(45)
)
_DEGREES: Final = b"".join(  # by tangent
    [bytes([d]) * (high - low) for d, (low, high) in enumerate(pairwise((-1, *_TANGENTS, _ONE)))]
)


def divide(top: int, bottom: int) -> int:
    """The nearest whole quotient, with halves rounded away from zero. `bottom` is positive."""
    if top < 0:
        return -((bottom - 2 * top) // (2 * bottom))
    return (bottom + 2 * top) // (2 * bottom)


def distance(a: Point, b: Point) -> int:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return isqrt(dx * dx + dy * dy)


def squared(a: Point, b: Point) -> int:
    """The square of the distance, which is quicker where it is only compared."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    return dx * dx + dy * dy


def bearing(a: Point, b: Point) -> int:
    """The heading from `a` to `b`; 0 when they are the same point."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    across, along = -dx if dx < 0 else dx, -dy if dy < 0 else dy
    if across > along:
        angle = 90 - _DEGREES[along * _ONE // across]
    elif along:
        angle = _DEGREES[across * _ONE // along]
    else:
        return 0
    if dy > 0:
        angle = 180 - angle
    return -angle % 360 if dx < 0 else angle


def direction(heading: int) -> tuple[int, int]:
    """One step along the heading, in 1/65536."""
    heading %= 360
    return _SINES[heading], -_COSINES[heading]


def advance(start: Point, heading: int, length: int) -> Point:
    heading %= 360
    dx, dy = _SINES[heading] * length, -_COSINES[heading] * length
    return start[0] + ((dx + _HALF - (dx < 0)) >> 16), start[1] + ((dy + _HALF - (dy < 0)) >> 16)


def between(a: Point, b: Point, part: int, whole: int) -> Point:
    """The point `part / whole` of the way from `a` to `b`."""
    return a[0] + divide((b[0] - a[0]) * part, whole), a[1] + divide((b[1] - a[1]) * part, whole)


def swing(start: int, end: int) -> int:
    """The shortest turn between two headings: -179 to 180, clockwise being positive."""
    return 180 - (start - end + 180) % 360


def off_the_line(start: Point, end: Point) -> Point:
    """`end` or, if that is on the line between two cells, a hair short of it.

    The line itself counts as the cell to its east or south, which would favor two directions.
    """
    x, y = end
    return (
        x if x % RANGE else x + (x < start[0]) - (x > start[0]),
        y if y % RANGE else y + (y < start[1]) - (y > start[1]),
    )


def seen_from(origin: Point, ahead: Point, place: Point) -> tuple[int, int]:
    """How far ahead and to the right a place lies, for one at `origin` who looks toward `ahead`.

    Ties that are broken by this go the same way from every side of the map.
    """
    ahead_x, ahead_y = ahead[0] - origin[0], ahead[1] - origin[1]
    dx, dy = place[0] - origin[0], place[1] - origin[1]
    return dx * ahead_x + dy * ahead_y, dy * ahead_x - dx * ahead_y


def cell_of(point: Point) -> Cell:
    return point[0] // RANGE, point[1] // RANGE


def center_of(cell: Cell) -> Point:
    return cell[0] * RANGE + RANGE // 2, cell[1] * RANGE + RANGE // 2
