"""What one unit attends to. Its observation and its actions are both relative to this.

An outlook depends only on where things are. Nothing moves in a fire phase, so the outlooks that
were made before one will usually do after it.
"""

from typing import Final

from brg_engine.geometry import Point, bearing, squared
from brg_engine.types.views import View

CONTACTS: Final = 5  # the nearest, those that are only remembered last
FRIENDS: Final = 4  # the nearest

_REMEMBERED: Final = 2**44  # more than the square of any distance
_INDEXES: Final = 4096  # more than a view has units or contacts

Spot = tuple[int, int, int]  # a place, and what is added to the square of its distance to rank it


class Layout:
    """All that outlooks depend on. The friends are the view's units, and then its allies."""

    def __init__(self, view: View, middle: Point) -> None:
        self.friends: list[Spot] = [(u.at[0], u.at[1], 0) for u in view.units + view.allies]
        self.contacts: list[Spot] = [
            (c.at[0], c.at[1], _REMEMBERED if c.age else 0) for c in view.contacts
        ]
        self.headings = [unit.heading for unit in view.units]
        self.goals = _objectives(view) or [view.drop.at if view.drop else middle]

    def is_like(self, other: "Layout") -> bool:
        return (
            self.friends == other.friends
            and self.contacts == other.contacts
            and self.headings == other.headings
            and self.goals == other.goals
        )


class Outlook:
    """For the unit at this index of the view's. `contacts` and `friends` hold indexes too.

    The `goal` is the nearest objective, or else the supply drop, or else the map's middle.
    The `front` is the bearing of the first contact, or else of the goal.
    """

    def __init__(self, layout: Layout, index: int) -> None:
        x, y, _ = layout.friends[index]
        at = self.at = (x, y)
        self.contacts = _nearest_first(x, y, layout.contacts)[:CONTACTS]
        friends = _nearest_first(x, y, layout.friends)
        friends.remove(index)
        self.friends = friends[:FRIENDS]
        faced = self.goal = layout.goals[0]
        if len(layout.goals) > 1:
            faced = self.goal = _nearest(at, layout.goals)
        if self.contacts:
            its_x, its_y, _ = layout.contacts[self.contacts[0]]
            faced = (its_x, its_y)
        self.front = layout.headings[index] if faced == at else bearing(at, faced)


def _nearest_first(x: int, y: int, spots: list[Spot]) -> list[int]:
    ranks: list[int] = []  # numbers sort faster than tuples do
    for index, (its_x, its_y, more) in enumerate(spots):
        dx, dy = its_x - x, its_y - y
        ranks.append((dx * dx + dy * dy + more) * _INDEXES + index)
    ranks.sort()
    return [rank % _INDEXES for rank in ranks]


def _nearest(at: Point, places: list[Point]) -> Point:
    return min(places, key=lambda place: squared(at, place))


def _objectives(view: View) -> list[Point]:
    board = view.board
    if board is None or not view.units:
        return []
    return [each.at for each in board.goals if not each.done] or [
        site.at for site in board.sites if site.team != view.units[0].team and not site.locked
    ]
