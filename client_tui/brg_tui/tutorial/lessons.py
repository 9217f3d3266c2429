"""The lessons, in the order in which `brg tutorial` numbers them."""

from functools import cache

from brg_engine.types.rules import Rules
from brg_maps.catalog import STOCK, load_rules
from brg_tui.tutorial import basics, battlefield, tactics
from brg_tui.tutorial.staging import Lesson

COURSES = {
    "The basics": (
        basics.moving,
        basics.firing,
        basics.battle_range,
        basics.spotting,
        basics.flying,
    ),
    "Tactics": (tactics.bracing, tactics.watching, tactics.sprinting),
    "Reading the field": (battlefield.danger, battlefield.dust, battlefield.supply_drop),
}


@cache
def lessons() -> tuple[Lesson, ...]:
    return lessons_under(load_rules(f"{STOCK}blitz"))


def lessons_under(rules: Rules) -> tuple[Lesson, ...]:
    return tuple(make(rules) for course in COURSES.values() for make in course)
