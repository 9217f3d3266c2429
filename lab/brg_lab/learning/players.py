"""A seat that is played by numbered actions, whether an environment's or a trained policy's."""

from collections.abc import Mapping
from typing import SupportsInt

from brg_engine.errors import InputError
from brg_engine.types.orders import Order, Orders
from brg_engine.types.views import Briefing, View
from brg_lab.learning.actions import COUNT, HOLD, Actions
from brg_lab.learning.observations import Observer, Surroundings
from brg_lab.learning.outlook import Layout, Outlook


class Player:
    _view: View

    def __init__(self, briefing: Briefing) -> None:
        self._actions = Actions(briefing)
        self._observer = Observer(briefing.rules)
        self._ground = self._actions.ground
        self._middle = self._ground.middle
        self._layout: Layout | None = None
        self._outlooks: list[Outlook] = []
        self._around: list[Surroundings] = []
        self._masks: list[bytes] = []

    def observe(self, view: View) -> tuple[list[bytes], list[bytes]]:
        """The numbers and the masks of the view's units, in pieces for `as_arrays`."""
        actions, layout = self._actions, Layout(view, self._middle)
        actions.mind_gates(view)
        ground = actions.ground
        if not (ground is self._ground and self._layout and layout.is_like(self._layout)):
            self._ground, self._layout = ground, layout
            self._outlooks = [Outlook(layout, index) for index in range(len(view.units))]
            self._around = [Surroundings(ground, layout, outlook) for outlook in self._outlooks]
        self._view, self._masks = view, actions.masks(view, self._outlooks)
        return self._observer.observe(ground, view, self._around), self._masks

    def orders(self, actions: Mapping[str, SupportsInt], prefix: str = "") -> Orders:
        """For the view last observed. An action that the mask forbids holds.

        Each action is found under its unit's id, with the prefix before it.
        """
        orders: list[Order] = []
        view = self._view
        for index, unit in enumerate(view.units):
            action = int(actions.get(prefix + unit.id, HOLD))
            if not 0 <= action < COUNT:
                raise InputError(f"an action is a number from 0 to {COUNT - 1}, and not {action}")
            if action != HOLD and self._masks[index][action]:
                orders.append(self._actions.order(view, unit, self._outlooks[index], action))
        return Orders(tuple(orders))
