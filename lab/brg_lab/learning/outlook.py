"""What one unit attends to. Its observation and its actions are both relative to this."""

from typing import Final

from brg_engine.geometry import Point, bearing, squared
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, View

CONTACTS: Final = 5  # the nearest, those that are only remembered last

_REMEMBERED: Final = 2**48  # more than the square of any distance


class Outlook:
    """The `goal` is the nearest objective, or else the supply drop, or else the map's middle.

    The `front` is the bearing of the first contact, or else of the goal.
    """

    def __init__(self, unit: Unit, view: View, middle: Point) -> None:
        at = unit.at
        self.unit = unit
        self.contacts = _nearest(at, view.contacts) if view.contacts else []
        self.goal = _goal(unit, view, middle) if view.board or view.drop else middle
        faced = self.contacts[0].at if self.contacts else self.goal
        self.front = unit.heading if faced == at else bearing(at, faced)


def _nearest(at: Point, contacts: tuple[Contact, ...]) -> list[Contact]:
    x, y = at
    ranks: list[tuple[int, int, Contact]] = []
    for contact in contacts:
        dx, dy = contact.at
        dx, dy = dx - x, dy - y
        ranks.append((dx * dx + dy * dy + (_REMEMBERED if contact.age else 0), len(ranks), contact))
    ranks.sort()
    return [rank[2] for rank in ranks[:CONTACTS]]


def _goal(unit: Unit, view: View, middle: Point) -> Point:
    goal = view.drop.at if view.drop else middle
    if board := view.board:
        places = [each.at for each in board.goals if not each.done] or [
            site.at for site in board.sites if site.team != unit.team and not site.locked
        ]
        return min(places, key=lambda place: squared(unit.at, place), default=goal)
    return goal
