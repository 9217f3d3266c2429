"""`brg replay`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from battlerange.commands import options
from battlerange.output import complain, has_terminal, say, say_json
from brg_protocol.replay import Replay, read_replay
from brg_protocol.storage import home


def replay(
    file: Annotated[Path, Argument(metavar="FILE", help="A .brg file.")],
    verify: Annotated[
        bool,
        Option(
            "--verify", help="Play its orders again, and check that every phase comes out the same."
        ),
    ] = False,
    json: options.JsonOption = False,
) -> None:
    """Watch a replay, or verify it.

    With --json, or with no terminal, it only describes the replay.
    """
    from brg_lab.verify import first_difference

    loaded = read_replay(file)
    if not (verify or json) and has_terminal():
        _watch(loaded)
        return
    difference = first_difference(loaded) if verify else None
    if json:
        say_json(replay_as_table(loaded) | ({"verified": difference is None} if verify else {}))
    elif difference is None:
        say(f"{file}: {'verified: ' if verify else ''}{loaded.description}")
    if difference:
        complain(f"{file} does not verify: {difference}")
        raise Exit(1)


def _watch(loaded: Replay) -> None:
    from battlerange.interactive.client import run_client
    from brg_tui.battle.replay import ReplayScreen
    from brg_tui.profile.preferences import Profile

    run_client(Profile(home()), lambda: ReplayScreen(loaded))


def replay_as_table(replay: Replay) -> dict[str, object]:
    return {
        "format": replay.format,
        "map": replay.setup.map.name,
        "mode": replay.setup.mode,
        "rules": replay.setup.rules.name,
        "seed": replay.seed,
        "seats": [
            {"name": seat.name, "team": seat.team, "designs": [d.name for d in seat.designs]}
            for seat in replay.setup.seats
        ],
        "finished": replay.result is not None,
        "winner": replay.result and replay.result.winner,
        "turns": replay.turns,
        "hash": (replay.frames[-1].after if replay.frames else replay.opening).hash,
    }
