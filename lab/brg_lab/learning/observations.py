"""A unit's observation: numbers from its seat's view alone, with directions from its own front.

The numbers are packed straight into `float32` bytes, since numpy is slow to read a list. What is
the same for many units, or in more than one step, is packed once.
"""

import math
from struct import Struct
from typing import Final

from brg_engine.geometry import RANGE, advance, bearing
from brg_engine.rulebook.field import from_center
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import facing_toward
from brg_engine.rulebook.power import jump_packs
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Contact, Phase, Sighting, View
from brg_lab.learning.outlook import CONTACTS, FRIENDS, Layout, Outlook

# The numbers in each part.
_OWN: Final = 29
_GROUND: Final = 8
_CONTACT: Final = 19
_FRIEND: Final = 4
SIZE: Final = _OWN + _GROUND + CONTACTS * _CONTACT + FRIENDS * _FRIEND
LIMIT: Final = 4.0  # no number is farther from 0, once it is clipped

# What counts as 1.
_FAR: Final = 20.0 * RANGE
_MOVE: Final = 5.0 * RANGE
_ARMOR: Final = 100.0

_pack_1: Final = Struct("f").pack
_pack_2: Final = Struct("2f").pack
_pack_3: Final = Struct("3f").pack
_pack_4: Final = Struct("4f").pack
_pack_8: Final = Struct("8f").pack
_pack_16: Final = Struct("16f").pack

