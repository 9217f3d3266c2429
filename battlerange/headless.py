"""What `brg match`, `brg tournament` and `play_match` share: flags in, games out."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from battlerange import arguments
from brg_auto.registry import find_bot
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.types.scenario import Scenario
from brg_engine.types.setup import Mode
from brg_lab.series import Game, Series, play_all, two_sides
from brg_maps.catalog import choose_map, load_design, load_rules, stock_designs
from brg_maps.scenarios import check_pool
from brg_maps.shelf import file_stem
from brg_protocol.replay import SUFFIX, Replay, write_replay


def plan_series(
    bots: Sequence[str],
    designs: Sequence[str],
    enemy_designs: Sequence[str],
    units: int | None,
    games: int,
    battle_map: str | None,
    mode: Mode,
    rules: str | None,
    budget: int,
    seed: int | None,
) -> Series:
    """For the first two of the bots. Raises InputError for a mistake in any other argument."""
    ruleset = load_rules(rules)
    ours, theirs = (
        tuple(load_design(name, ruleset, budget) for name in names)
        for names in (designs, enemy_designs or designs)
    )
    pool = () if ours else stock_designs(ruleset, budget)
    check_pool(ours or pool)
    chosen = choose_map(arguments.map_for(battle_map, mode))
    MODES[mode].check(chosen)
    sides = two_sides(bots, units or max(1, len(ours), len(theirs)), (ours, theirs))
    scenario = Scenario(ruleset, chosen, sides, mode, pool)
    return Series(scenario, arguments.seed_or_random(seed), games)


def run(
    every: Sequence[Series],
    jobs: int | None,
    scheduler: str | None,
    replay: Path | None,
    losses: Path | None,
) -> list[list[Game]]:
    """Each series' games. Replays are saved as they come, and not held."""
    for bot in dict.fromkeys(bot for series in every for bot in series.bots):
        find_bot(bot)
    if replay:
        check_output(replay, "--replay")
    if losses:
        _make_folder(losses)
    played: list[list[Game]] = [[] for _ in every]
    games = play_all(every, jobs, scheduler)
    for index, game in _with_progress(games, sum(series.games for series in every)):
        series, recorded = every[index], game.played.replay
        if recorded and replay and series.record_first and game.number == 0:
            save_replay(replay, recorded, "--replay")
        if recorded and losses and series.record_losses and game.is_lost:
            rival = file_stem(series.scenario.sides[1].name)
            stem = f"{rival}-{series.seed % 10**6}-{game.number + 1}"
            save_replay(_unused(losses, stem.replace("%3a", "-")), recorded, "--keep-losses")
        played[index].append(replace(game, played=replace(game.played, replay=None)))
    return played


def check_output(path: Path, flag: str) -> None:
    if os.path.exists(path) and not path.is_file():  # noqa: PTH110 (any length)
        raise InputError(f"{path} is not an ordinary file; choose another {flag}")


def save_replay(path: Path, replay: Replay, flag: str) -> None:
    try:
        write_replay(path, replay)
    except OSError as error:
        raise InputError(f"cannot write {path} ({error.strerror}); choose another {flag}") from None


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"cannot make {folder} ({error.strerror}); choose another --keep-losses"
        ) from None


def _unused(folder: Path, stem: str) -> Path:
    paths = (folder / f"{stem}{f'.{n}' * (n > 1)}{SUFFIX}" for n in count(1))
    return next(path for path in paths if not path.exists())


def _with_progress(games: Iterator[tuple[int, Game]], total: int) -> Iterable[tuple[int, Game]]:
    if not sys.stderr.isatty() or total == 1:
        return games
    from rich.console import Console
    from rich.progress import track

    return track(games, f"{total:,} games", total, console=Console(stderr=True), transient=True)
