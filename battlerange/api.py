"""Plays a match from Python."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from brg_auto.decider import BotMaker
from brg_engine.errors import InputError, suggest
from brg_engine.seeds import SEED_BITS
from brg_engine.types.bounds import MAX_UNITS
from brg_engine.types.setup import Mode
from brg_engine.types.views import Result
from brg_maps.catalog import DEFAULT_BUDGET

if TYPE_CHECKING:
    from brg_lab.series import Series

Named = str | os.PathLike[str]


def play_match(
    first: Named | BotMaker,
    second: Named | BotMaker,
    *,
    units: int | None = None,
    designs: Sequence[Named] = (),
    enemy_designs: Sequence[Named] = (),
    map: Named | None = None,
    mode: str = "elimination",
    rules: Named | None = None,
    budget: int = DEFAULT_BUDGET,
    seed: int | None = None,
    replay: Named | None = None,
) -> Result:
    """One game, as `brg match` would play it. `first` is team 1. Raises InputError.

    A bot is anything that `brg match` takes, or a class. A class runs in this process, so that a
    debugger can follow it, and its exceptions and illegal orders are raised here.
    """
    from battlerange.headless import save_replay
    from brg_auto.registry import find_bot
    from brg_lab.game import play, strict
    from brg_lab.series import setup_of

    bots = (first, second)
    names = [getattr(bot, "__name__", "bot") if callable(bot) else os.fspath(bot) for bot in bots]
    series = series_for(names, units, designs, enemy_designs, map, mode, rules, budget, seed)
    makers = [strict(bot) if callable(bot) else find_bot(os.fspath(bot)) for bot in bots]
    played = play(setup_of(series, 0), series.seed, makers, record=replay is not None)
    if replay is not None and played.replay:
        save_replay(Path(replay), played.replay, "replay")
    return played.result


def series_for(
    bots: Sequence[str],
    units: int | None = None,
    designs: Sequence[Named] = (),
    enemy_designs: Sequence[Named] = (),
    map: Named | None = None,
    mode: str = "elimination",
    rules: Named | None = None,
    budget: int = DEFAULT_BUDGET,
    seed: int | None = None,
) -> "Series":
    """Checks a caller's arguments, as the command line's own are. Raises InputError."""
    from battlerange import arguments
    from battlerange.headless import plan_series

    def found(kind: str, names: Sequence[Named]) -> list[str]:
        if isinstance(names, str):
            return arguments.design_names(names)
        return [arguments.find(kind, os.fspath(name)) for name in names]

    if units is not None and not 1 <= units <= MAX_UNITS // 2:
        raise InputError(f"units must be 1 to {MAX_UNITS // 2}, not {units}")
    if seed is not None and not 0 <= seed < 2**SEED_BITS:
        raise InputError(f"a seed is a whole number of up to {SEED_BITS} bits")
    if mode.lower() not in list(Mode):
        raise InputError(f"no mode is called {mode!r:.40}; {suggest(mode[:40], Mode)}")
    return plan_series(
        bots,
        found("design", designs),
        found("design", enemy_designs),
        units,
        1,
        None if map is None else found("map", [map])[0],
        Mode(mode.lower()),
        found("ruleset", [rules])[0] if rules else None,
        budget,
        seed,
    )
