"""`brg match`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import say, say_json
from brg_auto.outside.user_bot import DEFAULT_TIMEOUT
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET

if TYPE_CHECKING:
    from brg_lab.summary import Summary


def match(
    first: Annotated[str, Argument(metavar="BOT", help="The bot whose score is given.")],
    second: Annotated[str, Argument(metavar="BOT", help="Its opponent.")],
    units: options.UnitsOption = None,
    designs: options.DesignsOption = "",
    enemy_designs: options.EnemyDesignsOption = "",
    games: options.GamesOption = 1,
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
    """Play two bots against each other, headless.

    A BOT is a stock name such as auto or veteran, a .py or .toml file, a folder, or exec:COMMAND.
    """
    from battlerange.headless import plan_series, run
    from brg_lab.summary import summarize

    bots = [first.strip(), second.strip()]
    ours, theirs = arguments.design_names(designs), arguments.design_names(enemy_designs)
    series = plan_series(bots, ours, theirs, units, games, map, mode, rules, budget, seed)
    series = replace(series, record_first=bool(replay), record_losses=bool(keep_losses))
    (played,) = run([series], jobs, scheduler, replay, keep_losses)
    if json:
        say_json(summarize(played))
        return
    _report(summarize(played), series.bots, series.seed)
    if keep_losses:
        say(f"losses  {sum(game.is_lost for game in played)} saved in {keep_losses}")


def _report(summary: "Summary", bots: tuple[str, str], seed: int) -> None:
    low, high = summary.interval
    say(f"{bots[0]} scores {summary.score:.1%} against {bots[1]} (95%: {low:.1%} to {high:.1%})")
    won, lost = summary.wins
    say(f"games   {summary.games}: {won} won, {lost} lost, {summary.draws} drawn")
    say(f"kills   {summary.kills[0]} to {summary.kills[1]}, and {summary.field_kills} by the field")
    say(f"turns   median {summary.median_turns:g}; {summary.timeouts} reached the limit")
    say(f"sides   the first side scores {summary.first_side_score:.1%}")
    say(f"seed    {seed}")
