"""Steps from one choice to the next."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

BUDGETS = (500, 750, 1000, 1250, 1500, 2000, 3000)


def cycle(choices: Sequence[T], current: T, step: int) -> T:
    index = choices.index(current) + step if current in choices else 0
    return choices[index % len(choices)]


def nudge(choices: Sequence[T], current: T, step: int) -> T:
    """Like `cycle`, but it stops at the ends, as numbers should."""
    index = choices.index(current) + step if current in choices else 0
    return choices[max(0, min(len(choices) - 1, index))]
