"""The score, and the end of a match that is played for points."""

from dataclasses import dataclass, field

from brg_engine.referee.state import Resolution, State
from brg_engine.referee.verdict import conclude, leader
from brg_engine.types.board import Score


@dataclass
class Scores:
    points: dict[int, int] = field(default_factory=dict)  # by team
    target: int = 0

    def listed(self) -> tuple[Score, ...]:
        return tuple([Score(team, points) for team, points in self.points.items()])


def finish(state: State, winner: int | None, *, timed_out: bool = False) -> None:
    conclude(state, winner, timed_out, scores=state.of(Scores).listed())


def is_time_up(state: State) -> bool:
    return state.result is None and state.turn >= state.rules.objectives.turns


def judge_target(state: State, resolution: Resolution) -> None:
    scores = state.of(Scores)
    if 0 < scores.target <= max(scores.points.values()):
        finish(state, leader(scores.points))


def judge_time(state: State, resolution: Resolution) -> None:
    if is_time_up(state):
        finish(state, leader(state.of(Scores).points), timed_out=True)
