"""A user's own designs, maps and rulesets, kept in one folder and known by name."""

import re
from pathlib import Path

from brg_engine.text import is_printable, slug
from brg_maps.catalog import STOCK, is_random, is_reserved, locate, stock_names

_LONGEST = 60  # characters of a file's name


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def files(self, kind: str) -> dict[str, Path]:
        """By name, less any that has a reserved one."""
        paths = sorted((self._folder / f"{kind}s").glob("[!.]*.toml"))
        found = {slug(path.stem): path for path in paths if is_printable(path.stem)}
        return {name: path for name, path in found.items() if not is_reserved(kind, name)}

    def stock_names(self, kind: str) -> list[str]:
        """What to call each stock file, given that the user's own may have taken its name."""
        own = self.files(kind)
        return [STOCK + name if name in own else name for name in stock_names(kind)]

    def names(self, kind: str) -> list[str]:
        return [*self.stock_names(kind), *self.files(kind)]

    def resolve(self, kind: str, name: str) -> str:
        """What to give the catalog for a name as typed. Raises InputError if nothing has it."""
        own = self.files(kind)
        if path := own.get(slug(name)) or own.get(file_stem(name)):
            return str(path)
        if not (kind == "map" and is_random(name)):
            locate(kind, name, also=own)
        return name

    def place_for(self, kind: str, name: str) -> Path:
        return self._folder / f"{kind}s" / f"{file_stem(name)}.toml"


def file_stem(name: str) -> str:
    """Letters, digits and hyphens stay. The rest is spelled in hex, so no name is a path."""
    stem = re.sub(r"[^\w-]", lambda found: f"%{ord(found[0]):x}", slug(name))[:_LONGEST]
    return f"{stem}%" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem) else stem  # Windows'
