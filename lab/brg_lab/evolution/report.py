"""What a run leaves in its folder, beside the checkpoint."""

import csv
import io
from pathlib import Path

from brg_auto.bot_file import bot_file_text, maker_of
from brg_lab.entrants import maker_for
from brg_lab.evolution.checkpoint import Checkpoint, Genes
from brg_lab.evolution.fitness import champions, front_of
from brg_lab.evolution.run import Run
from brg_lab.game import play
from brg_protocol.replay import SUFFIX, write_replay
from brg_protocol.storage import write_atomically


def write_report(folder: Path, run: Run) -> None:
    state = run.state
    front = {f"front-{n:02}": m for n, m in enumerate(front_of(state.members), start=1)}
    named = champions(state.members)

    def write_bot(name: str, genes: Genes) -> None:
        text = bot_file_text(run.species.bot(genes, name))
        write_atomically(folder / f"{name}.toml", text.encode())

    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["bot", "damage_done", "damage_avoided"])
    for name, member in (named | front).items():
        write_bot(name, member.genes)
        writer.writerow([f"{name}.toml", *member.score])
    for stale in folder.glob("front-[0-9][0-9]*.toml"):
        if stale.stem not in front:
            stale.unlink()
    if state.rivals:
        write_bot("opponent", state.hall[0])
    write_atomically(folder / "front.csv", table.getvalue().encode())
    write_atomically(folder / "front.png", _plot(state))

    bout = run.bouts()[0]
    for name, member in named.items():
        makers = [maker_of(run.species.bot(member.genes, name)), maker_for(bout.opponent)]
        if replay := play(bout.setup, bout.seed, makers, record=True).replay:
            write_replay(folder / f"{name}{SUFFIX}", replay)


def _plot(state: Checkpoint) -> bytes:
    from matplotlib.figure import Figure

    figure, history = Figure(figsize=(10, 4.5), layout="constrained"), state.history
    fronts, growth = figure.subplots(1, 2)
    for index in sorted({(len(history) - 1) * part // 4 for part in range(5)}):
        points = zip(*history[index].front, strict=True)
        fronts.plot(*points, "o-", markersize=3, label=f"generation {index + 1}")
    fronts.set(xlabel="Damage done", ylabel="1 - damage taken", xlim=(0, 1.02), ylim=(0, 1.02))
    fronts.legend(loc="lower left")
    growth.plot(range(1, len(history) + 1), [generation.hypervolume for generation in history])
    growth.set(xlabel="Generation", ylabel="Hypervolume")
    picture = io.BytesIO()
    figure.savefig(picture, format="png")
    return picture.getvalue()
