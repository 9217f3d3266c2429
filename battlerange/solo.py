"""Solo games: the real server on loopback, each with a data folder that lasts until it is over."""

import shutil
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from battlerange.client import run_client
from battlerange.local_server import local_server
from battlerange.output import say
from brg_engine.errors import InputError
from brg_engine.types.units import Blueprint
from brg_protocol.address import Address
from brg_protocol.messages import Sit
from brg_protocol.replay import SUFFIX
from brg_protocol.storage import home, read_record, using_home, write_record
from brg_server.storage import gene_pool

FORMAT = 1
KEPT = 10  # unfinished games; older ones leave only their replays

_FILES = ("map", "rules")
_LOOPBACK = "127.0.0.1"
_FLAGS = (
    f"--bind={_LOOPBACK}",
    "--port=0",
    "--teams=2",
    "--clock=0",
    "--grace=0",
    "--abandon=0",
    "--fixed",
)


class SoloGame(Struct):
    format: int
    title: str
    player: str
    design: Blueprint
    flags: tuple[str, ...]  # for its server


def play_solo(
    title: str, player: str, design: Blueprint, flags: Sequence[str], files: dict[str, Path]
) -> bool:
    """Returns whether it was left by Ctrl-C or a signal. The map and the rules are copied."""
    games = home() / "solo"
    with using_home():
        games.mkdir(parents=True, exist_ok=True)
        for old, _ in saved_games()[KEPT - 1 :]:
            _clear(old)
        folder = Path(tempfile.mkdtemp(prefix="", dir=games))
    try:
        with using_home():
            for flag, path in files.items():
                shutil.copyfile(path, folder / f"{flag}.toml")
        return continue_solo(folder, SoloGame(FORMAT, title, player, design, tuple(flags)))
    finally:
        if not any(folder.glob("*.sqlite")):  # its server never started, so there is no game
            shutil.rmtree(folder, ignore_errors=True)


def continue_solo(folder: Path, game: SoloGame) -> bool:
    """After an error the folder is kept, since it may hold a game."""
    copies = (folder / f"{flag}.toml" for flag in _FILES)
    files = [f"--{path.stem}={path}" for path in copies if path.exists()]
    files.append(f"--gene-pool={home() / gene_pool.NAME}")
    with ExitStack() as held:
        with using_home():
            held.enter_context(FileLock(folder / "playing"))
            write_record(folder / "game.json", game)
        with local_server(folder, (*_FLAGS, *files, *game.flags)) as server:
            address, sit = Address(_LOOPBACK, server.port), Sit(1, (game.design,))
            failure = server.children.failure
            interrupted = run_client(
                address, server.id, game.player, sit, solo=True, failure=failure
            )
    if server.is_settled:
        for replay in _clear(folder):
            say(f"Replay: {replay}")
    else:  # its replay so far stays in the folder, since it would show where the enemy is
        say("The game is saved. To go on with it, run `brg` and choose Continue.")
    return interrupted


def last_played(folder: Path) -> datetime:
    return datetime.fromtimestamp((folder / "game.json").stat().st_mtime)


def saved_games() -> list[tuple[Path, SoloGame]]:
    """Those that were left unfinished and that nobody is playing, the latest first."""
    found = []
    for path in home().glob("solo/*/game.json"):
        with (
            suppress(Timeout, InputError, OSError),
            FileLock(path.parent / "playing", blocking=False),
        ):
            if game := read_record(path, SoloGame, FORMAT, "delete its folder"):
                found.append((last_played(path.parent), path.parent, game))
    return [
        (folder, game) for _, folder, game in sorted(found, key=lambda row: row[0], reverse=True)
    ]


@using_home()
def _clear(folder: Path) -> list[Path]:
    """Removes a game's folder, and returns where its replays went."""
    replays = home() / "replays"
    replays.mkdir(exist_ok=True)
    kept = [path.replace(replays / path.name) for path in sorted(folder.glob(f"replays/*{SUFFIX}"))]
    shutil.rmtree(folder, ignore_errors=True)
    return kept
