"""The symmetries under which every stroke is repeated."""

from enum import StrEnum

from brg_engine.geometry import Cell
from brg_tui.model.editing.sketch import Sketch

_QUARTERS = (0, 2, 1, 3)  # how far each image of a quarter turn is turned; it is its own inverse


class Mirror(StrEnum):
    OFF = "off"
    HALF_TURN = "half turn"
    LEFT_RIGHT = "left-right"
    TOP_BOTTOM = "top-bottom"
    FOUR_WAYS = "four ways"
    QUARTER_TURN = "quarter turn"

    def images(self, cell: Cell, size: tuple[int, int]) -> list[Cell]:
        """The cell itself comes first. On an axis, some of them are the same."""
        (x, y), far_x, far_y = cell, size[0] - 1 - cell[0], size[1] - 1 - cell[1]
        match self:
            case Mirror.HALF_TURN:
                return [cell, (far_x, far_y)]
            case Mirror.LEFT_RIGHT:
                return [cell, (far_x, y)]
            case Mirror.TOP_BOTTOM:
                return [cell, (x, far_y)]
            case Mirror.FOUR_WAYS:
                return [cell, (far_x, far_y), (far_x, y), (x, far_y)]
            case Mirror.QUARTER_TURN:
                return [cell, (far_x, far_y), (far_y, x), (y, far_x)]
        return [cell]

    def team_at(self, team: int, image: int) -> int:
        """Who has that image of this team's place. Teams go in twos, or in fours."""
        if self is not Mirror.QUARTER_TURN:
            return ((team - 1) ^ image) + 1
        place = (team - 1) % 4
        return team - place + _QUARTERS[(_QUARTERS[place] + _QUARTERS[image]) % 4]


def mirrors_for(sketch: Sketch) -> list[Mirror]:
    """Only a square can be turned by a quarter."""
    width, rows = sketch.size
    return [mirror for mirror in Mirror if width == rows or mirror is not Mirror.QUARTER_TURN]


def mirror_of(sketch: Sketch) -> Mirror:
    """The symmetry that the ground and the starts already have, with an image for each start."""
    starts = {(start.x, start.y) for start in sketch.starts}

    def is_kept(mirror: Mirror) -> bool:
        groups = [mirror.images(cell, sketch.size) for cell in starts]
        if not all(len(starts.intersection(group)) == len(group) for group in groups):
            return False
        width, rows = sketch.size
        return all(
            grid[y][x] == grid[j][i]
            for y in range(rows)
            for x in range(width)
            for i, j in mirror.images((x, y), (width, rows))
            for grid in (sketch.terrain, sketch.height)
        )

    fourfold = (Mirror.QUARTER_TURN, Mirror.FOUR_WAYS)
    likeliest = sorted(mirrors_for(sketch)[1:], key=lambda mirror: mirror not in fourfold)
    return next(filter(is_kept, likeliest), Mirror.OFF)
