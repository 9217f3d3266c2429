"""What the door tells a visitor's client. It is on a command line, so it holds no secret."""

from msgspec import Struct


class Ticket(Struct, frozen=True):
    name: str
    broker: str
    server: str
    has_key: bool
    is_guest: bool  # has a temporary home, as even a visitor with a key may on a full server
