"""What `brg evolve` does with its flags: finds or starts the run, and shows it as it goes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import plotext
from filelock import FileLock, Timeout
from rich.console import Console, Group
from rich.live import Live
from rich.progress import Progress
from rich.text import Text

from battlerange import arguments
from brg_engine.errors import InputError
from brg_lab.evolution import checkpoint
from brg_lab.evolution.checkpoint import Checkpoint, Plan
from brg_lab.evolution.fitness import front_of
from brg_lab.evolution.report import OUTPUTS, write_report
from brg_lab.evolution.run import ROUNDS, Run
from brg_lab.evolution.starts import trainers
from brg_lab.workers import Workers
from brg_maps.catalog import DEFAULT_BUDGET, load_rules
from brg_maps.scenarios import stock_designs

# Each takes about ten minutes on two cores. The bots that are tuned think for much longer.
_POPULATION, _GENERATIONS, _UNITS = 30, 40, 6
_TUNING_POPULATION, _TUNING_GENERATIONS, _TUNING_UNITS = 20, 20, 5


@contextmanager
def held_run(folder: Path, flags: dict[str, Any]) -> Iterator[Checkpoint]:
    """The folder's run, or a new one. `flags` has the plan's fields that were given."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock", blocking=False).acquire()
    except Timeout:
        raise InputError(f"another run is using {folder}; choose another --out") from None
    except OSError as error:
        raise InputError(f"cannot use {folder} ({error.strerror}); choose another --out") from None
    with lock:
        if stored := checkpoint.load(folder):
            if changed := [name for name in flags if flags[name] != getattr(stored.plan, name)]:
                raise InputError(
                    f"the run in {folder} has a different --{changed[0]}; "
                    "leave that out to go on with it, or choose another --out"
                )
        elif taken := [path for pattern in OUTPUTS for path in folder.glob(pattern)]:
            raise InputError(f"{taken[0]} would be overwritten; choose another --out")
        yield stored or Checkpoint(checkpoint.FORMAT, _new_plan(flags))


def _new_plan(flags: dict[str, Any]) -> Plan:
    rules, tuning = flags.get("rules") or load_rules(), "tune" in flags
    defaults: dict[str, Any] = {
        "seed": str(arguments.seed_or_random(None)),
        "population": _TUNING_POPULATION if tuning else _POPULATION,
        "units": _TUNING_UNITS if tuning else _UNITS,
        "designs": stock_designs(rules, DEFAULT_BUDGET) if tuning else trainers(rules),
        "rules": rules,
    }
    return Plan(**defaults | flags)


def evolve_in(folder: Path, state: Checkpoint, generations: int | None, workers: Workers) -> None:
    """Takes the run to that many generations, and writes what it found."""
    generations = generations or (_TUNING_GENERATIONS if state.plan.tune else _GENERATIONS)
    console = Console(stderr=True)
    bar = Progress(console=console)
    task = bar.add_task("")
    run = Run(state, workers, lambda: bar.advance(task))
    live = Live(console=console, transient=True) if sys.stderr.isatty() else None
    with live or nullcontext():
        while len(state.history) < generations:
            done, total = run.judgments(generations)
            bar.update(task, description=_stage(run, generations), completed=done, total=total)
            if live:
                live.update(Group(bar, _picture(state, console)))
            run.step()
            checkpoint.save(folder, state)
            if state.history and not live:
                count, area = len(state.history), state.history[-1].hypervolume
                print(f"generation {count}: hypervolume {area:.3f}", file=sys.stderr)
    write_report(folder, run)


def _stage(run: Run, generations: int) -> str:
    state = run.state
    if run.is_bootstrapping:
        return f"Finding an opponent, round {max(1, min(ROUNDS, len(state.rivals)))} of {ROUNDS}"
    area = f", hypervolume {state.history[-1].hypervolume:.3f}" if state.history else ""
    return f"Generation {len(state.history) + 1} of {generations}{area}"


def _picture(state: Checkpoint, console: Console) -> Text:
    plotext.clear_figure()
    plotext.theme("clear")
    plotext.plot_size(min(console.width, 100) - 1, max(8, min(console.height, 32) - 3))
    plotext.xlim(0, 1)
    plotext.ylim(0, 1)
    plotext.yticks([0, 0.25, 0.5, 0.75, 1])
    plotext.title("Up: damage avoided. Right: damage done. o is the front")
    front = front_of(state.members)
    for members, marker, color in ((state.members, ".", "default"), (front, "o", "cyan")):
        across, up = ([member.score[n] for member in members] for n in (0, 1))
        plotext.scatter(across, up, marker=marker, color=color)
    return Text.from_ansi(plotext.build())
