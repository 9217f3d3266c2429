"""A unit's observation: numbers from its seat's view alone, with directions from its own front.

The numbers are packed straight into `float32` bytes, since numpy is slow to read a list. What is
the same for many units, or in many steps, is packed once.
"""

import math
from struct import Struct, pack
from typing import Final

from brg_engine.geometry import RANGE, advance, bearing
from brg_engine.rulebook.field import from_center
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import facing_toward
from brg_engine.rulebook.power import jump_packs
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Contact, Phase, View
from brg_lab.learning.outlook import CONTACTS, Outlook

_ALLIES: Final = 4  # the nearest
_OWN: Final = Struct("16f12s8s12s5f")
_GROUND: Final = Struct("8f")
_CONTACT: Final = Struct("16s4f8s2f28s")
_UNSEEN: Final = Struct("16s3f48x")  # a contact that is not in sight
_ALLY: Final = Struct("4f")
SIZE: Final = (_OWN.size + _GROUND.size + CONTACTS * _CONTACT.size + _ALLIES * _ALLY.size) // 4
LIMIT: Final = 4.0  # no number is farther from 0, once it is clipped

# What counts as 1.
_FAR: Final = 20.0 * RANGE
_MOVE: Final = 5.0 * RANGE
_ARMOR: Final = 100.0

_FIRE: Final = Phase.FIRE  # an enum's members are slow to look up
_NO_CONTACTS: Final = [bytes(_CONTACT.size * (CONTACTS - n)) for n in range(CONTACTS + 1)]
_NO_ALLIES: Final = [bytes(_ALLY.size * (_ALLIES - n)) for n in range(_ALLIES + 1)]
_CHOSEN: Final = {c: pack("3f", *[c is each for each in Tactic]) for c in (None, *Tactic)}
# By degrees.
_TURNS: Final = [(math.cos(math.radians(n)), math.sin(math.radians(n))) for n in range(360)]
_PACKED_TURNS: Final = [pack("2f", *turn) for turn in _TURNS]
_FACINGS: Final = [int(facing_toward(0, n)) for n in range(360)]
_PROBES: Final = [
    [advance((0, 0), front + turn, 2 * RANGE) for turn in range(0, 360, 45)] for front in range(360)
]

Friend = tuple[Unit, int, int, float]  # with its place and its armor


class _Specs:
    """What observations need of a design."""

    def __init__(self, rules: Rules, design: Design) -> None:
        weapons = [rules.weapons[name] for name in design.weapons]
        longest = max([weapon.max_range for weapon in weapons], default=0) / 20
        battle_range = max([weapon.battle_range for weapon in weapons], default=0) / 20
        damage = sum([weapon.damage for weapon in weapons]) / 100
        self.design = design
        self.own_guns = pack("3f", longest, battle_range, damage)
        self.enemy_guns = pack("2f", battle_range, damage)
        self.rounds = sum(design.rounds)
        self.inside = (
            design.chassis + design.control + design.life_support + design.reactor + design.battery
        )


