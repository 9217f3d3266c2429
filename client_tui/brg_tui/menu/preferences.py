"""The choices that the menu remembers."""

from msgspec import Struct

from brg_engine.text import check_name
from brg_maps.catalog import DEFAULT_MAP
from brg_protocol.storage import home, read_record, write_record

FORMAT = 1


class Preferences(Struct):
    format: int
    name: str
    design: str = "lancer"
    map: str = DEFAULT_MAP
    difficulty: str = "easy"
    address: str = ""  # the last one typed

    def save(self) -> None:
        write_record(home() / "settings.json", self)


def load_preferences(default_name: str) -> Preferences:
    stored = read_record(home() / "settings.json", Preferences, FORMAT, "delete it to start afresh")
    if stored is None:
        return Preferences(FORMAT, default_name)
    stored.name = check_name(stored.name)
    return stored
