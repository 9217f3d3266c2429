"""A solo game: the real server and real bot processes, on loopback, for as long as it lasts."""

import json
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from battlerange.lifetime import Children
from battlerange.output import say
from brg_protocol.address import Address
from brg_protocol.errors import LinkError
from brg_protocol.replay import SUFFIX
from brg_protocol.storage import home

_LOOPBACK = "127.0.0.1"


class SoloGame:
    def __init__(self, children: Children, folder: Path, server_flags: Sequence[str]) -> None:
        self.children = children
        self._server = children.start(
            "serve",
            *("--bind", _LOOPBACK, "--port", "0", "--data", str(folder), "--json"),
            *("--teams", "2", "--clock", "0", "--grace", "0", *server_flags),
            piped=True,
        )

    def wait_for_server(self) -> tuple[Address, str]:
        """Its address and its id."""
        output = self._server.stdout
        assert output is not None
        line = output.readline()
        if not line:
            self._server.wait()
            raise LinkError(f"the server did not start: {self.children.failure()}")
        threading.Thread(target=output.read, daemon=True).start()  # or its pipe would fill
        listening = json.loads(line)
        return Address(_LOOPBACK, listening["port"]), listening["server"]


@contextmanager
def solo_game(server_flags: Sequence[str]) -> Iterator[SoloGame]:
    """Each game has its own data folder. However it ends, its replays are moved out and named."""
    games, replays = home() / "solo", home() / "replays"
    games.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="", dir=games))
    try:
        with Children(folder / "errors.log") as children:
            yield SoloGame(children, folder, server_flags)
    finally:
        replays.mkdir(exist_ok=True)
        saved = [r.replace(replays / r.name) for r in sorted(folder.glob(f"replays/*{SUFFIX}"))]
        shutil.rmtree(folder, ignore_errors=True)
        for replay in saved:
            say(f"Replay: {replay}")
