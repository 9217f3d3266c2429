"""The Gauntlet's gene pool: one file, which outlasts the server and which its players share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from filelock import FileLock
from msgspec import Struct
from msgspec.structs import replace

from brg_auto.hive.breeding import SIZE, Screen, first_generation, next_generation, with_outings
from brg_engine.errors import InputError
from brg_engine.seeds import derive
from brg_engine.types.gauntlet import Gauntlet, Record
from brg_engine.types.setup import Setup
from brg_protocol.storage import read_record, write_record
from brg_server.core.outputs import MatchRecord

FORMAT = 1
NAME = "gene_pool.json"

ScreenFor = Callable[[Setup, Random], Screen]

_REMEMBERED = 128  # matches, so that one which is resumed after its end is not counted twice


class _File(Struct):
    format: int
    gauntlet: Gauntlet  # the generation that is to be played
    counted: list[str]


@dataclass
class GenePool:
    path: Path
    screen_for: ScreenFor
    _next: Gauntlet | None = None

    def read(self) -> Gauntlet | None:
        """Raises InputError. None until a generation has been played."""
        stored = _read(self.path)
        self._next = stored.gauntlet if stored else None
        return self._next

    def generation(self, seed: int) -> Gauntlet:
        """The one to play, as last read or bred, or else a random first. It opens no file."""
        self._next = self._next or first_generation(Random(derive(seed, "waves")))
        return self._next

    def breed(self, record: MatchRecord) -> None:
        """The first match to end a generation breeds the next. A later one adds to its history."""
        played, result = record.setup.gauntlet, record.result
        if not (played and result) or result.stoppage:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock")):
            pool = _read(self.path) or _File(FORMAT, played, [])
            current = pool.gauntlet
            if record.match not in pool.counted:
                rows = zip(played.waves, result.waves, strict=True)
                outings = {(wave.id, wave.genome): outing for wave, outing in rows}
                known = [(wave.id, wave.genome) for wave in current.waves]
                added = [outings.get(wave, Record()) for wave in known]
                if set(known) == outings.keys():
                    rng = Random(derive(record.seed, "breeding"))
                    screen = self.screen_for(record.setup, rng)
                    current = next_generation(current, added, rng, screen)
                else:
                    current = replace(current, waves=with_outings(current.waves, added))
                counted = [*pool.counted[1 - _REMEMBERED :], record.match]
                write_record(self.path, _File(FORMAT, current, counted))
            self._next = current


def _read(path: Path) -> _File | None:
    remedy = "restore it, or delete it to start again from random waves"
    stored = read_record(path, _File, FORMAT, remedy)
    if stored and sum(wave.genome is not None for wave in stored.gauntlet.waves) != SIZE:
        raise InputError(f"{path}: damaged; {remedy}")
    return stored
