"""The way out of a mode's state: a team's board, built up from what it may know."""

from brg_engine.referee.state import State
from brg_engine.types.board import Board, Score
from brg_engine.types.gauntlet import DRONES


def board_for(state: State, team: int | None) -> Board | None:
    """With no team, nothing is hidden."""
    stakes = state.stakes
    if not stakes.last_turn:
        return None
    return Board(
        turns_left=max(0, stakes.last_turn - state.turn + 1),
        sites=() if team == DRONES else tuple(stakes.crates),
        scores=tuple([Score(each, points) for each, points in stakes.scores.items()]),
        lives=stakes.lives,
        wave=stakes.wave,
    )
