"""Runs the terminal client."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from battlerange.lifetime import on_shutdown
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


def require_terminal() -> None:
    if not has_terminal():
        raise InputError(
            "this needs a terminal; to play without one, see `brg match` or `brg auto`"
        )


async def show(app: "GameApp[T]") -> T | None:
    on_shutdown(app.action_interrupt)
    with guarded_terminal():
        result = await app.run_async()
    if app.return_code:
        raise SystemExit(app.return_code)
    return result


def run_app(app: "GameApp[T]") -> T | None:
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
        if error:
            raise error
        return app

    async def watch(app: ClientApp) -> None:
        while (reason := failure()) is None:
            await asyncio.sleep(0.25)
        app.exit(LinkError(reason))

    with held_token(server, name, "spectator" if sit.watch else "player") as token:
        hello = Hello(name, token, password_bytes(password))
        session = Session(address, server, hello, None if browse else sit)
        return run_loop(play(session), textual=True).interrupted
