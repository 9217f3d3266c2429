"""What the door tells a visitor's client. It is on a command line, so it holds no secret."""

from msgspec import Struct

SHOWN_OUT = 3  # a client's exit status when its last line on stderr is meant for the visitor


class Ticket(Struct, frozen=True):
    name: str
    broker: str
    server: str
    is_guest: bool  # has no SSH key
    is_kept: bool  # has a lasting home, which even a key may not get on a full server
