"""Connects the server to a bus and to its data folder."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager
from pathlib import Path

from msgspec import Struct

from brg_protocol import topics
from brg_protocol.address import Address
from brg_protocol.errors import LinkError
from brg_protocol.link import Link
from brg_server.data import load_key, save_replay
from brg_server.host import MatchStarted, Report, TurnResolved
from brg_server.server import Server
from brg_server.settings import Settings


class Notice(Struct, frozen=True, tag_field="event"):
    """What a server tells its operator."""


class Listening(Notice, frozen=True, tag="listening"):
    port: int
    server: str


class Started(Notice, frozen=True, tag="started"):
    match: str
    names: tuple[str, ...]


class Turned(Notice, frozen=True, tag="turn"):
    match: str
    turn: int


class Finished(Notice, frozen=True, tag="result"):
    match: str
    winner: int | None
    turns: int
    replay: str | None  # None if it could not be saved


class Abandoned(Notice, frozen=True, tag="abandoned"):
    match: str
    turns: int
    replay: str | None  # None if it could not be saved


class Trouble(Notice, frozen=True, tag="error"):
    message: str


async def serve(
    settings: Settings,
    broker: AbstractAsyncContextManager[Address],
    folder: Path,
    notify: Callable[[Notice], None],
    stop: asyncio.Event,
) -> None:
    """Serves until `stop` is set or, with `settings.once`, until the match is over."""

    def record(report: Report) -> None:
        for notice in _store(report, folder):
            notify(notice)

    server = Server(settings, load_key(folder), record)
    async with broker as address:
        link = Link(address)
        running = asyncio.create_task(_stay_connected(link, server, notify))
        try:
            while not (stop.is_set() or server.is_done or running.done()):
                await asyncio.sleep(0.05)
        finally:
            server.close(time.monotonic())
            link.stop()
            await running


async def _stay_connected(link: Link, server: Server, notify: Callable[[Notice], None]) -> None:
    """A broker that was never reached is an error. One that goes away is waited for."""
    connections = 0
    failed_after = None

    def on_connect() -> None:
        nonlocal connections
        if not connections:
            notify(Listening(link.address.port, server.id))
        connections += 1

    while not link.stopped.is_set():
        try:
            await link.run(server, topics.new_client_id(), on_connect)
        except LinkError as error:
            if not connections:
                raise LinkError(f"{error}; check --broker") from None
            if failed_after != connections:
                failed_after = connections
                notify(Trouble(f"{error}; trying again"))
            await link.pause(0.5)


def _store(report: Report, folder: Path) -> Iterator[Notice]:
    if isinstance(report, MatchStarted):
        yield Started(report.match, report.names)
    elif isinstance(report, TurnResolved):
        yield Turned(report.match, report.turn)
    else:
        replay, path = report.replay, None
        try:
            path = str(save_replay(folder, report.match, replay))
        except OSError as error:
            yield Trouble(
                f"cannot save match {report.match}'s replay in {folder}: {error.strerror}"
            )
        if replay.result is None:
            yield Abandoned(report.match, replay.turns, path)
        else:
            yield Finished(report.match, replay.result.winner, replay.turns, path)
