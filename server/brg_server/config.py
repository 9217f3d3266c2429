"""What `brg serve` is told by its flags or by a file, and the settings that come of it."""

import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace as changed
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from brg_auto.registry import find_bot, portable, short_name
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.seeds import SEED_BITS
from brg_engine.text import check_name, is_printable
from brg_engine.types.bounds import MAX_BUDGET, MAX_SEATS, MAX_TEAMS, MAX_UNITS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET, choose_map, load_rules
from brg_maps.document import Document, read_document
from brg_maps.generator import RANDOM
from brg_maps.schema import Verbatim, fit
from brg_maps.shelf import Shelf
from brg_protocol.address import DEFAULT_PORT, Address
from brg_protocol.client.tokens import password_bytes
from brg_protocol.commands import MAX_CHAT, Options
from brg_protocol.storage import home
from brg_server.bus.endpoint import Endpoint
from brg_server.core.settings import (
    EMBEDDED_SEATS,
    MAX_SERVER_SEATS,
    HouseBot,
    Settings,
    usual_teams,
)
from brg_server.storage.catalog import load_catalog

Port = Annotated[int, Meta(ge=0, le=65535)]
Seconds = Annotated[float, Meta(ge=0, le=86_400)]

# A reload leaves these as they were.
FIXED_AT_START = (
    *("bind", "port", "advertise", "broker", "broker_password_file", "ssh", "metrics"),
    *("metrics_bind", "contained", "data", "gene_pool", "name", "once", "json"),
)
_PATHS = ("broker_password_file", "data", "gene_pool", "library")


