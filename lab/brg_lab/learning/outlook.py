"""What one unit attends to. Its observation and its actions are both relative to this."""

from typing import NamedTuple

from brg_auto.tactics.targeting import nearest_first
from brg_engine.geometry import Point, bearing, squared
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, View

CONTACTS = 5  # the nearest, those that are only remembered last


class Outlook(NamedTuple):
    unit: Unit
    view: View
    contacts: list[Contact]
    goal: Point  # the nearest objective, or else the supply drop, or else the map's middle
    front: int  # the bearing of the first contact, or else of the goal


def outlook_of(unit: Unit, view: View, middle: Point) -> Outlook:
    contacts = sorted(nearest_first(unit, view.contacts), key=lambda contact: contact.age > 0)
    goal = view.drop.at if view.drop else middle
    if board := view.board:
        places = [each.at for each in board.goals if not each.done] or [
            site.at for site in board.sites if site.team != unit.team and not site.locked
        ]
        goal = min(places, key=lambda place: squared(unit.at, place), default=goal)
    faced = contacts[0].at if contacts else goal
    front = unit.heading if faced == unit.at else bearing(unit.at, faced)
    return Outlook(unit, view, contacts[:CONTACTS], goal, front)
