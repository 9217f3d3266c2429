"""A design's duels against each stock design, shown as they come in."""

from collections.abc import Iterator
from statistics import mean

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Static
from textual.worker import get_current_worker

from brg_engine.designs import decimal
from brg_engine.types.bounds import MAX_BUDGET
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design
from brg_maps.catalog import stock_designs
from brg_tui.colors import BAD, FAINT, GOOD, STRONG, WARN
from brg_tui.key_bar import KeyBar
from brg_tui.launchers import Launchers

_BAR = 20


class TrialScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,enter,q,t", "dismiss", "Close", key_display="Esc")]

    def __init__(self, design: Design, rules: Rules, launchers: Launchers) -> None:
        super().__init__()
        self._design = design
        self._rules = rules
        self._launchers = launchers
        self._enemies = sorted(stock_designs(rules, MAX_BUDGET), key=lambda enemy: enemy.flies)
        self._scores: list[float] = []
        self._table = Static(classes="card prompt")

    def compose(self) -> ComposeResult:
        yield self._table
        yield KeyBar()

    def on_mount(self) -> None:
        self._show()
        self._run()

    @work(thread=True)
    def _run(self) -> None:
        worker, app = get_current_worker(), self.app
        for enemy in self._enemies:
            score = self._launchers.trial(self._rules, self._design, enemy)
            if worker.is_cancelled:
                return
            self._scores.append(score)
            app.call_from_thread(self._show)

    def _show(self) -> None:
        self._table.update(Text("\n").join(self._lines()))

    def _lines(self) -> Iterator[Text]:
        yield Text.assemble(
            (self._design.name, STRONG),
            f", at {decimal(self._design.cost)}, against the stock designs",
        )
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
