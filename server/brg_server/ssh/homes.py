"""Visitors' folders: a lasting one for each SSH key, and a temporary one for each guest."""

import hmac
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from brg_protocol.client.tokens import plant_secret
from brg_server.ssh.limits import REPLAY_BYTES


class Home(NamedTuple):
    folder: Path
    is_kept: bool


class Homes:
    def __init__(self, folder: Path, most: int, seed: bytes) -> None:
        """Clears away what guests left when the last server was killed. Raises OSError.

        Each visitor's secret is made from `seed`, so a rating or a ban outlasts their home.
        """
        self._seed = seed
        self._kept, self._temporary, self._most = folder / "homes", folder / "guests", most
        self._in_use: set[Path] = set()
        shutil.rmtree(self._temporary, ignore_errors=True)
        self._kept.mkdir(exist_ok=True)
        self._temporary.mkdir(exist_ok=True)

    @contextmanager
    def opened(self, key: str | None, identity: str) -> Iterator[Home]:
        with self._found(key) as home:
            plant_secret(home.folder, hmac.new(self._seed, identity.encode(), "sha256").hexdigest())
            yield home

    @contextmanager
    def _found(self, key: str | None) -> Iterator[Home]:
        """A new key gets a temporary home too, if there is no room for more. Raises OSError."""
        if key and ((self._kept / key).is_dir() or self._make_room()):
            with self._lasting(self._kept / key) as folder:
                yield Home(folder, is_kept=True)
        else:
            with tempfile.TemporaryDirectory(dir=self._temporary, ignore_cleanup_errors=True) as at:
                yield Home(Path(at), is_kept=False)

    @contextmanager
    def _lasting(self, folder: Path) -> Iterator[Path]:
        folder.mkdir(0o700, exist_ok=True)
        os.utime(folder)
        shutil.rmtree(folder / "locks", ignore_errors=True)  # each name ever used would leave one
        self._in_use.add(folder)
        try:
            yield folder
        finally:
            self._in_use.discard(folder)
            trim_replays(folder)
            if not (_has_work(folder) or any(folder.glob("settings*"))):
                shutil.rmtree(folder, ignore_errors=True)  # or strangers would crowd players out

    def _make_room(self) -> bool:
        """Only a home with no design and no replay gives way, the longest unused first."""
        homes = [home for home in self._kept.iterdir() if home.is_dir()]
        if len(homes) < self._most:
            return True
        for home in sorted(set(homes) - self._in_use, key=lambda home: home.stat().st_mtime):
            if not _has_work(home):
                shutil.rmtree(home)
                return True
        return False


def _has_work(home: Path) -> bool:
    return any(home.glob("designs/*")) or any(home.glob("replays/*"))


def trim_replays(home: Path) -> None:
    """Keeps the latest that fit in a visitor's allowance."""
    room = REPLAY_BYTES
    with suppress(OSError):
        replays = [(path.stat(), path) for path in home.glob("replays/*")]
        for status, path in sorted(replays, key=lambda pair: pair[0].st_mtime, reverse=True):
            room -= status.st_size
            if room < 0:
                path.unlink()
