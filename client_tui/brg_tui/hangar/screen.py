"""The hangar's list of designs: look, edit, copy, delete, try, or take one into battle."""

from msgspec.structs import replace
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import build
from brg_engine.text import NAME_COLUMNS
from brg_engine.types.rules import JUMP_PACK
from brg_engine.types.units import Blueprint, HullType, Plating
from brg_tui.dialogs.prompt import Confirm
from brg_tui.hangar.design_screen import DesignScreen, Limits
from brg_tui.hangar.editor import Editor
from brg_tui.look.colors import FAINT, FRIEND, GOOD, STRONG
from brg_tui.model.choices import BUDGETS, nudge
from brg_tui.model.words import armament, part
from brg_tui.profile import designs
from brg_tui.widgets.key_bar import KeyBar

_BLANK = Blueprint(name="New design", reactor=50, weapons=(), armor=Plating(48, 48, 32, 32, 32, 48))


class HangarScreen(DesignScreen[str]):
    """Answers with the name of a design to play with, if the player picks one."""

    BINDINGS = [
        Binding("enter", "edit", "Edit", key_display="Enter", priority=True),
        Binding("n", "new", "New"),
        Binding("c", "copy", "Copy"),
        Binding("d,delete", "delete", "Delete", key_display="d"),
        Binding("p", "play", "Play"),
        Binding("minus", "budget(-1)", show=False),
        Binding("plus,equals_sign", "budget(1)", "Budget", key_display="+-"),
        Binding("q,escape", "dismiss", "Back", key_display="q"),
    ]

    def __init__(self, limits: Limits, first: str) -> None:
        super().__init__(limits)
        self._first = first
        self._entries: list[designs.Entry] = []
        self._list = OptionList()
        self._title = Static(id="title")

    @property
    def _entry(self) -> designs.Entry:
        return self._entries[self._list.highlighted or 0]

    def compose(self) -> ComposeResult:
        yield self._title
        yield Horizontal(self._list, self.figures, id="parts")
        yield self.note
        yield self.chart
        yield KeyBar()

    def on_mount(self) -> None:
        self._reload(self._first)

    def on_option_list_option_highlighted(self) -> None:
        entry, limits = self._entry, self.limits
        self.present(entry.blueprint, entry.problem)
        self._title.update(
            Text.assemble(
                ("Hangar", STRONG), f" · budget {limits.budget} · {limits.rules.name} rules"
            )
        )
        design = self.design
        parts = [armament(design, limits.rules), *map(part, design.systems)] if design else []
        parts += ["jump pack"] * (design.hardpoints.count(JUMP_PACK) if design else 0)
        self.note.update(Text(", ".join(filter(None, parts)), FAINT))

    def action_edit(self) -> None:
        """A stock design cannot be changed, so it is copied."""
        entry = self._entry
        if entry.blueprint and entry.path:
            self._edit(entry.blueprint, entry)
        else:
            self.action_copy()

    def action_new(self) -> None:
        self._edit(replace(_BLANK, name=designs.unused_name(self.shelf, _BLANK.name)), None)

    def action_copy(self) -> None:
        if blueprint := self._entry.blueprint:
            self._edit(
                replace(blueprint, name=designs.unused_name(self.shelf, blueprint.name)), None
            )

    @work
    async def action_delete(self) -> None:
        entry = self._entry
        name = entry.blueprint.name if entry.blueprint else entry.key
        if entry.path is None:
            self.complain("a stock design cannot be deleted")
        elif await self.app.push_screen_wait(Confirm(f"Delete {name} for good?")):
            try:
                designs.delete(entry.path)
                self._reload("")
            except InputError as error:
                self.complain(error)

    def action_play(self) -> None:
        if blueprint := self._entry.blueprint:
            try:
                build(blueprint, self.limits.rules, self.limits.budget)
                self.dismiss(self._entry.key)
            except InputError as error:
                self.complain(f"{str(error).partition(';')[0]}; + raises it")

    def action_budget(self, step: int) -> None:
        self.limits.budget = nudge(sorted({*BUDGETS, self.limits.budget}), self.limits.budget, step)
        self.on_option_list_option_highlighted()

    @work
    async def _edit(self, blueprint: Blueprint, old: designs.Entry | None) -> None:
        editor = Editor(self.limits, blueprint, old)
        if saved := await self.app.push_screen_wait(editor):
            self._reload(saved.key)

    def _reload(self, chosen: str) -> None:
        self._entries = designs.entries(self.shelf)
        keys = [entry.key for entry in self._entries]
        self._list.set_options(map(_option, self._entries))
        self._list.highlighted = keys.index(chosen) if chosen in keys else 0
        self.on_option_list_option_highlighted()


def _option(entry: designs.Entry) -> Option:
    blueprint = entry.blueprint
    name = Text(blueprint.name if blueprint else entry.key, STRONG if entry.path else "")
    name.truncate(NAME_COLUMNS + 2, overflow="ellipsis", pad=True)
    hull = "Aero" if blueprint and blueprint.hull is HullType.AERO else "tank" if blueprint else "?"
    owner = ("yours", GOOD) if entry.path else ("stock", FAINT)
    return Option(Text.assemble(name, (hull.ljust(6), FRIEND if hull == "Aero" else FAINT), owner))
