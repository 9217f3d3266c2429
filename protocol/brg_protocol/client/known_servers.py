"""Remembers each server's key from the first visit, as SSH does."""

from msgspec import Struct

from brg_protocol.address import Address
from brg_protocol.announcement import Announcement
from brg_protocol.errors import LinkError
from brg_protocol.storage import home, read_record, using_home, write_record

FORMAT = 1


class KeyChanged(LinkError):
    def __init__(self, message: str, server: str) -> None:
        super().__init__(message)
        self.server = server


class _File(Struct):
    format: int
    servers: dict[str, dict[str, str]]  # address, then server id, to its whole key in hex


@using_home()
def check_key(address: Address, server: Announcement, *, vouched: bool) -> None:
    """Raises KeyChanged if this address answered with other keys before, unless `vouched` for."""
    path = home() / "known_servers.json"
    known = read_record(path, _File, FORMAT, "delete it to forget every server's key")
    known = known or _File(FORMAT, {})
    keys = known.servers.setdefault(str(address), {})
    if server.signing_key.hex() in keys.values():
        return
    if keys and not vouched:
        raise KeyChanged(
            f"the server at {address} has changed its key (it was {', '.join(keys)}), so it is a "
            f"new server or an impostor; if its host confirms the id, add --server {server.id}",
            server.id,
        )
    keys[server.id] = server.signing_key.hex()
    write_record(path, known)
