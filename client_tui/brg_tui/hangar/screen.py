"""The hangar's list of designs: look, edit, copy, delete, try, or take one into battle."""

from msgspec.structs import replace
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets.option_list import Option

from brg_engine.errors import InputError
from brg_engine.types.rules import JUMP_PACK
from brg_engine.types.units import Blueprint, HullType, Plating
from brg_maps.misfits import Quote
from brg_tui.dialogs.prompt import Confirm
from brg_tui.hangar.design_screen import DesignScreen
from brg_tui.hangar.editor import Editor
from brg_tui.hangar.limits import Limits
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, STRONG, WARN
from brg_tui.model.choices import BUDGETS, nudge
from brg_tui.model.words import armament, capital, part
from brg_tui.profile import designs
from brg_tui.widgets.form import PickList
from brg_tui.widgets.key_bar import KeyBar

_NAME = 22  # columns
_BLANK = Blueprint(name="New design", reactor=50, weapons=(), armor=Plating(48, 48, 32, 32, 32, 48))


class _Designs(PickList):
    BINDINGS = [Binding("down", "cursor_down", show=False)]  # the key bar has no room for it


class HangarScreen(DesignScreen[str]):
    """Answers with the name of a design to play with, if the player picks one.

    That game is to have the rules and the budget that `limits` then holds.
    """

    BINDINGS = [
        Binding("enter", "edit", "Edit", key_display="Enter", priority=True),
        Binding("n", "new", "New"),
        Binding("c", "copy", "Copy"),
        Binding("d,delete", "delete", "Delete", key_display="d"),
        Binding("p", "play", "Play"),
        Binding("r", "rules", "Rules"),
        Binding("minus", "budget(-1)", show=False),
        Binding("plus,equals_sign", "budget(1)", "Budget", key_display="+-"),
        back(),
    ]

    def __init__(self, limits: Limits | None = None, first: str = "") -> None:
        """`first` names the design to begin on."""
        super().__init__(limits or Limits())
        self._first = first
        self._entries: list[designs.Entry] = []
        self._list = _Designs()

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
        self.entitle(Text("Hangar", STRONG))
        if trouble := self._trouble():
            self.note.update(Text(trouble, WARN))
            return
        design = self.design
        parts = [armament(design, limits.rules), *map(part, design.systems)] if design else []
        parts += ["jump pack"] * (design.hardpoints.count(JUMP_PACK) if design else 0)
        self.note.update(Text(", ".join(filter(None, parts)), FAINT))

    def _trouble(self) -> str:
        """Why the chosen design cannot be played, and what to do about it."""
        if not self._entry.blueprint:
            return ""
        here, *others = self.limits.quotes(self._entry.blueprint)
        if not here.problem:
            return ""
        legal = next((each.rules for each in others if not each.problem), None)
        problem = "Not legal" if here.cost is None else capital(here.problem)
        remedy = f"r for {legal}" if legal else "d to delete" if here.cost is None else "+ for more"
        return f"{problem} in {here.rules}. Enter to edit, or {remedy}."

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
        if trouble := self._trouble():
            self.note.update(Text(trouble, f"bold {BAD}"))
        elif self._entry.blueprint:
            self.dismiss(self._entry.key)

    def action_rules(self) -> None:
        self.limits.switch()
        self._list_designs(self._entry.key)

    def action_budget(self, step: int) -> None:
        self.limits.budget = nudge(sorted({*BUDGETS, self.limits.budget}), self.limits.budget, step)
        self._list_designs(self._entry.key)

    @work
    async def _edit(self, blueprint: Blueprint, old: designs.Entry | None) -> None:
        here, ask = self.limits.quotes(blueprint)[0], self.app.push_screen_wait
        question = f"{here.rules} cannot build this: {here.problem}. Edit it with that put right?"
        if here.cost is not None or await ask(Confirm(question)):
            saved = await ask(Editor(self.limits, blueprint, old))
            self._reload(saved.key if saved else self._entry.key)  # the rules may have changed

    def _reload(self, chosen: str) -> None:
        self._entries = designs.entries(self.shelf)
        self._list_designs(chosen)

    def _list_designs(self, chosen: str) -> None:
        keys = [entry.key for entry in self._entries]
        self._list.set_options(_option(entry, self.limits) for entry in self._entries)
        self._list.highlighted = keys.index(chosen) if chosen in keys else 0
        self.on_option_list_option_highlighted()


def _option(entry: designs.Entry, limits: Limits) -> Option:
    blueprint = entry.blueprint
    name = Text(blueprint.name if blueprint else entry.key, STRONG if entry.path else "")
    name.truncate(_NAME - 1, overflow="ellipsis", pad=True)
    hull = "Aero" if blueprint and blueprint.hull is HullType.AERO else "tank" if blueprint else "?"
    owner = ("yours", GOOD) if entry.path else ("stock", FAINT)
    kind = (f" {hull:5}", FRIEND if hull == "Aero" else FAINT)
    mark = _mark(limits.quotes(blueprint)) if blueprint else ""
    return Option(Text.assemble(name, kind, owner, " ", mark))


def _mark(quotes: list[Quote]) -> Text:
    """Nothing, for a design that is legal under every ruleset."""
    legal = [each.rules for each in quotes if not each.problem]
    style = BAD if quotes[0].problem else FAINT
    if not legal:
        return Text("not legal" if quotes[0].cost is None else "over budget", style)
    if len(legal) == 1:
        return Text(f"{legal[0]} only", style)
    return Text(", ".join(f"not {each.rules}" for each in quotes if each.problem), style)
