"""A real `brg serve`, run as a child for as long as this process plays on it."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO

from battlerange.lifetime import Children
from brg_protocol.errors import LinkError
from brg_protocol.storage import using_home


@dataclass
class LocalServer:
    children: Children
    port: int
    id: str
    is_settled: bool = False  # it last told of a result and its replay, and set no match aside


@contextmanager
def local_server(folder: Path, flags: Sequence[str], password: str = "") -> Iterator[LocalServer]:
    log = folder / "errors.log"
    with using_home():
        folder.mkdir(parents=True, exist_ok=True)
        log.write_bytes(b"")
    reader = None
    try:
        with Children(log) as children:
            secrets = {"BRG_PASSWORD": password} if password else {}
            process = children.start(
                "serve", f"--data={folder}", "--json", *flags, secrets=secrets, piped=True
            )
            import_module("brg_tui.app")  # while the server starts
            output = process.stdout
            assert output is not None
            if not (line := output.readline()):
                process.wait()
                raise LinkError(f"the server did not start: {children.failure()}")
            listening = json.loads(line)
            server = LocalServer(children, listening["port"], listening["server"])
            reader = threading.Thread(target=_follow, args=(output, server), daemon=True)
            reader.start()
            yield server
    finally:
        if reader:
            reader.join()


def _follow(output: IO[bytes], server: LocalServer) -> None:
    keeps_a_match = False
    with output:
        for line in output:
            notice = json.loads(line) if line.endswith(b"\n") else {}
            keeps_a_match |= notice.get("event") == "set_aside"
            has_replay = notice.get("event") == "result" and notice["replay"] is not None
            server.is_settled = has_replay and not keeps_a_match
