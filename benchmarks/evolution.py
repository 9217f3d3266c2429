"""Repeats Dubey, Ghantous, Louis and Liu's experiment, and prints the manual's tables of it.

Run it as `python -m benchmarks.evolution DIR`, best on the compiled build. The runs are kept in
DIR, so it can be stopped and started again. The first run's opponent serves for all three.
"""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from matplotlib.figure import Figure

from benchmarks.balance import RULES, SEED, on_all_cores, table, with_interval
from brg_auto.registry import find_bot
from brg_engine.geometry import RANGE, distance
from brg_engine.seeds import derive
from brg_engine.types.events import Fired
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Setup
from brg_engine.types.units import Design
from brg_engine.types.views import Phase
from brg_lab.evolution import checkpoint
from brg_lab.evolution.fitness import front_of, hypervolume, score_of
from brg_lab.evolution.run import Run
from brg_lab.evolution.starts import Scatter, skirmish, trainers, training_starts
from brg_lab.game import play
from brg_lab.summary import wilson_interval
from brg_lab.workers import workers

SEEDS = (1, 2, 3)
RANDOM_GENOMES = 3750
UNSEEN = 50
AGAINST_AUTO = 400  # starts
CHAMPIONS = ("attack", "balanced", "evasive")


def unseen_start(rules: Rules, designs: Sequence[Design], seed: int) -> Setup:
    """Five to ten of each design a side, laid out in one of the same ways."""
    rng = Random(seed)
    roster = [design for design in designs for _ in range(rng.randint(5, 10))]
    scatter = Scatter(rng, len(roster))
    layout = (
        scatter.surrounded() if rng.random() < 0.4 else scatter.facing_clumps(rng.randint(10, 24))
    )
    return skirmish(rules, roster, layout[:: rng.choice((1, -1))])


def evolve(folder: Path, seed: int) -> checkpoint.Checkpoint:
    out = folder / f"seed-{seed}"
    flags = ["--population=50", "--generations=75", f"--seed={seed}", f"--out={out}"]
    if seed != SEEDS[0]:
        flags.append(f"--opponent={folder / f'seed-{SEEDS[0]}' / 'opponent.toml'}")
    command = [sys.executable, "-m", "battlerange", "evolve", *flags]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return checkpoint.load(out)


def unseen(
    bot: str, opponent: str, number: int, small: bool = False
) -> tuple[float, float, float, int, int]:
    """Its two scores, its result, and how its Skirmishers kite.

    A small start is one of the five kinds that it trained on, six a side, laid out afresh.
    A Skirmisher kites in a turn if it moves away from a Bruiser within 12, and still fires.
    """
    seed = derive(SEED, "unseen", number)
    if small:
        setup = training_starts(RULES, trainers(RULES) * 3, seed)[number % 5]
    else:
        setup = unseen_start(RULES, trainers(RULES), seed)
    played = play(setup, seed, [find_bot(bot), find_bot(opponent)], record=True)
    scenes = [played.replay.opening, *(frame.after for frame in played.replay.frames)]
    threatened = kited = 0
    for index, frame in enumerate(played.replay.frames):
        if frame.phase is not Phase.MOTION:
            continue
        before, moved, fired = scenes[index : index + 3]
        places = {(unit.team, unit.id): unit.at for unit in moved.units}
        shooters = {event.attacker for event in fired.events if isinstance(event, Fired)}
        bruisers = [u.at for u in before.units if (u.team, u.design.name) == (2, "Bruiser")]
        for unit in before.units:
            near = min(bruisers, key=lambda at: distance(at, unit.at), default=None)
            if (unit.team, unit.design.name) == (1, "Skirmisher") and near:
                apart = distance(near, unit.at)
                opened = distance(near, places[1, unit.id]) > apart + RANGE
                threatened += apart <= 12 * RANGE
                kited += apart <= 12 * RANGE and opened and f"1.{unit.id}" in shooters
    winner = played.result.winner
    return *score_of(played.result), 0.5 if winner is None else winner == 1, threatened, kited


def on_unseen(bot: str, opponent: str, starts: int = UNSEEN, small: bool = False) -> list[object]:
    rows = on_all_cores(unseen, [(bot, opponent, number, small) for number in range(starts)])
    done, kept, score, threatened, kited = zip(*rows, strict=True)
    low, high = wilson_interval(fmean(score), starts)
    return [
        f"{fmean(done):.2f}",
        f"{fmean(kept):.2f}",
        with_interval(fmean(score), (low, high)),
        sum(kited) / sum(threatened),
    ]


def plot(runs, random, path: Path) -> None:
    figure = Figure(figsize=(6.4, 5), layout="constrained")
    axes = figure.subplots()
    axes.scatter(*zip(*(m.score for m in random), strict=True), 3, "0.75", label="random genomes")
    for seed, run in zip(SEEDS, runs, strict=True):
        (line,) = axes.plot(*zip(*run.history[-1].front, strict=True), "o-", markersize=3)
        line.set_label(f"seed {seed}; dotted is its first generation")
        axes.plot(*zip(*run.history[0].front, strict=True), ":", color=line.get_color())
    axes.set(xlabel="Damage done", ylabel="1 - damage taken", xlim=(0, 1.02), ylim=(0, 1.02))
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=90)


def main(folder: Path) -> None:
    runs = [evolve(folder, seed) for seed in SEEDS]
    with workers() as crew:
        run = Run(runs[0], crew)
        random = run.judge(run.bouts(), run.species.founders(RANDOM_GENOMES, Random(SEED)))
    plot(runs, random, folder / "fronts.png")
    table(
        ["Seed", "First generation", "Last generation", "Random genomes", "The last front's ends"],
        (
            [
                seed,
                *(f"{area:.3f}" for area in (r.history[0].hypervolume, r.history[-1].hypervolume)),
                f"{hypervolume(random):.3f}",
                " to ".join(
                    "({:.2f}, {:.2f})".format(*front_of(r.members)[n].score) for n in (-1, 0)
                ),
            ]
            for seed, r in zip(SEEDS, runs, strict=True)
        ),
    )
    opponent = str(folder / f"seed-{SEEDS[0]}" / "opponent.toml")
    bots = {
        f"{n}, seed {s}": str(folder / f"seed-{s}" / f"{n}.toml") for s in SEEDS for n in CHAMPIONS
    }
    table(
        ["Bot", "Damage done", "1 - damage taken", "Score", "Kiting"],
        (
            [name, *on_unseen(bot, opponent)]
            for name, bot in (bots | {f"`{n}`": n for n in ("fields:attack", "auto")}).items()
        ),
    )
    shipped()


def shipped() -> None:
    sizes = {"6": True, "10 to 20": False}
    table(
        ["Against `auto`", "A side", "Damage done", "1 - damage taken", "Score", "Kiting"],
        (
            [f"`fields:{name}`", size, *on_unseen(f"fields:{name}", "auto", AGAINST_AUTO, small)]
            for size, small in sizes.items()
            for name in CHAMPIONS
        ),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute()) if sys.argv[1:] else shipped()
