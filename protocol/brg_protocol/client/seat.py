"""A client, without I/O. It repeats each message until it sees the effect."""

import math
import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import asdict, replace

from brg_engine.types.orders import Orders
from brg_engine.types.views import Phase, View
from brg_protocol import messages as wire
from brg_protocol.abilities import KNOWN
from brg_protocol.client.dialer import Dialer
from brg_protocol.commands import Action, Choose
from brg_protocol.errors import LinkError, Malformed
from brg_protocol.messages import Fault, Refused
from brg_protocol.transport.topics import Packet

HEARTBEAT = 1.0  # seconds
RESEND = 0.25
SILENCE = 6.0  # after which the connection is taken for dead


@dataclass(frozen=True)
class ReplayFile:
    name: str
    data: bytes


News = (
    wire.Listing
    | wire.Roster
    | wire.Preview
    | wire.Start
    | wire.Update
    | wire.Status
    | wire.Remark
    | Refused
    | ReplayFile
)

_PHASES = (Phase.MOTION, Phase.FIRE, Phase.OVER)


class SeatClient:
    """Calls `tell` for each piece of news. Views and lines of talk come in order, and only once."""

    def __init__(
        self, server: str, hello: wire.Hello, sit: wire.Sit | None, tell: Callable[[News], None]
    ) -> None:
        self._hello = replace(hello, instance=secrets.token_bytes(16), knows=KNOWN)
        self.dialer = Dialer(server, self._hello)
        self.is_ousted = False  # by a later client with the same token; it says no more
        self._was_served = False
        self._tell = tell
        self._leaving = False
        self._heard: float | None = None
        self._pulsed = self._resend_at = -math.inf
        self._wait = RESEND
        self.sit(sit)

    def sit(self, request: wire.Sit | None) -> None:
        """Asks for a place at a table or, with None, for the list of matches."""
        self.request = request
        self.roster: wire.Roster | None = None
        self._previewed = ""
        self.start: wire.Start | None = None
        self.view: View | None = None
        self._revision = 0
        self._unacknowledged: wire.Submit | None = None
        self._commands: deque[wire.Command] = deque()
        self._lines: deque[int] = deque([0], maxlen=256)
        self._download: bytearray | None = None  # the replay so far, while it is on its way
        self._last_pending: list[wire.Up] = []
        self._due = -math.inf

    def redial(self) -> None:
        """Starts a new connection. The seat, and any order on its way, carry over."""
        self.dialer = Dialer(self.dialer.server, replace(self._hello, returning=self._was_served))
        self._heard, self._due = None, -math.inf
        if self.roster:  # so that the next one is news, which shows that the link is back
            self.roster = replace(self.roster, version=0)

    def submit(self, view: View, orders: Orders) -> None:
        """Seals orders for `view`, in place of any before. Too late, they are dropped."""
        if self.start and view is self.view:
            self._revision += 1
            match = self.start.match
            self._unacknowledged = wire.Submit(match, view.turn, view.phase, self._revision, orders)
            self._due = -math.inf

    def command(self, action: Action) -> None:
        if self.roster:
            self._commands.append(wire.Command(self.roster.match, secrets.randbits(31), action))
            self._due = -math.inf

    def leave(self) -> None:
        self._leaving, self._due = True, -math.inf

    def subscriptions(self) -> list[str]:
        return self.dialer.subscriptions()

    def receive(self, packet: Packet, now: float) -> None:
        stage = self.dialer.stage
        try:
            message = self.dialer.open(packet)
        except Malformed as error:
            message = Refused(Fault.REMOVED, f"the server sent an unreadable message: {error}")
        if self.dialer.stage != stage:
            self._due = self._pulsed = self._resend_at = -math.inf
        if message is not None and not self.is_ousted:
            self._was_served |= not isinstance(message, wire.Welcome | Refused)
            self._heard, self.dialer.server_restarted = now, False
            self._handle(message)

    def poll(self, now: float) -> list[Packet]:
        """Raises LinkError when this connection is of no more use."""
        if self.is_ousted:
            return []
        if self._heard is None:
            self._heard = now
        # A server that still answers has not restarted, whatever announcement is played back.
        if self.dialer.server_restarted and now - self._heard > HEARTBEAT + 2 * RESEND:
            raise LinkError("the server has restarted")
        if now - self._heard > SILENCE:
            raise LinkError("the server has stopped answering")
        if now < self._due:
            return []
        self._due = now + RESEND
        if not self.dialer.is_open:
            return [self.dialer.knock()]
        messages = self._pending()
        if messages != self._last_pending:
            self._last_pending, self._resend_at, self._wait = list(messages), now, RESEND
        if now < self._resend_at:
            messages = []
        else:  # ever less often, or repeats would bury a server that is only slow
            self._resend_at, self._wait = now + self._wait, min(2 * self._wait, HEARTBEAT * 2)
        if not self._leaving and now - self._pulsed >= HEARTBEAT and (beat := self._heartbeat()):
            self._pulsed = now
            messages.append(beat)
        return [self.dialer.seal(message) for message in messages]

    def _pending(self) -> list[wire.Up]:
        if self._leaving:
            return [wire.Leave()]
        if self.request and self.roster is None:
            return [self.request]
        pending: list[wire.Up] = [self._unacknowledged] if self._unacknowledged else []
        if self._commands:
            pending.append(self._commands[0])
        if self.start and self._download is not None:
            pending.append(wire.Fetch(self.start.match, len(self._download)))
        return pending

    def _heartbeat(self) -> wire.Up | None:
        """Silent while the replay is on its way: a pulse then would say that all has arrived."""
        if self.request is None:
            return wire.Browse()
        if self.roster is None or self._download is not None:
            return None
        turn, phase = (self.view.turn, self.view.phase) if self.view else (0, Phase.MOTION)
        roster, preview = self.roster, None if self._hello.bot else self._previewed
        return wire.Pulse(roster.match, turn, phase, roster.version, self._lines[-1], preview)

    def _handle(self, message: wire.Down) -> None:
        match message:
            case wire.Listing() if self.request is None:
                self._tell(message)
            case wire.Roster():
                self._handle_roster(message)
            case wire.Preview() if self._is_ours(message.match) and message.name != self._previewed:
                self._previewed = message.name
                self._tell(message)
            case wire.Start() if self.start is None and self._is_ours(message.match):
                self.start = message
                self._tell(message)
            case wire.Update() if self.start and self._is_ours(message.status.match):
                self._handle_update(message)
            case wire.Status() if self._is_ours(message.match) and self._is_current(message):
                if self._unacknowledged and message.revision >= self._revision:
                    self._unacknowledged = None
                self._tell(message)
            case wire.Talk() if self._is_ours(message.match) and message.after in self._lines:
                for line in (line for line in message.lines if line.id not in self._lines):
                    self._lines.append(line.id)
                    self._tell(line)
            case wire.Done() if self._commands and self._commands[0].id == message.id:
                self._handle_done(self._commands.popleft().action, message.refusal)
            case wire.Chunk() if self._is_ours(message.match):
                self._handle_chunk(message)
            case Refused():
                self._handle_refusal(message)

    def _handle_done(self, action: Action, refusal: str | None) -> None:
        """Choices are kept, for when this client has to ask for its place again."""
        self._due = -math.inf
        if refusal:
            self._tell(Refused(Fault.DENIED, refusal))
        elif isinstance(action, Choose) and self.request:
            chosen = {field: value for field, value in asdict(action).items() if value is not None}
            self.request = replace(self.request, **chosen)

    def _handle_roster(self, roster: wire.Roster) -> None:
        if self.roster is None:
            request = self.request
            wanted = (
                request and request.after != roster.match and request.match in (None, roster.match)
            )
        else:
            wanted = roster.match == self.roster.match and roster.version != self.roster.version
        if wanted:
            if roster.rules and roster.has_controls and roster.options.map != self._previewed:
                self._due = self._pulsed = -math.inf  # a pulse fetches the picture
            self.roster = roster
            self._tell(roster)

    def _handle_update(self, update: wire.Update) -> None:
        if self.view is None or _moment(update.view) > _moment(self.view):
            self.view, self._unacknowledged = update.view, None
            self._revision = update.status.revision
            if update.view.result:
                self._download = None if self._hello.bot else bytearray()
                self._due = self._pulsed = -math.inf
            self._tell(update)

    def _handle_chunk(self, chunk: wire.Chunk) -> None:
        if (data := self._download) is not None and chunk.offset == len(data):
            self._due = self._pulsed = -math.inf
            data += chunk.data
            if len(data) >= chunk.size or not chunk.data:
                self._download = None
            if data and len(data) == chunk.size:
                self._tell(ReplayFile(chunk.name, bytes(data)))

    def _handle_refusal(self, refusal: Refused) -> None:
        sent, self.is_ousted = self._unacknowledged, refusal.ousted
        if sent and refusal.order == (sent.turn, sent.phase, sent.revision):
            self._unacknowledged = None
        elif refusal.fault is Fault.ILLEGAL:
            return  # an order that has since been replaced
        elif refusal.fault is Fault.MALFORMED:
            self._unacknowledged = None
            self._commands.clear()
        elif refusal.fault is Fault.GONE and self.view and self.view.result:
            self._download = None
            self._commands.clear()
            return  # the result is in, and the server has cleared the table
        elif refusal.fault is Fault.GONE and self.request and self.roster and not self.start:
            self.sit(self.request)  # it lost its place in a lobby by falling silent
            return
        elif (
            refusal.fault is Fault.GONE and self.request and not (self.roster or self.request.match)
        ):
            return  # a late answer about its last table: any seat will do, so none can be gone
        self._tell(refusal)

    def _is_ours(self, match: str) -> bool:
        return self.roster is not None and match == self.roster.match

    def _is_current(self, status: wire.Status) -> bool:
        return self.view is not None and _moment(status) == _moment(self.view)


def _moment(item: View | wire.Status) -> tuple[int, int]:
    return item.turn, _PHASES.index(item.phase)
