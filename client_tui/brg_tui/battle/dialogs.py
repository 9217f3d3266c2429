"""The log, the question before quitting, and the choice of loads for the next resupply."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Collapsible, Static

from brg_engine.rulebook.designs import loads_for
from brg_engine.types.units import Unit
from brg_tui.keyboard.bindings import close
from brg_tui.look.colors import FAINT, STRONG
from brg_tui.model.battle import Battle
from brg_tui.model.choices import cycle
from brg_tui.model.history import Line
from brg_tui.model.words import about_part, part
from brg_tui.panels.panel import TONES
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_UNFOLDED = 3  # the latest turns of the log


class LogScreen(ModalScreen[None]):
    BINDINGS = [close("l")]

    def __init__(self, log: dict[int, list[Line]]) -> None:
        super().__init__()
        self._turns = list(reversed(log.items()))

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="sheet") as sheet:
            sheet.border_title, sheet.border_subtitle = "Log", "↑↓ scroll · Tab, Enter fold a turn"
            for age, (turn, lines) in enumerate(self._turns):
                text = Text("\n").join(Text(line.text, TONES[line.tone]) for line in lines)
                yield Collapsible(Static(text), title=f"Turn {turn}", collapsed=age >= _UNFOLDED)
            if not self._turns:
                yield Static("Nothing has happened yet.")
        yield KeyBar()


class QuitScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("y,q,enter", "app.visit('leave')", "Leave", key_display="y"),
        Binding("n,escape", "dismiss", "Keep playing", key_display="n"),
    ]

    def __init__(self, *, solo: bool) -> None:
        super().__init__()
        self._note = (
            "It is saved, to continue from the menu." if solo else "A bot plays until you rejoin."
        )

    def compose(self) -> ComposeResult:
        yield Static(f"Leave this battle? (y/n)\n{self._note}", classes="question")
        yield KeyBar()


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
            yield Form(self._rows)
            yield Static(Text("\n" + "\n".join(notes), FAINT))
        yield KeyBar()

    def _rows(self) -> Iterator[Row]:
        for index, load in enumerate(self._battle.planner.loads_of(self._unit)):
            yield Row(f"Hardpoint {index + 1}", part(load), partial(self._change, index))

    def _change(self, index: int, step: int) -> None:
        loads = list(self._battle.planner.loads_of(self._unit))
        loads[index] = cycle(self._choices, loads[index], step)
        self._battle.planner.choose_loads(self._unit, tuple(loads))
