"""A bot in a form that can be sent to a worker, even to one that shares no disk."""

import os
import tempfile
from functools import cache
from pathlib import Path

from msgspec import Struct

from brg_auto.bot_file import BotFile, maker_of, parse_bot_file
from brg_auto.decider import BotMaker
from brg_auto.outside.checks import entry_of
from brg_auto.outside.sources import Sources
from brg_auto.outside.user_bot import TIMEOUT, script_bot
from brg_auto.registry import file_of, find_bot
from brg_engine.errors import InputError
from brg_maps.document import read_document

Files = tuple[tuple[str, bytes], ...]  # each by its path from the bot's folder

_MOST_MIB = 16  # of a folder, which travels with every batch of games


class Entrant(Struct, frozen=True):
    """With neither a file nor a script, the worker finds the bot by its name."""

    name: str
    file: BotFile | None = None
    script: tuple[str, ...] = ()  # the parts of the path of a Python bot's entry file
    copies: Files = ()  # for a worker that cannot read that path
    timeout: str | None = None


def entrant(name: str, *, remote: bool) -> Entrant:
    """Raises InputError. A local Python bot stays where it is, beside whatever it imports."""
    find_bot(name)
    path, timeout = file_of(name), os.environ.get(TIMEOUT) if remote else None
    if path is None:
        return Entrant(name, timeout=timeout)
    entry = entry_of(path).absolute()
    if entry.suffix.lower() == ".toml":
        return Entrant(name, parse_bot_file(read_document(path)))
    if not remote:
        return Entrant(name, None, entry.parts)
    files = _contents(entry.parent) if path.is_dir() else list(Sources(entry).modules)
    files = [file for file in files if file.is_relative_to(entry.parent)]
    if sum(file.stat().st_size for file in files) > _MOST_MIB * 2**20:
        raise InputError(f"{path} is over {_MOST_MIB} MiB, which is too much to send to a cluster")
    copies = tuple((f.relative_to(entry.parent).as_posix(), f.read_bytes()) for f in files)
    return Entrant(name, None, (entry.parent.resolve().name, entry.name), copies, timeout)


def _contents(folder: Path) -> list[Path]:
    """Every file but the hidden ones, caches and virtual environments."""
    files: list[Path] = []
    for path in sorted(folder.glob("[!.]*")):
        if path.is_file():
            files.append(path)
        elif path.name != "__pycache__" and not (path / "pyvenv.cfg").exists():
            files += _contents(path)
    return files


def maker_for(bot: Entrant) -> BotMaker:
    if bot.timeout:
        os.environ[TIMEOUT] = bot.timeout
    if bot.file:
        return maker_of(bot.file)
    if bot.script:
        entry = _unpacked(bot.script, bot.copies) if bot.copies else Path(*bot.script)
        return script_bot(bot.name, entry)
    return find_bot(bot.name)


@cache
def _unpacked(script: tuple[str, ...], copies: Files) -> Path:
    entry = Path(tempfile.mkdtemp(dir=_scratch().name), *script)
    for name, data in copies:
        (entry.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (entry.parent / name).write_bytes(data)
    return entry


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="brg-")
