"""The hangar's trial: a design's duels against each stock design."""

from collections.abc import Callable, Iterator
from statistics import mean

from rich.text import Text

from brg_engine.rulebook.designs import decimal
from brg_engine.types.bounds import MAX_BUDGET
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design
from brg_lab.contest import trial
from brg_maps.catalog import stock_designs
from brg_tui.dialogs.trial import TrialScreen
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG, WARN

_BAR = 20


class DesignTrial(TrialScreen):
    def __init__(self, design: Design, rules: Rules) -> None:
        self._design = design
        self._rules = rules
        self._enemies = sorted(stock_designs(rules, MAX_BUDGET), key=lambda enemy: enemy.flies)
        self._scores: list[float] = []
        super().__init__()

    def play(self, is_unwanted: Callable[[], bool]) -> Iterator[None]:
        for enemy in self._enemies:
            self._scores.append(trial(self._rules, self._design, enemy))
            yield

    def lines(self) -> Iterator[Text]:
        yield Text.assemble(
            (self._design.name, STRONG),
            f", at {decimal(self._design.cost)}, against the stock designs",
        )
        yield Text(f"Under {self._rules.name} rules.")
        yield Text("Auto drives both, from each side of every stock map.\n", FAINT)
        for index, enemy in enumerate(self._enemies):
            yield _bar(enemy.name, self._scores[index] if index < len(self._scores) else None)
        done = self._scores and len(self._scores) == len(self._enemies)
        yield Text()
        yield _bar("Overall", mean(self._scores) if done else None)


def _bar(name: str, score: float | None) -> Text:
    if score is None:
        return Text(f"{name:<10}{'·' * _BAR}", FAINT)
    length = round(score * _BAR)
    color = GOOD if score > 0.55 else BAD if score < 0.45 else WARN
    return Text.assemble(
        f"{name:<10}", ("■" * length, color), ("·" * (_BAR - length), FAINT), f" {score:4.0%} won"
    )
