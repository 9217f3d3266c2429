"""`brg serve`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Exit, Option

from battlerange.commands import options
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS, MAX_UNITS
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET
from brg_protocol.address import DEFAULT_PORT

CONTEXT = {"auto_envvar_prefix": "BRG"}  # --clock is also BRG_CLOCK, and so on

_DAY = 86_400


def serve(
    context: Context,
    config: Annotated[
        Path | None, Option(metavar="FILE", help="Settings in TOML, with these flags as keys.")
    ] = None,
    bind: Annotated[str, Option(help="The address to listen on.")] = "0.0.0.0",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    advertise: Annotated[
        str | None, Option(metavar="HOST:PORT", help="The address to tell players to type.")
    ] = None,
    contained: Annotated[
        bool, Option("--contained", help="In a container, whose address is no use to players.")
    ] = False,
    broker: Annotated[
        str | None, Option(metavar="mqtt://HOST:PORT", help="Use this broker, not an embedded one.")
    ] = None,
    broker_password_file: Annotated[
        Path | None, Option(metavar="FILE", help="Holds the password of --broker's user.")
    ] = None,
    ssh: Annotated[
        int | None, Option(min=0, max=65535, metavar="PORT", help="Let anyone play by SSH.")
    ] = None,
    metrics: Annotated[
        int | None, Option(min=0, max=65535, metavar="PORT", help="Serve figures for Prometheus.")
    ] = None,
    metrics_bind: Annotated[str, Option(help="The address for --metrics.")] = "127.0.0.1",
    data: Annotated[
        Path | None, Option(metavar="DIR", help="For the keys, journal, standings and replays.")
    ] = None,
    library: Annotated[
        Path | None, Option(metavar="DIR", help="Has maps/ and rulesets/. Default: your own.")
    ] = None,
    keep_replays: Annotated[
        float, Option(min=0, max=36_500, metavar="DAYS", help="0 is for ever.")
    ] = 0,
    name: Annotated[str, Option(help="The server's name.")] = "Battle Range",
    greeting: Annotated[str, Option(help="A line that everyone sees on joining.")] = "",
    seats: Annotated[int, Option(min=1, max=MAX_SEATS, help="Seats in a match.")] = 2,
    max_seats: Annotated[
        int | None,
        Option(min=1, metavar="N", help="At all tables. Default: what the broker carries."),
    ] = None,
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
    takeover: Annotated[bool, Option(help="Let latecomers take over bots' seats.")] = True,
    ready_check: Annotated[
        bool, Option("--ready-check", help="A full table waits until its people are ready.")
    ] = False,
    fixed: Annotated[
        bool, Option("--fixed", help="Players cannot create or change matches.")
    ] = False,
    password: options.PasswordOption = "",
    once: Annotated[bool, Option("--once", help="Host one match, then exit.")] = False,
    json: options.JsonOption = False,
    map: Annotated[
        str | None, Option(help="A name, a file, or random[:N]. Default: the mode's.")
    ] = None,
    rotation: Annotated[
        str, Option(metavar="MAP,...", help="Maps that new tables take in turn.")
    ] = "",
    mode: options.ModeOption = Mode.ELIMINATION,
    difficulty: options.DifficultyOption = None,
    gene_pool: Annotated[
        Path | None, Option(metavar="FILE", help="The Gauntlet's. Default: in --data.")
    ] = None,
    rules: Annotated[
        str | None, Option(metavar="NAME", help="standard (the default), blitz, or a file.")
    ] = None,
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
    values = dict(locals())
    from battlerange.processes.hosting import Host
    from brg_protocol.loop import run_loop
    from brg_server.config import Config, entries, read_config

    def given_by(source: str) -> dict[str, Any]:
        """In the forms that a configuration file has."""
        sources = {key: context.get_parameter_source(key) for key in Config.__struct_fields__}
        given = {key: values[key] for key, its in sources.items() if its and its.name == source}
        lists = {key: entries([given[key]]) for key in ("bots", "rotation") if key in given}
        return given | lists | {key: str(v) for key, v in given.items() if isinstance(v, Path)}

    read = partial(read_config, config, given_by("ENVIRONMENT"), given_by("COMMANDLINE"))
    host = Host(read, config, hosted=hosted)
    run_loop(host.run(child=child))
    if host.has_failed:
        raise Exit(1)
