"""The forms for what cannot be painted: a sketch's name, size and goal, and each thing's keys."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from msgspec.structs import astuple, replace
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.text import check_name, printable, slug
from brg_engine.types.bounds import MAX_TEAMS
from brg_engine.types.features import OWNED, Kind
from brg_engine.types.rules import Tactic
from brg_engine.types.setup import Damage, Mode
from brg_engine.types.units import Plating
from brg_maps.mission_file import MAX_PROSE, MAX_TURNS, Aim, Enemy, Placed
from brg_tui.dialogs.prompt import Prompt
from brg_tui.editor.drawing import has_circle
from brg_tui.editor.toolbox import ABOUT_KINDS
from brg_tui.keyboard.bindings import close
from brg_tui.look.colors import BAD, FAINT, STRONG
from brg_tui.model.choices import cycle
from brg_tui.model.editing import things
from brg_tui.model.editing.easel import Easel
from brg_tui.model.editing.painting import parse_size, resized
from brg_tui.model.editing.sketch import Sketch
from brg_tui.model.editing.things import Sort, Thing
from brg_tui.model.words import armament, arrow, capital, counted
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

T = TypeVar("T")
Edit = Callable[[T], Sketch]  # gives the sketch with a new value in it

_TEAMS = range(1, MAX_TEAMS + 1)
_YES_NO = (False, True)
_WEAR = 10  # steps from sound armor to none
_GOALS = {
    Aim.DESTROY: "Destroy the enemies that are targets or, if none is, all of them.",
    Aim.REACH: "End a turn with every tank near the flag.",
    Aim.SURVIVE: "Last to the end of the last turn.",
    Aim.SUPPLY: "Take the supply drop.",
}


class _Details(ModalScreen[None]):
    """Each change is made at once, and is a step to undo."""

    BINDINGS = [close("e", "i")]

    def __init__(self, easel: Easel, title: str) -> None:
        super().__init__()
        self.easel = easel
        self._heading = Static(Text(f"{capital(title)}\n", STRONG))
        self._form = Form(self.rows, label=16)
        self._note = Static(id="about")

    @property
    def sketch(self) -> Sketch:
        return self.easel.sketch

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield Vertical(self._heading, self._form, self._note, classes="card prompt")
        yield KeyBar()

    def on_form_changed(self) -> None:
        row = self._form.chosen
        self._note.update(Text(row.note if row else "", FAINT))

    def refuse(self, error: InputError) -> None:
        self.call_after_refresh(self._note.update, Text(f"{capital(str(error))}.", BAD))

    def apply(self, edit: Edit[T], value: T) -> None:
        try:
            self.easel.change(edit(value))
        except InputError as error:
            self.refuse(error)
        self._form.redraw()

    def choice(
        self,
        label: str,
        value: T,
        choices: Sequence[T],
        edit: Edit[T],
        note: str,
        words: Callable[[T], str] | None = None,
    ) -> Row:
        def change(step: int) -> None:
            self.apply(edit, cycle(choices, value, step))

        return Row(label, (words or _word)(value), change, note=note)

    def number(self, label: str, value: int, span: range, edit: Edit[int], note: str) -> Row:
        def change(step: int) -> None:
            self.apply(edit, max(span[0], min(span[-1], value + step)))

        return Row(label, str(value), change, note=note)

    def text(
        self, label: str, value: str, check: Callable[[str], str], edit: Edit[str], note: str
    ) -> Row:
        def answered(answer: str | None) -> None:
            if answer is not None:
                self.apply(edit, answer)

        def ask() -> None:
            self.app.push_screen(Prompt(note, printable(value), check, longest=MAX_PROSE), answered)

        return Row(label, printable(value) or "none", activate=ask, note=note)


class SketchDetails(_Details):
    def __init__(self, easel: Easel) -> None:
        super().__init__(easel, f"the {easel.sketch.kind}")

    def rows(self) -> Iterator[Row]:
        sketch, easel = self.sketch, self.easel
        note = f"The {sketch.kind}'s name, as players see it."
        yield self.text("Name", sketch.title, check_name, sketch.named, note)
        note = "Its width and height, from 16 to 256. It grows or shrinks about its middle."
        size = "{} by {}".format(*sketch.size)
        yield self.text("Size", size, _size, lambda new: resized(sketch, *parse_size(new)), note)
        if sketch.terms:
            yield from self._terms()
            return
        note = "A line about it, for the menu."
        yield self.text("About", sketch.about, _prose, lambda new: replace(sketch, about=new), note)
        yield self.choice(
            "Aeros",
            sketch.aeros,
            range(6),
            lambda new: replace(sketch, aeros=new),
            "How many of a roster that is dealt at random are Aeros.",
            lambda every: f"1 unit in {every}" if every else "none",
        )

        def next_mode(step: int) -> None:
            easel.chosen_mode = cycle(list(Mode), easel.mode, step)

        note = f"{capital(MODES[easel.mode].goal)}. The map is checked and played in this mode."
        yield Row("Try it as", easel.mode, next_mode, note=f"{note} Its file names none.")

        def more_teams(step: int) -> None:
            easel.chosen_teams = max(2, min(len(sketch.starts), easel.teams + step))

        note = "How many of the starts take part in a trial, and when you play it from here."
        yield Row("Try it with", counted(easel.teams, "team"), more_teams, note=note)

    def _terms(self) -> Iterator[Row]:
        sketch, terms, turns = self.sketch, self.sketch.mission, range(1, MAX_TURNS + 1)

        def edit(key: str) -> Edit[object]:
            return lambda value: sketch.with_terms(**{key: value})

        def timed(goal: Aim, last: int) -> Sketch:
            par = last if goal is Aim.SURVIVE else min(last, terms.par)
            return sketch.with_terms(goal=goal, turns=last, par=par)

        for key, note in (
            ("about", "A line about it, for the list of missions."),
            ("briefing", "What the player reads before it begins."),
            ("hint", "Help for a player who is stuck."),
        ):
            yield self.text(key.title(), getattr(terms, key), _prose, edit(key), note)
        goal = partial(timed, last=terms.turns)
        yield self.choice("Goal", terms.goal, list(Aim), goal, _GOALS[terms.goal])
        note = "Meeting the goal within this many turns earns bronze."
        yield self.number("Turns", terms.turns, turns, partial(timed, terms.goal), note)
        note = "Meeting it within this many, with no unit lost, earns silver."
        yield self.number("Par", terms.par, turns[: terms.turns], edit("par"), note)
        note = "Silver becomes gold if the squad takes no more damage than this. Shift steps by 10."
        yield self.number(
            "Gold damage", terms.gold_damage, range(10_001), edit("gold_damage"), note
        )
        note = "The turn on which a supply drop lands in the middle."
        yield self.choice("Drop", terms.drop, [None, *turns[: terms.turns]], edit("drop"), note)
        note = "The dice are the same at every try. Another number gives other dice."
        yield self.number("Dice", terms.seed, range(10**9 + 1), edit("seed"), note)
        if terms.solution:
            note = "A change may spoil the stored solution. Enter removes it."
            remove = partial(self.apply, edit("solution"), ())
            yield Row("Solution", counted(len(terms.solution), "move"), activate=remove, note=note)


class ThingDetails(_Details):
    """For a post, they are its enemy's, and for a far end, its feature's."""

    def __init__(self, easel: Easel, thing: Thing) -> None:
        owner = {Sort.END: Sort.FEATURE, Sort.POST: Sort.ENEMY}.get(thing.sort, thing.sort)
        self._thing = thing = Thing(owner, thing.at)
        self._cell = things.places(easel.sketch)[thing]
        titles = {Sort.START: "the start", Sort.MARKER: f"objective {thing.at + 1}"}
        if owner is Sort.FEATURE:
            titles[owner] = f"the {easel.sketch.features[thing.at].kind}"
        super().__init__(easel, titles.get(owner) or things.name_of(easel.sketch, thing))

    def rows(self) -> Iterator[Row]:
        at, terms = self._thing.at, self.sketch.terms
        match self._thing.sort:
            case Sort.START:
                yield self._start()
            case Sort.FEATURE:
                yield from self._feature(at)
            case Sort.MARKER:
                yield from self._objective(at)
            case Sort.UNIT if terms:
                yield from self._unit(terms.units[at])
            case Sort.ENEMY if terms:
                yield from self._unit(terms.enemies[at])
                yield from self._drill(terms.enemies[at])
            case Sort.FLAG if terms and terms.flag:
                note = "How many cells from the flag count as reaching it."
                yield self.number(
                    "Radius", terms.flag.radius, range(21), self._edit("radius"), note
                )

    def _edit(self, key: str) -> Edit[object]:
        return lambda value: things.changed(self.sketch, self._thing, **{key: value})

    def _start(self) -> Row:
        sketch = self.sketch
        team = next(start.team for start in sketch.starts if (start.x, start.y) == self._cell)

        def swapped(new: int) -> Sketch:
            swap = {team: new, new: team}
            starts = (
                replace(start, team=swap.get(start.team, start.team)) for start in sketch.starts
            )
            return replace(sketch, starts=tuple(sorted(starts, key=lambda start: start.team)))

        return self.choice("Team", team, _TEAMS, swapped, "If that team has a start, the two swap.")

    def _feature(self, at: int) -> Iterator[Row]:
        sketch, feature = self.sketch, self.sketch.features[at]

        def widened(radius: int) -> Sketch:
            new = sketch
            for twin in self.easel.twins(self._thing):
                new = things.changed(new, twin, radius=radius)
            return new

        rename = partial(things.renamed, sketch, at)
        yield self.text("Name", feature.name, _name_or_none, rename, ABOUT_KINDS[feature.kind])
        if has_circle(feature):
            note = "Its circle takes in cells this far away, and a half. Its mirror images follow."
            yield self.number("Radius", feature.radius, range(1, 17), widened, note)
        if feature.kind not in (Kind.GATE, Kind.CRATE, Kind.STATUE):
            teams = [*[None] * (feature.kind not in OWNED), *_TEAMS]
            note = "Whose it is when the match begins."
            yield self.choice("Team", feature.team, teams, self._edit("team"), note)
        if feature.objective or (feature.kind is Kind.SPAWN and feature.team and sketch.objectives):
            yield self.choice(
                "In use",
                feature.objective,
                range(len(sketch.objectives) + 1),
                self._edit("objective"),
                "A spawn point for one objective of an assault cannot be taken.",
                lambda number: f"during objective {number}" if number else "always",
            )

    def _objective(self, at: int) -> Iterator[Row]:
        sketch, objective = self.sketch, self.sketch.objectives[at]

        def opening(gate: str, opens: bool) -> Sketch:
            gates = (*(other for other in objective.opens if other != gate), *[gate] * opens)
            if len(gates) > things.MOST_GATES:
                raise InputError(f"an objective opens at most {things.MOST_GATES} gates")
            return things.with_objective(sketch, at, opens=gates)

        def rename(name: str) -> Sketch:
            return things.with_objective(sketch, at, name=name)

        yield self.text("Name", objective.name, check_name, rename, "What the attackers are told.")
        for gate, name in things.gate_names(sketch).items():
            note = "Whether the gate opens when this objective is taken."
            row = self.choice(
                "Opens", gate in objective.opens, _YES_NO, partial(opening, gate), note
            )
            yield Row(row.label, f"{name}: {row.value}", row.change, note=note, key=f"gate {gate}")

    def _unit(self, unit: Placed) -> Iterator[Row]:
        mission = self.sketch.mission
        design, damage = mission.design_of(unit), unit.damage or Damage()
        note = f"{capital(armament(design, mission.rules))}."
        yield self.choice(
            "Design", slug(unit.design), self.easel.designs, self._edit("design"), note
        )
        yield self.choice(
            "Facing",
            unit.heading,
            [None, *range(0, 360, 45)],
            self._edit("heading"),
            "The way that it faces when the mission begins.",
            lambda heading: (
                "the nearest enemy" if heading is None else f"{heading}° {arrow(heading)}"
            ),
        )

        def worn(steps: int) -> Sketch:
            new = replace(damage, armor=Plating(*(full * steps // _WEAR for full in design.armor)))
            return self._edit("damage")(None if new == Damage() else new)

        steps = min(_WEAR, round(_WEAR * sum(astuple(damage.armor)) / max(1, sum(design.armor))))
        row = self.number("Armor lost", steps, range(_WEAR + 1), worn, "It can begin damaged.")
        yield Row(row.label, f"{steps / _WEAR:.0%}", row.change, note=row.note)

    def _drill(self, enemy: Enemy) -> Iterator[Row]:
        for key, note in (
            ("target", "If any enemy is a target, only the targets have to be destroyed."),
            ("fires", "Whether it fires at what it sees."),
            ("turns", "Whether it turns to face the nearest of the player's units."),
            ("chases", "Whether it drives after the player's units."),
        ):
            yield self.choice(key.title(), getattr(enemy, key), _YES_NO, self._edit(key), note)
        note = "With one post, it takes up its tactic once it is there."
        yield self.choice("Tactic", enemy.tactic, [None, *Tactic], self._edit("tactic"), note)
        note = "The turns that go by before it drives anywhere."
        yield self.number("Waits", enemy.waits, range(MAX_TURNS + 1), self._edit("waits"), note)
        note = "It drives to one post and stays there, or patrols between several."
        yield Row("Add a post", f"it has {len(enemy.posts)}", activate=self._add_post, note=note)

    def _add_post(self) -> None:
        try:
            self.easel.carry(*things.with_post(self.sketch, self._thing.at, self.easel.cursor))
        except InputError as error:
            self.refuse(error)
        else:
            self.dismiss()


def _word(value: object) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else str(value or "none")


def _size(text: str) -> str:
    return "{} by {}".format(*parse_size(text))


def _prose(text: str) -> str:
    return " ".join(printable(text).split())


def _name_or_none(text: str) -> str:
    return text.strip() and check_name(text)