class Config(Struct, frozen=True):
    """A field for each flag of `brg serve`, whose help says what it is."""

    bind: str = "0.0.0.0"
    port: Port = DEFAULT_PORT
    advertise: str | None = None
    contained: bool = False
    broker: str | None = None
    broker_password_file: str | None = None
    ssh: Port | None = None
    metrics: Port | None = None
    metrics_bind: str = "127.0.0.1"
    data: str | None = None
    library: str | None = None
    keep_replays: Annotated[float, Meta(ge=0, le=36_500)] = 0
    name: str = "Battle Range"
    greeting: str = ""
    password: str = ""
    seats: Annotated[int, Meta(ge=1, le=MAX_SEATS)] = 2
    max_seats: Annotated[int, Meta(ge=1, le=MAX_SERVER_SEATS)] | None = None
    teams: Annotated[int, Meta(ge=2, le=MAX_TEAMS)] | None = None
    units: Annotated[int, Meta(ge=1, le=MAX_UNITS // 2)] = 1
    clock: Seconds = 60
    grace: Seconds = 30
    abandon: Seconds = 600
    bots: tuple[Verbatim, ...] = ()
    reveal: bool = False
    takeover: bool = True
    ready_check: bool = False
    fixed: bool = False
    once: bool = False
    json: bool = False
    map: str | None = None
    rotation: Annotated[tuple[Verbatim, ...], Meta(max_length=256)] = ()
    mode: Mode = Mode.ELIMINATION
    difficulty: Difficulty | None = None
    gene_pool: str | None = None
    rules: str | None = None
    aero_limit: Annotated[int, Meta(ge=0, le=MAX_UNITS)] | None = None
    budget: Annotated[int, Meta(ge=1, le=MAX_BUDGET)] = DEFAULT_BUDGET
    seed: Any = None  # too large a number for msgspec to bound

    @property
    def folder(self) -> Path:
        return Path(self.data) if self.data else home() / "server"


def read_config(path: Path | None, *layers: Mapping[str, Any]) -> Config:
    """The file's values, with each of the layers on top in turn. Raises InputError."""
    config = parse_config(read_document(path, needs_format=False)) if path else Config()
    for layer in layers:
        overruled = {"rotation": ()} if "map" in layer else {}
        config = replace(config, **overruled | dict(layer))
    return config


def parse_config(document: Document) -> Config:
    """A path in the file starts from the file's own folder."""
    config, folder = fit(document, Config), document.path.absolute().parent
    seed = str(config.seed)
    if config.seed is not None and not (seed.isdecimal() and int(seed[:50]) < 2**SEED_BITS):
        problem = f"seed must be a whole number from 0 to {2**SEED_BITS - 1}"
        raise document.error(problem, document.line_of("seed"))
    for key in (*_PATHS, "map", "rules", "rotation", "bots"):
        value = getattr(config, key) or ""
        if not all(map(is_printable, (value,) if isinstance(value, str) else entries(value))):
            problem = f"{key} has an unprintable character; put a path with \\ in 'single quotes'"
            raise document.error(problem, document.line_of(key))

    def beside(name: str) -> str:
        return str(folder / name) if os.path.isfile(folder / name) else name  # noqa: PTH113

    paths = {key: getattr(config, key) for key in _PATHS}
    return replace(
        config,
        **{key: str(folder / os.path.expanduser(v)) for key, v in paths.items() if v},  # noqa: PTH111
        seed=None if config.seed is None else int(seed),
        map=config.map and beside(config.map),
        rules=config.rules and beside(config.rules),
        rotation=tuple(map(beside, entries(config.rotation))),
        bots=tuple(
            re.sub(r"(?<=:)\s*(.+)", lambda bot: beside(bot[1]), b) for b in entries(config.bots)
        ),
    )


def entries(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(entry.strip() for text in texts for entry in text.split(",") if entry.strip())


def settings_from(config: Config, *, hosted: bool = False) -> Settings:
    """Reads the maps and rulesets. Raises InputError."""
    seats, teams, mode = config.seats, config.teams, config.mode
    if math.isnan(config.clock + config.grace + config.abandon + config.keep_replays):
        raise InputError("--clock, --grace, --abandon and --keep-replays each take a number")
    if 0 < config.grace < 2:
        raise InputError("--grace must be 0 or at least 2, since heartbeats come once a second")
    if config.library and not os.path.isdir(config.library):  # noqa: PTH112 (any length)
        raise InputError(f"{config.library} is not a folder; check --library")
    shelf = Shelf(Path(config.library) if config.library else home())
    rules = load_rules(config.rules and shelf.resolve("ruleset", config.rules))
    names = config.rotation or (MODES[mode].map if config.map is None else config.map,)
    maps = [choose_map(shelf.resolve("map", name), max(2, teams or seats)) for name in names]
    if MODES[mode].open_teams(teams or 0) > seats:
        raise InputError(f"{teams} teams need at least as many --seats, not {seats}")
    rotation = tuple(each.name if each else RANDOM for each in maps)
    options = Options(
        map=rotation[0],
        seats=seats,
        teams=teams or usual_teams(mode, seats),
        units=config.units,
        budget=config.budget,
        clock=round(config.clock * 1000),
        reveal=config.reveal,
        mode=mode,
        difficulty=config.difficulty or Difficulty.EASY,
        rules=rules.name,
        aero_limit=config.aero_limit,
        takeover=config.takeover,
    )
    is_fixed = config.fixed or config.once
    return Settings(
        load_catalog(rules, maps, None if is_fixed else shelf),
        options,
        name=check_name(config.name),
        seed=config.seed,
        bots=tuple(map(_house_bot, config.bots)),
        grace=config.grace,
        abandon=config.abandon,
        password=password_bytes(config.password),
        fixed=is_fixed,
        once=config.once,
        hosted=hosted,
        greeting=_greeting(config.greeting),
        rotation=rotation,
        ready_check=config.ready_check,
        keep_replays=config.keep_replays,
        max_seats=config.max_seats or (MAX_SERVER_SEATS if config.broker else EMBEDDED_SEATS),
        is_embedded=not config.broker,
    )


def endpoint_from(config: Config) -> Endpoint:
    """Raises InputError."""
    broker = Address.parse(config.broker) if config.broker else None
    if broker and (path := config.broker_password_file):
        try:
            broker = changed(broker, password=Path(path).read_text("utf-8-sig").strip())
        except (OSError, ValueError):
            raise InputError(f"cannot read {path} as text; check --broker-password-file") from None
    public = Address.parse(config.advertise) if config.advertise else None
    return Endpoint(config.bind, config.port, broker, public, config.contained)


def _house_bot(entry: str) -> HouseBot:
    if not (found := re.fullmatch(r"([1-8])\s*:\s*(.+)", entry)):
        raise InputError(f"{entry!r:.40} in --bots is not TEAM:BOT, as in 2:easy")
    find_bot(found[2])
    bot = portable(found[2])
    return HouseBot(int(found[1]), bot, f"{short_name(bot).capitalize()} bot")


def _greeting(text: str) -> str:
    """On one line, however it was typed."""
    line = " ".join(text.split())
    if len(line) > MAX_CHAT or not is_printable(line):
        raise InputError(f"the greeting takes at most {MAX_CHAT} printable characters")
    return line
