"""Finds a bot by what a user calls it: a stock name, a file, a folder, or `exec:COMMAND`."""

import os
import sys
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from brg_auto.auto import Auto, Stage
from brg_auto.bot_file import BotFile, maker_of, parse_bot_file
from brg_auto.commander.bot import Commander
from brg_auto.commander.walker import Walker
from brg_auto.decider import BotMaker, Decider, Idle
from brg_auto.hive.bot import Hive
from brg_auto.outside.checks import check_script, entry_of
from brg_auto.outside.user_bot import EXEC, program_bot, script_bot
from brg_auto.tuning import CommanderTuning
from brg_auto.veteran.bot import Veteran
from brg_engine.errors import InputError, suggest
from brg_engine.modes import MODES
from brg_engine.text import NAME_COLUMNS, columns, printable
from brg_engine.types.gauntlet import HIVE
from brg_engine.types.views import Briefing
from brg_maps.catalog import STOCK, is_reserved, stock_files
from brg_maps.document import read_document

DIFFICULTIES = {"easy": "auto:circles", "normal": "auto", "hard": "veteran", "expert": "tactician"}
# Where there are objectives, these levels are Commander. The lower ones fight worse.
_LEVELS = {
    "easy": CommanderTuning(caution=0, side_angle=0, dodge=0, lead=0, crates=0),
    "normal": CommanderTuning(caution=0.3, lead=0),
    "hard": CommanderTuning(),
}


@cache
def stock_bots() -> dict[str, BotMaker]:
    return {
        "idle": Idle,
        "auto": Auto,
        **{f"auto:{stage.name.lower()}": partial(Auto, stage=stage) for stage in Stage},
        "veteran": Veteran,
        "tactician": _tactician,
        "commander": Commander,
        "walker": Walker,
        HIVE: Hive,
        **{name: partial(_from_stock_file, name) for name in _stock_files()},
    }


@cache
def stock_file(name: str) -> BotFile | None:
    """The numbers of a stock bot that is kept as a file."""
    path = _stock_files().get(name)
    return parse_bot_file(read_document(path)) if path else None


def _stock_files() -> dict[str, Path]:
    kinds = {"persona": "persona", "fields": "genome"}
    return {
        f"{bot}:{n}": path for bot, kind in kinds.items() for n, path in stock_files(kind).items()
    }


def _tactician(briefing: Briefing) -> Decider:
    """Imported late: it is written against `battlerange`, which imports this module."""
    from brg_auto.tactician.bot import Tactician

    return Tactician(briefing)


def usual_bot(briefing: Briefing) -> Decider:
    return Commander(briefing) if MODES[briefing.mode].has_objectives else Auto(briefing)


def _at_level(level: str, briefing: Briefing) -> Decider:
    if MODES[briefing.mode].has_objectives and level in _LEVELS:
        return Commander(briefing, _LEVELS[level])
    return stock_bots()[DIFFICULTIES[level]](briefing)


def _from_stock_file(name: str, briefing: Briefing) -> Decider:
    """Read only when it is wanted, so that the rest cost a bot's process no time."""
    file = stock_file(name)
    assert file
    return maker_of(file)(briefing)


def find_bot(name: str) -> BotMaker:
    """Raises InputError. It runs none of a user's code: the bot that it makes does, in a child."""
    name = name.strip()
    key = name.lower()
    stock = stock_bots() | {level: partial(_at_level, level) for level in DIFFICULTIES}
    if not _is_folder(name) and (maker := stock.get(key.removeprefix(STOCK))):
        return maker
    if key.startswith(EXEC):
        return program_bot(name[len(EXEC) :])
    path = _path(name)
    if key.endswith(".py") or _is_folder(name):
        entry = entry_of(path)
        for warning in check_script(entry):
            _warn_once(warning)
        return script_bot(name, entry.absolute())
    if key.endswith(".toml"):
        return maker_of(parse_bot_file(read_document(path)))
    hint = suggest(key[:60], stock)
    if path.suffix or len(path.parts) > 1:
        hint = "a bot's file ends in .py or .toml; run any other program as exec:COMMAND"
    elif found := [end for end in (".py", ".toml") if os.path.isfile(name + end)]:  # noqa: PTH113
        hint = f"did you mean {name}{found[0]}?"
    raise InputError(f"no bot is called {name!r:.60}; {hint}")


@cache
def _warn_once(warning: str) -> None:
    print("brg:", printable(warning, "?"), file=sys.stderr)


def portable(name: str) -> str:
    """The name in a form that means the same from any folder, as far as that can be told."""
    name = name.strip()
    if name.lower().startswith(EXEC):
        return name
    return str(_path(name).absolute()) if file_of(name) else name.lower()


def short_name(name: str) -> str:
    """For a seat: `bots/mine.py` is `mine`, and `exec:node mine.js` is too."""
    name = name.strip()
    if name.lower().startswith(EXEC):
        name = Path([*name[len(EXEC) :].split()[-1:], "program"][0].strip("'\"")).stem
    elif _is_folder(name):
        name = _path(name).resolve().name
    elif _is_file(name):
        name = Path(name).stem
    name = printable(name, "")[:NAME_COLUMNS]
    while columns(name) > NAME_COLUMNS - 4:  # room for a number
        name = name[:-1]
    return name.strip() or "bot"


def seat_names(bots: Sequence[str]) -> list[str]:
    """Their short names, but `e1/bot.py` and `e2/bot.py` go by their folders."""
    names = [short_name(bot) for bot in bots]
    return [
        short_name(f"{path.absolute().parent.name}.py")
        if (path := file_of(bot)) and names.count(name) > bots.count(bot)
        else name
        for bot, name in zip(bots, names, strict=True)
    ]


def file_of(name: str) -> Path | None:
    """The file or folder that a name stands for, if it is a user's own."""
    name = name.strip()
    is_own = _is_file(name) or _is_folder(name)
    return _path(name) if is_own and not name.lower().startswith(EXEC) else None


def _is_file(name: str) -> bool:
    return name.lower().endswith((".py", ".toml"))


def _is_folder(name: str) -> bool:
    """A user's folder outranks a stock bot of its name, unless that name is reserved."""
    is_free = bool(name) and not is_reserved("bot", name)
    return is_free and os.path.isdir(_path(name))  # noqa: PTH112 (any length)


def _path(name: str) -> Path:
    return Path(name).expanduser() if name.startswith("~/") else Path(name)
