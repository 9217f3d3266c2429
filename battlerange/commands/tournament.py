"""`brg tournament`."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import printable, say, say_json
from brg_auto.outside.user_bot import DEFAULT_TIMEOUT
from brg_engine.errors import InputError
from brg_engine.text import columns
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET
from brg_protocol.storage import write_atomically

if TYPE_CHECKING:
    from brg_lab.tournament import Standing

_MOST_BOTS = 64
_FIGURES = ("rating", "deviation", "score", "games", "wins", "draws", "losses")


def tournament(
    names: Annotated[list[str], Argument(metavar="BOT...", help="Two or more.")],
    csv_file: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Save the table.")
    ] = None,
    units: options.UnitsOption = None,
    designs: options.DesignsOption = "",
    enemy_designs: options.EnemyDesignsOption = "",
    games: options.GamesOption = 20,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    replay: options.ReplayOption = None,
    keep_losses: options.LossesOption = None,
    bot_timeout: options.BotTimeoutOption = DEFAULT_TIMEOUT,
    json: options.JsonOption = False,
    map: options.MapOption = None,
    mode: options.ModeOption = Mode.ELIMINATION,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Play every bot against every other, and rate them."""
    from battlerange.headless import check_output, plan_series, run
    from brg_lab.tournament import pairings, standings

    bots = [name.strip() for name in names]
    if not 2 <= len(bots) <= _MOST_BOTS:
        raise InputError(f"a tournament takes 2 to {_MOST_BOTS} bots, not {len(bots)}")
    if twice := next((bot for bot in bots if bots.count(bot) > 1), None):
        raise InputError(f"{twice} is named twice; for a bot against itself, use `brg match`")
    if csv_file:
        check_output(csv_file, "--csv")
    ours, theirs = arguments.design_names(designs), arguments.design_names(enemy_designs)
    series = plan_series(bots, ours, theirs, units, games, map, mode, rules, budget, seed)
    series = replace(series, record_first=bool(replay), record_losses=bool(keep_losses))
    every = pairings(bots, series)
    played = run(every, jobs, scheduler, replay, keep_losses)
    table = standings({each.bots: games for each, games in zip(every, played, strict=True)})
    if json:
        say_json({"standings": table, "games": games * len(every), "seed": str(series.seed)})
    else:
        _report(table)
        say(f"{games * len(every):,} games; seed {series.seed}")
    if csv_file:
        _save(table, csv_file)


def _report(table: Sequence["Standing"]) -> None:
    """Each row's score against the bot whose rank heads the column."""
    names = [printable(standing.bot) for standing in table]
    width = max(3, *map(columns, names))
    ranks = "".join(f"{rank:>5}" for rank in range(1, len(table) + 1))
    say(f"    {'Bot':<{width}}  Rating       Score{ranks}")
    for rank, (name, row) in enumerate(zip(names, table, strict=True), start=1):
        cells = "".join(f"{row.against[o.bot]:5.0%}" if o is not row else "    -" for o in table)
        padded = name + " " * (width - columns(name))
        say(
            f"{rank:>2}  {padded}  {row.rating:5.1f} ±{row.deviation:<4.1f} {row.score:6.1%}{cells}"
        )


def _save(table: Sequence["Standing"], path: Path) -> None:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["bot", *_FIGURES, *(f"against {row.bot}" for row in table)])
    for row in table:
        figures = (round(getattr(row, figure), 4) for figure in _FIGURES)
        scores = (round(row.against[o.bot], 4) if o is not row else "" for o in table)
        # A spreadsheet would run a name that begins like a formula.
        name = f"'{row.bot}" if row.bot.startswith(("=", "+", "-", "@")) else row.bot
        writer.writerow([name, *figures, *scores])
    try:
        write_atomically(path, text.getvalue().encode(errors="backslashreplace"))
    except OSError as error:
        raise InputError(f"cannot write {path} ({error.strerror}); choose another --csv") from None
