"""What the client remembers between runs."""

import math
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from brg_engine.errors import InputError, NewerFormat
from brg_engine.text import check_name
from brg_engine.types.setup import Mode
from brg_maps.catalog import BLITZ, DEFAULT_MAP, STANDARD, USUAL_SQUAD, mixed_squad
from brg_maps.shelf import Shelf
from brg_protocol.storage import read_record, set_aside, write_record
from brg_tui.profile.commands import COMMANDS, is_key, rebound
from brg_tui.profile.record import PlayerRecord

FORMAT = 1
MOST_UNITS = 5  # in the player's squad
MOST_SQUADS = 4  # on one side of a solo battle


class Preferences(Struct):
    format: int = FORMAT
    name: str = ""  # empty for the login name
    design: str = "lancer"  # the first of the squad
    squadmates: Annotated[list[str], Meta(max_length=MOST_UNITS - 1)] = msgspec.field(
        default_factory=lambda: mixed_squad(USUAL_SQUAD)[1:]
    )
    allies: Annotated[int, Meta(ge=0, lt=MOST_SQUADS)] = 0  # bots, each with a squad
    enemies: Annotated[int, Meta(ge=1, le=MOST_SQUADS)] = 1
    mode: Mode = Mode.ELIMINATION
    map: str = DEFAULT_MAP  # for elimination
    rules: str = BLITZ
    difficulty: str = "easy"
    address: str = ""  # the last one typed
    hosts_with_password: bool = False  # as the last time; the password itself is never kept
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
    def squad(self) -> list[str]:
        return [self.design, *self.squadmates]

    def played_in(self, seconds: float) -> float:
        """The seconds of an animation that pass in this time."""
        return seconds * self.animation if self.animation else math.inf


class _Vintage(Struct):
    """Tells the settings of release 0.1.0, which had no squads, from later ones."""

    squadmates: list[str] | None = None


class Profile:
    """One player's preferences, files, replays and record, all kept in one folder."""

    def __init__(self, folder: Path) -> None:
        """Raises NewerFormat for settings that a later release wrote."""
        self.folder = folder
        self.shelf = Shelf(folder)
        self.replays = folder / "replays"
        self.record = PlayerRecord(folder)
        self.preferences = Preferences()
        self._file = folder / "settings.json"
        try:
            if stored := read_record(self._file, Preferences, FORMAT, "delete it to start afresh"):
                self.preferences = _checked(stored)
                if read_record(self._file, _Vintage, FORMAT, "") == _Vintage():
                    _bring_up_to_date(stored)
        except NewerFormat:
            raise
        except InputError:
            self._start_afresh()

    def change(self, **fields: object) -> None:
        """Sets these preferences, and saves them all."""
        for field, value in fields.items():
            setattr(self.preferences, field, value)
        with suppress(OSError):  # they hold for this run all the same
            write_record(self._file, self.preferences)

    def _start_afresh(self) -> None:
        notice = "Your settings were damaged, so the usual ones are in use."
        try:
            kept = set_aside(self._file, ".damaged")
            self.change(notice=f"{notice} The old file is now {kept}")
        except OSError:
            self.preferences.notice = f"{notice} Repair or delete {self._file}"


def _bring_up_to_date(old: Preferences) -> None:
    """Release 0.1.0 stored its one stock ruleset for everyone, so that name was not a choice."""
    old.squadmates = mixed_squad(USUAL_SQUAD, [old.design])[1:]
    if old.rules == STANDARD:
        old.rules = BLITZ


def _checked(stored: Preferences) -> Preferences:
    try:
        stored.name = check_name(stored.name)
    except InputError:
        stored.name = ""
    saved, stored.keys = stored.keys, {}
    for name, key in saved.items():  # one by one, so that a command whose key is no use gets one
        if name in COMMANDS and is_key(key):
            stored.keys = rebound(stored.keys, name, key)
    return stored
