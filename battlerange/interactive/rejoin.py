"""Remembers the server that was last joined, for the menu's Rejoin.

It has a file of its own, since `brg join` must not write the settings that a menu may have open.
"""

from contextlib import suppress

from brg_engine.errors import InputError
from brg_engine.text import check_name
from brg_protocol.address import Address
from brg_protocol.announcement import Announcement
from brg_protocol.storage import home, read_record, write_record
from brg_tui.model.games import LastServer

FORMAT = 1
_FILE = "last_server.json"


def remember_server(address: Address, server: Announcement, player: str) -> None:
    """A broker's login is left out of the address."""
    with suppress(OSError):  # the game can be played all the same
        last = LastServer(FORMAT, str(address), server.id, server.name, player)
        write_record(home() / _FILE, last)


def last_server() -> LastServer | None:
    with suppress(InputError, OSError):  # the next join writes it afresh
        if last := read_record(home() / _FILE, LastServer, FORMAT, ""):
            check_name(last.player)
            return last
    return None
