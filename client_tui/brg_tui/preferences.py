"""What the client remembers between runs."""

import re
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from brg_engine.errors import InputError, NewerFormat
from brg_engine.text import check_name
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_MAP
from brg_protocol.storage import home, read_record, write_record
from brg_tui.keyboard.twins import is_modifier
from brg_tui.keys import COMMANDS, key_name, key_of, rebound

FORMAT = 1


class Preferences(Struct):
    format: int = FORMAT
    name: str = ""  # empty for the login name
    design: str = "lancer"
    mode: Mode = Mode.ELIMINATION
    map: str = DEFAULT_MAP  # for elimination
    rules: str = "standard"
    difficulty: str = "easy"
    address: str = ""  # the last one typed
    palette: str = "automatic"
    ascii: bool = False
    animation: Annotated[float, Meta(ge=0, le=100)] = 1  # its speed; 0 is none
    hints: bool = True
    hints_seen: dict[str, int] = msgspec.field(default_factory=dict)
    lessons: list[str] = msgspec.field(default_factory=list)  # those finished
    has_played: bool = False
    keys: dict[str, str] = msgspec.field(default_factory=dict)  # only those remapped
    notice: str = ""  # kept until a screen has shown it

    @property
    def key_names(self) -> dict[str, str]:
        """How to show each command's key and, as `arrows`, the four that move the cursor."""
        return _key_names(tuple(self.keys.items()), self.ascii)

    def save(self) -> None:
        with suppress(OSError):  # they hold for this run all the same
            write_record(home() / "settings.json", self)


def load_preferences() -> Preferences:
    path = home() / "settings.json"
    try:
        stored = read_record(path, Preferences, FORMAT, "delete it to start afresh")
    except NewerFormat:
        raise
    except InputError:
        return _start_afresh(path)
    if stored is None:
        return Preferences()
    try:
        stored.name = check_name(stored.name)
    except InputError:
        stored.name = ""
    saved, stored.keys = stored.keys, {}
    for name, key in saved.items():  # one by one, so that a command whose key is no use gets one
        if name in COMMANDS and is_key(key):
            stored.keys = rebound(stored.keys, name, key)
    return stored


def _start_afresh(damaged: Path) -> Preferences:
    names = (damaged.with_name(f"settings.damaged-{number}.json") for number in count(1))
    notice = "Your settings were damaged, so the usual ones are in use."
    try:
        kept = damaged.rename(next(name for name in names if not name.exists()))
    except OSError:
        return Preferences(notice=f"{notice} Repair or delete {damaged}")
    fresh = Preferences(notice=f"{notice} The old file is now {kept}")
    fresh.save()
    return fresh


@cache
def _key_names(remapped: tuple[tuple[str, str], ...], plain: bool) -> dict[str, str]:
    names = {name: key_name(key_of(name, dict(remapped)), plain) for name in COMMANDS}
    steering = [names[name] for name in ("up", "left", "down", "right")]
    usual = not {"up", "left", "down", "right"} & dict(remapped).keys()
    return names | {"arrows": "Arrows" if usual else "/".join(steering)}


def is_key(key: str) -> bool:
    return re.fullmatch(r"\w{1,40}(\+\w{1,40}){0,3}", key) is not None and not is_modifier(key)
