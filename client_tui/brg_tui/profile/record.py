"""The player's record: every battle, every campaign run, and the best result of each mission.

It is reached as `profile.record`:

    record.enter_battle(battle_entry(match_id, BattleKind.CAMPAIGN, briefing, result, "Veteran"))
    record.enter_run(RunEntry(run_id, "4711", False, "normal", 9, 1200, True, ("Ada", "Bo")))
    is_best = record.enter_mission(MissionEntry("bridge", "The Bridge", 3, 5, 900), replay_path)
    best = record.mission_bests()["bridge"]

Every method raises InputError, in words fit to show, if the file is damaged, newer than this
release or out of reach. The file is then left as it is, and the caller should go on without it.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from filelock import FileLock, Timeout
from msgspec import Meta, Struct
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.types.views import Briefing, Result
from brg_protocol.storage import read_record, write_atomically

FORMAT = 1
GOLD = 3
_LOCK_SECONDS = 5

_Count = Annotated[int, Meta(ge=0, lt=2**53)]
_Score = Annotated[int, Meta(gt=-(2**53), lt=2**53)]


class BattleKind(StrEnum):
    SKIRMISH = "skirmish"
    GAUNTLET = "gauntlet"
    LAN = "lan"
    CAMPAIGN = "campaign"
    MISSION = "mission"


class Verdict(StrEnum):
    WON = "won"
    LOST = "lost"
    DRAWN = "drawn"


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The record fills in both of these."""

    when: Annotated[int, Meta(ge=0, lt=2**34)] = 0  # seconds since 1970
    replay: str = ""  # within the profile's folder, unless it is absolute


class Fielded(Struct, frozen=True):
    """One of the player's units in one battle."""

    design: str  # its name as it is shown
    kills: _Count
    losses: _Count


class BattleEntry(Entry, frozen=True):
    id: str  # the same whenever this battle is entered, and never another battle's
    kind: BattleKind
    opponent: str  # as it is shown, such as "Veteran"; results are grouped by it
    verdict: Verdict
    units: tuple[Fielded, ...]
    map: str = ""
    turns: _Count = 0
    generation: _Count = 0  # of the Gauntlet's waves
    others: tuple[str, ...] = ()  # further opponents

    @property
    def opponents(self) -> tuple[str, ...]:
        return self.opponent, *self.others

    @property
    def kills(self) -> int:
        return sum(unit.kills for unit in self.units)

    @property
    def losses(self) -> int:
        return sum(unit.losses for unit in self.units)


class RunEntry(Entry, frozen=True):
    id: str  # of this run, and so not the seed, which can be played again
    seed: str  # as a player would type it
    daily: bool
    difficulty: str
    battles_won: _Count
    score: _Score
    won: bool
    squad: tuple[str, ...]  # the units' names


class MissionEntry(Entry, frozen=True):
    id: str  # of the mission, whose attempts all share it
    title: str
    medal: Annotated[int, Meta(ge=0, le=GOLD)]  # none, bronze, silver or gold
    turns: _Count
    score: _Score

    @property
    def rank(self) -> tuple[int, int, int]:
        """The higher, the better."""
        return self.medal, self.score, -self.turns


class Entries(Struct):
    """The whole file. Each list has its oldest entry first."""

    format: int = FORMAT
    battles: list[BattleEntry] = msgspec.field(default_factory=list)
    runs: list[RunEntry] = msgspec.field(default_factory=list)
    missions: list[MissionEntry] = msgspec.field(default_factory=list)


_E = TypeVar("_E", BattleEntry, RunEntry, MissionEntry)


def battle_entry(
    id: str, kind: BattleKind, briefing: Briefing, result: Result, opponent: str, *others: str
) -> BattleEntry:
    """How a match went for the seat that got this briefing."""
    verdicts = {None: Verdict.DRAWN, briefing.team: Verdict.WON}
    units = tuple(
        Fielded(fate.design, fate.kills, max(fate.losses, int(fate.lost_on is not None)))
        for fate in result.fates
        if fate.seat == briefing.seat
    )
    verdict = verdicts.get(result.winner, Verdict.LOST)
    generation = briefing.gauntlet.generation if briefing.gauntlet else 0
    return BattleEntry(
        id, kind, opponent, verdict, units, briefing.map.name, result.turns, generation, others
    )


class PlayerRecord:
    """It holds nothing in memory, so several windows can share one folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self.path = self._folder / "record.json"

    def read(self) -> Entries:
        remedy = "restore it from a copy, or move it away to start a new record"
        try:
            return read_record(self.path, Entries, FORMAT, remedy) or Entries()
        except OSError as error:
            raise InputError(f"cannot read {self.path}: {error.strerror}") from None

    def enter_battle(self, battle: BattleEntry, replay: Path | None = None) -> None:
        """A battle that is entered again counts once, but gains the replay if it had none."""
        with self._changing() as entries:
            _enter_once(entries.battles, self._stamped(battle, replay))

    def enter_run(self, run: RunEntry, replay: Path | None = None) -> None:
        """A run that is entered again counts once. The replay is that of its last battle."""
        with self._changing() as entries:
            _enter_once(entries.runs, self._stamped(run, replay))

    def enter_mission(self, attempt: MissionEntry, replay: Path | None = None) -> bool:
        """Keeps the attempt if it is the mission's best, and says whether it is a new best.

        Medals are compared first, then scores, then turns. This enters no battle.
        """
        with self._changing() as entries:
            best = _find(entries.missions, attempt.id)
            if best and attempt.rank > best.rank:
                entries.missions.remove(best)
            if not best or attempt.rank >= best.rank:
                _enter_once(entries.missions, self._stamped(attempt, replay))
        return not best or attempt.rank > best.rank

    def mission_bests(self) -> dict[str, MissionEntry]:
        """By id. A list of missions should ask this once, since every call reads the file."""
        return {best.id: best for best in self.read().missions}

    def replay_of(self, entry: Entry) -> Path | None:
        """Where its replay was saved. The file may have been deleted since."""
        return self._folder / entry.replay if entry.replay else None

    def _stamped(self, entry: _E, replay: Path | None) -> _E:
        """Raises ValueError for an entry that could not be read back."""
        if replay and (replay := replay.absolute()).is_relative_to(self._folder):
            replay = replay.relative_to(self._folder)  # so that the folder can be moved
        link = replay.as_posix() if replay else entry.replay
        entry = replace(entry, when=entry.when or int(time.time()), replay=link)
        return msgspec.json.decode(msgspec.json.encode(entry), type=type(entry))

    @contextmanager
    def _changing(self) -> Iterator[Entries]:
        try:
            with FileLock(self._folder / "locks" / "record", timeout=_LOCK_SECONDS):
                yield (entries := self.read())
                write_atomically(self.path, msgspec.json.encode(entries))
        except Timeout:
            raise InputError(f"cannot write {self.path}: another window is holding it") from None
        except OSError as error:
            raise InputError(f"cannot write {self.path}: {error.strerror}") from None


def _find(entries: list[_E], id: str) -> _E | None:
    return next((entry for entry in entries if entry.id == id), None)


def _enter_once(entries: list[_E], new: _E) -> None:
    old = _find(entries, new.id)
    if old is None:
        entries.append(new)
    elif not old.replay:
        entries[entries.index(old)] = replace(old, replay=new.replay)
