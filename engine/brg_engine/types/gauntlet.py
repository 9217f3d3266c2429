"""The Gauntlet's waves: their genomes, their descent, and how they have fared."""

from enum import StrEnum
from operator import add
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

from brg_engine.types.bounds import Amount, Percent, Positive

PLAYERS, DRONES = 1, 2  # the teams
HIVE, HIVE_NAME = "hive", "The hive"  # the drones' bot, and their seat
MAX_WAVES = 16
MAX_DRONES = 24  # in a wave
MAX_ANCESTRY = 24  # generations that a genealogy shows

Serial = Annotated[int, Meta(ge=1, lt=2**31)]


class Difficulty(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class Move(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    STRAIGHT = "straight"
    TOWARD = "toward"  # the player


class Aim(StrEnum):
    AHEAD = "ahead"
    ADVANCE = "advance"  # along the line on which the wave entered
    PLAYER = "player"


class Behavior(Struct, frozen=True):
    move: Move
    aim: Aim
    turns: Positive


class Entry(Struct, frozen=True):
    place: Percent  # along the edge
    interval: Annotated[int, Meta(ge=0, le=3)]  # quarter turns between drones
    offset: Annotated[int, Meta(ge=-4, le=4)]  # cells between them


class DroneGenome(Struct, frozen=True):
    entry: Entry
    behaviors: Annotated[tuple[Behavior, ...], Meta(min_length=1, max_length=64)]


class Origin(StrEnum):
    DOMINANT = "dominant"
    MUTANT = "mutant"
    CROSSBREED = "crossbreed"
    NEW = "new"


class Record(Struct, frozen=True):
    """Totals, over one outing or over many."""

    drones: Amount = 0
    harm: Amount = 0  # thousandths of a kill: see `modes/gauntlet.py`
    survival: Amount = 0  # turns
    damage: Amount = 0
    kills: Amount = 0  # last blows
    shot_down: Amount = 0

    def __add__(self, other: "Record") -> "Record":
        return Record(*map(add, astuple(self), astuple(other)))


class Wave(Struct, frozen=True):
    id: Serial
    origin: Origin
    parents: Annotated[tuple[Serial, ...], Meta(max_length=2)] = ()
    record: Record = Record()
    genome: DroneGenome | None = None  # told only to the drones' own seat


Generation = Annotated[tuple[Wave, ...], Meta(min_length=1, max_length=MAX_WAVES)]


class Gauntlet(Struct, frozen=True):
    generation: Serial
    waves: Generation  # in the order in which they come
    drones: Annotated[int, Meta(ge=0, le=MAX_DRONES)] = 0  # in each
    # Earlier generations, the oldest first, and each with its best first.
    ancestry: Annotated[tuple[Generation, ...], Meta(max_length=MAX_ANCESTRY)] = ()

    def known_to(self, team: int) -> "Gauntlet":
        if team == DRONES:
            return self
        return replace(self, waves=tuple([replace(wave, genome=None) for wave in self.waves]))
