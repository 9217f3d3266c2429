"""Who is at a match in play, and the bots that stand in for those who are not."""

import math
import secrets
from collections import Counter, defaultdict

from brg_protocol.client.tokens import TOKEN_BYTES
from brg_protocol.messages import Fault, Presence, Refused
from brg_server.core.outputs import BotsWanted
from brg_server.core.table import Member, Table

STAND_IN = "normal"
_BOT_SECONDS = 20  # for a bot to start, or to be silent, before another is tried
_MOST_TRIES = 3


class Attendance:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._bot_heard: dict[int, float] = {}
        self._tries: Counter[int] = Counter()

    @property
    def is_attended(self) -> bool:
        """Bots that the server runs do not count: they would play on to an empty room."""
        table = self._table
        return any(
            member.token and member.admitted and table.wires[member.id].presence is Presence.HERE
            for member in table.stored.members
        )

    def is_expected(self, member: Member) -> bool:
        """Whether anyone is likely to answer for this seat. If not, it holds."""
        wire = self._table.wires[member.id]
        owner_here = member.token is not None and wire.presence is Presence.HERE
        return owner_here or wire.ticket is not None or self._tries[member.id] < _MOST_TRIES

    def hear(self, member: Member, token: bytes, now: float) -> None:
        """A word from its owner takes a seat straight back from the bot."""
        table, wire = self._table, self._table.wires[member.id]
        if token != member.token:
            self._bot_heard[member.id], self._tries[member.id] = now, 0
            return
        wire.heard, wire.left = now, False
        if wire.presence is not Presence.HERE:
            self.dismiss(member, "the seat's owner is back")
            wire.presence, self._tries[member.id] = Presence.HERE, 0
            table.announce(f"{member.name} is back")
            table.changed(save=False)

    def dismiss(self, member: Member, reason: str) -> None:
        wire = self._table.wires[member.id]
        if wire.ticket:
            self._table.send(wire.ticket, Refused(Fault.REMOVED, reason))
            wire.ticket = None

    def tick(self, now: float, active_seats: list[int]) -> None:
        table, grace = self._table, self._table.settings.grace or math.inf
        for member in [m for m in table.stored.members if m.token]:
            wire = table.wires[member.id]
            if wire.presence is Presence.HERE and (wire.left or now - wire.heard > grace):
                if member.spectator:
                    table.remove(member)
                    table.changed()
                else:
                    wire.presence = Presence.AWAY
                    table.announce(f"{member.name} has {'left' if wire.left else 'dropped out'}")
                    table.changed(save=False)
        if self.is_attended:
            self._call_bots(
                now, [member for member in table.players if member.seat in active_seats]
            )

    def excuse(self, seconds: float) -> None:
        self._bot_heard = {member: heard + seconds for member, heard in self._bot_heard.items()}

    def _call_bots(self, now: float, active: list[Member]) -> None:
        table = self._table
        wanted: defaultdict[tuple[int | None, str], list[bytes]] = defaultdict(list)
        for member in active:
            wire = table.wires[member.id]
            if wire.ticket and now - self._bot_heard[member.id] > _BOT_SECONDS:
                self.dismiss(member, "another bot has this seat")
            vacant = member.token is None or wire.presence is not Presence.HERE
            if vacant and wire.ticket is None and self._tries[member.id] < _MOST_TRIES:
                wire.ticket = secrets.token_bytes(TOKEN_BYTES)
                self._bot_heard[member.id] = now
                self._tries[member.id] += 1
                wanted[member.team, member.bot or STAND_IN].append(wire.ticket)
                if wire.presence is Presence.AWAY:
                    wire.presence = Presence.STAND_IN
                    table.announce(f"A bot is playing for {member.name}")
                    table.changed(save=False)
        for (_, bot), tickets in wanted.items():
            table.out.reports.append(BotsWanted(table.id, bot, tuple(tickets)))
