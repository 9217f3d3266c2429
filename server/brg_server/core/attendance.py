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
_MOST_TRIES = 3  # after which the seat holds, while the tries go on
_ATTENDING_SECONDS = 30  # of silence, where there is no grace period to go by


class Attendance:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._attending = {member.id for member in table.stored.members if member.token}
        self._bot_heard: dict[int, float] = {}
        self._tries: Counter[int] = Counter()

    @property
    def is_attended(self) -> bool:
        """Bots that the server runs do not count: they would play on to an empty room."""
        return any(m.admitted and m.id in self._attending for m in self._table.stored.members)

    def forget_who_is_here(self) -> None:
        self._attending.clear()

    def is_expected(self, member: Member) -> bool:
        """Whether anyone is likely to answer for this seat. If not, it holds."""
        return self._tries[member.id] <= _MOST_TRIES

    def hear(self, member: Member, token: bytes, now: float) -> None:
        """A word from its owner takes a seat straight back from the bot."""
        table, wire = self._table, self._table.wires[member.id]
        self._tries[member.id] = 0
        if token != member.token:
            self._bot_heard[member.id] = now
            return
        self._attending.add(member.id)
        wire.heard, returned = now, member.left or wire.presence is not Presence.HERE
        if returned:
            self.dismiss(member, "the seat's owner is back")
            wire.presence, member.left = Presence.HERE, False
            table.announce(f"{member.name} is back")
            table.changed()

    def dismiss(self, member: Member, reason: str) -> None:
        wire = self._table.wires[member.id]
        if wire.ticket:
            self._table.send(wire.ticket, Refused(Fault.REMOVED, reason))
            wire.ticket = None

    def tick(self, now: float, active_seats: list[int]) -> None:
        table, grace = self._table, self._table.settings.grace or math.inf
        for member in [m for m in table.stored.members if m.token]:
            wire = table.wires[member.id]
            if member.left or now - wire.heard > (table.settings.grace or _ATTENDING_SECONDS):
                self._attending.discard(member.id)
            if wire.presence is Presence.HERE and (member.left or now - wire.heard > grace):
                if member.spectator:
                    table.remove(member)
                    table.changed()
                else:
                    wire.presence = Presence.AWAY
                    table.announce(f"{member.name} has {'left' if member.left else 'dropped out'}")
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
            if vacant and wire.ticket is None:
                wire.ticket = secrets.token_bytes(TOKEN_BYTES)
                self._bot_heard[member.id] = now
                self._tries[member.id] += 1
                wanted[member.team, member.bot or STAND_IN].append(wire.ticket)
                if self._tries[member.id] == _MOST_TRIES + 1:
                    table.announce(f"No bot could be started, so {member.name} holds for now")
                if wire.presence is Presence.AWAY:
                    wire.presence = Presence.STAND_IN
                    table.announce(f"A bot is playing for {member.name}")
                    table.changed(save=False)
        for (_, bot), tickets in wanted.items():
            table.out.reports.append(BotsWanted(table.id, bot, tuple(tickets)))
