"""A trained policy as an ordinary bot."""

from typing import SupportsInt

from brg_auto.bot import Bot
from brg_engine.errors import InputError
from brg_engine.types.orders import Orders
from brg_engine.types.views import View
from brg_lab.learning.arrays import Observation, as_arrays
from brg_lab.learning.players import Player


class PolicyBot(Bot):
    """A bot that is a trained policy. Override `act`."""

    _player: Player | None = None

    def act(self, observation: Observation) -> SupportsInt:
        """One unit's action, given what the environment would give its agent."""
        raise InputError(f"{type(self).__name__} needs a method act(self, observation)")

    def decide(self, view: View) -> Orders:
        player = self._player = self._player or Player(self.briefing)
        seen = zip(view.units, as_arrays(*player.observe(view)), strict=True)
        return player.orders({unit.id: self.act(observation) for unit, observation in seen})
