"""Runs the terminal client on a session."""

import asyncio
import sys
from collections.abc import Callable

from battlerange.lifetime import on_shutdown
from battlerange.terminal import guarded_terminal
from brg_engine.errors import InputError
from brg_protocol.errors import LinkError
from brg_protocol.session import Session


def require_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            "this needs a terminal; to play without one, see `brg match` or `brg auto`"
        )


async def run_client(
    session: Session,
    on_rematch: Callable[[], None] = lambda: None,
    failure: Callable[[], str | None] = lambda: None,
) -> None:
    """Returns when the player quits. `failure` is asked now and then for a reason to give up."""
    from brg_tui.app import ClientApp

    async def watch() -> None:
        while (reason := failure()) is None:
            await asyncio.sleep(0.25)
        app.exit(LinkError(reason))

    async with session:
        await session.seated()
        app = ClientApp(session, on_rematch)
        on_shutdown(app.exit)
        watching = asyncio.create_task(watch())
        with guarded_terminal():
            error = await app.run_async()
        watching.cancel()
    if error:
        raise error
    if app.return_code:
        raise SystemExit(app.return_code)
