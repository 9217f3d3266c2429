"""The lobby's settings, and the player's changes to them, which go to the server one at a time.

A command carries every option, and the server may change more than was asked. So each step is
worked out only once the roster shows the one before it, or that has been refused.
"""

import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from brg_engine.modes import MODES
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_engine.types.units import Blueprint
from brg_maps.catalog import load_rules
from brg_maps.misfits import Misfit, find_misfit
from brg_protocol.commands import Action, Choose, Configure
from brg_protocol.messages import Player, Roster
from brg_tui.model.choices import BUDGETS, cycle, nudge
from brg_tui.model.players import Players
from brg_tui.profile.preferences import MOST_UNITS

_CLOCKS = (0, 10_000, 20_000, 30_000, 60_000, 120_000, 300_000)
_AERO_LIMITS = (0, 1, 2, 3)
_PATIENCE = 3  # seconds


class Setting(NamedTuple):
    label: str
    choices: Callable[[Roster], Sequence[Any]]
    show: Callable[[Roster], str] | None = None  # if not as the value itself
    applies: Callable[[Roster], bool] = lambda _: True


def _seats(roster: Roster) -> range:
    return range(max(min(2, roster.options.open_teams), len(roster.players)), MAX_SEATS + 1)


def _has_waves(roster: Roster) -> bool:
    return MODES[roster.options.mode].waves


def _clock(roster: Roster) -> str:
    return f"{roster.options.clock / 1000:g} seconds" if roster.options.clock else "none"


def _aero_limits(roster: Roster) -> list[int | None]:
    """In order of size. None stands where the ruleset's own limit does."""
    own, chosen = roster.rules.aero_limit if roster.rules else None, roster.options.aero_limit
    limits = sorted(n for n in {*_AERO_LIMITS, own, chosen} if n is not None)
    return [None if n == own != chosen else n for n in limits] + [None] * (own is None)


def aero_limit(roster: Roster) -> int | None:
    """The table's, or else its ruleset's."""
    limit = roster.options.aero_limit
    return roster.rules.aero_limit if limit is None and roster.rules else limit


def _aeros(roster: Roster) -> str:
    limit = aero_limit(roster)
    return "no limit" if limit is None else f"{limit} a team" if limit else "none"


# A row of the lobby for each field of Options, from the top. A server of release 0.1.0 offers no
# rulesets, and has no limit on Aeros.
SETTINGS = {
    "rules": Setting("Rules", lambda r: r.rulesets, applies=lambda r: bool(r.rulesets)),
    "mode": Setting("Mode", lambda _: list(Mode)),
    "map": Setting("Map", lambda roster: roster.maps),
    "seats": Setting("Seats", _seats),
    "difficulty": Setting("Difficulty", lambda _: list(Difficulty), applies=_has_waves),
    "teams": Setting(
        "Teams", lambda _: range(2, MAX_TEAMS + 1), applies=lambda r: not _has_waves(r)
    ),
    "units": Setting("Units each", lambda _: range(1, MOST_UNITS + 1)),
    "budget": Setting("Budget", lambda _: BUDGETS),
    "aero_limit": Setting(
        "Aeros", _aero_limits, _aeros, lambda r: bool(r.rulesets) and not _has_waves(r)
    ),
    "clock": Setting("Clock", lambda _: _CLOCKS, _clock),
    "reveal": Setting(
        "Spectators",
        lambda _: (False, True),
        lambda roster: "see everything" if roster.options.reveal else "ask a team",
    ),
    "takeover": Setting(
        "Latecomers",
        lambda _: (False, True),
        lambda roster: "take over bots" if roster.options.takeover else "only watch",
        lambda roster: roster.has_controls,
    ),
}
SLOTS = tuple(f"design {n + 1}" for n in range(MOST_UNITS))


def squad_of(roster: Roster, me: Player) -> list[str | None]:
    """The design for each unit that can be chosen apart. A 0.1.0 server tells only of the first."""
    units = min(roster.options.units, MOST_UNITS)
    return [me.squad[n % len(me.squad)] for n in range(units)] if me.squad else [me.design]


def unready(roster: Roster) -> list[str]:
    """The other players whom a ready check waits for."""
    return [one.name for one in roster.players if not one.ready and one.id != roster.you]


class Step(NamedTuple):
    setting: str  # `watch`, `team`, or one of SLOTS or SETTINGS
    by: int


