"""A bot in a form that can be sent to a worker, even to one that shares no disk."""

import os
import tempfile
from functools import cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from brg_auto.bot_file import BotFile, maker_of, parse_bot_file
from brg_auto.decider import BotMaker
from brg_auto.outside.checks import entry_of
from brg_auto.outside.sources import Sources
from brg_auto.outside.user_bot import TIME_BANK, TIMEOUT, folder_bot, script_bot
from brg_auto.registry import file_of, find_bot
from brg_engine.errors import InputError
from brg_maps.document import read_document

Files = tuple[tuple[str, bytes], ...]  # each by its path from the bot's folder

_MOST_MIB = 16  # of a folder, which travels with every batch of games


class Entrant(Struct, frozen=True):
    """With neither a file nor a script, the worker finds the bot by its `stock` name."""

    name: str
    file: BotFile | None = None
    script: tuple[str, ...] = ()  # the parts of the path of a Python bot's entry file
    copies: Files = ()  # for a worker that cannot read that path
    limits: tuple[tuple[str, str], ...] = ()  # the variables that say how long it may take
    command: str = ""  # if it is another kind of program, which is run in the folder of `script`
    stock: str = ""  # or `exec:COMMAND`


def entrant(name: str, *, remote: bool) -> Entrant:
    """Raises InputError. A local Python bot stays where it is, beside whatever it imports."""
    find_bot(name)
    if (path := file_of(name)) is None:
        return Entrant(name, limits=_limits(remote=remote), stock=name)
    entry = entry_of(path).absolute()
    if entry.suffix.lower() == ".toml":
        return Entrant(name, parse_bot_file(read_document(path)))
    if not remote:
        return Entrant(name, None, entry.parts)
    files = contents(entry.parent) if path.is_dir() else list(Sources(entry).modules)
    return _copied(name, path, entry, files)


def program_entrant(name: str, command: str, path: Path, *, remote: bool) -> Entrant:
    """`path` is the program's folder, or its only file. Raises InputError."""
    entry = (path / "program" if path.is_dir() else path).absolute()
    folder_bot(name, command, entry.parent)
    if not remote:
        return Entrant(name, None, entry.parts, command=command)
    return replace(_copied(name, path, entry, contents(path.absolute())), command=command)


def _limits(*, remote: bool) -> tuple[tuple[str, str], ...]:
    """A worker on this machine has inherited them."""
    return tuple((key, os.environ.get(key, "")) for key in (TIMEOUT, TIME_BANK) if remote)


def _copied(name: str, path: Path, entry: Path, files: list[Path]) -> Entrant:
    files = [file for file in files if file.is_relative_to(entry.parent)]
    if sum(file.stat().st_size for file in files) > _MOST_MIB * 2**20:
        raise InputError(f"{path} is over {_MOST_MIB} MiB, which is too much to send to a cluster")
    copies = tuple((f.relative_to(entry.parent).as_posix(), f.read_bytes()) for f in files)
    script = (entry.parent.resolve().name, entry.name)
    return Entrant(name, None, script, copies, _limits(remote=True))


def contents(folder: Path) -> list[Path]:
    """Every file but the hidden ones, caches and virtual environments. A file has only itself."""
    if folder.is_file():
        return [folder]
    files: list[Path] = []
    for path in sorted(folder.glob("[!.]*")):
        if path.is_file():
            files.append(path)
        elif path.name != "__pycache__" and not (path / "pyvenv.cfg").exists():
            files += contents(path)
    return files


def maker_for(bot: Entrant) -> BotMaker:
    os.environ.update(bot.limits)
    if bot.file:
        return maker_of(bot.file)
    if bot.script:
        entry = _unpacked(bot.script, bot.copies) if bot.copies else Path(*bot.script)
        if bot.command:
            return folder_bot(bot.name, bot.command, entry.parent)
        return script_bot(bot.name, entry)
    return find_bot(bot.stock)


@cache
def _unpacked(script: tuple[str, ...], copies: Files) -> Path:
    entry = Path(tempfile.mkdtemp(dir=_scratch().name), *script)
    for name, data in copies:
        (entry.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (entry.parent / name).write_bytes(data)
        (entry.parent / name).chmod(0o700)  # it may be the program
    return entry


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="brg-")
