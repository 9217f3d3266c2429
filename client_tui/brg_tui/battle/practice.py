"""The battle screen for a match that is played in the client's own process, with no server."""

from collections import deque

from brg_engine.types.orders import Orders
from brg_lab.practice import Practice
from brg_tui.battle.screen import BattleScreen
from brg_tui.model.battle import Battle


class PracticeScreen(BattleScreen):
    def __init__(self, match: Practice) -> None:
        self.match = match
        self.has_ended = False  # a subclass sets it, and no more orders are played
        self._sealed: deque[Orders] = deque(maxlen=1)
        super().__init__(
            Battle(match.start, match.update(), lambda _, orders: self._sealed.append(orders))
        )

    def elapse(self, seconds: float) -> bool:
        if self._sealed and not self.has_ended:
            self.play(self._sealed.pop())
            return True
        return super().elapse(seconds)

    def play(self, orders: Orders) -> None:
        """Resolves one phase."""
        self.match.resolve(orders)
        self.battle.hear(self.match.update())
