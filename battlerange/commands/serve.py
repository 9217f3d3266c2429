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

_server_flag = partial(Option, rich_help_panel="The server")
_network_flag = partial(Option, rich_help_panel="The network")
_players_flag = partial(Option, rich_help_panel="The players")


def serve(
    context: Context,
    config: Annotated[
        Path | None,
        _server_flag(
            metavar="FILE", help="Read settings from a TOML file, whose keys are these flags."
        ),
    ] = None,
    name: Annotated[str, _server_flag(help="The name that players see.")] = "Battle Range",
    greeting: Annotated[
        str, _server_flag(metavar="TEXT", help="A line that everyone sees on joining.")
    ] = "",
    password: Annotated[str, _server_flag(help="The password that players must give.")] = "",
    data: Annotated[
        Path | None,
        _server_flag(
            metavar="DIR", help="The folder for the server's keys, matches, standings and replays."
        ),
    ] = None,
    library: Annotated[
        Path | None,
        _server_flag(
            metavar="DIR",
            help="The folder whose maps/ and rulesets/ the lobbies offer. Default: your own.",
        ),
    ] = None,
    gene_pool: Annotated[
        Path | None,
        _server_flag(
            metavar="FILE", help="The file for the Gauntlet's waves. Default: one in --data."
        ),
    ] = None,
    keep_replays: Annotated[
        float,
        _server_flag(
            min=0, max=36_500, metavar="DAYS", help="Delete replays at this age. Default: never."
        ),
    ] = 0,
    max_seats: Annotated[
        int | None,
        _server_flag(
            min=1,
            metavar="N",
            help="The most seats at all tables together. Default: 128, or 448 with --broker.",
        ),
    ] = None,
    once: Annotated[bool, _server_flag("--once", help="Host one match, and then exit.")] = False,
    bind: Annotated[
        str, _network_flag(metavar="ADDRESS", help="The address to listen on.")
    ] = options.EVERY_INTERFACE,
    port: Annotated[
        int, _network_flag(min=0, max=65535, help="The port to listen on; 0 picks a free one.")
    ] = DEFAULT_PORT,
    advertise: Annotated[
        str | None,
        _network_flag(metavar="HOST:PORT", help="The address that players are told to type."),
    ] = None,
    contained: Annotated[
        bool,
        _network_flag(
            "--contained", help="For a container: name no address, and announce nothing on the LAN."
        ),
    ] = False,
    broker: Annotated[
        str | None,
        _network_flag(
            metavar="URL", help="Use the broker at mqtt://HOST:PORT instead of an embedded one."
        ),
    ] = None,
    broker_password_file: Annotated[
        Path | None,
        _network_flag(metavar="FILE", help="The file with the password of --broker's user."),
    ] = None,
    ssh: Annotated[
        int | None,
        _network_flag(
            min=0, max=65535, metavar="PORT", help="Let anyone play by SSH on this port."
        ),
    ] = None,
    metrics: Annotated[
        int | None,
        _network_flag(
            min=0, max=65535, metavar="PORT", help="Serve figures for Prometheus on this port."
        ),
    ] = None,
    metrics_bind: Annotated[
        str, _network_flag(metavar="ADDRESS", help="The address for --metrics.")
    ] = options.THIS_MACHINE,
    map: Annotated[str | None, options.match_flag(help=options.MAP_HELP)] = None,
    rotation: Annotated[
        str, options.match_flag(metavar="MAP,...", help="The maps that new tables take in turn.")
    ] = "",
    mode: options.ModeOption = Mode.ELIMINATION,
    difficulty: options.DifficultyOption = None,
    rules: Annotated[
        str | None, options.match_flag(help=options.RULES_HELP.format("standard"))
    ] = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
    seats: Annotated[
        int,
        options.sides_flag(
            min=1, max=MAX_SEATS, metavar="N", help="The players and bots in a match."
        ),
    ] = 2,
    teams: Annotated[
        int | None,
        options.sides_flag(
            min=2,
            max=MAX_TEAMS,
            metavar="N",
            help="The teams in a match. Default: every seat for itself.",
        ),
    ] = None,
    units: Annotated[
        int,
        options.sides_flag(
            min=1, max=MAX_UNITS // 2, metavar="N", help="The units that each seat commands."
        ),
    ] = 1,
    aero_limit: Annotated[
        int | None,
        options.sides_flag(
            min=0,
            max=MAX_UNITS,
            metavar="N",
            help="The most Aeros on one team. Default: the ruleset's limit.",
        ),
    ] = None,
    bots: Annotated[
        str,
        options.sides_flag(
            metavar="TEAM:BOT,...",
            help="The seats that the server fills at every table, as in 2:easy,2:hard.",
        ),
    ] = "",
    clock: Annotated[
        float,
        _players_flag(
            min=0, max=_DAY, metavar="SECONDS", help="The time for each phase; 0 is no clock."
        ),
    ] = 60,
    grace: Annotated[
        float,
        _players_flag(
            min=0,
            max=_DAY,
            metavar="SECONDS",
            help="The time before a bot stands in for a dropped player; 0 is never.",
        ),
    ] = 30,
    abandon: Annotated[
        float,
        _players_flag(
            min=0,
            max=_DAY,
            metavar="SECONDS",
            help="The time before a match that everyone has left is cleared away; 0 is never.",
        ),
    ] = 600,
    ready_check: Annotated[
        bool,
        _players_flag("--ready-check", help="Make a full table wait until its people are ready."),
    ] = False,
    fixed: Annotated[
        bool, _players_flag("--fixed", help="Do not let players create or change matches.")
    ] = False,
    reveal: Annotated[
        bool, _players_flag("--reveal", help="Let spectators see everything.")
    ] = False,
    takeover: Annotated[
        bool,
        _players_flag(help="Whether a latecomer may take over a bot's seat. Default: they may."),
    ] = True,
    json: options.JsonOption = False,
    child: options.ChildOption = False,
    hosted: Annotated[bool, Option("--hosted", hidden=True)] = False,  # by the menu's Host
) -> None:
    """Run a dedicated server.

    It resumes any match that was in play when it stopped. Each flag can also be set by a variable:
    BRG_CLOCK for --clock, and so on.
    """
    values = dict(locals())
    from battlerange.processes.hosting import Host
    from brg_protocol.loop import run_loop
    from brg_server.config import Config, entries, read_config

    def given_by(source: str) -> dict[str, Any]:
        """In the forms that a configuration file has."""
        keys = options.given_by(context, source)
        given = {key: values[key] for key in Config.__struct_fields__ if key in keys}
        lists = {key: entries([given[key]]) for key in ("bots", "rotation") if key in given}
        return given | lists | {key: str(v) for key, v in given.items() if isinstance(v, Path)}

    read = partial(read_config, config, given_by("ENVIRONMENT"), given_by("COMMANDLINE"))
    host = Host(read, config, hosted=hosted)
    run_loop(host.run(child=child))
    if host.has_failed:
        raise Exit(1)
