"""What each enemy tends to do with its move, as learned in this match from what the seat sees."""

from typing import NamedTuple

from brg_auto.tuning import TacticTuning
from brg_engine.types.rules import Tactic

Choice = Tactic | None

_ANYONE = ""  # in place of a contact


class Habit(NamedTuple):
    tactic: Choice
    moves: bool  # far enough to draw fire from overwatch


class Habits:
    """An enemy answers what it saw last, so turns are filed by whether its prey had just moved."""

    def __init__(self) -> None:
        self._counts: dict[tuple[str, bool], dict[Habit, float]] = {}  # older turns fade

    def note(self, contact: str, provoked: bool, habit: Habit, tuning: TacticTuning) -> None:
        for key in ((contact, provoked), (_ANYONE, provoked)):
            counts = {old: n * tuning.memory for old, n in self._counts.get(key, {}).items()}
            self._counts[key] = counts | {habit: counts.get(habit, 0.0) + 1}

    def chances(
        self, contact: str, provoked: bool, hunch: dict[Habit, float], tuning: TacticTuning
    ) -> dict[Habit, float]:
        """A hunch gives way to what it has been seen to do. The unlikely is left out."""
        weights = {habit: tuning.hunch * weight for habit, weight in hunch.items()}
        for key, trust in (
            ((contact, provoked), 1.0),
            ((contact, not provoked), tuning.unlike),
            ((_ANYONE, provoked), tuning.hearsay),
        ):
            for habit, count in self._counts.get(key, {}).items():
                weights[habit] = weights.get(habit, 0.0) + trust * count
        least = min(tuning.least_likely * sum(weights.values()), max(weights.values()))
        kept = {habit: weight for habit, weight in weights.items() if weight >= least}
        total = sum(kept.values())
        return {habit: weight / total for habit, weight in kept.items()}
