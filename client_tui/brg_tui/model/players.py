"""The other people at the table: who they are, and what they have said."""

import time
from collections import deque
from collections.abc import Callable

from brg_protocol.commands import Action
from brg_protocol.messages import Player, Remark, Roster

_LINES = 200
_FRESH_SECONDS = 10


class Players:
    def __init__(self, command: Callable[[Action], None], *, solo: bool = False) -> None:
        self.command = command
        self.solo = solo
        self.roster: Roster | None = None
        self.remarks: deque[tuple[float, Remark]] = deque(maxlen=_LINES)
        self.outage = ""

    @property
    def me(self) -> Player | None:
        everyone = (*self.roster.players, *self.roster.spectators) if self.roster else ()
        return next((one for one in everyone if self.roster and one.id == self.roster.you), None)

    @property
    def asker(self) -> Player | None:
        """A spectator who is waiting for this player's yes or no."""
        roster = self.roster
        asking = [s for s in roster.spectators if s.id in roster.asking_you] if roster else []
        return asking[0] if asking else None

    def hear(self, news: Roster | Remark) -> None:
        if isinstance(news, Roster):
            self.roster = news
        else:
            self.remarks.append((time.monotonic(), news))

    def fresh_remarks(self) -> list[Remark]:
        since = time.monotonic() - _FRESH_SECONDS
        return [remark for heard, remark in self.remarks if heard > since]
