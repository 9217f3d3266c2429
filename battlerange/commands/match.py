"""`brg match`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec import to_builtins
from typer import Argument, Context, Option

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import say, say_json
from brg_auto.outside.user_bot import DEFAULT_TIMEOUT
from brg_engine.errors import InputError
from brg_engine.types.setup import Mode
from brg_engine.types.views import Result
from brg_maps.catalog import DEFAULT_BUDGET

if TYPE_CHECKING:
    from brg_lab.summary import Summary

_again_flag = partial(Option, rich_help_panel="Playing a recorded game again")
_SET_BY_A_REPLAY = (
    *("units", "designs", "enemy_designs", "games", "map", "mode", "rules", "budget", "seed"),
    *("keep_losses", "scheduler"),
)


def match(
    context: Context,
    first: Annotated[str, Argument(metavar="BOT", help="The bot whose score is given.")],
    second: Annotated[str | None, Argument(metavar="BOT", help="Its opponent.")] = None,
    units: options.UnitsOption = None,
    designs: options.DesignsOption = "",
    enemy_designs: options.EnemyDesignsOption = "",
    games: options.GamesOption = 1,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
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
    source: Annotated[
        Path | None,
        _again_flag(
            "--from",
            metavar="REPLAY",
            help="Play that game again, with the first bot in one of its seats.",
        ),
    ] = None,
    seat: Annotated[
        int | None,
        _again_flag(min=0, metavar="N", help="The seat that it takes, from 0. Default: its own."),
    ] = None,
) -> None:
    """Play two bots against each other.

    A BOT is a stock bot such as easy or veteran, a .py or .toml file, a folder, or exec:COMMAND.
    The games are played with no screen.
    """
    from battlerange.headless import plan_series, run
    from brg_lab.summary import summarize

    if source:
        given = options.given_by(context)
        if fixed := next((name for name in _SET_BY_A_REPLAY if name in given), None):
            raise InputError(
                f"--from plays one game as it was, so --{fixed.replace('_', '-')} cannot be used"
            )
        _play_again(source, first.strip(), second and second.strip(), seat, replay, json=json)
        return
    if seat is not None:
        raise InputError("--seat names a seat of the game in --from, so it needs that too")
    if second is None:
        raise InputError("name a second BOT to play against, or a replay with --from")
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
    for bot, faults in zip(bots, summary.faults, strict=True):
        if str(faults):
            say(f"faults  {bot}: {faults}")
    say(f"seed    {seed}")


def _play_again(
    source: Path, bot: str, opponent: str | None, seat: int | None, save: Path | None, *, json: bool
) -> None:
    from battlerange.headless import check_output, save_replay
    from brg_lab.game import Faults
    from brg_lab.rerun import rerun
    from brg_lab.series import Game
    from brg_lab.summary import summarize
    from brg_protocol.replay import read_replay

    if save:
        check_output(save, "--replay")
    old = read_replay(source)
    new = rerun(old, bot, opponent, seat)
    team, change, faults = old.setup.seats[new.seat].team, new.first_change, new.played.faults
    if save and new.played.replay:
        save_replay(save, new.played.replay, "--replay")
    if json:
        others = sum((each for n, each in enumerate(faults) if n != new.seat), Faults())
        summary = summarize([Game(0, team, replace(new.played, faults=()), 0)])
        again = {"seat": new.seat, "first_change": change and change.turn}
        say_json(to_builtins(summary) | {"faults": (faults[new.seat], others)} | again)
        return
    say(f"{bot} {_outcome(new.played.result, team)}, in seat {new.seat} of {source}")
    say(f"before  {old.setup.seats[new.seat].name} {_outcome(old.result, team)}")
    if change:
        say(f"orders  first differ on turn {change.turn}, in the {change.phase} phase")
    else:
        say("orders  the same as before")
    if str(faults[new.seat]):
        say(f"faults  {faults[new.seat]}")


def _outcome(result: Result | None, team: int) -> str:
    if result is None:
        return "did not finish"
    word = "drew" if result.winner is None else "won" if result.winner == team else "lost"
    return f"{word} on turn {result.turns}"
