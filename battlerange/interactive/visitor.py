"""The program in an SSH visitor's terminal: the game's client, tied to one server and kept small.

`brg_server.ssh` runs this module with a ticket as its argument, and BRG_HOME at the visitor's home.
"""

import gc
import os
import resource
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import msgspec
from textual import events
from textual.geometry import Size
from textual.message import Message

from battlerange.interactive.client import connected
from battlerange.interactive.terminal import guarded_terminal
from battlerange.processes.lifetime import on_shutdown
from brg_engine.errors import InputError
from brg_maps.shelf import Shelf
from brg_protocol.address import Address
from brg_protocol.errors import Refusal
from brg_protocol.loop import run_loop
from brg_protocol.messages import Sit
from brg_protocol.storage import home
from brg_server.ssh.homes import trim_replays
from brg_server.ssh.limits import MEMORY_BYTES, MOST_DESIGNS, REPLAY_BYTES, fitted
from brg_server.ssh.ticket import SHOWN_OUT, Ticket
from brg_tui.app import GameApp
from brg_tui.menu.welcome import WelcomeScreen
from brg_tui.model.entrance import Entrance
from brg_tui.model.games import Connection
from brg_tui.profile.preferences import Profile

_NICENESS = 5  # a visitor's trial in the hangar must not slow the server
_TRIM_SECONDS = 10
_GRACE = 5  # seconds from a signal to the end of the process


class SmallShelf(Shelf):
    def place_for(self, kind: str, name: str) -> Path:
        if len(self.files(kind)) >= MOST_DESIGNS:
            raise InputError(f"this server keeps {MOST_DESIGNS} {kind}s for you; delete one first")
        return super().place_for(kind, name)


class VisitorApp(GameApp):
    CSS_PATH = GameApp.CSS_PATH

    def on_ready(self) -> None:
        self.set_interval(_TRIM_SECONDS, partial(trim_replays, self.profile.folder))

    def post_message(self, message: Message) -> bool:
        """Some terminals report their size among the keys, where the door does not see it."""
        if isinstance(message, events.Resize):
            message.size = message.virtual_size = message.container_size = Size(
                *fitted(*message.size)
            )
        return super().post_message(message)


def main(ticket: Ticket) -> int:
    _limit_this_process()
    gc.freeze()
    profile = Profile(home())
    profile.shelf = SmallShelf(profile.folder)
    profile.preferences.name = ticket.name
    return run_loop(_show(profile, ticket), textual=True)


def _limit_this_process() -> None:
    os.nice(_NICENESS)
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: REPLAY_BYTES,
        resource.RLIMIT_DATA: MEMORY_BYTES,
    }
    for kind, most in limits.items():
        with suppress(ValueError, OSError):  # the host's own is lower, or the system has none
            resource.setrlimit(kind, (most, most))


async def _show(profile: Profile, ticket: Ticket) -> int:
    def leave() -> None:
        signal.alarm(_GRACE)  # the server may be dead, and then nobody else would end a hung client
        app.action_interrupt()

    entrance = Entrance(partial(_joined, ticket))
    welcome = partial(WelcomeScreen, entrance, is_guest=ticket.is_guest, is_kept=ticket.is_kept)
    app = VisitorApp(profile, welcome)
    on_shutdown(leave)
    with guarded_terminal():
        error = await app.run_async()
    if error and not app.interrupted:
        print(error.problem if isinstance(error, Refusal) else error, file=sys.stderr)
        return SHOWN_OUT
    return app.return_code or 0


@asynccontextmanager
async def _joined(ticket: Ticket, sit: Sit, password: str) -> AsyncIterator[Connection]:
    place = (Address.parse(ticket.broker), ticket.server, ticket.name, sit, password)
    async with connected(*place, browse=True, guest=ticket.is_guest) as session:
        yield Connection(session, sit, browse=True)


if __name__ == "__main__":
    sys.exit(main(msgspec.json.decode(sys.argv[1], type=Ticket)))