class _Sent(NamedTuple):
    setting: str
    before: object  # its value
    asked: object
    roster: Roster
    time: float

    def is_settled(self, roster: Roster, me: Player) -> bool:
        """A step may never show: another player can undo it, and a lost seat drops it."""
        is_overdue = roster != self.roster and time.monotonic() - self.time > _PATIENCE
        return is_overdue or _values(roster, me).get(self.setting) != self.before


class LobbyChanges:
    def __init__(self, players: Players, designs: Mapping[str, Blueprint]) -> None:
        self.designs = dict(designs)
        self._players = players
        self._waiting: deque[Action | Step] = deque()
        self._sent: _Sent | None = None
        self._refused: _Sent | None = None  # the next step goes on from it, so it bars no choice

    def ask(self, change: Action | Step) -> None:
        self._waiting.append(change)
        self.go_on()

    def go_on(self, *, refused: bool = False) -> None:
        """Call it with each piece of news."""
        roster, me = self._players.roster, self._players.me
        if roster is None or me is None or roster.begun:
            return
        if self._sent and (refused or self._sent.is_settled(roster, me)):
            self._sent, self._refused = None, self._sent if refused else None
        while self._waiting and self._sent is None:
            change, last, self._refused = self._waiting.popleft(), self._refused, None
            if not isinstance(change, Step):
                self._players.command(change)
                continue
            setting, value = change.setting, _values(roster, me).get(change.setting)
            goes_on = last and (last.setting, last.before) == (setting, value)
            start = last.asked if last and goes_on else value
            if (chosen := self._stepped(roster, change, start)) != value:
                self._sent = _Sent(setting, value, chosen, roster, time.monotonic())
                self._players.command(self._action(roster, me, setting, chosen))

    def misfit(self) -> tuple[Blueprint, Misfit] | None:
        """A design that the table rules out, among the player's or just refused to them."""
        roster, me, refused = self._players.roster, self._players.me, self._refused
        if roster is None or roster.rules is None or me is None or me in roster.spectators:
            return None
        tried = [refused.asked] if refused and refused.setting in SLOTS else []
        for name in (*tried, *(squad_of(roster, me) if me.problem else ())):
            blueprint, budget = self.designs.get(str(name)), roster.options.budget
            if blueprint and (found := find_misfit(blueprint, roster.rules, budget, load_rules())):
                return blueprint, found
        return None

    def refit(self, changed: Mapping[str, Blueprint], picked: Mapping[int, str]) -> None:
        """Takes in designs from the hangar, and fields those that were `picked`, by their slot."""
        self.designs |= changed
        roster, me = self._players.roster, self._players.me
        if roster is None or me is None or me in roster.spectators:
            return
        squad = squad_of(roster, me)
        squad += me.squad[len(squad) :]
        names = [picked.get(slot, name or "") for slot, name in enumerate(squad)]
        if picked or not changed.keys().isdisjoint(names):
            self.ask(self._fielding(names))

    def _fielding(self, names: Sequence[str]) -> Choose:
        """A seat that was taken up again may hold a design that the player no longer has."""
        return Choose(blueprints=tuple(self.designs[n] for n in names if n in self.designs))

    def _stepped(self, roster: Roster, step: Step, value: Any) -> Any:
        """A number stops at the ends, and may start from one that is not among the choices."""
        if step.setting in SETTINGS:
            choices = SETTINGS[step.setting].choices(roster)
            if type(value) is int and None not in choices:
                return nudge(sorted({*choices, value}), value, step.by)
            return cycle(choices, value, step.by)
        own = {"watch": (False, True), "team": range(1, roster.options.open_teams + 1)}
        return cycle(list(own.get(step.setting, self.designs)), value, step.by)

    def _action(self, roster: Roster, me: Player, setting: str, value: Any) -> Action:
        if setting in SLOTS:
            names = [str(name) for name in squad_of(roster, me)]
            names += me.squad[len(names) :]
            names[min(SLOTS.index(setting), len(names) - 1)] = value
            return self._fielding(names)
        if setting in ("watch", "team"):
            return Choose(**{setting: value})
        return Configure(replace(roster.options, **{setting: value}))


def _values(roster: Roster, me: Player) -> dict[str, Any]:
    own = {"watch": me in roster.spectators, "team": me.team}
    return asdict(roster.options) | own | dict(zip(SLOTS, squad_of(roster, me), strict=False))
