"""A replay being watched: where it stands, through whose eyes, and how fast it runs."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from brg_engine.scenes import Onlooker
from brg_engine.types.orders import BotFault, Order
from brg_engine.types.rules import Tactic
from brg_engine.types.views import Briefing, Phase, View
from brg_protocol.messages import NO_MATCH, Start, Status, Update
from brg_protocol.replay import Replay
from brg_tui.model.battle import Battle
from brg_tui.model.turning_point import turning_point

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)


class ReplayPosition:
    """`played` counts the phases that have been played."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.played = 0
        self.playing = True
        self.speed: float = 1
        self.teams = [None, *sorted({unit.team for unit in replay.opening.units})]
        self.onlooker = Onlooker(replay.setup.rules, replay.opening, None, replay.result)
        setup = replay.setup
        briefing = Briefing(
            setup.rules, setup.map, setup.mode, 0, setup.seats[0].team, 0, setup.gauntlet
        )
        start = Start(NO_MATCH, briefing, tuple(seat.name for seat in setup.seats), spectator=True)
        self.battle = Battle(start, self._update(0))
        self.turning_point = turning_point(replay)
        self.seek(0)

    @property
    def length(self) -> int:
        return len(self.replay.frames)

    @property
    def turn(self) -> int:
        """The one whose phase comes next, or else the last."""
        return min(self.played, max(0, self.length - 1)) // 2 + 1

    def start_of(self, turn: int) -> int:
        """The position at which this turn is about to be played."""
        return 2 * (turn - 1)

    def tick(self, seconds: float) -> bool:
        if self.battle.tick(seconds * self.speed):
            return True
        if not self.playing:
            return False
        self.playing = self.played < self.length
        self.step()
        return True

    def step(self) -> None:
        """Plays the next phase, with its animation."""
        if self.played < self.length:
            self.battle.catch_up()
            self.played += 1
            self.battle.hear(self._update(self.played))

    def seek(self, position: int) -> None:
        self.played = max(0, min(self.length, position))
        self.battle.rewind(map(self._update, range(self.played + 1)))

    def pause_at_turning_point(self) -> None:
        if self.turning_point:
            self.playing = False
            self.seek(self.start_of(self.turning_point.turn))

    def look_through(self, team: int | None) -> None:
        replay = self.replay
        self.onlooker = Onlooker(replay.setup.rules, replay.opening, team, replay.result)
        self.seek(self.played)

    def team_view(self) -> tuple[Briefing, View]:
        """That of the team being looked through or else of the unit being followed."""
        unit = self.battle.unit
        team = self.onlooker.team or (unit.team if unit else self.battle.briefing.team)
        onlooker = Onlooker(self.replay.setup.rules, self.replay.opening, team)
        return replace(self.battle.briefing, team=team), self._update(self.played, onlooker).view

    def reasons(self) -> dict[str, str]:
        """Why each unit did what led to this position, for the units that this view may ask."""
        return {
            label: self._reworded(order.reason, team)
            for label, team, order in self._orders(self.played - 1)
            if order.reason
        }

    def faults(self) -> list[tuple[str, BotFault]]:
        """The users' bots that were made to hold in the phase that led here, by name."""
        return self._faults(self.played - 1) if self.played else []

    @property
    def faulty(self) -> list[int]:
        """The positions that have `faults`."""
        return [frame + 1 for frame in range(self.length) if self._faults(frame)]

    def pause_at_fault(self) -> None:
        """At this position's, or else the next, or else the first. There must be one."""
        self.playing, faulty = False, self.faulty
        self.seek(next((position for position in faulty if position >= self.played), faulty[0]))

    def _faults(self, frame: int) -> list[tuple[str, BotFault]]:
        seats = self.replay.setup.seats
        return [
            (seats[seat].name, orders.fault)
            for seat, orders in self.replay.frames[frame].orders.items()
            if orders.fault and seat < len(seats) and self.onlooker.team in (None, seats[seat].team)
        ]

    def tactics(self) -> dict[str, Tactic]:
        """What those units chose with their latest move."""
        moved = self._orders((self.played - 1) // 2 * 2)
        return {label: order.tactic for label, _, order in moved if order.tactic}

    def _orders(self, frame: int) -> Iterator[tuple[str, int, Order]]:
        """Each with its unit's label and team."""
        seats, onlooker = self.replay.setup.seats, self.onlooker
        for seat, orders in self.replay.frames[frame].orders.items() if frame >= 0 else ():
            if seat < len(seats) and onlooker.team in (None, team := seats[seat].team):
                yield from ((onlooker.label(team, o.unit), team, o) for o in orders.units)

    def _reworded(self, reason: str, team: int) -> str:
        """A reason uses its own team's letters for enemies, and a view of everything has others."""
        if self.onlooker.team or self.replay.result is None:
            return reason
        labels = {
            tag: self.onlooker.label(fate.team, fate.unit)
            for fate in self.replay.result.fates
            for namer, tag in fate.tags
            if namer == team
        }
        return re.sub(r"\b[A-Z]{1,2}\b", lambda word: labels.get(word[0], word[0]), reason)

    def _update(self, position: int, onlooker: Onlooker | None = None) -> Update:
        replay = self.replay
        scene = replay.frames[position - 1].after if position else replay.opening
        result = replay.result if position == self.length else None
        turn, phase = position // 2 + 1, (Phase.MOTION, Phase.FIRE)[position % 2]
        if result:
            turn, phase = result.turns, Phase.OVER
        view = (onlooker or self.onlooker).view(scene, turn, phase, result)
        return Update(Status(NO_MATCH, turn, phase, 0, (), None), view)
