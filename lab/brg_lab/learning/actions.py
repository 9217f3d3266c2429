"""The numbered actions: which of them a unit may take, and the order that each one gives."""

from typing import Final

from brg_auto.skills.pilot import Pilot, without_stalling
from brg_auto.skills.routes import move_toward
from brg_auto.skills.steering import Steering
from brg_auto.skills.targeting import volley
from brg_auto.tuning import AutoTuning
from brg_engine.geometry import RANGE, Point, advance, cell_of, squared
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.ground import ground_of
from brg_engine.rulebook.gunnery import can_fire, guns, line_to, why_not
from brg_engine.rulebook.power import jump_packs
from brg_engine.rulebook.sites import behind_gates
from brg_engine.rulebook.tactics import tactics_for, with_tactic
from brg_engine.types.orders import Leg, Order, Turn
from brg_engine.types.rules import Delivery, Rules, Tactic
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, Contact, Phase, View
from brg_lab.learning.atlas import atlas_of
from brg_lab.learning.outlook import CONTACTS, Outlook

HOLD: Final = 0
_TACTICS: Final = (None, Tactic.BRACE, Tactic.SPRINT, Tactic.OVERWATCH)  # each has a block of moves
_STAND: Final = 0
_CLOSE: Final = 1  # on the first contact; move 2 heads for the goal
_FIRST_WAY: Final = 3
_WAYS: Final = 8  # clockwise, from straight at the front
_MOVES: Final = _FIRST_WAY + _WAYS
FIRST_JUMP: Final = 1 + len(_TACTICS) * _MOVES
FIRST_TARGET: Final = FIRST_JUMP + _WAYS
COUNT: Final = FIRST_TARGET + CONTACTS

_FIRE_MASKS: Final = [  # by a bit for each contact that can be fired on
    bytes([1, *[0] * (FIRST_TARGET - 1), *[bits >> slot & 1 for slot in range(CONTACTS)]])
    for bits in range(1 << CONTACTS)
]
ONLY_HOLD: Final = _FIRE_MASKS[0]

# An enum's members are slow to look up.
_MOTION: Final = Phase.MOTION
_FIRE: Final = Phase.FIRE
_INDIRECT: Final = Delivery.INDIRECT


