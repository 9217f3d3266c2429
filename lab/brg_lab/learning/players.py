"""A seat that is played by numbered actions, whether an environment's or a trained policy's."""

from collections.abc import Mapping
from typing import SupportsInt

from brg_engine.errors import InputError
from brg_engine.types.orders import Order, Orders
from brg_engine.types.views import Briefing, View
from brg_lab.learning.actions import COUNT, HOLD, Actions
from brg_lab.learning.observations import Observer
from brg_lab.learning.outlook import Outlook


class Player:
    def __init__(self, briefing: Briefing) -> None:
        self._actions = Actions(briefing)
        self._observer = Observer(briefing.rules)
        self._middle = self._actions.ground.middle
        self._outlooks: list[Outlook] = []
        self._masks: list[bytes] = []

    def observe(self, view: View) -> tuple[list[bytes], list[bytes]]:
        """The numbers and the masks of the view's units, in pieces for `as_arrays`."""
        actions, middle, phase = self._actions, self._middle, view.phase
        actions.mind_gates(view)
        self._outlooks = [Outlook(unit, view, middle) for unit in view.units]
        self._masks = [actions.mask(phase, outlook) for outlook in self._outlooks]
        return self._observer.observe(actions.ground, view, self._outlooks), self._masks

    def orders(self, actions: Mapping[str, SupportsInt], prefix: str = "") -> Orders:
        """For the view last observed. An action that the mask forbids holds.

        Each action is found under its unit's id, with the prefix before it.
        """
        orders: list[Order] = []
        for index, outlook in enumerate(self._outlooks):
            action = int(actions.get(prefix + outlook.unit.id, HOLD))
            if not 0 <= action < COUNT:
                raise InputError(f"an action is a number from 0 to {COUNT - 1}, and not {action}")
            if action != HOLD and self._masks[index][action]:
                orders.append(self._actions.order(outlook, action))
        return Orders(tuple(orders))