_FIRE: Final = Phase.FIRE  # an enum's members are slow to look up
_ZEROS: Final = [bytes(4 * count) for count in range(SIZE)]
_OWN_EYES: Final = _pack_1(1)
_FRIENDS_EYES: Final = _pack_1(0.5)
_CHOSEN: Final = {c: _pack_3(*[c is each for each in Tactic]) for c in (None, *Tactic)}
# By degrees.
_TURNS: Final = [(math.cos(math.radians(n)), math.sin(math.radians(n))) for n in range(360)]
_PACKED_TURNS: Final = [_pack_2(*turn) for turn in _TURNS]
_FACINGS: Final = [int(facing_toward(0, n)) for n in range(360)]
_PROBES: Final = [
    [advance((0, 0), front + turn, 2 * RANGE) for turn in range(0, 360, 360 // _GROUND)]
    for front in range(360)
]

_SAME_PLACE: Final = -1  # for a bearing

Enemy = tuple[bytes, Sighting | None, bytes]  # with its first and last numbers, the same for all


class Surroundings:
    """The numbers that last as long as an outlook.

    A place is given as how far ahead it is, how far to the right, and how far.
    """

    def __init__(self, ground: Ground, layout: Layout, outlook: Outlook) -> None:
        front = self.front = outlook.front
        at, (cosine, sine) = outlook.at, _TURNS[front]
        x, y = at
        dx, dy = (outlook.goal[0] - x) / _FAR, (outlook.goal[1] - y) / _FAR
        apart = math.sqrt(dx * dx + dy * dy)
        self.goal = _pack_3(dx * sine - dy * cosine, dx * cosine + dy * sine, apart)
        self.ground = _ground_around(ground, x, y, front)
        self.contacts: list[tuple[int, bytes, int]] = []  # an index, a place and a bearing
        for index in outlook.contacts:
            its_x, its_y, _ = layout.contacts[index]
            dx, dy = (its_x - x) / _FAR, (its_y - y) / _FAR
            apart = math.sqrt(dx * dx + dy * dy)
            place = _pack_3(dx * sine - dy * cosine, dx * cosine + dy * sine, apart)
            toward = bearing(at, (its_x, its_y)) if apart else _SAME_PLACE
            self.contacts.append((index, place, toward))
        self.friends: list[tuple[int, bytes]] = []
        for index in outlook.friends:
            its_x, its_y, _ = layout.friends[index]
            dx, dy = (its_x - x) / _FAR, (its_y - y) / _FAR
            place = _pack_3(1.0, dx * sine - dy * cosine, dx * cosine + dy * sine)
            self.friends.append((index, place))


def _ground_around(ground: Ground, x: int, y: int, front: int) -> bytes:
    """The cost of the ground 2 away in each direction, or -1 for a wall."""
    costs, width, height = ground.costs, ground.width, ground.height
    found: list[float] = []
    for dx, dy in _PROBES[front]:
        column, row = (x + dx) // RANGE, (y + dy) // RANGE
        cost = costs[row * width + column] if 0 <= column < width and 0 <= row < height else 0
        found.append(cost / 100 if cost else -1.0)
    return _pack_8(*found)


class _Specs:
    """What observations need of a design."""

    def __init__(self, rules: Rules, design: Design) -> None:
        weapons = [rules.weapons[name] for name in design.weapons]
        longest = max([weapon.max_range for weapon in weapons], default=0) / 20
        battle_range = max([weapon.battle_range for weapon in weapons], default=0) / 20
        damage = sum([weapon.damage for weapon in weapons]) / 100
        self.design = design
        self.own_guns = _pack_3(longest, battle_range, damage)
        self.enemy_guns = _pack_2(battle_range, damage)
        self.rounds = sum(design.rounds)
        self.inside = (
            design.chassis + design.control + design.life_support + design.reactor + design.battery
        )


class Observer:
    """For one seat of one match."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._specs: dict[str, _Specs] = {}

    def observe(self, ground: Ground, view: View, around: list[Surroundings]) -> list[bytes]:
        """Pieces which, when they are joined, hold `SIZE` numbers for each of the view's units."""
        enemies = [self._enemy(contact) for contact in view.contacts]
        armors = [_pack_1(sum(unit.armor) / 6 / _ARMOR) for unit in view.units + view.allies]
        pieces: list[bytes] = []
        for number, unit in enumerate(view.units):
            near = around[number]
            self._add_own(pieces, ground, view, unit, near)
            pieces.append(near.ground)
            _add_contacts(pieces, unit, near, enemies)
            for index, place in near.friends:
                pieces.append(place)
                pieces.append(armors[index])
            pieces.append(_ZEROS[_FRIEND * (FRIENDS - len(near.friends))])
        return pieces

    def _add_own(
        self, pieces: list[bytes], ground: Ground, view: View, unit: Unit, near: Surroundings
    ) -> None:
        specs, armor, field, rounds = self._specs_of(unit.design), unit.armor, view.field, 0
        for mount in unit.mounts:
            rounds += mount.rounds
        inside = unit.chassis + unit.control + unit.life_support + unit.reactor + unit.battery
        margin = (field.next_radius - from_center(ground, field, unit.at)) / _FAR if field else 1.0
        state = _pack_16(
            1.0,
            1.0 if view.phase is _FIRE else 0.0,
            view.turn / self._rules.turn_limit,
            armor[0] / _ARMOR,
            armor[1] / _ARMOR,
            armor[2] / _ARMOR,
            armor[3] / _ARMOR,
            armor[4] / _ARMOR,
            armor[5] / _ARMOR,
            inside / specs.inside,
            rounds / specs.rounds if specs.rounds else 1.0,
            unit.energy / 100,
            unit.mobility / _MOVE,
            unit.moved / _MOVE,
            jump_packs(unit),
            1.0 if unit.run else 0.0,
        )
        pieces.append(state)
        pieces.append(specs.own_guns)
        pieces.append(_PACKED_TURNS[(unit.heading - near.front) % 360])
        pieces.append(_CHOSEN[unit.tactic])
        pieces.append(near.goal)
        pieces.append(_pack_2(1.0 if view.drop else 0.0, margin if margin < 1.0 else 1.0))

    def _enemy(self, contact: Contact) -> Enemy:
        flies = 1.0 if contact.altitude > 0 else 0.0
        first = _pack_4(1.0, contact.age / 10, flies, contact.dealt / _ARMOR / 3)
        seen = contact.sighting
        if seen is None:
            return first, None, _ZEROS[_CONTACT - 7]
        state = _pack_2(sum(seen.armor) / 6 / _ARMOR, seen.moved / _MOVE)
        return first, seen, state + self._specs_of(seen.design).enemy_guns + _CHOSEN[seen.tactic]

    def _specs_of(self, design: Design) -> _Specs:
        specs = self._specs.get(design.name)  # hashing a design is slow
        if specs is None or specs.design != design:
            specs = self._specs[design.name] = _Specs(self._rules, design)
        return specs


def _add_contacts(
    pieces: list[bytes], unit: Unit, near: Surroundings, enemies: list[Enemy]
) -> None:
    name, heading, armor, front = unit.id, unit.heading, unit.armor, near.front
    for index, place, toward in near.contacts:
        first, seen, last = enemies[index]
        pieces.append(first)
        pieces.append(place)
        if seen is not None:
            its_heading = seen.heading
            theirs = ours = 0  # the facings that they show to each other
            if toward != _SAME_PLACE:
                theirs = _FACINGS[(toward + 180 - its_heading) % 360]
                ours = _FACINGS[(toward - heading) % 360]
            pieces.append(_OWN_EYES if name in seen.by else _FRIENDS_EYES)
            pieces.append(_PACKED_TURNS[(its_heading - front) % 360])
            pieces.append(_pack_2(seen.armor[theirs] / _ARMOR, armor[ours] / _ARMOR))
        pieces.append(last)
    pieces.append(_ZEROS[_CONTACT * (CONTACTS - len(near.contacts))])
