"""A seat's client, without I/O. It repeats each message until it sees the effect."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from brg_engine.types.orders import Orders
from brg_engine.types.views import Phase, View
from brg_protocol.dialer import Dialer
from brg_protocol.errors import LinkError, Malformed
from brg_protocol.messages import (
    Down,
    Fault,
    Hello,
    Leave,
    Lobby,
    Pulse,
    Refused,
    Sit,
    Start,
    Status,
    Submit,
    Up,
    Update,
)
from brg_protocol.topics import Packet

HEARTBEAT = 1.0  # seconds
RESEND = 0.5
SILENCE = 6.0  # after which the connection is taken for dead

News = Lobby | Start | Update | Status | Refused

_PHASES = (Phase.MOTION, Phase.FIRE, Phase.OVER)


class SeatClient:
    """Calls `tell` once for each piece of news: views arrive in order, and never twice."""

    def __init__(self, server: str, hello: Hello, sit: Sit, tell: Callable[[News], None]) -> None:
        self.start: Start | None = None
        self.view: View | None = None
        self.dialer = Dialer(server, hello)
        self._hello = hello
        self._sit = sit
        self._tell = tell
        self._revision = 0
        self._unacknowledged: Submit | None = None
        self._leaving = False
        self._heard: float | None = None
        self._due = -math.inf

    def redial(self) -> None:
        """Starts a new connection. The seat, and any order on its way, carry over."""
        self.dialer = Dialer(self.dialer.server, self._hello)
        self._heard, self._due = None, -math.inf

    def submit(self, view: View, orders: Orders) -> None:
        """Seals orders for `view`, in place of any before. Too late, they are dropped."""
        if self.start and view is self.view:
            self._revision += 1
            match = self.start.match
            self._unacknowledged = Submit(match, view.turn, view.phase, self._revision, orders)
            self._due = -math.inf

    def sit_again(self) -> None:
        """Leaves a finished match for the server's next one."""
        if self.start:
            self._sit = replace(self._sit, after=self.start.match)
            self.start = self.view = self._unacknowledged = None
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
            message = Refused(Fault.GONE, f"the server sent a message that is not valid: {error}")
        if self.dialer.stage != stage:
            self._due = now
        if message is not None:
            self._heard = now
            self._handle(message)

    def poll(self, now: float) -> list[Packet]:
        """Raises LinkError once the server has been silent for too long."""
        if self._heard is None:
            self._heard = now
        if now - self._heard > SILENCE:
            raise LinkError("the server has stopped answering")
        if now < self._due:
            return []
        if not self.dialer.is_open:
            self._due = now + RESEND
            return [self.dialer.knock()]
        self._due = now + (RESEND if self._unacknowledged else HEARTBEAT)
        return [self.dialer.seal(self._next_message())]

    def _next_message(self) -> Up:
        if self._leaving:
            return Leave()
        if self.start is None:
            return self._sit
        turn, phase = (self.view.turn, self.view.phase) if self.view else (0, Phase.MOTION)
        return self._unacknowledged or Pulse(self.start.match, turn, phase)

    def _handle(self, message: Down) -> None:
        match message:
            case Lobby() if self.start is None:
                self._tell(message)
            case Start() if self.start is None and message.match != self._sit.after:
                self.start = message
                self._tell(message)
            case Update() if self._is_ours(message.status) and self._is_new(message.view):
                self.view, self._unacknowledged = message.view, None
                self._revision = message.status.revision
                if message.view.result:
                    self._due = -math.inf  # a server that hosts one match waits to hear this
                self._tell(message)
            case Status() if self._is_ours(message) and self._is_current(message):
                if message.revision >= self._revision:
                    self._unacknowledged = None
                self._tell(message)
            case Refused():
                self._handle_refusal(message)

    def _handle_refusal(self, refusal: Refused) -> None:
        sent = self._unacknowledged
        if sent and refusal.order == (sent.turn, sent.phase, sent.revision):
            self._unacknowledged = None
        elif refusal.fault is Fault.ILLEGAL:
            return  # an order that has since been replaced
        elif refusal.fault is Fault.MALFORMED:
            self._unacknowledged = None
        self._tell(refusal)

    def _is_ours(self, status: Status) -> bool:
        return self.start is not None and status.match == self.start.match

    def _is_current(self, status: Status) -> bool:
        return self.view is not None and _moment(status) == _moment(self.view)

    def _is_new(self, view: View) -> bool:
        return self.view is None or _moment(view) > _moment(self.view)


def _moment(item: View | Status) -> tuple[int, int]:
    return item.turn, _PHASES.index(item.phase)
