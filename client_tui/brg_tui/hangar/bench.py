"""What the hangar's list and its editor share: one design's figures, and its trial."""

from dataclasses import dataclass
from typing import TypeVar

from rich.text import Text
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.designs import price
from brg_engine.errors import InputError
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint, Design
from brg_tui.charts import DamageChart
from brg_tui.colors import BAD
from brg_tui.hangar.figures import damage_by_range, figures
from brg_tui.hangar.trial import TrialScreen
from brg_tui.launchers import Launchers
from brg_tui.words import capital

T = TypeVar("T")


@dataclass
class Yard:
    """What designs are measured by."""

    rules: Rules
    budget: int
    launchers: Launchers


class Bench(Screen[T]):
    BINDINGS = [Binding("t", "trial", "Trial")]

    def __init__(self, yard: Yard) -> None:
        super().__init__()
        self.yard = yard
        self.design: Design | None = None
        self.figures = Static(id="figures")
        self.chart = DamageChart()
        self.note = Static(id="note")

    def present(self, blueprint: Blueprint | None, problem: str = "") -> None:
        rules, before = self.yard.rules, self.design
        try:
            self.design = price(blueprint, rules) if blueprint else None
        except InputError as error:
            self.design, problem = None, str(error)
        self.chart.visible = self.design is not None
        if self.design is None:
            self.figures.update(Text(problem, BAD))
            return
        self.figures.update(Text("\n").join(figures(self.design, rules, self.yard.budget)))
        if self.design != before:
            self.chart.show(
                *(damage_by_range(self.design, rules, running=r) for r in (False, True))
            )

    def complain(self, problem: object) -> None:
        self.note.update(Text(f"{capital(str(problem))}.", BAD))

    def action_trial(self) -> None:
        if self.design:
            self.app.push_screen(TrialScreen(self.design, self.yard.rules, self.yard.launchers))
