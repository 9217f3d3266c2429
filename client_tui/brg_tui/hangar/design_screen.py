"""What the hangar's list and its editor share: one design's figures, its chart and its trial."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec.structs import replace
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from brg_auto.skills.targeting import hit_chance, main_weapon
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE
from brg_engine.rulebook.designs import bays_used, cruising, decimal, hull_of, price, thick_points
from brg_engine.rulebook.power import after_firing
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.lines import Line
from brg_engine.types.orders import Shot
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint, Design, Facing, Unit
from brg_maps.misfits import Quote
from brg_tui.app import game_of
from brg_tui.hangar.limits import Limits
from brg_tui.hangar.trial import DesignTrial
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, WARN
from brg_tui.model.words import capital, ranges
from brg_tui.panels.panel import ring
from brg_tui.widgets.charts import DamageChart

T = TypeVar("T")
_LEAST_CHART = 20  # ranges


class DesignScreen(Screen[T]):
    BINDINGS = [Binding("t", "trial", "Trial"), Binding("r", "rules", show=False)]

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self.limits = limits
        self.shelf = game_of(self).profile.shelf
        self.design: Design | None = None
        self._charted: tuple[Design, Rules] | None = None
        self._title = Static(id="title")
        self.figures = Static(id="figures")
        self.chart = DamageChart()
        self.note = Static(id="note")

    def entitle(self, subject: Text) -> None:
        limits = self.limits
        self._title.update(
            Text.assemble(
                subject,
                f" · budget {limits.budget} · {limits.rules.name} rules  ",
                ("r", f"bold {WARN}"),
                (f" {limits.next_rules.name}", FAINT),
            )
        )

    async def on_click(self, event: events.Click) -> None:
        if self._title.region.contains_point(event.screen_offset):
            await self.run_action("rules")

    def present(self, blueprint: Blueprint | None, problem: str = "") -> None:
        rules = self.limits.rules
        try:
            self.design = price(blueprint, rules) if blueprint else None
        except InputError as error:
            self.design, problem = None, str(error)
        self.chart.visible = self.design is not None
        if self.design is None or blueprint is None:
            self.figures.update(Text(problem, BAD))
            return
        costs = _costs(self.limits.quotes(blueprint), self.limits.budget)
        self.figures.update(Text("\n").join([*costs, *_figures(self.design, rules)]))
        if self._charted != (self.design, rules):
            self._charted = self.design, rules
            self.chart.show(
                *(damage_by_range(self.design, rules, running=r) for r in (False, True))
            )

    def complain(self, problem: object) -> None:
        self.note.update(Text(f"{capital(str(problem))}.", BAD))

    def action_trial(self) -> None:
        if self.design:
            self.app.push_screen(DesignTrial(self.design, self.limits.rules))


def _costs(quotes: list[Quote], budget: int) -> Iterator[Text]:
    """Under the rules in use, and below that under each of the others."""
    for each in quotes:
        label = "Cost" if each is quotes[0] else f" {each.rules:.9}"
        if each.cost is None:
            yield _figure(label, "-", ("not legal", f"bold {BAD}"))
            continue
        spare = budget * THOUSANDTHS - each.cost
        verdict = f"({decimal(abs(spare))} {'over' if spare < 0 else 'left'})"
        yield _figure(label, decimal(each.cost), (verdict, f"bold {BAD}" if spare < 0 else GOOD))


def _figures(design: Design, rules: Rules) -> Iterator[Text]:
    unit = cruising(rules, design)
    yield _figure("Mass", f"{unit.mass / THOUSANDTHS:.1f} t")
    fired = after_firing(rules, unit, [Shot(index, "") for index in _powered(unit, rules)])
    for label, mobility in (
        ("Top speed" if design.flies else "Mobility", unit.mobility),
        (" if firing", min(unit.mobility, fired.mobility)),
    ):
        stalls = design.flies and mobility < rules.flight.stall_speed * RANGE
        yield _figure(label, ranges(mobility), ("stalls" * stalls, f"bold {BAD}"))
    thick = thick_points(design.armor, rules)
    surcharge = f"{thick} thick +{decimal(thick * rules.parts.thick_armor.cost)}"
    yield _figure("Armor", str(sum(design.armor)), (surcharge * bool(thick), WARN))
    used, bays = bays_used(design.weapons, rules), hull_of(design.hull, rules).bays
    yield _figure("Bays", f"{used} of {bays}", (f"+{used - bays} bought" * (used > bays), WARN))
    weapon = main_weapon(rules, unit)
    yield _figure("Fights at", str(weapon.battle_range)) if weapon else Text("No weapon", BAD)
    starved = len(_powered(unit, rules)) < len(unit.mounts)
    yield Text("Too little energy to fire all" * starved, BAD)
    yield from ring(design.armor, (max(design.armor),) * 6, None, "", FRIEND)


def damage_by_range(design: Design, rules: Rules, *, running: bool) -> list[float]:
    """The mean for a full volley at a ground target, at each whole range from 0."""
    unit = cruising(rules, design)
    reach = max([_LEAST_CHART, *(rules.weapons[name].max_range + 2 for name in design.weapons)])
    moved = running * rules.fire.evasion_ranges * RANGE
    damages = []
    for apart in range(reach + 1):
        line = Line((0, 0), (0, 0), apart * RANGE, 0, Facing.FRONT, moved, False, True)
        left, total = unit, 0.0
        for mount in unit.mounts:
            if chance := hit_chance(rules, left, mount, line):
                weapon = rules.weapons[mount.weapon]
                total += weapon.damage * chance / 100
                left = replace(left, energy=left.energy - weapon.energy)
        damages.append(total)
    return damages


def _powered(unit: Unit, rules: Rules) -> list[int]:
    """The mounts that one turn's energy can fire."""
    energy, found = unit.energy, []
    for index, mount in enumerate(unit.mounts):
        if (needs := rules.weapons[mount.weapon].energy) <= energy:
            energy -= needs
            found.append(index)
    return found


def _figure(label: str, value: str, note: tuple[str, str] = ("", "")) -> Text:
    return Text.assemble((label.ljust(11), FAINT), value, " ", note)
