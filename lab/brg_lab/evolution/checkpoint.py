"""All that a run knows. Each step's random numbers come from the seed, so none is stored."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from filelock import FileLock, Timeout
from msgspec import Meta, Struct, field

from brg_engine.errors import InputError
from brg_engine.seeds import SEED_BITS
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design
from brg_lab.evolution.starts import trainers
from brg_maps.catalog import DEFAULT_BUDGET, load_rules, stock_designs
from brg_protocol.storage import read_record, write_record

FORMAT = 1
NAME = "checkpoint.json"
_OUTPUTS = ("front*", "attack.*", "balanced.*", "evasive.*", "opponent.toml")  # of the report
# Each takes about ten minutes on two cores. The bots that are tuned think for much longer.
_POPULATION, _GENERATIONS, _UNITS = 30, 40, 6
_TUNING_POPULATION, _TUNING_GENERATIONS, _TUNING_UNITS = 20, 20, 5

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

    @property
    def usual_generations(self) -> int:
        return _TUNING_GENERATIONS if self.tune else _GENERATIONS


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


@contextmanager
def held_run(folder: Path, flags: dict[str, Any]) -> Iterator[Checkpoint]:
    """The folder's run, or a new one. `flags` has the plan's fields that were given."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock", blocking=False).acquire()
    except Timeout:
        raise InputError(f"another run is using {folder}; choose another --out") from None
    except OSError as error:
        raise InputError(f"cannot use {folder} ({error.strerror}); choose another --out") from None
    with lock:
        if stored := load(folder):
            if changed := [name for name in flags if flags[name] != getattr(stored.plan, name)]:
                raise InputError(
                    f"the run in {folder} has a different --{changed[0]}; "
                    "leave that out to go on with it, or choose another --out"
                )
        elif taken := [path for pattern in _OUTPUTS for path in folder.glob(pattern)]:
            raise InputError(f"{taken[0]} would be overwritten; choose another --out")
        yield stored or Checkpoint(FORMAT, _new_plan(flags))


def _new_plan(flags: dict[str, Any]) -> Plan:
    rules, tuning = flags.get("rules") or load_rules(), "tune" in flags
    defaults: dict[str, Any] = {
        "seed": str(secrets.randbits(SEED_BITS)),
        "population": _TUNING_POPULATION if tuning else _POPULATION,
        "units": _TUNING_UNITS if tuning else _UNITS,
        "designs": stock_designs(rules, DEFAULT_BUDGET) if tuning else trainers(rules),
        "rules": rules,
    }
    return Plan(**defaults | flags)
