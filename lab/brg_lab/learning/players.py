"""A seat that is played by numbered actions, whether an environment's or a trained policy's."""

from collections.abc import Mapping
from typing import Any, SupportsInt

import numpy as np

from brg_auto.bot import Bot
from brg_engine.errors import InputError
from brg_engine.types.orders import Order, Orders
from brg_engine.types.views import Briefing, View
from brg_lab.learning.actions import COUNT, HOLD, Actions
from brg_lab.learning.observations import LIMIT, SIZE, observe
from brg_lab.learning.outlook import Outlook, outlook_of

Observation = dict[str, Any]


class Player:
    def __init__(self, briefing: Briefing) -> None:
        self._actions = Actions(briefing)
        self._middle = self._actions.ground.middle
        self._asked: dict[str, tuple[Outlook, bytearray]] = {}

    def observe(self, view: View) -> dict[str, Observation]:
        """For each unit on the field, by its id."""
        outlooks = [outlook_of(unit, view, self._middle) for unit in view.units]
        masks = [self._actions.mask(outlook) for outlook in outlooks]
        numbers = [observe(self._actions.ground, outlook) for outlook in outlooks]
        rows = np.array(numbers, np.float32).clip(-LIMIT, LIMIT)
        self._asked = {o.unit.id: (o, mask) for o, mask in zip(outlooks, masks, strict=True)}
        return {
            name: {"observation": row, "action_mask": np.array(mask, np.int8)}
            for (name, (_, mask)), row in zip(self._asked.items(), rows, strict=True)
        }

    def orders(self, actions: Mapping[str, SupportsInt]) -> Orders:
        """For the view last observed. An action that the mask forbids holds."""
        orders: list[Order] = []
        for name, (outlook, mask) in self._asked.items():
            action = int(actions.get(name, HOLD))
            if not 0 <= action < COUNT:
                raise InputError(f"an action is a number from 0 to {COUNT - 1}, and not {action}")
            if action != HOLD and mask[action]:
                orders.append(self._actions.order(outlook, action))
        return Orders(tuple(orders))


def nothing_seen() -> Observation:
    """The observation of a unit that is not on the field."""
    mask = np.zeros(COUNT, np.int8)
    mask[HOLD] = 1
    return {"observation": np.zeros(SIZE, np.float32), "action_mask": mask}


class PolicyBot(Bot):
    """A bot that is a trained policy. Override `act`."""

    _player: Player | None = None

    def act(self, observation: Observation) -> SupportsInt:
        """One unit's action, given what the environment would give its agent."""
        raise InputError(f"{type(self).__name__} needs a method act(self, observation)")

    def decide(self, view: View) -> Orders:
        player = self._player = self._player or Player(self.briefing)
        return player.orders({name: self.act(seen) for name, seen in player.observe(view).items()})
