"""Capture the statue: each one that is hauled home scores a point."""

from brg_engine.referee.features.objectives import objective_mode
from brg_engine.referee.features.scoring import Scores, judge_target, judge_time
from brg_engine.referee.state import Resolution, State
from brg_engine.types.features import Kind
from brg_engine.types.setup import Mode


def set_target(state: State, resolution: Resolution) -> None:
    state.of(Scores).target = state.rules.objectives.statues


MODE = objective_mode(
    Mode.STATUE,
    "Stand by a statue to haul it home",
    needs=(Kind.STATUE, Kind.HOME),
    opening=set_target,
    scoring=(judge_target, judge_time),
)
