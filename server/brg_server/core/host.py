"""Hosts one match: collects sealed orders, keeps the clock, resolves, and sends the views."""

import math
from typing import Self

from msgspec.structs import replace

from brg_engine.errors import IllegalOrder, InputError
from brg_engine.match import Match
from brg_engine.scenes import Onlooker
from brg_engine.types.orders import Orders
from brg_engine.types.records import Scene
from brg_engine.types.views import Phase, View
from brg_protocol.messages import Fault, Presence, Pulse, Refused, Start, Status, Submit, Update
from brg_server.core.attendance import Attendance
from brg_server.core.outputs import (
    OrderSealed,
    PhaseResolved,
    ReplayDue,
    Sealed,
    StoredMatch,
    TurnResolved,
)
from brg_server.core.table import Member, Table


class MatchHost:
    def __init__(self, table: Table, match: Match, now: float) -> None:
        self.table = table
        self.match = match
        self.attendance = Attendance(table)
        self.history: list[dict[int, Orders]] = []
        self.quiet_since = now  # when anyone was last there or, after the result, had work to do
        self.replay: bytes | None = None  # once it has been made; empty if it could not be
        self._opening = match.scene()
        self._onlookers: dict[int | None, Onlooker] = {}  # by the team watched
        self._scene: Scene | None = None
        self._sealed: dict[int, Sealed] = {}
        self._last_played: dict[int, Sealed] = {}  # a repeat of one of these is not late
        self._players = table.players
        self._start_clock(now)

    @classmethod
    def resume(cls, table: Table, stored: StoredMatch, now: float) -> Self:
        """Plays the stored orders again. Raises InputError if they give another match."""
        assert stored.begun is not None
        host = cls(table, Match(stored.begun.setup, stored.begun.seed), now)
        for step, expected in enumerate(stored.hashes):
            host._sealed = stored.orders.get(step, {})
            host._play()
            if host.match.hash() != expected:
                raise InputError(f"its turn {host.match.turn} does not come out as it was stored")
        host._sealed = stored.orders.get(len(stored.hashes), {})
        host.attendance.forget_who_is_here()
        host._start_clock(now)
        return host

    def brief(self, member: Member, now: float) -> None:
        if member.admitted:
            seats = self.match.setup.seats
            watched = next((n for n, seat in enumerate(seats) if seat.team == member.team), 0)
            briefing = self.match.briefing(watched if member.seat is None else member.seat)
            if member.spectator:
                briefing = replace(briefing, bot_seed=0)
            names = tuple(seat.name for seat in seats)
            self.table.tell(member, Start(self.table.id, briefing, names, member.spectator))
            self._update(member, now)

    def pulse(self, member: Member, pulse: Pulse, now: float) -> None:
        if pulse.turn == 0:
            self.brief(member, now)
        elif (pulse.turn, pulse.phase) != (self.match.turn, self.match.phase):
            self._update(member, now)
        else:
            wire = self.table.wires[member.id]
            wire.has_result = pulse.phase is Phase.OVER and wire.ticket is None
            self.table.tell(member, self._status(member, now))

    def submit(self, member: Member, order: Submit, now: float) -> None:
        match, seat, tell = self.match, member.seat, self.table.tell
        which = (order.turn, order.phase, order.revision)
        if seat is None:
            tell(member, Refused(Fault.ILLEGAL, "a spectator gives no orders", which))
            return
        if (order.turn, order.phase) != (match.turn, match.phase) or match.result:
            if seat not in self._last_played or order != self._last_played[seat].order:
                current = "over" if match.result else f"in turn {match.turn}'s {match.phase} phase"
                reason = f"that order is for turn {order.turn}'s {order.phase} phase"
                tell(member, Refused(Fault.STALE, f"{reason}, and the match is {current}", which))
            self._update(member, now)
            return
        by_stand_in = self.table.wires[member.id].ticket is not None
        if by_stand_in and seat in self._sealed and not self._sealed[seat].by_stand_in:
            tell(member, Refused(Fault.DENIED, "the seat's owner has given this order", which))
            return
        if order.revision > self._revision(member):
            try:
                match.check(seat, order.orders)
            except IllegalOrder as error:
                tell(member, Refused(Fault.ILLEGAL, str(error), which))
                return
            sealed = self._sealed[seat] = Sealed(order, by_stand_in)
            self.table.out.records.append(
                OrderSealed(self.table.id, len(self.history), seat, sealed)
            )
        if not self._awaited() and self.attendance.is_attended:
            self._resolve(now)  # the new view is this order's acknowledgement
            return
        for other in (self._players[number] for number in self._sealed):
            if other is not member and other.is_person and self._may_know(other, member):
                tell(other, self._status(other, now))
        tell(member, self._status(member, now))

    def tick(self, now: float) -> None:
        """A seat that misses the clock holds. With nobody there, the match waits."""
        if self.match.result:
            return
        self.attendance.tick(now, self.match.active_seats())
        if not self.attendance.is_attended:
            self._start_clock(now)
            return
        self.quiet_since = now
        if now >= self._deadline or not self._awaited():
            self._resolve(now)

    def excuse(self, seconds: float) -> None:
        """Takes a time in which the server heard nothing off every clock."""
        self._deadline += seconds
        self.quiet_since += seconds
        self.attendance.excuse(seconds)

    def replay_due(self) -> ReplayDue:
        match, table = self.match, self.table
        history = tuple(self.history)
        return ReplayDue(
            table.id, table.stored.name, match.setup, match.seed, history, match.result
        )

    def is_everyone_done(self) -> bool:
        """One who dropped out may yet come for the result, and a person may stay to talk."""
        table = self.table
        return all(
            table.wires[member.id].has_result and (table.settings.once or not member.is_person)
            for member in table.stored.members
            if member.token and member.admitted and not member.left
        )

    def _play(self) -> None:
        self.history.append({seat: sealed.order.orders for seat, sealed in self._sealed.items()})
        self.match.resolve(self.history[-1])
        self._last_played, self._sealed, self._scene = self._sealed, {}, None

    def _resolve(self, now: float) -> None:
        match, table = self.match, self.table
        turn, phase = match.turn, match.phase
        self._play()
        table.out.records.append(PhaseResolved(table.id, len(self.history) - 1, match.hash()))
        self._start_clock(now)
        if phase is Phase.FIRE:
            table.out.reports.append(TurnResolved(table.id, turn))
        if match.result:
            table.out.reports.append(self.replay_due())
        for member in table.stored.members:
            self._update(member, now)

    def _start_clock(self, now: float) -> None:
        clock = 0 if self.match.result else self.table.options.clock
        self._deadline = now + (clock / 1000 or math.inf)

    def _awaited(self) -> list[int]:
        return [
            seat
            for seat in ([] if self.match.result else self.match.active_seats())
            if not self._revision(member := self._players[seat])
            and self.attendance.is_expected(member)
        ]

    def _may_know(self, member: Member, other: Member) -> bool:
        """An enemy that takes time over its fire has a target, so that is not told."""
        return member.team == other.team or self.match.phase is Phase.MOTION

    def _status(self, member: Member, now: float) -> Status:
        revision, left = self._revision(member), self._deadline - now
        # Before a seat commits, the list would be a roll call of the enemies still alive.
        awaited = self._awaited() if revision else []
        known = tuple(seat for seat in awaited if self._may_know(member, self._players[seat]))
        milliseconds = None if left == math.inf else max(0, round(left * 1000))
        return Status(
            self.table.id, self.match.turn, self.match.phase, revision, known, milliseconds
        )

    def _revision(self, member: Member) -> int:
        """An owner who comes back is asked afresh. The bot's order stands if none is given."""
        sealed = None if member.seat is None else self._sealed.get(member.seat)
        if sealed is None or (sealed.by_stand_in and self.table.wires[member.id].ticket is None):
            return 0
        return sealed.order.revision

    def _update(self, member: Member, now: float) -> None:
        wire = self.table.wires[member.id]
        if member.admitted and (wire.ticket or (member.token and wire.presence is Presence.HERE)):
            self.table.tell(member, Update(self._status(member, now), self._view(member)))

    def _view(self, member: Member) -> View:
        match = self.match
        if member.seat is not None:
            return match.view(member.seat)
        self._scene = self._scene or match.scene()
        if member.team not in self._onlookers:
            self._onlookers[member.team] = Onlooker(match.setup.rules, self._opening, member.team)
        onlooker = self._onlookers[member.team]
        # Every unit so far, in order of entry, so labels do not depend on when anyone watched.
        for tally in match.state.tallies.values():
            onlooker.label(tally.first.team, tally.first.id)
        return onlooker.view(self._scene, match.turn, match.phase, match.result)
