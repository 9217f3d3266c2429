"""The resupply choice: what each hardpoint is to be fitted with."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_engine.designs import loads_for
from brg_engine.types.units import Unit
from brg_tui.colors import FAINT, STRONG
from brg_tui.form import Form, Row, cycle
from brg_tui.key_bar import KeyBar
from brg_tui.model.battle import Battle
from brg_tui.words import about_part, part


class LoadsScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("enter,space,escape,q,r", "dismiss", "Done", key_display="Enter", priority=True)
    ]

    def __init__(self, battle: Battle, unit: Unit) -> None:
        super().__init__()
        self._battle = battle
        self._unit = unit
        self._choices = loads_for(unit.design.hull, battle.rules)

    def compose(self) -> ComposeResult:
        battle = self._battle
        notes = (f"{part(name)}: {about_part(name, battle.rules)}" for name in self._choices)
        with Vertical(classes="card prompt"):
            yield Static(Text(f"Fitted at the end of turn {battle.view.resupply_turn}\n", STRONG))
            yield Form(lambda: list(self._rows()))
            yield Static(Text("\n" + "\n".join(notes), FAINT))
        yield KeyBar()

    def _rows(self) -> Iterator[Row]:
        for index, load in enumerate(self._battle.loads_of(self._unit)):
            yield Row(f"Hardpoint {index + 1}", part(load), partial(self._change, index))

    def _change(self, index: int, step: int) -> None:
        loads = list(self._battle.loads_of(self._unit))
        loads[index] = cycle(self._choices, loads[index], step)
        self._battle.choose_loads(self._unit, tuple(loads))
