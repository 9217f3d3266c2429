"""Builds one design, part by part."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from msgspec.structs import astuple
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import decimal, hull_of, loads_for, price, weapons_for
from brg_engine.types.rules import Price
from brg_engine.types.units import CORE, Blueprint, HullType
from brg_tui.dialogs.prompt import Confirm, Prompt
from brg_tui.hangar.design_screen import DesignScreen
from brg_tui.hangar.draft import Draft
from brg_tui.hangar.limits import Limits
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, STRONG, WARN
from brg_tui.model.choices import cycle
from brg_tui.model.words import about_part, capital, counted, part
from brg_tui.profile import designs
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_FACINGS = ("front", "front_left", "front_right", "rear_left", "rear_right", "rear")
_INTERNALS = {
    "chassis": "Carries the unit; lose it all and the unit is destroyed",
    "control": "Aims the weapons; lose it all and the unit is destroyed",
    "life_support": "Does the repairs; lose it all and the unit is destroyed",
    "reactor": "Energy for moving and for lasers; Shift steps by 10",
    "battery": "Keeps unspent energy for the next turn",
}


class Editor(DesignScreen[designs.Entry]):
    """Answers with the design as it was saved, if it was."""

    BINDINGS = [
        Binding("tab", "app.focus_next", "Column", key_display="Tab"),
        Binding("f", "fill", "Fill armor"),
        Binding("s", "save", "Save"),
        back("leave"),
    ]

    def __init__(self, limits: Limits, blueprint: Blueprint, old: designs.Entry | None) -> None:
        super().__init__(limits)
        self._draft = Draft(blueprint, limits.rules)
        self._opened = self._draft.blueprint
        self._old = old
        self._is_named = old is not None  # by the player, and not by the hangar
        self._remark: Text | None = None  # on the last change, in place of the row's note
        self._remarked_on: tuple[Blueprint, str | None] | None = None
        self._forms = [
            Form(self._body, "Reactor", 16).add_class("scrolling", "paired"),
            Form(self._arms, label=17).add_class("scrolling", "paired"),
        ]

    def compose(self) -> ComposeResult:
        yield self._title
        yield Horizontal(*self._forms, self.figures, id="parts")
        yield self.note
        yield self.chart
        yield KeyBar()

    def on_form_changed(self) -> None:
        blueprint = self._draft.blueprint
        unsaved = " unsaved" * (self._old is None or blueprint != self._old.blueprint)
        self.entitle(Text.assemble((blueprint.name, STRONG), (unsaved, WARN)))
        self.present(blueprint)
        row = self._chosen
        if self._remark and self._remarked_on == (blueprint, row.id if row else None):
            self.note.update(self._remark)
        else:
            self._remark = None
            self.note.update(Text(row.note if row else "", FAINT))

    @property
    def _chosen(self) -> Row | None:
        return next((form.chosen for form in self._forms if form.has_focus), None)

    def _say(self, remark: str, style: str) -> None:
        """It stays until the design changes, or another row is chosen."""
        row = self._chosen
        self._remark = Text(f"{capital(remark)}.", style)
        self._remarked_on = self._draft.blueprint, row.id if row else None

    def action_rules(self) -> None:
        there = self.limits.quotes(self._draft.blueprint)[1]
        if there.cost is None:
            self._say(f"{there.rules} cannot build this: {there.problem}", BAD)
        else:
            self.limits.switch()
            self._draft.rules, self._remark = self.limits.rules, None
        for form in self._forms:
            form.redraw()

    def action_fill(self) -> None:
        self._draft.fill_armor(self.limits.budget)
        self._forms[0].redraw()

    @work
    async def action_save(self) -> None:
        if self._is_named or await self._ask_name("Save it under what name?"):
            try:
                self.dismiss(designs.save(self.shelf, self._draft.blueprint, self._old))
            except InputError as error:
                self._say(str(error), BAD)
                self._forms[0].redraw()

    @work
    async def action_leave(self) -> None:
        untouched = self._draft.blueprint == self._opened
        if untouched or await self.app.push_screen_wait(Confirm("Leave without saving?")):
            self.dismiss(None)

    @work
    async def _rename(self) -> None:
        await self._ask_name("The design's name")

    async def _ask_name(self, question: str) -> bool:
        """Whether the player gave one."""
        check = partial(designs.check_free, self.shelf, old=self._old)
        if name := await self.app.push_screen_wait(
            Prompt(question, self._draft.blueprint.name, check)
        ):
            self._is_named = True
            self._draft.change(name=name)
            self._forms[0].redraw()
        return bool(name)

    def _add_armor(self, facing: str, step: int) -> None:
        draft, rules = self._draft, self.limits.rules
        before = price(draft.blueprint, rules).cost
        draft.add_armor(facing, step)
        if step < 0 and price(draft.blueprint, rules).cost > before:
            share, most = rules.parts.facing_share, self._most_thin()
            self._say(
                f"the price rose: a facing over {share}% of all armor, now {most}, "
                f"pays {decimal(rules.parts.thick_armor.cost)} more a point",
                WARN,
            )

    def _most_thin(self) -> int:
        """The most armor that a facing can have before it is thick."""
        total = sum(astuple(self._draft.blueprint.armor))
        return -(-total * self.limits.rules.parts.facing_share // 100)

    def _body(self) -> Iterator[Row]:
        draft, rules = self._draft, self.limits.rules
        blueprint, hull = draft.blueprint, hull_of(draft.blueprint.hull, rules)
        yield Row("Name…", activate=self._rename, note="Enter renames it")
        yield self._row(
            "hull",
            blueprint.hull,
            lambda _, step: draft.refit(cycle(list(HullType), blueprint.hull, step)),
            "An Aero flies, but takes no mortar or jump pack",
            Price(hull.cost, hull.mass),
        )
        for name in sorted(CORE, key=lambda name: name not in ("reactor", "battery")):
            each = getattr(rules.parts, name)
            yield self._row(name, draft.points(name), draft.add_points, _INTERNALS[name], each)
        thin = self._most_thin()
        surcharge, share = decimal(rules.parts.thick_armor.cost), rules.parts.facing_share
        extra = f"Past {thin}, {share}% of all armor, it is thick: {surcharge} more a point"
        for name in _FACINGS:
            points = getattr(blueprint.armor, name)
            row = self._row(name, points, self._add_armor, extra, rules.parts.armor)
            yield replace(row, label="Armor: front" if name == "front" else f"  {part(name)}")

    def _arms(self) -> Iterator[Row]:
        draft, rules, blueprint = self._draft, self.limits.rules, self._draft.blueprint
        for name in weapons_for(blueprint.hull, rules):
            weapon, count = rules.weapons[name], blueprint.weapons.count(name)
            note = f"{about_part(name, rules)}; {counted(weapon.bays, 'bay')}"
            yield self._row(name, count, draft.add_weapon, note, Price(weapon.cost, weapon.mass))
            if count and weapon.rounds:
                note = f"Rounds for each {part(name)}; the first {weapon.rounds} are free"
                each = Price(weapon.round_cost, weapon.round_mass)
                row = self._row(name, draft.rounds(name), draft.add_rounds, note, each)
                yield replace(row, label="  rounds", key=f"{name} rounds")
        for name, each in rules.systems.items():
            fitted = "yes" if name in blueprint.systems else "no"
            yield self._row(name, fitted, draft.toggle_system, about_part(name, rules), each)
        for name in loads_for(blueprint.hull, rules):
            count, note = blueprint.hardpoints.count(name), f"Hardpoint: {about_part(name, rules)}"
            yield self._row(name, count, draft.add_load, note, rules.parts.hardpoint)

    def _row(
        self, name: str, value: object, change: Callable[[str, int], None], note: str, each: Price
    ) -> Row:
        def step(by: int) -> None:
            try:
                change(name, by)
            except InputError as error:
                self._say(str(error), BAD)
            for form in self._forms:
                if not form.has_focus:
                    form.redraw()

        label = part(name)
        note = f"{capital(note)}. Costs {decimal(each.cost)}, {decimal(each.mass)} t"
        return Row(capital(label), str(value), step, note=note)
