"""What each enemy tends to do with its move, as learned in this match from what the seat sees."""

from enum import Enum, auto
from typing import NamedTuple

from brg_auto.tuning import TacticTuning
from brg_engine.types.rules import Tactic

Choice = Tactic | None

_ANYONE = ""  # in place of a contact


class Habit(NamedTuple):
    tactic: Choice
    moves: bool  # far enough to draw fire from overwatch


class Plight(Enum):
    """What an enemy had before it when it chose. Its prey is the nearest of ours."""

    OUTRANGED = auto()
    PREY_STOOD = auto()
    PREY_MOVED = auto()


class Habits:
    def __init__(self) -> None:
        self._counts: dict[tuple[str, Plight], dict[Habit, float]] = {}  # older turns fade

    def note(self, contact: str, plight: Plight, habit: Habit, tuning: TacticTuning) -> None:
        for key in ((contact, plight), (_ANYONE, plight)):
            counts = {old: n * tuning.memory for old, n in self._counts.get(key, {}).items()}
            self._counts[key] = counts | {habit: counts.get(habit, 0.0) + 1}

    def chances(
        self, contact: str, plight: Plight, hunch: dict[Habit, float], tuning: TacticTuning
    ) -> dict[Habit, float]:
        """A hunch gives way to what it has been seen to do. The unlikely is left out."""
        weights = {habit: tuning.hunch * weight for habit, weight in hunch.items()}
        sources = [((contact, plight), 1.0), ((_ANYONE, plight), tuning.hearsay)]
        if plight is not Plight.OUTRANGED:
            other = Plight.PREY_STOOD if plight is Plight.PREY_MOVED else Plight.PREY_MOVED
            sources.append(((contact, other), tuning.unlike))
        for key, trust in sources:
            for habit, count in self._counts.get(key, {}).items():
                weights[habit] = weights.get(habit, 0.0) + trust * count
        least = min(tuning.least_likely * sum(weights.values()), max(weights.values()))
        kept = {habit: weight for habit, weight in weights.items() if weight >= least}
        total = sum(kept.values())
        return {habit: weight / total for habit, weight in kept.items()}