class Observer:
    """For one seat of one match."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._specs: dict[str, _Specs] = {}

    def observe(self, ground: Ground, view: View, outlooks: list[Outlook]) -> list[bytes]:
        """Pieces which, when they are joined, hold `SIZE` numbers for each outlook."""
        enemies = {contact.id: self._enemy(contact) for contact in view.contacts}
        friends = [
            (u, u.at[0], u.at[1], sum(u.armor) / 6 / _ARMOR) for u in view.units + view.allies
        ]
        pieces: list[bytes] = []
        for outlook in outlooks:
            pieces.append(self._own(ground, view, outlook))
            pieces.append(_ground_around(ground, outlook))
            _add_contacts(pieces, outlook, enemies)
            _add_friends(pieces, outlook, friends)
        return pieces

    def _own(self, ground: Ground, view: View, outlook: Outlook) -> bytes:
        unit, field = outlook.unit, view.field
        specs, armor, rounds = self._specs_of(unit.design), unit.armor, 0
        for mount in unit.mounts:
            rounds += mount.rounds
        inside = unit.chassis + unit.control + unit.life_support + unit.reactor + unit.battery
        margin = (field.next_radius - from_center(ground, field, unit.at)) / _FAR if field else 1.0
        cosine, sine = _TURNS[outlook.front]
        dx, dy = (outlook.goal[0] - unit.at[0]) / _FAR, (outlook.goal[1] - unit.at[1]) / _FAR
        return _OWN.pack(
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
            specs.own_guns,
            _PACKED_TURNS[(unit.heading - outlook.front) % 360],
            _CHOSEN[unit.tactic],
            dx * sine - dy * cosine,  # how far ahead its goal is,
            dx * cosine + dy * sine,  # how far to the right,
            math.sqrt(dx * dx + dy * dy),  # and how far
            1.0 if view.drop else 0.0,
            margin if margin < 1.0 else 1.0,
        )

    def _enemy(self, contact: Contact) -> tuple[bytes, bytes]:
        """The first and the last of a contact's numbers, which are the same for every unit."""
        first = pack("4f", 1.0, contact.age / 10, contact.altitude > 0, contact.dealt / _ARMOR / 3)
        seen = contact.sighting
        if seen is None:
            return first, b""
        state = pack("2f", sum(seen.armor) / 6 / _ARMOR, seen.moved / _MOVE)
        return first, state + self._specs_of(seen.design).enemy_guns + _CHOSEN[seen.tactic]

    def _specs_of(self, design: Design) -> _Specs:
        specs = self._specs.get(design.name)  # hashing a design is slow
        if specs is None or specs.design != design:
            specs = self._specs[design.name] = _Specs(self._rules, design)
        return specs


def _ground_around(ground: Ground, outlook: Outlook) -> bytes:
    """The cost of the ground 2 away in each direction, or -1 for a wall."""
    (x, y), costs, width, height = outlook.unit.at, ground.costs, ground.width, ground.height
    found: list[float] = []
    for dx, dy in _PROBES[outlook.front]:
        column, row = (x + dx) >> 8, (y + dy) >> 8
        cost = costs[row * width + column] if 0 <= column < width and 0 <= row < height else 0
        found.append(cost / 100 if cost else -1.0)
    return _GROUND.pack(*found)


def _add_contacts(
    pieces: list[bytes], outlook: Outlook, enemies: dict[str, tuple[bytes, bytes]]
) -> None:
    unit, front = outlook.unit, outlook.front
    at, (cosine, sine) = unit.at, _TURNS[front]
    for contact in outlook.contacts:
        (first, last), there, seen = enemies[contact.id], contact.at, contact.sighting
        dx, dy = (there[0] - at[0]) / _FAR, (there[1] - at[1]) / _FAR
        ahead, right = dx * sine - dy * cosine, dx * cosine + dy * sine
        apart = math.sqrt(dx * dx + dy * dy)
        if seen is None:
            pieces.append(_UNSEEN.pack(first, ahead, right, apart))
            continue
        theirs = ours = 0  # the facings that they show to each other
        if apart:
            toward = bearing(at, there)
            theirs = _FACINGS[(toward + 180 - seen.heading) % 360]
            ours = _FACINGS[(toward - unit.heading) % 360]
        pieces.append(
            _CONTACT.pack(
                first,
                ahead,
                right,
                apart,
                1.0 if unit.id in seen.by else 0.5,
                _PACKED_TURNS[(seen.heading - front) % 360],
                seen.armor[theirs] / _ARMOR,
                unit.armor[ours] / _ARMOR,
                last,
            )
        )
    pieces.append(_NO_CONTACTS[len(outlook.contacts)])


def _add_friends(pieces: list[bytes], outlook: Outlook, friends: list[Friend]) -> None:
    unit, (cosine, sine) = outlook.unit, _TURNS[outlook.front]
    x, y = unit.at
    ranks: list[tuple[int, int, float, float, float]] = []
    for friend, its_x, its_y, its_armor in friends:
        if friend is not unit:
            across, down = its_x - x, its_y - y
            square = across * across + down * down
            ranks.append((square, len(ranks), across / _FAR, down / _FAR, its_armor))
    ranks.sort()
    del ranks[_ALLIES:]
    for _, _, dx, dy, armor in ranks:
        pieces.append(_ALLY.pack(1.0, dx * sine - dy * cosine, dx * cosine + dy * sine, armor))
    pieces.append(_NO_ALLIES[len(ranks)])
