"""How the client gets into games. It starts no process itself, so whoever runs it provides this."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from brg_protocol.client.session import Session
from brg_protocol.commands import Options
from brg_protocol.messages import Sit

if TYPE_CHECKING:  # its library would slow the first turn
    from brg_protocol.discovery import LanGame


@dataclass(frozen=True)
class Connection:
    session: Session
    sit: Sit  # the player's own choices, for each place that is asked for
    browse: bool = False  # leaving a match leads to the server's list, and not out
    solo: bool = False
    invitation: str = ""  # what a host's friends type
    failure: Callable[[], str | None] = lambda: None  # why the player's own server has stopped


# Entering it starts any server and connects, or raises InputError or LinkError. Leaving undoes it.
Connecting = AbstractAsyncContextManager[Connection]


class LastServer(Struct, frozen=True):
    """The one that was last joined. No password is kept, so each is asked for again."""

    format: int
    address: str
    id: str
    title: str
    player: str  # a seat belongs to the name under which it was taken


class Games(Protocol):
    """The player's name, rules and opponents are the profile's, as is a guest's squad."""

    def play(self, options: Options, squad: Sequence[str], allies: int) -> Connecting:
        """The seats that are left after the player's and the allies' are enemies."""

    def saved(self) -> list[tuple[str, Connecting]]:
        """Each unfinished solo game with its title, the latest first."""

    def host(self, options: Options, password: str) -> Connecting: ...

    def join(
        self, address: str, password: str, server: str | None, trusted: bool, name: str
    ) -> Connecting:
        """`trusted` means that the player has accepted this server's changed key."""

    def last_server(self) -> LastServer | None: ...

    def browse(self, show: "Callable[[list[LanGame]], None]") -> AbstractAsyncContextManager[None]:
        """While it is entered, `show` gets the games on the LAN whenever they change."""
