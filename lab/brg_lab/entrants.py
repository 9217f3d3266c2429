"""A bot in a form that can be sent to a worker, even to one that shares no disk."""

import os
import tempfile
from functools import cache
from pathlib import Path

from msgspec import Struct

from brg_auto.bot import BotMaker
from brg_auto.bot_file import BotFile, maker_of, parse_bot_file
from brg_auto.outside.guest import TIMEOUT
from brg_auto.registry import file_of, find_bot
from brg_maps.document import read_document, read_text


class Entrant(Struct, frozen=True):
    """With neither a file nor a script, the worker finds the bot by its name."""

    name: str
    file: BotFile | None = None
    script: str | None = None  # the text of a Python bot
    timeout: str | None = None


def entrant(name: str, *, remote: bool) -> Entrant:
    """Raises InputError. A local Python bot stays where it is, beside whatever it imports."""
    find_bot(name)
    path, timeout = file_of(name), os.environ.get(TIMEOUT) if remote else None
    if path and path.suffix.lower() == ".toml":
        return Entrant(name, parse_bot_file(read_document(path)))
    return Entrant(name, None, read_text(path) if path and remote else None, timeout)


def maker_for(bot: Entrant) -> BotMaker:
    if bot.timeout:
        os.environ[TIMEOUT] = bot.timeout
    return maker_of(bot.file) if bot.file else _found(bot.name, bot.script)


@cache
def _found(name: str, script: str | None) -> BotMaker:
    if script is None:
        return find_bot(name)
    path = Path(tempfile.mkdtemp(dir=_scratch().name), Path(name).name)
    path.write_text(script, "utf-8")
    return find_bot(str(path))


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="brg-")
