"""The bot file: a stock bot with its numbers changed."""

from dataclasses import replace
from functools import partial
from typing import Any

import tomli_w
from msgspec import Struct, defstruct, to_builtins
from msgspec.structs import astuple

from brg_auto.auto import Auto
from brg_auto.commander.bot import Commander
from brg_auto.decider import BotMaker
from brg_auto.fields.bot import Fields
from brg_auto.persona import Persona
from brg_auto.tuning import AutoTuning, CommanderTuning, Genome, PersonaTuning, VeteranTuning
from brg_auto.veteran.bot import Veteran
from brg_engine.errors import suggest
from brg_engine.text import slug
from brg_engine.types.bounds import Name
from brg_maps.document import FORMAT, Document
from brg_maps.schema import fit

_KINDS: dict[str, tuple[Any, type[Struct]]] = {
    "auto": (Auto, AutoTuning),
    "veteran": (Veteran, VeteranTuning),
    "persona": (Persona, PersonaTuning),
    "commander": (Commander, CommanderTuning),
    "fields": (Fields, Genome),
}


class BotFile(Struct, frozen=True):
    bot: str
    name: Name = ""
    tuning: Any = None


def parse_bot_file(document: Document) -> BotFile:
    """With `tuning` as that bot's own record, and every default filled in."""
    file = fit(document, BotFile)
    kind = slug(file.bot)
    if kind not in _KINDS:
        problem = f"no bot called {file.bot!r:.40} can be tuned; {suggest(kind[:40], _KINDS)}"
        raise document.error(problem, document.line_of("bot"))
    record = _KINDS[kind][1]
    typed = defstruct("Typed", [("tuning", record)])
    numbers = replace(document, table={"tuning": {} if file.tuning is None else file.tuning})
    return BotFile(kind, file.name or document.path.stem, astuple(fit(numbers, typed))[0])


def maker_of(file: BotFile) -> BotMaker:
    return partial(_KINDS[file.bot][0], tuning=file.tuning)


def bot_file_text(file: BotFile) -> str:
    return tomli_w.dumps({"format": FORMAT} | to_builtins(file))


def untuned(kind: str) -> BotFile | None:
    """A stock bot as a file that changes nothing, if it is one that elimination can tune."""
    return BotFile(kind, kind, _KINDS[kind][1]()) if kind in ("auto", "veteran") else None
