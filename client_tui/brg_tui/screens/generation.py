"""The end of one generation of the Gauntlet."""

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from brg_engine.types.gauntlet import PLAYERS, Gauntlet
from brg_engine.types.views import Result
from brg_tui.colors import BAD, FAINT, GOOD
from brg_tui.model.battle import Battle
from brg_tui.screens.genealogy import GenealogyScreen, origin_text
from brg_tui.screens.results import ResultsScreen


class GenerationScreen(ResultsScreen):
    BINDINGS = [
        Binding("r", "app.rematch", "Next generation"),
        Binding("g", "genealogy", "Genealogy"),
    ]

    def __init__(self, battle: Battle, result: Result, gauntlet: Gauntlet) -> None:
        super().__init__(battle, result)
        self._gauntlet = gauntlet

    def story(self) -> ComposeResult:
        result, number = self._result, self._gauntlet.generation
        survived = result.winner == PLAYERS
        title, color = (" SURVIVED ", GOOD) if survived else (" OVERRUN ", BAD)
        down, lost = sum(w.shot_down for w in result.waves), sum(w.kills for w in result.waves)
        summary = f"  Generation {number}: {down} drones shot down, {lost} of your lives lost."
        yield Static(Text.assemble((title, f"bold reverse {color}"), summary))
        table = Table(box=None, padding=(0, 2), pad_edge=False, header_style=FAINT)
        for heading in ("Wave", "Kind", "Shot down", "Damage", "Lives taken", "Mean turns alive"):
            table.add_column(heading, justify="left" if heading == "Kind" else "right")
        for n, (wave, outing) in enumerate(zip(self._gauntlet.waves, result.waves, strict=True)):
            figures = [f"{outing.shot_down} of {outing.drones}", outing.damage, outing.kills]
            figures.append(f"{outing.survival / max(1, outing.drones):.1f}")
            cells = map(str, figures) if outing.drones else ["never came"]
            table.add_row(str(n + 1), origin_text(wave.origin, f" {wave.origin}"), *cells)
        yield Static(table, id="fates")
        yield Static(Text("\nThe three deadliest come back, with their offspring.", FAINT))

    def action_genealogy(self) -> None:
        self.app.push_screen(GenealogyScreen(self._gauntlet, self._result.waves))
