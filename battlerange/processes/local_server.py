"""A real `brg serve`, run as a child for as long as this process plays on it."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO

from msgspec.structs import fields

from battlerange.processes.lifetime import Children
from brg_protocol.commands import Options
from brg_protocol.errors import LinkError
from brg_protocol.storage import using_home

_PROGRESS = ("started", "resumed", "turn", "result", "unfinished", "set_aside")


@dataclass
class LocalServer:
    children: Children
    port: int
    id: str
    is_settled: bool = False  # it last told of a result and its replay, and set no match aside


@asynccontextmanager
async def local_server(
    folder: Path, options: Options, password: str = "", **others: object
) -> AsyncIterator[LocalServer]:
    """`others` are more flags of `brg serve`. All waiting is in threads, so the screen lives on."""
    log = folder / "errors.log"
    with using_home():
        folder.mkdir(parents=True, exist_ok=True)
        log.write_bytes(b"")
    flags = _flags(options, {"data": folder, "json": True, **others})
    secrets = {"BRG_PASSWORD": password} if password else {}
    held = ExitStack()
    try:
        reader = held.enter_context(ThreadPoolExecutor(1))  # left last, once the child is gone
        children = held.enter_context(Children(log))
        process = children.start("serve", *flags, secrets=secrets, piped=True)
        import_module("brg_tui.visit.screen")  # while the server starts
        assert process.stdout is not None
        if not (line := await asyncio.to_thread(process.stdout.readline)):
            await asyncio.to_thread(process.wait)
            raise LinkError(f"the server did not start: {children.failure()}")
        listening = json.loads(line)
        server = LocalServer(children, listening["port"], listening["server"])
        reader.submit(_follow, process.stdout, server)
        yield server
    finally:
        await asyncio.to_thread(held.close)


def _flags(options: Options, others: dict[str, object]) -> Iterator[str]:
    """An option that is left at its default needs no flag, so only the lobby need know of it."""
    given = {f.name: v for f in fields(options) if (v := getattr(options, f.name)) != f.default}
    for name, value in (given | {"clock": options.clock / 1000} | others).items():
        if value is not None and value is not False:
            yield f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")


def _follow(output: IO[bytes], server: LocalServer) -> None:
    keeps_a_match = False
    with output:
        for line in output:
            notice = json.loads(line) if line.endswith(b"\n") else {}
            keeps_a_match |= notice.get("event") == "set_aside"
            if notice.get("event") in _PROGRESS:
                has_replay = notice["event"] == "result" and notice["replay"] is not None
                server.is_settled = has_replay and not keeps_a_match
