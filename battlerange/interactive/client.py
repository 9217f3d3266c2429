"""Runs the terminal client, and connects it to a server."""

import asyncio
import os
import signal
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from battlerange.interactive.rejoin import remember_server
from battlerange.interactive.terminal import guarded_terminal
from battlerange.output import has_terminal
from battlerange.processes.lifetime import ending_signals
from brg_engine.errors import InputError
from brg_protocol.address import Address
from brg_protocol.client.finder import find_server
from brg_protocol.client.known_servers import check_key
from brg_protocol.client.session import Session
from brg_protocol.client.tokens import held_token, password_bytes, player_key
from brg_protocol.loop import run_loop
from brg_protocol.messages import Hello, Sit
from brg_protocol.storage import home
from brg_tui.model.games import Connecting, Connection
from brg_tui.profile.preferences import Profile

if TYPE_CHECKING:  # Textual is imported late, so that a server can be starting meanwhile
    from textual.screen import Screen

    from brg_tui.app import GameApp

_GRACE = 5  # seconds from a signal to the end of the process


def require_terminal() -> None:
    if not has_terminal():
        raise InputError(
            "this needs a terminal; to play without one, see `brg match` or `brg auto`"
        )
    if (kind := os.environ.get("TERM")) in ("dumb", "unknown"):
        raise InputError(
            f"this needs a terminal that can draw, and TERM is {kind}; try TERM=xterm-256color"
        )


@contextmanager
def _leaving_on_signals(app: "GameApp") -> Iterator[None]:
    """A signal closes the app. Before the app opens, it has its usual effect.

    If closing hangs, the process ends anyway: its children restore the terminal and save the game.
    """
    loop = asyncio.get_running_loop()

    def leave(*_: object) -> None:
        app.interrupted = True
        deadline = threading.Timer(_GRACE, os._exit, [0])
        deadline.daemon = True
        deadline.start()
        with suppress(RuntimeError):  # the loop has already closed
            loop.call_soon_threadsafe(app.exit)

    usual = {number: signal.signal(number, leave) for number in ending_signals()}
    try:
        yield
    finally:
        if not app.interrupted:  # or a second signal would cut the tidying up short
            for number, handler in usual.items():
                signal.signal(number, handler)


async def _show(profile: Profile, first: "Callable[[], Screen[Any]]") -> None:
    from brg_tui.app import GameApp

    require_terminal()
    app = GameApp(profile, first)
    with _leaving_on_signals(app), guarded_terminal():
        error = await app.run_async()
    if app.return_code:
        raise SystemExit(app.return_code)
    if error and not app.interrupted:
        raise error


def run_client(profile: Profile, first: "Callable[[], Screen[Any]]") -> None:
    run_loop(_show(profile, first), textual=True)


def run_game(connecting: Connecting) -> None:
    """The client opens only once it is connected, so a game that cannot start gets one line."""
    profile = Profile(home())

    async def play() -> None:
        async with connecting as connection:
            from brg_tui.visit.screen import VisitScreen

            await _show(profile, partial(VisitScreen, nullcontext(connection), is_recorded=True))

    run_loop(play(), textual=True)


@asynccontextmanager
async def connected(
    address: Address,
    server: str,
    name: str,
    sit: Sit,
    password: str = "",
    *,
    browse: bool = False,
    guest: bool = False,
) -> AsyncIterator[Session]:
    """With `browse`, the list of matches comes first, and `sit` only gives the player's choices."""
    with held_token(server, name, "spectator" if sit.watch else "player") as token:
        hello = Hello(name, token, password_bytes(password), key=player_key(server), guest=guest)
        async with Session(address, server, hello, None if browse else sit) as session:
            await session.answered()
            yield session


@asynccontextmanager
async def joined(
    address: Address,
    wanted: str | None,
    name: str,
    sit: Sit,
    password: str,
    *,
    vouch: bool,
    browse: bool,
) -> AsyncIterator[Connection]:
    """With `vouch`, a changed key is accepted if `wanted` is its id."""
    found = await find_server(address, wanted)
    if not browse:  # or else the menu is open already
        require_terminal()
    check_key(address, found, vouched=vouch and wanted == found.id)
    async with connected(address, found.id, name, sit, password, browse=browse) as session:
        remember_server(address, found, name)
        yield Connection(session, sit, browse)
