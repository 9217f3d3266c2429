"""`brg serve`."""

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from battlerange import arguments
from battlerange.commands import options
from brg_auto.registry import find_bot, portable, short_name
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.text import check_name
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS, MAX_UNITS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET, choose_map, load_rules
from brg_maps.generator import RANDOM
from brg_protocol.address import DEFAULT_PORT, Address
from brg_protocol.storage import home

CONTEXT = {"auto_envvar_prefix": "BRG"}  # --clock is also BRG_CLOCK, and so on

_DAY = 86_400


def serve(
    bind: Annotated[str, Option(help="The address to listen on.")] = "0.0.0.0",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    advertise: Annotated[
        str | None, Option(metavar="HOST:PORT", help="The address to tell players to type.")
    ] = None,
    broker: Annotated[
        str | None, Option(metavar="mqtt://HOST:PORT", help="Use this broker, not an embedded one.")
    ] = None,
    broker_password_file: Annotated[
        Path | None, Option(metavar="FILE", help="Holds the password of --broker's user.")
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="For the key, journal and replays.")
    ] = None,
    name: Annotated[str, Option(help="The server's name.")] = "Battle Range",
    seats: Annotated[int, Option(min=1, max=MAX_SEATS, help="Seats in a match.")] = 2,
    teams: Annotated[
        int | None, Option(min=2, max=MAX_TEAMS, help="Default: every seat for itself.")
    ] = None,
    units: Annotated[int, Option(min=1, max=MAX_UNITS // 2, help="Units for each seat.")] = 1,
    clock: Annotated[
        float, Option(min=0, max=_DAY, metavar="SECONDS", help="For each phase; 0 is no clock.")
    ] = 60,
    grace: Annotated[
        float,
        Option(min=0, max=_DAY, metavar="SECONDS", help="Until a bot takes over; 0 is never."),
    ] = 30,
    abandon: Annotated[
        float,
        Option(min=0, max=_DAY, metavar="SECONDS", help="Until a deserted match goes; 0 is never."),
    ] = 600,
    bots: Annotated[
        str,
        Option(metavar="TEAM:BOT,...", help="Seats that the server fills, as in 2:easy,2:hard."),
    ] = "",
    reveal: Annotated[bool, Option("--reveal", help="Let spectators see everything.")] = False,
    fixed: Annotated[
        bool, Option("--fixed", help="Players cannot create or change matches.")
    ] = False,
    password: options.PasswordOption = "",
    once: Annotated[bool, Option("--once", help="Host one match, then exit.")] = False,
    json: options.JsonOption = False,
    map: options.MapOption = None,
    mode: options.ModeOption = Mode.ELIMINATION,
    difficulty: options.DifficultyOption = None,
    gene_pool: Annotated[
        Path | None, Option(metavar="FILE", help="The Gauntlet's. Default: in --data.")
    ] = None,
    rules: options.RulesOption = None,
    aero_limit: Annotated[
        int | None,
        Option(min=0, max=MAX_UNITS, metavar="N", help="For each team. Default: the ruleset's."),
    ] = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
    child: options.ChildOption = False,
    hosted: Annotated[bool, Option("--hosted", hidden=True)] = False,  # by the menu's Host
) -> None:
    """Run a dedicated server. It takes up any match that it was stopped in."""
    from battlerange.processes.hosting import Host
    from brg_protocol.client.tokens import password_bytes
    from brg_protocol.commands import Options
    from brg_protocol.loop import run_loop
    from brg_server.bus.endpoint import Endpoint
    from brg_server.core.settings import HouseBot, Settings, usual_teams
    from brg_server.storage.catalog import load_catalog
    from brg_server.storage.gene_pool import NAME

    if math.isnan(clock + grace + abandon):
        raise InputError("--clock, --grace and --abandon take a number of seconds")
    if 0 < grace < 2:
        raise InputError("--grace must be 0 or at least 2, since heartbeats come once a second")
    ruleset = load_rules(rules)
    own = choose_map(arguments.map_for(map, mode), max(2, teams or seats))
    if MODES[mode].open_teams(teams or 0) > seats:
        raise InputError(f"{teams} teams need at least as many --seats, not {seats}")
    entries = (entry.strip() for entry in bots.split(","))
    settings = Settings(
        load_catalog(ruleset, own),
        Options(
            map=own.name if own else RANDOM,
            seats=seats,
            teams=teams or usual_teams(mode, seats),
            units=units,
            budget=budget,
            clock=round(clock * 1000),
            reveal=reveal,
            mode=mode,
            difficulty=difficulty or Difficulty.EASY,
            rules=ruleset.name,
            aero_limit=aero_limit,
        ),
        name=check_name(name),
        seed=seed,
        bots=tuple(HouseBot(*_house_bot(entry)) for entry in entries if entry),
        grace=grace,
        abandon=abandon,
        password=password_bytes(password),
        fixed=fixed or once,
        once=once,
        hosted=hosted,
    )
    outside = _broker(broker, broker_password_file) if broker else None
    public = Address.parse(advertise) if advertise else None
    folder = data or home() / "server"
    host = Host(settings, Endpoint(bind, port, outside, public), json)
    run_loop(host.run(folder, gene_pool or folder / NAME, child=child))
    if host.has_failed:
        raise Exit(1)


def _house_bot(entry: str) -> tuple[int, str, str]:
    """Its team, its bot and its name."""
    if not (found := re.fullmatch(r"([1-8])\s*:\s*(.+)", entry)):
        raise InputError(f"{entry!r:.40} in --bots is not TEAM:BOT, as in 2:easy")
    find_bot(found[2])
    bot = portable(found[2])
    return int(found[1]), bot, f"{short_name(bot).capitalize()} bot"


def _broker(url: str, password_file: Path | None) -> Address:
    address = Address.parse(url)
    if password_file is None:
        return address
    try:
        return replace(address, password=password_file.read_text("utf-8-sig").strip())
    except (OSError, UnicodeDecodeError):
        raise InputError(
            f"cannot read {password_file} as text; check --broker-password-file"
        ) from None
