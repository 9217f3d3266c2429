"""Runs a Python bot's file, with every source of chance seeded, and makes its bot."""

import random
import sys
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from brg_auto.bot import Bot
from brg_auto.decider import Decider
from brg_auto.outside.checks import PLANS, is_stock, misspellings, why_idle
from brg_engine.types.events import Burned, Destroyed, Fired, Moved, News, Resupplied
from brg_engine.types.orders import Fly, Forward, Jump, Order, Reverse, Shot, Turn
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, Contact
from brg_maps.document import read_text

_ENTRY, _PACKAGE = "__bot__", "__folder__"
_EVENTS = Burned, Destroyed, Fired, Moved, News, Resupplied
_RECORDS: tuple[Any, ...] = Unit, Contact, Order, Shot, Turn, Forward, Reverse, Jump, Fly, *_EVENTS


class NoBot(Exception):
    """Its message completes "the bot ..."."""


def prepare(path: Path, briefing: Briefing) -> None:
    """Once for the process, which plays one match."""
    sys.path.append(str(path.parent))  # last, so that a neighbor cannot stand in for a library
    sys.meta_path[:] = _NumpySeeder(briefing.bot_seed), *sys.meta_path, _Folder(path.parent)
    for record in _RECORDS:
        record.__hash__ = _steady_hash


def load(path: Path, briefing: Briefing) -> Decider:
    random.seed(briefing.bot_seed)
    if generator := sys.modules.get("numpy.random"):
        generator.seed(briefing.bot_seed % 2**32)
    module = sys.modules[_ENTRY] = ModuleType(_ENTRY)
    module.__file__, module.__package__ = str(path), _PACKAGE
    if path.name == "__init__.py":
        module.__path__, sys.modules[_PACKAGE] = [str(path.parent)], module
    exec(compile(read_text(path), path, "exec", dont_inherit=True), vars(module))
    kind = _bot_class(vars(module))
    if remarks := why_idle(kind):
        raise NoBot(f"has no plan ({remarks})")
    bot: Decider = kind(briefing)
    return bot


def _bot_class(names: dict[str, Any]) -> type:
    """The file's own last class, or its plan functions, or the last class that it imported."""
    classes = [
        found
        for found in names.values()
        if isinstance(found, type) and hasattr(found, "decide") and not is_stock(found)
    ]
    if own := [found for found in classes if found.__module__ == _ENTRY]:
        return own[-1]
    if plans := {name: names[name] for name in PLANS if name in names}:
        return type("Functions", (Bot,), plans)
    classes = [found for found in classes if issubclass(found, Bot)] or classes
    if leaves := [c for c in classes if not any(c in other.__mro__[1:] for other in classes)]:
        return leaves[-1]
    functions = [name for name, found in names.items() if callable(found)]
    hints = "".join(f" ({remark})" for remark in misspellings(functions, (), method=False))
    raise NoBot(
        f"has no subclass of battlerange.Bot, and no plan_motion or plan_fire function{hints}"
    )


def _steady_hash(record: Struct) -> int:
    """The usual one mixes in addresses, so a set of contacts would change order from run to run."""
    return hash(tuple(field for field in astuple(record) if isinstance(field, str | int | float)))


class _Folder(MetaPathFinder):
    """Makes the bot's folder a package, for relative imports and for those by its own name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name not in (_PACKAGE, self._folder.name):
            return None
        if (start := self._folder / "__init__.py").is_file():
            return spec_from_file_location(name, start)
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(self._folder)]
        return spec


class _NumpySeeder(MetaPathFinder):
    """Seeds numpy's global generator as it is imported, which may be in the middle of a match."""

    def __init__(self, seed: int) -> None:
        self._seed = seed % 2**32

    def find_spec(self, name: str, path: Any, *_: object, **__: object) -> ModuleSpec | None:
        seed = self._seed

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                module.seed(seed)

        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.origin:
            spec.loader = Loader(name, spec.origin)
        return spec
