"""What the menu can be opened at, and what it can answer."""

from dataclasses import dataclass, field

from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET


@dataclass(frozen=True)
class Play:
    budget: int = DEFAULT_BUDGET
    mode: Mode = Mode.ELIMINATION


@dataclass(frozen=True)
class Continue:
    game: int  # an index into the saved games


@dataclass(frozen=True)
class Host:
    password: str = field(repr=False)


@dataclass(frozen=True)
class Join:
    address: str
    password: str = field(repr=False)
    server: str | None = None
    trusted: bool = False  # the player has accepted this server's changed key


Choice = Play | Continue | Host | Join


@dataclass(frozen=True)
class Setback:
    """Why the last choice failed."""

    choice: Choice
    reason: str
    new_key: str | None = None  # the id of a server whose key has changed


@dataclass(frozen=True)
class Lessons:
    first: int | None  # an index; None opens the list


@dataclass(frozen=True)
class Hangar:
    pass


Opening = Lessons | Hangar