class Actions:
    """For one seat of one match."""

    def __init__(self, briefing: Briefing) -> None:
        self.rules, self.ground = briefing.rules, ground_of(briefing)
        self._pilot = Pilot(self.ground, AutoTuning())
        self._motion_masks: dict[tuple[tuple[Tactic, ...], bool, bool], bytes] = {}
        self._arsenals: dict[str, _Arsenal] = {}  # by unit

    def mind_gates(self, view: View) -> None:
        if view.board:
            self.ground = behind_gates(self.ground, view.board.sites)

    def masks(self, view: View, outlooks: list[Outlook]) -> list[bytes]:
        """For each of the view's units."""
        units, contacts = view.units, view.contacts
        if view.phase is _MOTION:
            return [self._moves(unit, bool(contacts)) for unit in units]
        if view.phase is _FIRE and contacts:
            return [self._targets(unit, contacts, outlooks[n]) for n, unit in enumerate(units)]
        return [ONLY_HOLD] * len(units)

    def order(self, view: View, unit: Unit, outlook: Outlook, action: int) -> Order:
        """The action must be one that the mask allows, and not HOLD."""
        rules, contacts = self.rules, view.contacts
        if action >= FIRST_TARGET:  # a weapon that cannot hit that contact takes the next
            targets = [contacts[index] for index in outlook.contacts]
            targets.insert(0, targets.pop(action - FIRST_TARGET))
            shots = volley(rules, unit, [(mount, targets) for mount in guns(rules, unit)])
            return Order(unit.id, (), without_stalling(rules, unit, shots))
        if action >= FIRST_JUMP:
            track = Track(self.ground, unit)
            track.jump(_heading(outlook, action - FIRST_JUMP), rules.motion.jump * RANGE)
            track.turn(outlook.front)
            return Order(unit.id, tuple(track.legs))
        tactic = _TACTICS[(action - 1) // _MOVES]
        enemy = contacts[outlook.contacts[0]].at if contacts else None
        legs = self._legs(with_tactic(rules, unit, tactic), outlook, enemy, (action - 1) % _MOVES)
        return Order(unit.id, legs, tactic=tactic)

    def _moves(self, unit: Unit, closes: bool) -> bytes:
        choices = tactics_for(self.rules, unit), not unit.run and jump_packs(unit) > 0, closes
        mask = self._motion_masks.get(choices)
        if mask is None:
            mask = self._motion_masks[choices] = _motion_mask(self.rules, *choices)
        return mask

    def _targets(self, unit: Unit, contacts: tuple[Contact, ...], outlook: Outlook) -> bytes:
        """`why_not` decides, but for a contact that is plainly unseen or too far away."""
        rules, name, arsenal = self.rules, unit.id, self._arsenals.get(unit.id)
        if not (
            arsenal and arsenal.mounts == unit.mounts and arsenal.hardpoints == unit.hardpoints
        ):
            arsenal = self._arsenals[name] = _Arsenal(rules, unit)
        bits, too_far = 0, arsenal.too_far * arsenal.too_far
        for slot, index in enumerate(outlook.contacts):
            contact = contacts[index]
            seen = contact.sighting
            if (arsenal.lobs or (seen is not None and name in seen.by)) and (
                squared(outlook.at, contact.at) < too_far or contact.altitude or unit.run
            ):
                line = line_to(unit, contact)
                for mount in arsenal.kinds:
                    if why_not(rules, unit, mount, line) is None:
                        bits |= 1 << slot
                        break
        return _FIRE_MASKS[bits]

    def _legs(
        self, unit: Unit, outlook: Outlook, enemy: Point | None, move: int
    ) -> tuple[Leg, ...]:
        """A tank that knows of an enemy ends its move facing the first contact."""
        if move == _STAND:
            return () if unit.run else (Turn(outlook.front),)
        if move < _FIRST_WAY:
            place = self.ground.onto_map(enemy if enemy and move == _CLOSE else outlook.goal)
            if unit.run:
                return (self._pilot.toward(unit, place),)
            return tuple(self._shortest_way(unit, place, enemy).legs)
        way = move - _FIRST_WAY
        heading = _heading(outlook, way)
        if unit.run:
            return (self._pilot.toward(unit, advance(unit.at, heading, unit.mobility)),)
        backs_up = enemy is not None and -1 <= way - _WAYS // 2 <= 1
        steering = Steering(self.ground, unit, enemy)
        return tuple(steering.straight(heading, 2 * unit.mobility, reverse=backs_up).legs)

    def _shortest_way(self, unit: Unit, place: Point, enemy: Point | None) -> Track:
        """The move that `Bot.legs_to` makes."""
        track = Track(self.ground, unit)
        route = atlas_of(track.ground).route(cell_of(unit.at), cell_of(place))
        return move_toward(track, unit, route, place, enemy)


def _heading(outlook: Outlook, way: int) -> int:
    return (outlook.front + way * 360 // _WAYS) % 360


def _motion_mask(rules: Rules, tactics: tuple[Tactic, ...], jumps: bool, closes: bool) -> bytes:
    mask = list(ONLY_HOLD)
    for block, tactic in enumerate(_TACTICS):
        if tactic is None or tactic in tactics:
            for move in range(1 if tactic and not rules.tactics[tactic].mobility else _MOVES):
                mask[1 + block * _MOVES + move] = int(closes or move != _CLOSE)
    mask[FIRST_JUMP:FIRST_TARGET] = [int(jumps)] * _WAYS
    return bytes(mask)


class _Arsenal:
    """What a unit has left to fire, with one mount to stand for each kind of weapon."""

    def __init__(self, rules: Rules, unit: Unit) -> None:
        self.mounts, self.hardpoints = unit.mounts, unit.hardpoints
        kinds = {m.weapon: m for m in guns(rules, unit).values() if can_fire(rules, m)}
        weapons = [rules.weapons[name] for name in kinds]
        self.kinds = list(kinds.values())
        self.too_far = max([weapon.max_range for weapon in weapons], default=0) * RANGE + 1
        self.lobs = _INDIRECT in [weapon.delivery for weapon in weapons]
