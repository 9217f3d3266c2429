"""`brg match`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from battlerange import options
from battlerange.output import say, say_json
from brg_auto.registry import find_bot
from brg_engine.errors import InputError
from brg_engine.types.bounds import MAX_UNITS
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET, DEFAULT_MAP, choose_map, load_design, load_rules
from brg_maps.rosters import check_pool, stock_designs
from brg_protocol.replay import Replay, write_replay

if TYPE_CHECKING:
    from brg_lab.summary import Summary

_MOST_GAMES = 1_000_000


def match(
    first: Annotated[str, Argument(metavar="BOT", help="The bot whose score is given.")],
    second: Annotated[str, Argument(metavar="BOT", help="Its opponent.")],
    units: Annotated[
        int | None,
        Option(min=1, max=MAX_UNITS // 2, help="On each side. Default: one for each design, or 1."),
    ] = None,
    designs: Annotated[str, Option(metavar="A,B", help="Both rosters. Default: random.")] = "",
    enemy_designs: Annotated[str, Option(metavar="A,B", help="The second bot's roster.")] = "",
    games: Annotated[int, Option(min=1, max=_MOST_GAMES, help="Sides swap every game.")] = 1,
    jobs: Annotated[int | None, Option(min=1, max=1024, help="Default: every core.")] = None,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Save the first game.")] = None,
    json: options.JsonOption = False,
    map: options.MapOption = DEFAULT_MAP,
    mode: options.ModeOption = Mode.ELIMINATION,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Play two bots against each other, headless."""
    from brg_lab.series import Series, play_series
    from brg_lab.summary import summarize

    find_bot(first)
    find_bot(second)
    if replay and replay.exists() and not replay.is_file():
        raise InputError(f"{replay} is not an ordinary file; choose another --replay")
    ruleset = load_rules(rules)
    ours, theirs = (
        tuple(load_design(name, ruleset, budget) for name in options.design_names(names))
        for names in (designs, enemy_designs or designs)
    )
    pool = () if ours else stock_designs(ruleset, budget)
    check_pool(ours or pool)
    series = Series(
        bots=(first.strip(), second.strip()),
        rules=ruleset,
        map=choose_map(map),
        seed=options.seed_or_random(seed),
        games=games,
        units=units or max(1, len(ours), len(theirs)),
        pool=pool,
        designs=(ours, theirs),
        mode=mode,
        record_first=replay is not None,
    )
    played = []
    for game in play_series(series, jobs or os.cpu_count() or 1):
        if replay and game.played.replay:
            _save(replay, game.played.replay)
        played.append(game)
        _show_progress(len(played), games)
    if json:
        say_json(summarize(played))
    else:
        _report(summarize(played), series.bots, series.seed)


def _save(path: Path, replay: Replay) -> None:
    try:
        write_replay(path, replay)
    except OSError as error:
        raise InputError(
            f"cannot write {path} ({error.strerror}); choose another --replay"
        ) from None


def _show_progress(done: int, games: int) -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K" if done == games else f"\r{done}/{games} games", end="", file=sys.stderr)


def _report(summary: "Summary", bots: tuple[str, str], seed: int) -> None:
    low, high = summary.interval
    say(f"{bots[0]} scores {summary.score:.1%} against {bots[1]} (95%: {low:.1%} to {high:.1%})")
    won, lost = summary.wins
    say(f"games   {summary.games}: {won} won, {lost} lost, {summary.draws} drawn")
    say(f"kills   {summary.kills[0]} to {summary.kills[1]}, and {summary.field_kills} by the field")
    say(f"turns   median {summary.median_turns:g}; {summary.timeouts} games reached the limit")
    say(f"sides   the first side scores {summary.first_side_score:.1%}")
    say(f"seed    {seed}")
