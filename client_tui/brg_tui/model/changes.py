"""The player's changes in a lobby, which go to the server one at a time.

A command carries every option, and the server may change more than was asked. So each step is
worked out only once the roster shows the one before it, or that has been refused.
"""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_engine.types.units import Blueprint
from brg_protocol.commands import Action, Choose, Configure
from brg_protocol.messages import Player, Roster
from brg_tui.form import BUDGETS, cycle, nudge
from brg_tui.model.company import Company

_CLOCKS = (0, 10_000, 20_000, 30_000, 60_000, 120_000, 300_000)
_PATIENCE = 3  # seconds


class Step(NamedTuple):
    setting: str  # `watch`, `team`, `design`, or a field of the options
    by: int


class _Sent(NamedTuple):
    setting: str
    before: object  # its value
    roster: Roster
    time: float

    def is_settled(self, roster: Roster, me: Player) -> bool:
        """A step may never show: another player can undo it, and a lost seat drops it."""
        is_overdue = roster != self.roster and time.monotonic() - self.time > _PATIENCE
        return is_overdue or _values(roster, me)[self.setting] != self.before


class Changes:
    def __init__(self, company: Company, designs: Mapping[str, Blueprint]) -> None:
        self._company = company
        self._designs = designs
        self._waiting: deque[Action | Step] = deque()
        self._sent: _Sent | None = None

    def ask(self, change: Action | Step) -> None:
        self._waiting.append(change)
        self.go_on()

    def go_on(self, *, refused: bool = False) -> None:
        """Call it with each piece of news."""
        roster, me = self._company.roster, self._company.me
        if roster is None or me is None or roster.begun:
            return
        if self._sent and (refused or self._sent.is_settled(roster, me)):
            self._sent = None
        while self._waiting and self._sent is None:
            change = self._waiting.popleft()
            if not isinstance(change, Step):
                self._company.command(change)
                continue
            setting, value = change.setting, _values(roster, me)[change.setting]
            move = nudge if type(value) is int and setting != "team" else cycle
            if (chosen := move(self._choices(roster)[setting], value, change.by)) != value:
                self._sent = _Sent(setting, value, roster, time.monotonic())
                self._company.command(self._action(roster, setting, chosen))

    def _choices(self, roster: Roster) -> dict[str, Sequence[Any]]:
        options = roster.options
        return {
            "watch": (False, True),
            "team": range(1, options.open_teams + 1),
            "design": list(self._designs),
            "mode": list(Mode),
            "map": roster.maps,
            "seats": range(max(min(2, options.open_teams), len(roster.players)), MAX_SEATS + 1),
            "difficulty": list(Difficulty),
            "teams": range(2, MAX_TEAMS + 1),
            "units": sorted({*range(1, 6), options.units}),
            "budget": sorted({*BUDGETS, options.budget}),
            "clock": sorted({*_CLOCKS, options.clock}),
            "reveal": (False, True),
        }

    def _action(self, roster: Roster, setting: str, value: Any) -> Action:
        if setting == "design":
            return Choose(blueprints=(self._designs[value],))
        if setting in ("watch", "team"):
            return Choose(**{setting: value})
        return Configure(replace(roster.options, **{setting: value}))


def _values(roster: Roster, me: Player) -> dict[str, Any]:
    own = {"watch": me in roster.spectators, "team": me.team, "design": me.design}
    return asdict(roster.options) | own
