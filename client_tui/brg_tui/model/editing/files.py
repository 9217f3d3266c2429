"""Opens a sketch and saves it as the ordinary file. Nothing that a file held is ever lost."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path

from brg_engine.errors import InputError
from brg_engine.text import check_name, slug
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint
from brg_maps.catalog import DEFAULT_MAP, is_random, locate, stock_files
from brg_maps.document import read_document
from brg_maps.map_file import MapFile, map_file_text, parse_map
from brg_maps.mission_file import MissionFile, mission_file_text, parse_mission
from brg_maps.schema import fit, likeliest
from brg_maps.shelf import Shelf, file_stem
from brg_protocol.storage import write_atomically
from brg_tui.model.editing.flaws import fatal_flaws
from brg_tui.model.editing.sketch import UNTITLED, Sketch, sketch_of_map, sketch_of_mission

SUFFIX = ".toml"


@dataclass
class Work:
    """A sketch as it was opened or last saved, and the file that it belongs in."""

    sketch: Sketch
    path: Path | None = None  # None until it has one of its own, as a stock file never is
    digest: str = ""  # of the text that the editor would write for what that file held
    source: str = ""  # the name of the stock file that it began as

    def save(self, sketch: Sketch, path: Path) -> Path | None:
        """Returns where it kept the old file, if that held more than the editor knew of.

        Comments, a layout made by hand and changes made meanwhile all count. Raises InputError.
        """
        if flaws := fatal_flaws(sketch):
            raise InputError(f"the file would not open: {flaws[0].message}")
        target, text = Path(os.path.realpath(path)), text_of(sketch)
        if is_stock(target):
            raise InputError("a stock file is never overwritten; save it under another name")
        try:
            copy = self._replace(target, text)
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        self.sketch, self.path, self.digest = sketch, path, _digest(text)
        return copy

    def _replace(self, target: Path, text: bytes) -> Path | None:
        if not target.exists():
            write_atomically(target, text)
            return None
        with target.open("r+b") as file:  # which fails for a file that is marked read-only
            old, mode, copy = file.read(), target.stat().st_mode, None
        if old != text and _digest(old) != self.digest:
            names = (target.with_name(f"{target.name}.{n}.bak") for n in count(1))
            copy = next(name for name in names if not os.path.lexists(name))
            write_atomically(copy, old)
            shutil.copymode(target, copy)
        write_atomically(target, text)
        with suppress(OSError):  # some disks have no modes
            target.chmod(mode)
        return copy

    def suggested_name(self, shelf: Shelf, sketch: Sketch) -> str:
        """One that `place_for` would take, or none for a sketch that has no name yet."""
        if sketch.title == UNTITLED:
            return ""
        is_copy = self.source and sketch.title == self.sketch.title
        stem = f"my-{self.source}" if is_copy else sketch.title
        for name in (stem, *(f"{stem[:20]} {number}" for number in range(2, 100))):
            with suppress(InputError):
                place_for(shelf, sketch.kind, name)
                return name
        return ""


def open_work(path: Path) -> Work:
    """Raises InputError."""
    document = read_document(path)
    record = likeliest(document, (MapFile, MissionFile, Blueprint, Rules))
    if record is MapFile:
        sketch = sketch_of_map(parse_map(document), fit(document, MapFile).about)
    elif record is MissionFile:
        sketch = sketch_of_mission(parse_mission(document))
    else:
        raise InputError(f"{path}: not a map or a mission, which are all that the editor opens")
    if is_stock(path):
        return Work(sketch, source=path.stem)
    return Work(sketch, path.absolute(), _digest(text_of(sketch)))


def titled(sketch: Sketch, name: str) -> Sketch:
    """One that has no name yet takes its file's, if that will do."""
    with suppress(InputError):
        if sketch.title == UNTITLED:
            return sketch.named(check_name(name))
    return sketch


def text_of(sketch: Sketch) -> bytes:
    if sketch.terms:
        return mission_file_text(sketch.mission).encode()
    return map_file_text(sketch.map, sketch.about).encode()


def is_stock(path: Path) -> bool:
    folder = locate("map", DEFAULT_MAP).resolve().parents[1]
    return Path(os.path.realpath(path)).is_relative_to(folder)


def is_path(typed: str) -> bool:
    return typed.strip().lower().endswith(SUFFIX)


def place_for(shelf: Shelf, kind: str, typed: str) -> Path:
    """A new file, for a name among the user's own or for a path. Raises InputError."""
    if is_path(typed):
        path = Path(os.path.expanduser(typed.strip())).absolute()  # noqa: PTH111 (any user)
        if is_stock(path):
            raise InputError("that folder is for the stock files; choose another")
        if os.path.lexists(path):
            raise InputError("that file exists already; choose another name")
        return path
    name = check_name(typed)
    path = shelf.place_for(kind, name)
    if slug(name) in stock_files(kind) or is_random(name):
        raise InputError(f"a stock {kind} is called {name}; choose another name")
    if file_stem(name) in shelf.files(kind) or os.path.lexists(path):
        raise InputError(f"you have a {kind} called {name} already; choose another name")
    return path


def _digest(text: bytes) -> str:
    return sha256(text).hexdigest()
