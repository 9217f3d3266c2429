"""The replay file: gzipped JSON that holds every phase, so that it plays without the engine."""

import gzip
import re
import zlib
from pathlib import Path
from typing import Annotated, Self, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple

from brg_engine.errors import InputError, check_format
from brg_engine.geometry import cell_of
from brg_engine.modes import MODES
from brg_engine.text import is_printable, printable
from brg_engine.types.bounds import Name, Positive, Team
from brg_engine.types.gauntlet import DRONES
from brg_engine.types.records import Frame, Scene
from brg_engine.types.setup import Mode, Setup, StoredSetup, fits
from brg_engine.types.views import Result, Stoppage
from brg_protocol.storage import write_atomically

FORMAT = 1
SUFFIX = ".brg"
MAX_BYTES = 256 * 2**20  # decompressed

T = TypeVar("T")
_GZIP_MAGIC = b"\x1f\x8b"


class Replay(Struct):
    format: int
    setup: StoredSetup
    seed: Annotated[str, Meta(pattern=r"^[0-9]{1,39}$")]  # too large for most JSON readers
    opening: Scene
    frames: list[Frame]
    result: Result | None = None  # None if the match was left unfinished

    @classmethod
    def begin(cls, setup: Setup, seed: int, opening: Scene) -> Self:
        return cls(FORMAT, StoredSetup(*astuple(setup)), str(seed), opening, [])

    def add(self, frame: Frame, result: Result | None) -> None:
        self.frames.append(frame)
        self.result = result

    @property
    def turns(self) -> int:
        return self.frames[-1].turn if self.frames else 0

    @property
    def description(self) -> str:
        if self.result is None:
            outcome = "left unfinished"
        elif self.result.stoppage is Stoppage.ABORT:
            outcome = "aborted"
        else:
            outcome = f"won by team {self.result.winner}" if self.result.winner else "drawn"
        setup = self.setup
        return f"{len(setup.seats)} seats on {setup.map.name}, {outcome} after {self.turns} turns"


class _Header(Struct):
    format: object = None


class Summary(Struct, frozen=True):
    """What a list of replays shows of one."""

    map: str
    mode: Mode
    rules: str
    teams: dict[int, list[str]]  # the names of each one's seats
    turns: int
    finished: bool
    winner: int | None
    stoppage: Stoppage | None = None


class _Named(Struct):
    name: Name
    team: Team = 1


class _Setting(Struct):
    rules: _Named
    map: _Named
    seats: list[_Named]
    mode: Mode = Mode.ELIMINATION


class _Turn(Struct):
    turn: Positive


class _Winner(Struct):
    winner: Team | None
    stoppage: Stoppage | None = None


class _Outline(Struct):
    """The few fields of a replay that a summary needs. Skipping the rest is much quicker."""

    setup: _Setting
    frames: list[_Turn]
    result: _Winner | None = None


def pack_replay(replay: Replay) -> bytes:
    return gzip.compress(msgspec.json.encode(replay), compresslevel=6, mtime=0)


def write_replay(path: Path, replay: Replay) -> None:
    write_atomically(path, pack_replay(replay))


def is_replay(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return path.suffix == SUFFIX or file.read(2) == _GZIP_MAGIC
    except OSError:
        return False


def read_replay(path: Path) -> Replay:
    replay = _decode(path, Replay)
    if problem := _inconsistency(replay):
        raise InputError(f"{path}: a damaged replay: {problem}")
    return replay


def read_summary(path: Path) -> Summary:
    """Raises InputError. It checks only what it reads, so the replay may still fail to open."""
    outline = _decode(path, _Outline)
    setup, result = outline.setup, outline.result
    teams: dict[int, list[str]] = {}
    for seat in setup.seats:
        teams.setdefault(seat.team, []).append(printable(seat.name))
    return Summary(
        map=printable(setup.map.name),
        mode=setup.mode,
        rules=printable(setup.rules.name),
        teams=teams,
        turns=outline.frames[-1].turn if outline.frames else 0,
        finished=result is not None,
        winner=result.winner if result else None,
        stoppage=result.stoppage if result else None,
    )


def _decode(path: Path, kind: type[T]) -> T:
    data = _decompress(path)
    try:
        check_format(msgspec.json.decode(data, type=_Header).format, FORMAT, str(path))
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: a damaged replay: {str(error)!r:.120}") from None


def _inconsistency(replay: Replay) -> str | None:
    """What the types allow, but the viewer could not show."""
    text = msgspec.json.encode(replay).decode()
    if not is_printable(text) or re.search(r"\\[bfnrtu]", text.replace("\\\\", "")):
        return "it holds unprintable text"
    setup, scenes = replay.setup, (replay.opening, *(frame.after for frame in replay.frames))
    if not replay.opening.units:
        return "it begins with no units"
    waves = MODES[setup.mode].waves
    if waves != bool(setup.gauntlet):
        return "its waves do not match its mode"
    if not all(seat.designs or (waves and seat.team == DRONES) for seat in setup.seats):
        return "a seat has no units"
    seats, columns, rows = range(len(setup.seats)), setup.map.terrain[0], setup.map.terrain
    if replay.result and any(fate.seat not in seats for fate in replay.result.fates):
        return "its result names a seat that it does not have"
    for scene in scenes:
        for unit in scene.units:
            weapons = tuple(mount.weapon for mount in unit.mounts)
            if weapons != unit.design.weapons or unit.seat not in seats:
                return "a unit does not match its design or its seat"
            x, y = cell_of(unit.at)
            if not (unit.run or (0 <= x < len(columns) and 0 <= y < len(rows))):
                return "a unit stands off the map"
        for board in filter(None, (scene.board, *(sight.board for sight in scene.teams))):
            if board.objective and (board.objective > len(setup.map.objectives) or not board.goals):
                return "it names an objective that its map does not have"
    designs = {unit.design for scene in scenes for unit in scene.units}
    sights = (sight for scene in scenes for sight in scene.teams)
    designs |= {c.sighting.design for sight in sights for c in sight.contacts if c.sighting}
    if not all(fits(design, setup.rules) for design in designs):
        return "a design does not fit its ruleset"
    return None


def _decompress(path: Path) -> bytes:
    try:
        with gzip.open(path) as file:
            data = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: not a replay, or one that was cut short") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of 256 MiB when decompressed")
    return data
