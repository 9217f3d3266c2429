"""The topics on the bus. No user's text is ever part of one."""

import re
import secrets
from typing import NamedTuple

VERSION = 1

# These two carry no version, so that any client can learn that it does not match a server.
ANNOUNCE = "battlerange/announce"
WHO = "battlerange/who"

_CLIENT_TOPIC = re.compile(r"battlerange/v[0-9]+/[0-9a-f]{16}/(up|down)/([0-9A-Za-z]{1,64})")


class Packet(NamedTuple):
    topic: str
    payload: bytes


def new_client_id() -> str:
    """At most 23 characters, which is all that MQTT obliges a broker to accept."""
    return secrets.token_hex(11)


def up(server: str, client: str) -> str:
    return f"battlerange/v{VERSION}/{server}/up/{client}"


def down(server: str, client: str) -> str:
    return f"battlerange/v{VERSION}/{server}/down/{client}"


def client_of(topic: str, direction: str) -> str | None:
    """The client whose `up` or `down` topic this is."""
    found = _CLIENT_TOPIC.fullmatch(topic)
    return found[2] if found and found[1] == direction else None
