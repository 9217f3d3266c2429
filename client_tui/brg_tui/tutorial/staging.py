"""What the lessons are built from. Targets are sized to the learner's guns, whatever the rules."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from brg_engine.rulebook.designs import price
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Goal, Piece, Scenario, Side
from brg_engine.types.units import VITALS, Blueprint, Design, Plating
from brg_lab.sparring import SPARRING
from brg_maps.catalog import STOCK, load_blueprint

_IMMOVABLE = 10**9  # thousandths of a tonne
_REACTOR = 100
_NO_LIMIT = 1000  # turns


class Lesson(NamedTuple):
    """The coach reads out its goals, with the player's keys and `rule_words` in the `{blanks}`."""

    name: str  # as the settings keep it
    title: str
    moral: str
    scenario: Scenario

    def taken_by(self, player: str) -> Scenario:
        learner, coach = self.scenario.sides
        return replace(self.scenario, sides=(replace(learner, name=player), coach))


def staged(
    rules: Rules,
    field: Map,
    ours: Sequence[Design | Piece],
    theirs: Sequence[Design | Piece],
    goals: tuple[Goal, ...],
    *,
    drops: bool = False,
) -> Scenario:
    """Nothing hurries a learner, and no repair undoes a hit."""
    rules = replace(
        rules,
        turn_limit=_NO_LIMIT,
        mechanics=replace(rules.mechanics, closing_field=False),
        resupply=replace(rules.resupply, stock=0),
        flight=replace(rules.flight, endurance=_NO_LIMIT),
        drops=rules.drops if drops else None,
    )
    learner, coach = (
        tuple(each if isinstance(each, Piece) else Piece(design=each) for each in side)
        for side in (ours, theirs)
    )
    sides = (Side("You", 1, learner), Side("Coach", 2, coach, SPARRING))
    return Scenario(rules, field, sides, goals=goals)


def stock(name: str, rules: Rules) -> Design:
    return price(load_blueprint(STOCK + name), rules)


def volley(design: Design, rules: Rules) -> int:
    """The damage when all of its main weapons hit."""
    return sum(rules.weapons[name].damage for name in design.weapons if name == design.weapons[0])


def dummy(
    name: str,
    rules: Rules,
    *weapons: str,
    front: int,
    rear: int | None = None,
    vitals: int | None = None,
    speed: int = 0,
) -> Design:
    """`speed` is about how many ranges it drives in a turn. At 0 it cannot even turn."""
    rear = front if rear is None else rear
    armor = Plating(front, front, rear, rear, rear, front)
    reactor = _REACTOR if speed else 1
    design = price(Blueprint(name=name, reactor=reactor, weapons=weapons, armor=armor), rules)
    mass = rules.motion.power_ratio * reactor * THOUSANDTHS // speed if speed else _IMMOVABLE
    return replace(design, empty_mass=mass, **dict.fromkeys(VITALS, vitals) if vitals else {})
