"""Plays one match between bots."""

from collections.abc import Sequence
from dataclasses import dataclass

from brg_auto.bot import BotMaker
from brg_engine.referee.match import Match
from brg_engine.types.setup import Setup
from brg_engine.types.views import Phase, Result
from brg_protocol.replay import Replay


@dataclass(frozen=True)
class Played:
    result: Result
    unit_turns: int
    replay: Replay | None


def play(setup: Setup, seed: int, makers: Sequence[BotMaker], *, record: bool = False) -> Played:
    """`makers` has one bot for each seat."""
    match = Match(setup, seed)
    bots = [make(match.briefing(seat)) for seat, make in enumerate(makers)]
    replay = Replay.begin(setup, seed, match.scene()) if record else None
    unit_turns = 0
    while match.result is None:
        if match.phase is Phase.MOTION:
            unit_turns += len(match.state.units)
        orders = {seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()}
        if replay:
            replay.add(match.record(orders), match.result)
        else:
            match.resolve(orders)
    return Played(match.result, unit_turns, replay)
