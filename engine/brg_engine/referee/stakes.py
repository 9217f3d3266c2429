"""The part of the state that modes keep: their places, their scores, and who is to return."""

from brg_engine.types.board import Site
from brg_engine.types.gauntlet import Record


class Stakes:
    def __init__(self) -> None:
        self.last_turn = 0  # 0 in a mode that has no board
        self.scores: dict[int, int] = {}
        self.crates: list[Site] = []
        self.lives = 0
        self.wave = 0
        self.waves: list[Record] = []

    def summary(self) -> object:
        """What a state's hash covers."""
        return self.last_turn and (list(self.scores.items()), self.crates, self.lives, self.waves)
