"""The whole server, without I/O: opens each packet, passes it to its table, and keeps time."""

import math
from collections.abc import Callable

from nacl.signing import SigningKey

from brg_protocol import topics
from brg_protocol.announcement import Announcement, server_id, sign
from brg_protocol.messages import Browse, Fault, Hello, Leave, Refused, Sit
from brg_protocol.topics import Packet
from brg_server.core.directory import Directory, TurnedAway
from brg_server.core.gate import Gate
from brg_server.core.outputs import Batch, ReplayDue
from brg_server.core.settings import Settings

_ANNOUNCE_EVERY = 1.0  # seconds
_ANNOUNCE_AT_MOST_EVERY = 0.05
_TICK_EVERY = 0.04
_DEAF = 2.0  # a longer gap between ticks means that the server, not its clients, was away


class Server:
    def __init__(self, settings: Settings, key: SigningKey, stamp: Callable[[], str]) -> None:
        self.id = server_id(bytes(key.verify_key))
        self.paused: str | None = None  # why, while records cannot be stored
        self.password = settings.password
        self._out = Batch()
        self._gate = Gate(self.id, settings.password, self._out)
        self.directory = Directory(settings, self._out, self._gate.send, stamp)
        self.rooms = self.directory.rooms
        keys = bytes(key.verify_key), bytes(self._gate.key.public_key)
        self._announcement = sign(Announcement(settings.name, (topics.VERSION,), *keys), key)
        self._announced = -math.inf
        self._ticked: float | None = None
        self._asked = False

    @property
    def has_clients(self) -> bool:
        return self._gate.has_clients

    def has_greeted(self, client_id: str) -> bool:
        return self._gate.has_greeted(client_id)

    def subscriptions(self) -> list[str]:
        return [topics.WHO, topics.up(self.id, "+")]

    def receive(self, packet: Packet, now: float) -> None:
        if packet.topic == topics.WHO:
            self._asked = True
            return
        if not (admitted := self._gate.admit(packet, now)):
            return
        hello, message = admitted
        token = hello.token
        try:
            if self.paused:
                raise TurnedAway(Fault.STORAGE, self.paused)
            self._make_up_lost_time(now)
            if isinstance(message, Sit):
                self.directory.sit(hello, message, now)
            elif isinstance(message, Browse | Leave):
                self.directory.stand_up(token, now)
                if isinstance(message, Browse):
                    self._gate.send(token, self.directory.listing(token))
            elif not isinstance(message, Hello):
                room, member = self.directory.find(message.match, token)
                with self.directory.guarding(room):
                    room.handle(member, token, message, now)
        except TurnedAway as turned:
            self._gate.send(token, turned.refusal)

    def poll(self, now: float) -> Batch:
        """Lets time pass, and hands over everything since the last call."""
        if not self.paused and (self._ticked is None or now - self._ticked >= _TICK_EVERY):
            self._make_up_lost_time(now)
            self._ticked = now
            for room in list(self.rooms.values()):
                with self.directory.guarding(room):
                    if not room.tick(now):
                        self.directory.clear(room)
        if now - self._announced >= (_ANNOUNCE_AT_MOST_EVERY if self._asked else _ANNOUNCE_EVERY):
            self._announced, self._asked = now, False
            self._out.packets.append(Packet(topics.ANNOUNCE, self._announcement))
            self._gate.expire(now)
        for report in self._out.reports:
            if isinstance(report, ReplayDue) and report.setup.gauntlet:
                self.directory.nursery.breeding.add(report.match)
        return self._out.take()

    def replay_made(self, match: str, replay: bytes, *, saved: bool) -> bool:
        """Offers a finished match's replay to its players. False if it was reported before.

        `replay` is empty if it could not be made. A match that is not `saved` stays in the journal.
        """
        self.directory.clear_if_abandoned(match, saved=saved)
        self.directory.nursery.breeding.discard(match)
        room = self.rooms.get(match)
        if room is None or room.host is None or not room.is_over:
            return True
        room.host.replay = replay
        if not saved:
            room.table.announce("The server could not file this match, and keeps it to try again")
        reported, room.table.stored.reported = room.table.stored.reported, True
        room.table.stored.saved = saved
        room.table.save()
        return not reported

    def close(self) -> None:
        """Matches in play stay stored for the next start. Each leaves its replay so far."""
        for room in self.rooms.values():
            if room.host and not room.is_over:
                self._out.reports.append(room.host.replay_due())
                room.table.announce("The server is stopping. The match goes on when it is back")
            elif room.host is None and room.table.stored.automatic:
                for member in room.table.stored.members:
                    room.table.tell(member, Refused(Fault.REMOVED, "the server was shut down"))

    def _make_up_lost_time(self, now: float) -> None:
        if self._ticked is not None and now - self._ticked > _DEAF:
            for room in self.rooms.values():
                room.excuse(now - self._ticked)
            self._ticked = now
