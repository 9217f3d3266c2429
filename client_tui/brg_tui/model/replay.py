"""A replay being watched: where it stands, through whose eyes, and how fast it runs."""

import re

from msgspec.structs import replace

from brg_engine.scenes import Onlooker
from brg_engine.types.views import Briefing, Phase, View
from brg_protocol.messages import NO_MATCH, Start, Status, Update
from brg_protocol.replay import Replay
from brg_tui.model.battle import Battle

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

    @property
    def length(self) -> int:
        return len(self.replay.frames)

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
        if not self.played:
            return {}
        seats, onlooker = self.replay.setup.seats, self.onlooker
        return {
            onlooker.label(seats[seat].team, order.unit): self._reworded(
                order.reason, seats[seat].team
            )
            for seat, orders in self.replay.frames[self.played - 1].orders.items()
            if seat < len(seats) and onlooker.team in (None, seats[seat].team)
            for order in orders.units
            if order.reason
        }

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
