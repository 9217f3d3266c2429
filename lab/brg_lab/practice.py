"""A match for one person against bots, in the client's own process. The lessons use it."""

from brg_auto.registry import find_bot
from brg_engine.match import Match
from brg_engine.types.orders import Orders
from brg_engine.types.setup import Setup
from brg_protocol.messages import NO_MATCH, Start, Status, Update


class Practice:
    """The person has the first seat, and is told only what a server would tell."""

    def __init__(self, setup: Setup, bot: str, seed: int) -> None:
        self._match = match = Match(setup, seed)
        self._bots = {s: find_bot(bot)(match.briefing(s)) for s in range(1, len(setup.seats))}
        self.start = Start(NO_MATCH, match.briefing(0), tuple(seat.name for seat in setup.seats))

    def update(self) -> Update:
        match = self._match
        return Update(Status(NO_MATCH, match.turn, match.phase, 0, (), None), match.view(0))

    def resolve(self, orders: Orders) -> None:
        match = self._match
        theirs = {s: self._bots[s].decide(match.view(s)) for s in match.active_seats() if s}
        match.resolve({0: orders, **theirs})
