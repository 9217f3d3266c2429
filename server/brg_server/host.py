"""Hosts one match, without I/O: messages and clock readings in, messages and reports out."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from brg_engine.errors import IllegalOrder
from brg_engine.referee.match import Match
from brg_engine.types.views import Phase
from brg_protocol.messages import Down, Fault, Pulse, Refused, Start, Status, Submit, Update
from brg_protocol.replay import Replay
from brg_server.lobby import Guest
from brg_server.settings import Settings


@dataclass(frozen=True)
class MatchStarted:
    match: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class TurnResolved:
    match: str
    turn: int


@dataclass(frozen=True)
class MatchEnded:
    match: str
    replay: Replay  # it has no result if the match was abandoned


Report = MatchStarted | TurnResolved | MatchEnded


class MatchHost:
    def __init__(
        self,
        match_id: str,
        match: Match,
        guests: list[Guest],
        settings: Settings,
        send: Callable[[bytes, Down], None],
        report: Callable[[Report], None],
    ) -> None:
        self.id = match_id
        self.match = match
        self.guests = guests
        self.ended: float | None = None
        self.replay = Replay.begin(match.setup, match.seed, match.scene())
        self._settings = settings
        self._send = send
        self._report = report
        self._sealed: dict[int, Submit] = {}
        self._last_played: dict[int, Submit] = {}  # a repeat of one of these is not late
        self._deadline = math.inf
        self._left: set[int] = set()
        self._know_result: set[int] = set()

    def open(self, now: float) -> None:
        self._report(MatchStarted(self.id, tuple(guest.player.name for guest in self.guests)))
        self._start_clock(now)
        for seat in range(len(self.guests)):
            self.brief(seat, now)

    def brief(self, seat: int, now: float) -> None:
        players = tuple(guest.player for guest in self.guests)
        self._hear(seat, now)
        self._tell(seat, Start(self.id, self.match.briefing(seat), players))
        self._update(seat, now)

    def pulse(self, seat: int, pulse: Pulse, now: float) -> None:
        self._hear(seat, now)
        if (pulse.turn, pulse.phase) != (self.match.turn, self.match.phase):
            self._update(seat, now)
            return
        if pulse.phase is Phase.OVER:
            self._know_result.add(seat)
        self._tell(seat, self._status(seat, now))

    def submit(self, seat: int, order: Submit, now: float) -> None:
        self._hear(seat, now)
        match, which = self.match, (order.turn, order.phase, order.revision)
        if (order.turn, order.phase) != (match.turn, match.phase) or match.result:
            current = "over" if match.result else f"in turn {match.turn}'s {match.phase} phase"
            reason = f"that order is for turn {order.turn}'s {order.phase} phase"
            if order != self._last_played.get(seat):
                refusal = Refused(Fault.STALE, f"{reason}, and the match is {current}", which)
                self._tell(seat, refusal)
            self._update(seat, now)
            return
        if order.revision > self._revision(seat):
            try:
                match.check(seat, order.orders)
            except IllegalOrder as error:
                self._tell(seat, Refused(Fault.ILLEGAL, str(error), which))
                return
            self._sealed[seat] = order
        self._tell(seat, self._status(seat, now))
        if not self._awaited(now):
            self._resolve(now)
            return
        for other in self._sealed:
            if other != seat and self._may_know(other, seat) and not self.guests[other].player.bot:
                self._tell(other, self._status(other, now))

    def leave(self, seat: int) -> None:
        self._left.add(seat)

    def tick(self, now: float) -> None:
        """A seat that is absent, or has missed the clock, holds."""
        if self.ended is not None:
            return
        if not any(self.is_present(seat, now) for seat in range(len(self.guests))):
            self.end(now)
        elif now >= self._deadline or not self._awaited(now):
            self._resolve(now)

    def end(self, now: float) -> None:
        if self.ended is None:
            self.ended = now
            self._report(MatchEnded(self.id, self.replay))

    def is_present(self, seat: int, now: float) -> bool:
        grace = self._settings.grace or math.inf
        return seat not in self._left and now - self.guests[seat].heard <= grace

    def all_know_result(self) -> bool:
        return len(self._know_result | self._left) == len(self.guests)

    def _resolve(self, now: float) -> None:
        match = self.match
        frame = match.record({seat: order.orders for seat, order in self._sealed.items()})
        self.replay.add(frame, match.result)
        self._last_played, self._sealed = self._sealed, {}
        self._start_clock(now)
        if frame.phase is Phase.FIRE:
            self._report(TurnResolved(self.id, frame.turn))
        if match.result:
            self.end(now)
        for seat in range(len(self.guests)):
            if self.is_present(seat, now):
                self._update(seat, now)

    def _start_clock(self, now: float) -> None:
        clock = 0 if self.match.result else self._settings.clock
        self._deadline = now + (clock or math.inf)

    def _awaited(self, now: float) -> list[int]:
        active = [] if self.match.result else self.match.active_seats()
        return [seat for seat in active if seat not in self._sealed and self.is_present(seat, now)]

    def _may_know(self, seat: int, other: int) -> bool:
        """An enemy that takes time over its fire has a target, so that is not told."""
        same_team = self.guests[seat].player.team == self.guests[other].player.team
        return same_team or self.match.phase is Phase.MOTION

    def _status(self, seat: int, now: float) -> Status:
        revision, left = self._revision(seat), self._deadline - now
        # Before a seat commits, the list would be a roll call of the enemies still alive.
        awaited = (
            tuple(s for s in self._awaited(now) if self._may_know(seat, s)) if revision else ()
        )
        milliseconds = None if left == math.inf else max(0, round(left * 1000))
        return Status(self.id, self.match.turn, self.match.phase, revision, awaited, milliseconds)

    def _revision(self, seat: int) -> int:
        return self._sealed[seat].revision if seat in self._sealed else 0

    def _update(self, seat: int, now: float) -> None:
        self._tell(seat, Update(self._status(seat, now), self.match.view(seat)))

    def _hear(self, seat: int, now: float) -> None:
        self.guests[seat].heard = now
        self._left.discard(seat)

    def _tell(self, seat: int, message: Down) -> None:
        self._send(self.guests[seat].token, message)
