"""Runs the terminal client."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from battlerange.output import has_terminal
from battlerange.terminal import guarded_terminal
from brg_engine.errors import InputError
from brg_protocol.address import Address
from brg_protocol.client.finder import find_server
from brg_protocol.client.known_servers import check_key
from brg_protocol.client.session import Session
from brg_protocol.client.tokens import held_token, password_bytes
from brg_protocol.errors import LinkError
from brg_protocol.loop import run_loop
from brg_protocol.messages import Hello, Sit

if TYPE_CHECKING:
    from brg_tui.base import GameApp

T = TypeVar("T")

_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]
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
def _leaving_on_signals(app: "GameApp[T]") -> Iterator[None]:
    """A signal closes the app. Between apps, it has its usual effect.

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

    heeded = [n for n in _SIGNALS if signal.getsignal(n) is not signal.SIG_IGN]  # as under nohup
    usual = {number: signal.signal(number, leave) for number in heeded}
    try:
        yield
    finally:
        if not app.interrupted:  # or a second signal would cut the tidying up short
            for number, handler in usual.items():
                signal.signal(number, handler)


async def show(app: "GameApp[T]") -> T | None:
    with _leaving_on_signals(app), guarded_terminal():
        result = await app.run_async()
    if app.return_code:
        raise SystemExit(app.return_code)
    return result


def run_app(app: "GameApp[T]") -> T | None:
    require_terminal()
    result = run_loop(show(app), textual=True)
    if app.interrupted:
        raise SystemExit(0)
    return result


def trusted_server(address: Address, wanted: str | None, *, vouch: bool = True) -> str:
    """The id of the server at this address, if its key is the one remembered."""
    found = run_loop(find_server(address, wanted))
    require_terminal()
    check_key(address, found, vouched=vouch and wanted == found.id)
    return found.id


def run_client(
    address: Address,
    server: str,
    name: str,
    sit: Sit,
    *,
    password: str = "",
    browse: bool = False,
    solo: bool = False,
    invitation: str = "",
    failure: Callable[[], str | None] = lambda: None,
) -> bool:
    """Plays until the player leaves. Returns whether that was by Ctrl-C or a signal.

    With `browse`, the list of matches comes first, and `sit` only gives the player's choices.
    A host, who has an `invitation`, also comes back to the list, so as not to stop the server.
    `failure` is asked now and then for a reason to give up.
    """
    from brg_tui.app import ClientApp

    async def play(session: Session) -> ClientApp:
        async with session:
            await session.answered()
            app = ClientApp(
                session, sit, browse=browse or bool(invitation), solo=solo, invitation=invitation
            )
            watching = asyncio.create_task(watch(app))
            error = await show(app)
            watching.cancel()
        if error and not app.interrupted:
            raise error
        return app

    async def watch(app: ClientApp) -> None:
        while (reason := failure()) is None:
            await asyncio.sleep(0.25)
        await app.give_up(LinkError(reason))

    with held_token(server, name, "spectator" if sit.watch else "player") as token:
        hello = Hello(name, token, password_bytes(password))
        session = Session(address, server, hello, None if browse else sit)
        return run_loop(play(session), textual=True).interrupted
