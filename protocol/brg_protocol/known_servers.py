"""Remembers each server's key from the first visit, as SSH does."""

import msgspec
from msgspec import Struct

from brg_engine.errors import InputError
from brg_engine.formats import check_format
from brg_protocol.address import Address
from brg_protocol.announcement import Announcement
from brg_protocol.errors import LinkError
from brg_protocol.storage import home, write_atomically

FORMAT = 1


class _File(Struct):
    format: int
    servers: dict[str, dict[str, str]]  # address, then server id, to its whole key in hex


def check_key(address: Address, server: Announcement, *, vouched: bool) -> None:
    """Raises LinkError if this address answered with other keys before, unless `vouched` for."""
    path = home() / "known_servers.json"
    known = _File(FORMAT, {})
    if path.exists():
        try:
            table = msgspec.json.decode(path.read_bytes(), type=dict[str, object])
            check_format(table.get("format"), FORMAT, str(path))
            known = msgspec.convert(table, _File)
        except (msgspec.MsgspecError, UnicodeDecodeError):
            raise InputError(f"{path}: damaged; delete it to forget every server's key") from None
    keys = known.servers.setdefault(str(address), {})
    if server.signing_key.hex() in keys.values():
        return
    if keys and not vouched:
        raise LinkError(
            f"the server at {address} has changed its key (it was {', '.join(keys)}), so it is a "
            f"new server or an impostor; if its host confirms the id, add --server {server.id}"
        )
    keys[server.id] = server.signing_key.hex()
    write_atomically(path, msgspec.json.format(msgspec.json.encode(known)))
