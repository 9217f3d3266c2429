"""The numbered actions: which of them a unit may take, and the order that each one gives."""

from brg_auto.bot import Bot
from brg_auto.tactics.pilot import without_stalling
from brg_auto.tactics.steering import Steering
from brg_auto.tactics.targeting import volley
from brg_engine.geometry import RANGE, advance
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.ground import ground_of
from brg_engine.rulebook.gunnery import guns, line_to, why_not
from brg_engine.rulebook.power import jump_packs
from brg_engine.rulebook.sites import behind_gates
from brg_engine.rulebook.tactics import tactics_for, with_tactic
from brg_engine.types.orders import Leg, Order, Turn
from brg_engine.types.rules import Tactic
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, Phase
from brg_lab.learning.outlook import CONTACTS, Outlook

HOLD = 0
_TACTICS = (None, Tactic.BRACE, Tactic.SPRINT, Tactic.OVERWATCH)  # each has a block of moves
_STAND, _CLOSE, _TO_GOAL, _FIRST_WAY = range(4)
_WAYS = 8  # clockwise, from straight at the front
_MOVES = _FIRST_WAY + _WAYS
FIRST_JUMP = 1 + len(_TACTICS) * _MOVES
FIRST_TARGET = FIRST_JUMP + _WAYS
COUNT = FIRST_TARGET + CONTACTS


class Actions:
    """For one seat of one match."""

    def __init__(self, briefing: Briefing) -> None:
        self.rules, self.ground = briefing.rules, ground_of(briefing)
        self._driver = Bot(briefing)

    def mask(self, outlook: Outlook) -> bytearray:
        unit, rules, mask = outlook.unit, self.rules, bytearray(COUNT)
        mask[HOLD] = 1
        if outlook.view.phase is Phase.FIRE:
            mounts = guns(rules, unit).values()
            for slot, contact in enumerate(outlook.contacts):
                line = line_to(unit, contact)
                mask[FIRST_TARGET + slot] = any(not why_not(rules, unit, m, line) for m in mounts)
        elif outlook.view.phase is Phase.MOTION:
            for tactic in (None, *tactics_for(rules, unit)):
                start = 1 + _TACTICS.index(tactic) * _MOVES
                moves = 1 if tactic and not rules.tactics[tactic].mobility else _MOVES
                mask[start : start + moves] = b"\1" * moves
                mask[start + _CLOSE] &= bool(outlook.contacts)
            if not unit.run and jump_packs(unit):
                mask[FIRST_JUMP:FIRST_TARGET] = b"\1" * _WAYS
        return mask

    def order(self, outlook: Outlook, action: int) -> Order:
        """The action must be one that the mask allows."""
        unit = outlook.unit
        if action == HOLD:
            return Order(unit.id)
        if action >= FIRST_TARGET:  # a weapon that cannot hit that contact takes the next
            targets = [outlook.contacts[action - FIRST_TARGET], *outlook.contacts]
            shots = volley(self.rules, unit, [(mount, targets) for mount in guns(self.rules, unit)])
            return Order(unit.id, shots=without_stalling(self.rules, unit, shots))
        if board := outlook.view.board:
            self._driver.mind_gates(outlook.view)
            self.ground = behind_gates(self.ground, board.sites)
        if action >= FIRST_JUMP:
            track = Track(self.ground, unit)
            track.jump(_heading(outlook, action - FIRST_JUMP), self.rules.motion.jump * RANGE)
            track.turn(outlook.front)
            return Order(unit.id, tuple(track.legs))
        block, move = divmod(action - 1, _MOVES)
        ready = with_tactic(self.rules, unit, _TACTICS[block])
        return Order(unit.id, self._legs(ready, outlook, move), tactic=_TACTICS[block])

    def _legs(self, unit: Unit, outlook: Outlook, move: int) -> tuple[Leg, ...]:
        """A tank that knows of an enemy ends its move facing the first contact."""
        enemy = outlook.contacts[0].at if outlook.contacts else None
        if move == _STAND:
            return () if unit.run else (Turn(outlook.front),)
        if move < _FIRST_WAY:
            place = enemy if enemy and move == _CLOSE else outlook.goal
            return self._driver.legs_to(unit, self.ground.onto_map(place), enemy)
        way = move - _FIRST_WAY
        heading = _heading(outlook, way)
        if unit.run:
            return self._driver.legs_to(unit, advance(unit.at, heading, unit.mobility))
        backs_up = enemy is not None and abs(way - _WAYS // 2) <= 1
        steering = Steering(self.ground, unit, enemy)
        return tuple(steering.straight(heading, 2 * unit.mobility, reverse=backs_up).legs)


def _heading(outlook: Outlook, way: int) -> int:
    return (outlook.front + way * 360 // _WAYS) % 360
