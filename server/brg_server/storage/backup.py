"""Packs a data folder into one archive, while its server goes on running."""

import sqlite3
import tarfile
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from brg_server.storage import data, history

# The journal goes first. A match that ends meanwhile is then in it, and is filed again harmlessly.
_DATABASES = (data.JOURNAL, history.NAME)
_PASSING = (
    *("lock", "*.lock", "locks/*", ".*.part", data.WHEREABOUTS),
    *(f"{name}*" for name in _DATABASES),
)


def write_backup(folder: Path, out: IO[bytes]) -> None:
    """A gzipped tar, whose paths start inside the folder. Raises OSError or sqlite3.Error."""
    with tarfile.open(fileobj=out, mode="w:gz", compresslevel=1) as archive:
        for name in (name for name in _DATABASES if (folder / name).exists()):
            with TemporaryDirectory() as spare:
                copy = Path(spare, name)
                copy.touch(0o600)
                with (
                    closing(sqlite3.connect(folder / name)) as live,
                    closing(sqlite3.connect(copy)) as db,
                ):
                    live.backup(db)
                archive.add(copy, name)
        for path in sorted(folder.rglob("*")):
            if path.is_file() and not any(map(path.match, _PASSING)):
                with suppress(FileNotFoundError), path.open("rb") as file:
                    name = path.relative_to(folder).as_posix()
                    archive.addfile(archive.gettarinfo(arcname=name, fileobj=file), file)
