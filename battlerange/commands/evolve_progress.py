"""Takes a run of `brg evolve` forward, and shows it as it goes."""

import sys
from contextlib import nullcontext
from pathlib import Path

import plotext
from rich.console import Console, Group
from rich.live import Live
from rich.progress import Progress
from rich.text import Text

from brg_lab.evolution import checkpoint
from brg_lab.evolution.checkpoint import Checkpoint
from brg_lab.evolution.fitness import front_of
from brg_lab.evolution.report import write_report
from brg_lab.evolution.run import ROUNDS, Run
from brg_lab.workers import Workers


def evolve_in(folder: Path, state: Checkpoint, generations: int | None, workers: Workers) -> None:
    """Takes the run to that many generations, and writes what it found."""
    generations = generations or state.plan.usual_generations
    console = Console(stderr=True)
    bar = Progress(console=console)
    task = bar.add_task("")
    run = Run(state, workers, lambda: bar.advance(task))
    live = Live(console=console, transient=True) if sys.stderr.isatty() else None
    with live or nullcontext():
        while len(state.history) < generations:
            done, total = run.progress(generations)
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
