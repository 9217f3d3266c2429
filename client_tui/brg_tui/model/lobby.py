"""The lobby's settings, and the player's changes to them, which go to the server one at a time.

A command carries every option, and the server may change more than was asked. So each step is
worked out only once the roster shows the one before it, or that has been refused.
"""

import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from brg_engine.referee.mode import ModeDefinition
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_engine.types.units import Blueprint
from brg_protocol.commands import Action, Choose, Configure
from brg_protocol.messages import Player, Roster
from brg_tui.model.choices import BUDGETS, cycle, nudge
from brg_tui.model.players import Players

_CLOCKS = (0, 10_000, 20_000, 30_000, 60_000, 120_000, 300_000)
_PATIENCE = 3  # seconds


class Setting(NamedTuple):
    label: str
    choices: Callable[[Roster], Sequence[Any]]
    show: Callable[[Any], str] = str
    applies: Callable[[ModeDefinition], bool] = lambda _: True


def _seats(roster: Roster) -> range:
    return range(max(min(2, roster.options.open_teams), len(roster.players)), MAX_SEATS + 1)


SETTINGS = {  # a row of the lobby for each field of Options, from the top
    "mode": Setting("Mode", lambda _: list(Mode)),
    "map": Setting("Map", lambda roster: roster.maps),
    "seats": Setting("Seats", _seats),
    "difficulty": Setting("Difficulty", lambda _: list(Difficulty), applies=lambda m: m.waves),
    "teams": Setting("Teams", lambda _: range(2, MAX_TEAMS + 1), applies=lambda m: not m.waves),
    "units": Setting("Units each", lambda _: range(1, 6)),
    "budget": Setting("Budget", lambda _: BUDGETS),
    "clock": Setting(
        "Clock", lambda _: _CLOCKS, lambda ms: f"{ms / 1000:g} seconds" if ms else "none"
    ),
    "reveal": Setting(
        "Spectators", lambda _: (False, True), lambda on: "see everything" if on else "ask a team"
    ),
}


class Step(NamedTuple):
    setting: str  # `watch`, `team`, `design`, or one of SETTINGS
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


class LobbyChanges:
    def __init__(self, players: Players, designs: Mapping[str, Blueprint]) -> None:
        self._players = players
        self._designs = designs
        self._waiting: deque[Action | Step] = deque()
        self._sent: _Sent | None = None

    def ask(self, change: Action | Step) -> None:
        self._waiting.append(change)
        self.go_on()

    def go_on(self, *, refused: bool = False) -> None:
        """Call it with each piece of news."""
        roster, me = self._players.roster, self._players.me
        if roster is None or me is None or roster.begun:
            return
        if self._sent and (refused or self._sent.is_settled(roster, me)):
            self._sent = None
        while self._waiting and self._sent is None:
            change = self._waiting.popleft()
            if not isinstance(change, Step):
                self._players.command(change)
                continue
            setting, value = change.setting, _values(roster, me)[change.setting]
            if (chosen := self._stepped(roster, change, value)) != value:
                self._sent = _Sent(setting, value, roster, time.monotonic())
                self._players.command(self._action(roster, setting, chosen))

    def _stepped(self, roster: Roster, step: Step, value: Any) -> Any:
        """A number stops at the ends, and may start from one that is not among the choices."""
        if step.setting in SETTINGS:
            choices = SETTINGS[step.setting].choices(roster)
            if type(value) is int:
                return nudge(sorted({*choices, value}), value, step.by)
            return cycle(choices, value, step.by)
        teams = range(1, roster.options.open_teams + 1)
        own = {"watch": (False, True), "team": teams, "design": self._designs}
        return cycle(list(own[step.setting]), value, step.by)

    def _action(self, roster: Roster, setting: str, value: Any) -> Action:
        if setting == "design":
            return Choose(blueprints=(self._designs[value],))
        if setting in ("watch", "team"):
            return Choose(**{setting: value})
        return Configure(replace(roster.options, **{setting: value}))


def _values(roster: Roster, me: Player) -> dict[str, Any]:
    own = {"watch": me in roster.spectators, "team": me.team, "design": me.design}
    return asdict(roster.options) | own
