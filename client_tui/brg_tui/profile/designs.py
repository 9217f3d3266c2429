"""The stock designs and the player's own, as the hangar lists and saves them."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from brg_engine.errors import InputError
from brg_engine.text import NAME_COLUMNS, check_name, columns
from brg_engine.types.units import Blueprint
from brg_maps.catalog import STOCK, load_blueprint, stock_names
from brg_maps.design_file import design_file
from brg_maps.shelf import Shelf, file_stem
from brg_protocol.storage import write_atomically


@dataclass(frozen=True)
class Entry:
    key: str  # what `--design` calls it
    blueprint: Blueprint | None
    path: Path | None = None  # None for a stock design
    problem: str = ""  # why its file cannot be read


def entries(shelf: Shelf) -> list[Entry]:
    """The player's own first."""
    found = []
    for key, path in shelf.files("design").items():
        try:
            found.append(Entry(key, load_blueprint(str(path)), path))
        except InputError as error:
            found.append(Entry(key, None, path, str(error)))
    stock = zip(shelf.stock_names("design"), stock_names("design"), strict=True)
    return found + [Entry(key, load_blueprint(STOCK + name)) for key, name in stock]


def save(shelf: Shelf, blueprint: Blueprint, old: Entry | None) -> Entry:
    """Raises InputError. A renamed design's old file goes only once the new one is written."""
    key = _key_for(check_free(shelf, blueprint.name, old), old)
    path = shelf.files("design").get(key) or shelf.place_for("design", blueprint.name)
    try:
        write_atomically(path, design_file(blueprint))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if old and old.path and old.path != path:
        with suppress(OSError):
            old.path.unlink()
    return Entry(key, blueprint, path)


def check_free(shelf: Shelf, name: str, old: Entry | None) -> str:
    """The name in its final form. Raises InputError if any design but `old` has it."""
    key = _key_for(name := check_name(name), old)
    path = shelf.files("design").get(key)
    if key in shelf.stock_names("design") or path not in (None, old and old.path):
        raise InputError(f"another design is called {name}; choose another name")
    return name


def _key_for(name: str, old: Entry | None) -> str:
    """A file that its author named keeps that name."""
    return old.key if old and old.blueprint and old.blueprint.name == name else file_stem(name)


def delete(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot delete {path}: {error.strerror}") from None


def unused_name(shelf: Shelf, wanted: str) -> str:
    """The name itself or, if it is taken, the name with a number."""
    taken, stem = shelf.names("design"), wanted.rstrip("0123456789 ") or wanted
    while columns(stem) > NAME_COLUMNS - 4 or len(file_stem(stem)) > 50:
        stem = stem[:-1]
    names = (check_name(f"{stem} {number}" if number > 1 else wanted) for number in count(1))
    return next(name for name in names if file_stem(name) not in taken)
