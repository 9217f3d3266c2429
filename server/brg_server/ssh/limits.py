"""How much of the host's machine visitors may use."""

from dataclasses import dataclass

MOST_DESIGNS = 100
REPLAY_BYTES = 2 << 20  # for all of a visitor's replays, and for any one file
MEMORY_BYTES = 512 << 20  # for one client, which usually takes an eighth of that
MOST_COLUMNS, MOST_ROWS = 300, 100
USUAL_COLUMNS, USUAL_ROWS = 80, 24


@dataclass(frozen=True)
class Limits:
    """Those that the door applies. A visitor's client applies the ones above."""

    visitors: int = 32
    visitors_per_address: int = 12  # a whole party may be behind one router
    homes: int = 500
    login_seconds: float = 120  # time to accept the host's key, and to type a passphrase
    idle_seconds: float = 30 * 60


def fitted(columns: int, rows: int) -> tuple[int, int]:
    """The part of a terminal that the game draws on. One that does not know its size says 0."""
    return min(columns or USUAL_COLUMNS, MOST_COLUMNS), min(rows or USUAL_ROWS, MOST_ROWS)
