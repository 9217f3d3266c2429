"""All that a run knows. Each step's random numbers come from the seed, so none is stored."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from brg_engine.types.rules import Rules
from brg_engine.types.units import Design
from brg_protocol.storage import read_record, write_record

FORMAT = 1
NAME = "checkpoint.json"

Share = Annotated[float, Meta(ge=0, le=1)]
Genes = tuple[Share, ...]
Score = tuple[float, float]  # damage done, and one minus damage taken


class Member(Struct, frozen=True):
    genes: Genes
    score: Score


class Plan(Struct, frozen=True):
    """What a run is fixed to from its start."""

    seed: Annotated[str, Meta(pattern=r"^[0-9]{1,39}$")]
    population: Annotated[int, Meta(ge=4)]
    units: Annotated[int, Meta(ge=1, le=64)]
    designs: Annotated[tuple[Design, ...], Meta(min_length=1)]
    rules: Rules
    opponent: str | None = None
    coevolve: bool = False
    tune: str | None = None


class Generation(Struct, frozen=True):
    hypervolume: float
    front: tuple[Score, ...]


class Checkpoint(Struct):
    format: int
    plan: Plan
    rivals: list[Genes] = field(default_factory=list)  # the bootstrap's opponents so far
    hall: list[Genes] = field(default_factory=list)  # the one it kept, then coevolution's champions
    members: list[Member] = field(default_factory=list)
    age: int = 0  # generations that the members have been bred for, in this round
    history: list[Generation] = field(default_factory=list)  # of the main run


def load(folder: Path) -> Checkpoint | None:
    return read_record(folder / NAME, Checkpoint, FORMAT, "choose another --out")


def save(folder: Path, checkpoint: Checkpoint) -> None:
    write_record(folder / NAME, checkpoint)
