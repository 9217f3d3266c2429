"""A unit's observation: numbers from its seat's view alone, with directions from its own front."""

import math

from brg_engine.geometry import RANGE, Point, advance, cell_of, squared
from brg_engine.rulebook.field import from_center
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import facing_struck
from brg_engine.rulebook.power import jump_packs
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Contact, Phase
from brg_lab.learning.outlook import CONTACTS, Outlook

_ALLIES = 4  # the nearest
_OWN, _GROUND, _CONTACT, _ALLY = 29, 8, 19, 4  # numbers in each part
SIZE = _OWN + _GROUND + CONTACTS * _CONTACT + _ALLIES * _ALLY
LIMIT = 4.0  # no number is farther from 0

_FAR, _MOVE, _ARMOR = 20 * RANGE, 5 * RANGE, 100  # what counts as 1
_PROBES = [advance((0, 0), heading, 2 * RANGE) for heading in range(360)]
_TURNS = [(math.cos(math.radians(n)), math.sin(math.radians(n))) for n in range(360)]
_CHOSEN = {choice: [float(choice is each) for each in Tactic] for choice in (None, *Tactic)}


def observe(ground: Ground, outlook: Outlook) -> list[float]:
    unit, view, rules = outlook.unit, outlook.view, ground.rules
    numbers = _own(ground, outlook)
    (x, y), front = unit.at, outlook.front
    for turn in range(0, 360, 360 // _GROUND):  # the cost of the ground 2 away, or -1 for a wall
        dx, dy = _PROBES[(front + turn) % 360]
        numbers.append(ground.cost_at(cell_of((x + dx, y + dy))) / 100 or -1)
    for contact in outlook.contacts:
        numbers += _contact(rules, outlook, contact)
    numbers += [0] * (_CONTACT * (CONTACTS - len(outlook.contacts)))
    friends = [other for other in (*view.units, *view.allies) if other is not unit]
    for friend in sorted(friends, key=lambda other: squared(unit.at, other.at))[:_ALLIES]:
        numbers += (1, *_place(outlook, friend.at)[:2], sum(friend.armor) / 6 / _ARMOR)
    return numbers + [0] * (SIZE - len(numbers))


def _own(ground: Ground, outlook: Outlook) -> list[float]:
    unit, view, design = outlook.unit, outlook.view, outlook.unit.design
    margin = (
        view.field.next_radius - from_center(ground, view.field, unit.at) if view.field else _FAR
    )
    rounds = sum([mount.rounds for mount in unit.mounts])
    return [
        1,
        view.phase is Phase.FIRE,
        view.turn / ground.rules.turn_limit,
        *[side / _ARMOR for side in unit.armor],
        _inside(unit) / _inside(design),
        rounds / sum(design.rounds) if any(design.rounds) else 1,
        unit.energy / 100,
        unit.mobility / _MOVE,
        unit.moved / _MOVE,
        jump_packs(unit),
        bool(unit.run),
        *_guns(ground.rules, design),
        *_TURNS[(unit.heading - outlook.front) % 360],
        *_CHOSEN[unit.tactic],
        *_place(outlook, outlook.goal),
        view.drop is not None,
        min(margin, _FAR) / _FAR,
    ]


def _contact(rules: Rules, outlook: Outlook, contact: Contact) -> list[float]:
    unit, seen = outlook.unit, contact.sighting
    known = [1, contact.age / 10, contact.altitude > 0, contact.dealt / _ARMOR / 3]
    known += _place(outlook, contact.at)
    if seen is None:
        return known + [0] * (_CONTACT - len(known))
    return [
        *known,
        1 if unit.id in seen.by else 0.5,
        *_TURNS[(seen.heading - outlook.front) % 360],
        seen.armor[facing_struck(contact.at, seen.heading, unit.at)] / _ARMOR,
        unit.armor[facing_struck(unit.at, unit.heading, contact.at)] / _ARMOR,
        sum(seen.armor) / 6 / _ARMOR,
        seen.moved / _MOVE,
        *_guns(rules, seen.design)[1:],
        *_CHOSEN[seen.tactic],
    ]


def _place(outlook: Outlook, place: Point) -> tuple[float, float, float]:
    """How far ahead, how far to the right, and how far."""
    dx, dy = (place[0] - outlook.unit.at[0]) / _FAR, (place[1] - outlook.unit.at[1]) / _FAR
    cosine, sine = _TURNS[outlook.front]
    return dx * sine - dy * cosine, dx * cosine + dy * sine, math.hypot(dx, dy)


def _inside(unit: Unit | Design) -> int:
    return unit.chassis + unit.control + unit.life_support + unit.reactor + unit.battery


def _guns(rules: Rules, design: Design) -> tuple[float, float, float]:
    """Its longest range, its battle range, and its volley's damage."""
    weapons = [rules.weapons[name] for name in design.weapons]
    return (
        max([weapon.max_range for weapon in weapons], default=0) / 20,
        max([weapon.battle_range for weapon in weapons], default=0) / 20,
        sum([weapon.damage for weapon in weapons]) / 100,
    )
