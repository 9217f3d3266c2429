"""Sets up a solo battle: the squad, the sides, the rules, and the map with its picture."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from brg_auto.registry import DIFFICULTIES
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.rulebook.designs import new_unit
from brg_engine.rulebook.ground import ground_for
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET, STANDARD, about_map
from brg_maps.generator import generate
from brg_tui.app import game_of
from brg_tui.hangar.limits import Limits
from brg_tui.hangar.screen import HangarScreen
from brg_tui.keyboard.bindings import back, close
from brg_tui.look.colors import BAD, FAINT, FRIEND, STRONG
from brg_tui.map.map_picture import MapPicture
from brg_tui.model.choices import cycle, nudge
from brg_tui.model.skirmish import Skirmish, Trouble, about_rules, cost_of
from brg_tui.model.words import armament, capital, counted, ranges
from brg_tui.profile.preferences import MOST_SQUADS
from brg_tui.widgets.form import Form, Row, titled
from brg_tui.widgets.key_bar import KeyBar

_EXAMPLE = 7  # the generated map that stands for them all


class SetupScreen(Screen[bool]):
    """Answers with True once the player starts a battle that can be played."""

    BINDINGS = [
        Binding("s", "start", "Start"),
        Binding("h", "hangar", "Hangar"),
        back("dismiss(False)"),
    ]

    def __init__(self, skirmish: Skirmish) -> None:
        super().__init__()
        self._skirmish = skirmish
        self._profile = game_of(self).profile
        self._form = Form(self._rows).add_class("scrolling")
        self._picture = MapPicture()
        self._title, self._squad, self._caption, self._notes = (
            Static(id=name) for name in ("title", "squad", "caption", "notes")
        )

    def compose(self) -> ComposeResult:
        yield self._title
        with Horizontal():
            yield Vertical(self._form, self._squad, id="choices")
            yield Vertical(self._picture, self._caption)
        yield self._notes
        yield KeyBar()

    def on_form_changed(self) -> None:
        skirmish, row, trouble = self._skirmish, self._form.chosen, self._skirmish.trouble()
        title = "The Gauntlet" if skirmish.is_alone else "Set up a battle"
        self._title.update(titled(title, MODES[skirmish.mode].goal))
        notes = [Text(f"{capital(trouble.misfit.problem)}.", BAD)] if trouble else []
        self._notes.update(Text("\n").join([*notes, Text(row.note if row else "", FAINT)]))
        self._squad.update(Text("\n").join(map(self._card, dict.fromkeys(skirmish.squad))))
        try:
            self._show_map()
        except InputError:  # it is in the notes
            self._picture.show(None)
            self._caption.update("")

    @work
    async def action_start(self) -> None:
        if not self.is_active:  # a second Enter, close behind the first
            return
        if (trouble := self._skirmish.trouble()) is None:
            self.dismiss(True)
        elif (remedy := await self.app.push_screen_wait(Remedies(trouble))) == STANDARD:
            self._profile.change(rules=STANDARD)
            self._form.redraw()
            self.action_start()
        elif remedy and trouble.design:
            self._open_hangar(self._skirmish.squad.index(trouble.design))

    def action_hangar(self) -> None:
        slots = {_slot(n): n for n in range(len(self._skirmish.squad))}
        self._open_hangar(slots.get(self._form.chosen.id if self._form.chosen else "", 0))

    @work
    async def _open_hangar(self, slot: int) -> None:
        with suppress(InputError):  # it is in the notes
            await pick_in_hangar(self, self._skirmish, slot)
        self._form.redraw()

    def _rows(self) -> Iterator[Row]:
        skirmish, now = self._skirmish, self._profile.preferences
        units = len(skirmish.squad)
        note = "Enter starts the battle. What you choose here is remembered."
        yield Row(
            "Start", "" if skirmish.is_alone else skirmish.sides, None, self.action_start, note
        )
        yield Row("")
        if not skirmish.is_alone:
            note = (
                "The units that you command. Every bot has as many. You take them to LAN games too."
            )
            yield Row("Your squad", counted(units, "unit"), skirmish.resize, note=note)
        yield from map(self._unit_row, range(units))
        yield Row("")
        if not skirmish.is_alone:
            yield self._side_row("allies", 0, "Bots on your side, each with a squad of its own.")
            yield self._side_row("enemies", 1, "Bots against you. Their designs are a surprise.")
        note = "The number of drones." if skirmish.is_alone else "How well the bots play."
        yield Row(
            "Difficulty", now.difficulty, self._cycler("difficulty", list(DIFFICULTIES)), note=note
        )
        yield Row("")
        yield self._rules_row()
        if not skirmish.is_alone:
            modes = [mode for mode in Mode if not MODES[mode].waves]
            yield Row("Mode", now.mode, self._cycler("mode", modes), note="How the battle is won.")
        if MODES[skirmish.mode].any_map and not skirmish.is_alone:
            maps = self._cycler("map", [*self._profile.shelf.names("map"), "random"])
            yield Row("Map", now.map, maps, note="Hosting uses this map, mode and ruleset too.")

    def _unit_row(self, slot: int) -> Row:
        def change(step: int) -> None:
            skirmish.choose(slot, cycle(self._profile.shelf.names("design"), name, step))

        skirmish = self._skirmish
        name = skirmish.squad[slot]
        shown, note, is_sound = name, "", False
        try:
            shown = skirmish.blueprint(name).name
            note = f"{self._figures(name)}: {armament(skirmish.design(name), skirmish.rules)}"
            is_sound = skirmish.misfit(name) is None
        except InputError as error:
            note = str(error)
        label = "Design" if skirmish.is_alone else f"  Unit {slot + 1}"
        return Row(label, shown + " (!)" * (not is_sound), change, note=note, key=_slot(slot))

    def _side_row(self, field: str, least: int, note: str) -> Row:
        def change(step: int) -> None:
            self._profile.change(**{field: nudge(range(least, MOST_SQUADS + least), bots, step)})

        bots = getattr(self._profile.preferences, field)
        return Row(field.capitalize(), counted(bots, "bot") if bots else "none", change, note=note)

    def _rules_row(self) -> Row:
        name, change = (
            self._profile.preferences.rules,
            self._cycler("rules", self._skirmish.rulesets()),
        )
        try:
            rules = self._skirmish.rules
        except InputError:
            return Row("Rules", f"{name} (!)", change)
        is_own = name in self._profile.shelf.files("ruleset")
        return Row(
            "Rules",
            f"{name} (yours)" if is_own else rules.name,
            change,
            note=about_rules(rules, self._skirmish.mode),
        )

    def _cycler(self, field: str, choices: Sequence[str]) -> Callable[[int], None]:
        now = self._profile.preferences
        return lambda step: self._profile.change(
            **{field: cycle(choices, getattr(now, field), step)}
        )

    def _figures(self, name: str) -> str:
        design = self._skirmish.design(name)
        speed = ranges(new_unit(self._skirmish.rules, design).mobility)
        kind = "Aero, speed" if design.flies else "Tank, move"
        return f"{kind} {speed}, armor {sum(design.armor)}, cost {cost_of(design)}"

    def _card(self, name: str) -> Text:
        try:
            design = self._skirmish.design(name)
        except InputError:
            return Text(f"{name}\n", BAD)
        return Text.assemble(
            (design.name, f"bold {FRIEND}"),
            f"\n{armament(design, self._skirmish.rules) or 'No weapon'}\n",
            (f"{self._figures(name)}\n", FAINT),
        )

    def _show_map(self) -> None:
        skirmish = self._skirmish
        chosen = skirmish.map
        ground = ground_for(chosen or generate(_EXAMPLE), skirmish.rules)
        self._picture.show(ground, 1, {2: "Drones" if skirmish.is_alone else "Enemy"})
        about = about_map(self._profile.shelf.resolve("map", skirmish.map_name))
        name = chosen.name if chosen else "An example"
        self._caption.update(Text.assemble((name, STRONG), (f"\n{about}", FAINT)))


async def pick_in_hangar(node: DOMNode, skirmish: Skirmish, slot: int) -> int | None:
    """A design that is picked takes this place in the squad, and its rules are then in use.

    Returns the budget that it was picked under, if one was. Raises InputError.
    """
    app = game_of(node)
    limits = Limits(skirmish.rules, DEFAULT_BUDGET, app.preferences.rules)
    if chosen := await app.push_screen_wait(HangarScreen(limits, skirmish.squad[slot])):
        skirmish.choose(slot, chosen)
        app.profile.change(rules=limits.ruleset)
    skirmish.reload()
    skirmish.replace_lost_designs()
    return limits.budget if chosen else None


class Remedies(ModalScreen[str]):
    """Answers with `hangar`, or with the name of the standard rules."""

    BINDINGS = [close()]

    def __init__(self, trouble: Trouble) -> None:
        super().__init__()
        self._trouble = trouble

    def compose(self) -> ComposeResult:
        problem = Static(Text(f"{capital(self._trouble.misfit.problem)}.\n"))
        yield Vertical(problem, Form(self._rows, label=18), classes="card prompt")
        yield KeyBar()

    def _rows(self) -> Iterator[Row]:
        if self._trouble.design:
            yield Row("Hangar", "change the design", activate=partial(self._answer, "hangar"))
        if self._trouble.misfit.fits_standard:
            yield Row(
                "Standard rules", "play it as it is", activate=partial(self._answer, STANDARD)
            )
        yield Row("Back", "choose something else", activate=partial(self._answer, ""))

    def _answer(self, remedy: str) -> None:
        if self.is_active:
            self.dismiss(remedy)


def _slot(slot: int) -> str:
    return f"Unit {slot + 1}"
