"""Unsaved work, kept on disk so that it outlives a crash. Each open editor has its own draft."""

import os
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from filelock import FileLock, Timeout
from msgspec import Struct

from brg_engine.errors import InputError
from brg_maps.map_checks import grid_problems
from brg_protocol.storage import read_record, write_record
from brg_tui.model.editing.files import Work
from brg_tui.model.editing.sketch import Sketch
from brg_tui.model.editing.things import places

FORMAT = 1


class Draft(Struct, frozen=True):
    format: int
    sketch: Sketch
    saved: Sketch  # the rest are the fields of its `Work`
    path: str | None  # with %-escapes, since a file's name need not be text
    digest: str
    source: str

    def __post_init__(self) -> None:
        if b"\0" in unquote_to_bytes(self.path or ""):
            raise ValueError("no file has that name")
        for sketch in (self.sketch, self.saved):
            if any(grid_problems(sketch.terrain, sketch.height)) or not sketch.height:
                raise ValueError("the ground is not whole")
            if not all(map(sketch.holds, places(sketch).values())):
                raise ValueError("something lies off the map")
            for unit in (*sketch.terms.units, *sketch.terms.enemies) if sketch.terms else ():
                sketch.mission.design_of(unit)  # or it could not be drawn

    @property
    def work(self) -> Work:
        path = Path(os.fsdecode(unquote_to_bytes(self.path))) if self.path else None
        return Work(self.saved, path, self.digest, self.source)


class Left(NamedTuple):
    """A draft that no editor has open."""

    file: Path
    when: datetime
    draft: Draft | None
    problem: str = ""  # why it cannot be read

    def discard(self) -> None:
        """Raises InputError."""
        keeper = Keeper(self.file.parents[1], self.file)
        try:
            self.file.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot delete {self.file}: {error.strerror}") from None
        finally:
            keeper.close()


class Keeper:
    """Holds one draft's file against other editors, until `close` or the end of the process."""

    def __init__(self, folder: Path, file: Path | None = None) -> None:
        """With no `file`, it takes a new one. Raises InputError if an editor has that one."""
        self.file = file or folder / "drafts" / f"{secrets.token_hex(6)}.json"
        self._lock = _lock_of(self.file)
        if file:
            try:
                self._lock.acquire()
            except Timeout:
                raise InputError("that draft is open in another window") from None
            except OSError:  # `keep` will tell
                pass

    def keep(self, work: Work, sketch: Sketch) -> None:
        """A sketch that is as it was saved needs no draft. Raises OSError."""
        if sketch == work.sketch:
            self.file.unlink(missing_ok=True)
            return
        if not self._lock.is_locked:
            self._lock.acquire()
        path = quote(bytes(work.path)) if work.path else None
        write_record(self.file, Draft(FORMAT, sketch, work.sketch, path, work.digest, work.source))

    def close(self) -> None:
        self._lock.release()
        with suppress(OSError):
            if not self.file.exists():
                Path(self._lock.lock_file).unlink()


def left_drafts(folder: Path) -> list[Left]:
    """The latest first. One that cannot be read is listed too, and stays as it is."""
    found = []
    for file in (folder / "drafts").glob("*.json"):
        with suppress(OSError), _lock_of(file):  # a Timeout is an OSError
            when = datetime.fromtimestamp(file.stat().st_mtime)
            try:
                found.append(Left(file, when, read_record(file, Draft, FORMAT, "delete it")))
            except InputError as error:
                found.append(Left(file, when, None, str(error)))
    return sorted(found, key=lambda left: left.when, reverse=True)


def draft_of(folder: Path, work: Work) -> Left | None:
    """The latest that was left of the same file."""

    def is_of_it(draft: Draft) -> bool:
        if work.path and (path := draft.work.path):
            return os.path.realpath(path) == os.path.realpath(work.path)
        is_copy = draft.path is None and draft.saved.kind == work.sketch.kind
        return is_copy and bool(work.source) and draft.source == work.source

    return next((left for left in left_drafts(folder) if left.draft and is_of_it(left.draft)), None)


def _lock_of(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), blocking=False)
