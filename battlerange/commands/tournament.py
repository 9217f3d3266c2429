"""`brg tournament`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import say, say_json
from brg_auto.outside.user_bot import DEFAULT_TIMEOUT
from brg_engine.errors import InputError
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET
from brg_protocol.storage import write_atomically

_MOST_BOTS = 64


def tournament(
    names: Annotated[
        list[str] | None,
        Argument(metavar="BOT...", help="Two or more bots, named as for brg match."),
    ] = None,
    entries: Annotated[
        Path | None,
        options.sides_flag(metavar="DIR", help="Also enter each file or folder there as a bot."),
    ] = None,
    units: options.UnitsOption = None,
    designs: options.DesignsOption = "",
    enemy_designs: options.EnemyDesignsOption = "",
    games: options.GamesOption = 20,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    out: Annotated[
        Path | None,
        options.saving_flag(
            metavar="DIR", help="Keep every result there, so that the same command resumes."
        ),
    ] = None,
    csv_file: Annotated[
        Path | None,
        options.saving_flag("--csv", metavar="FILE", help="Save the standings for a spreadsheet."),
    ] = None,
    replay: options.ReplayOption = None,
    keep_losses: options.LossesOption = None,
    bot_timeout: options.BotTimeoutOption = DEFAULT_TIMEOUT,
    time_bank: options.TimeBankOption = 0,
    json: options.JsonOption = False,
    map: options.MapOption = None,
    mode: options.ModeOption = Mode.ELIMINATION,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Play every bot against every other, and rate them."""
    from battlerange.competing import compete
    from battlerange.headless import check_output, plan_series, run
    from brg_lab.competition import tables
    from brg_lab.competition.entries import named_entry, read_entries
    from brg_lab.competition.ledger import stored_seed
    from brg_lab.tournament import pairings, standings

    bots = [name.strip() for name in names or ()]
    if twice := next((bot for bot in bots if bots.count(bot) > 1), None):
        raise InputError(f"{twice} is named twice; for a bot against itself, use `brg match`")
    if csv_file:
        check_output(csv_file, "--csv")
    if (entries or out) and (replay or keep_losses):
        raise InputError("with --entries or --out, it is --out that keeps the replays")
    if not entries:
        _check_count(len(bots))
    seed = stored_seed(out) if out and seed is None else seed
    ours, theirs = arguments.design_names(designs), arguments.design_names(enemy_designs)
    series = plan_series(
        [*bots, "idle", "idle"], ours, theirs, units, games, map, mode, rules, budget, seed
    )
    broken: dict[str, str] = {}
    if entries or out:
        remote = scheduler is not None
        field = [named_entry(bot, remote=remote) for bot in bots]
        if entries:
            found = read_entries(entries, series.scenario, budget, remote=remote, apart_from=out)
            if twice := next((entry.name for entry in found if entry.name in bots), None):
                raise InputError(f"{twice} is both an entry and a BOT; write stock:{twice}")
            field += found
        _check_count(len(field))
        table, broken = compete(field, series, out, jobs, scheduler)
    else:
        series = replace(series, record_first=bool(replay), record_losses=bool(keep_losses))
        every = pairings(bots, series)
        played = run(every, jobs, scheduler, replay, keep_losses)
        table = standings({each.bots: games for each, games in zip(every, played, strict=True)})
    total = sum(row.games for row in table) // 2
    if json:
        say_json({"standings": table, "games": total, "seed": str(series.seed), "broken": broken})
    else:
        for line in tables.standings_lines(table, broken):
            say(line)
        if len(table) > tables.SIDE_BY_SIDE and not out:
            for line in ("", *tables.cross_table_lines(table)):
                say(line)
        say(f"{total:,} games; seed {series.seed}")
        if out:
            say(f"The standings, the cross table and the replays are in {out}")
    if csv_file:
        try:
            write_atomically(csv_file, tables.as_csv(table))
        except OSError as error:
            problem = f"cannot write {csv_file} ({error.strerror}); choose another --csv"
            raise InputError(problem) from None


def _check_count(bots: int) -> None:
    if not 2 <= bots <= _MOST_BOTS:
        raise InputError(f"a tournament takes 2 to {_MOST_BOTS} bots, not {bots}")
