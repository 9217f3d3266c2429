"""What can be done for one member of the squad: repairs, refits, a replacement or a promotion."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import cruising, price
from brg_engine.text import check_name
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint, Design
from brg_lab.campaign import workshop
from brg_lab.campaign.run import Condition, Knack, Member, Run
from brg_lab.campaign.squad import KNACKS, RANKS, design_of, health_of, knacks_offered
from brg_lab.campaign.workshop import Kit
from brg_tui.campaign.keeper import Keeper
from brg_tui.campaign.refit import RefitScreen
from brg_tui.campaign.text import rank, service
from brg_tui.dialogs.prompt import Confirm, Prompt
from brg_tui.look.colors import BAD, FAINT, GOOD, PRIZE, STRONG
from brg_tui.model.words import about_part, armament, capital, part, ranges
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_LABEL = 24


class MemberScreen(Screen[None]):
    BINDINGS = [Binding("q,escape", "dismiss", "Back", key_display="q")]

    def __init__(self, keeper: Keeper, slot: int) -> None:
        super().__init__(classes="centered")
        self._keeper, self._slot = keeper, slot
        self._form = Form(self._rows, label=_LABEL)
        self._heading, self._note = Static(), Static(id="about")
        self._remark = Text()  # on the last purchase, in place of the row's note
        self._remarked_on: Row | None = None

    @property
    def _member(self) -> Member:
        return self._keeper.run.squad[self._slot]

    def compose(self) -> ComposeResult:
        yield Vertical(self._heading, self._form, self._note, classes="card prompt")
        yield KeyBar()

    def on_form_changed(self) -> None:
        run, member, row = self._keeper.run, self._member, self._form.chosen
        state = f"{health_of(member, run.world.rules)}%" if member.is_ready else member.condition
        self._heading.update(
            Text.assemble(
                (member.name, STRONG),
                f"  {rank(member)}, {member.blueprint.name}, {state}  ",
                (f"{run.salvage} salvage\n", f"bold {PRIZE}"),
            )
        )
        if not (row and self._remarked_on and row.id == self._remarked_on.id):
            self._remark = Text()
        self._note.update(self._remark or Text(row.note if row else "", FAINT))

    def _rows(self) -> Iterator[Row]:
        yield from self._services() if self._member.is_ready else self._replacements()
        yield Row("Done", activate=self.dismiss)

    def _services(self) -> Iterator[Row]:
        run, member, slot = self._keeper.run, self._member, self._slot
        rules = run.world.rules
        if cost := workshop.repair_price(member):
            note = f"One salvage mends {workshop.POINTS_MENDED} points, for as long as it lasts."
            repair = partial(self._buy, partial(workshop.repair, run, slot), "Repaired.")
            yield Row("Repair", f"{cost:>3} salvage", activate=repair, note=note)
        for kit in Kit:
            if new := workshop.with_kit(member.blueprint, kit, rules):
                name, effect = _about_kit(kit, member, new, rules)
                tag = self._tag(workshop.refit_price(member, new, rules))
                fit = partial(
                    self._buy, partial(workshop.refit, run, slot, new), f"Fitted. {effect}"
                )
                yield Row(f"Add {name}", tag, activate=fit, note=effect, key=kit)
        note = (
            f"Change any part. It costs {workshop.REFIT_FEE}, and whatever the new parts cost "
            "beyond those that come off."
        )
        yield Row("Refit in the hangar…", activate=self._refit, note=note)
        yield Row("Rename…", activate=self._rename)

    def _replacements(self) -> Iterator[Row]:
        run, member = self._keeper.run, self._member
        if member.condition is Condition.WRECKED:
            note = f"{member.name} is as new again, and keeps its rank, knacks and refits."
            back = partial(workshop.rebuild, run, self._slot)
            rebuild = partial(self._buy, back, f"{member.name} is back.")
            yield Row("Rebuild", self._tag(workshop.rebuild_price(member)), None, rebuild, note)
        for tank in run.world.tanks:
            arms = armament(price(tank, run.world.rules), run.world.rules)
            note = f"A rookie takes {member.name}'s place for good.\n{arms}"
            hire = partial(self._recruit, tank)
            yield Row(f"Recruit: {tank.name}", self._tag(workshop.RECRUIT), None, hire, note)

    def _tag(self, cost: int) -> str:
        short = cost - self._keeper.run.salvage
        return f"{cost:>3} salvage" + f"  ({short} short)" * (short > 0)

    def _buy(self, purchase: Callable[[], Run], done: str) -> None:
        """If its row is gone afterward, a second Enter must not buy whatever comes first."""
        try:
            self._keeper.keep(purchase())
            self._remark = Text(done, GOOD)
        except InputError as error:
            self._remark = Text(f"{capital(str(error))}.", BAD)
        chosen, rows = self._form.chosen, [row.id for row in self._rows()]
        self._form.choose(chosen.id if chosen and chosen.id in rows else "Done")
        self._remarked_on = self._form.chosen

    @work
    async def _recruit(self, tank: Blueprint) -> None:
        run, member = self._keeper.run, self._member
        if member.condition is Condition.WRECKED and run.salvage >= workshop.RECRUIT:
            question = f"Scrap {member.name} for good, after {service(member)}?"
            if not await self.app.push_screen_wait(Confirm(question)):
                return
        self._buy(partial(workshop.recruit, run, self._slot, tank), "Welcome to the squad.")

    @work
    async def _refit(self) -> None:
        run = self._keeper.run
        if entry := await self.app.push_screen_wait(RefitScreen(run, self._slot)):
            assert entry.blueprint
            self._buy(partial(workshop.refit, run, self._slot, entry.blueprint), "Refitted.")

    @work
    async def _rename(self) -> None:
        question = Prompt("A new name for this tank", self._member.name, check_name)
        if name := await self.app.push_screen_wait(question):
            self._buy(partial(workshop.rename, self._keeper.run, self._slot, name), "Renamed.")


def _about_kit(kit: Kit, member: Member, new: Blueprint, rules: Rules) -> tuple[str, str]:
    """Its name, and what it would do for this tank."""
    before, after = (design_of(each, rules) for each in (member, replace(member, blueprint=new)))
    gun, plates = new.weapons[0], sum(after.armor) - sum(before.armor)
    power = after.reactor - before.reactor
    powered = f". The reactor grows by {power} to fire it" * bool(power)
    name, effect = {
        Kit.PLATES: ("armor", f"{plates} more points of armor, mostly in front"),
        Kit.GUN: (part(gun), about_part(gun, rules) + powered),
        Kit.REACTOR: ("reactor", f"{power} more energy, to move and fire"),
    }.get(kit, (part(kit), about_part(kit, rules)))
    return name, f"{capital(effect)}. {capital(_pace(before, after, rules))}."


def _pace(before: Design, after: Design, rules: Rules) -> str:
    old, now = (ranges(cruising(rules, design).mobility) for design in (before, after))
    return f"mobility stays {old}" if old == now else f"mobility goes from {old} to {now}"


class Promotion(ModalScreen[Knack]):
    BINDINGS = [Binding("q,escape", "dismiss", "Decide later", key_display="q")]

    def __init__(self, run: Run, slot: int) -> None:
        super().__init__()
        self._member, self._knacks = run.squad[slot], knacks_offered(run, slot)
        self._rules = run.world.rules

    def compose(self) -> ComposeResult:
        member = self._member
        heading = Text.assemble(
            (f"{member.name} is promoted to {RANKS[len(member.knacks) + 1]}", f"bold {GOOD}"),
            f"\nChoose a knack for its {member.blueprint.name}. It lasts as long as the crew.\n",
        )
        yield Vertical(Static(heading), Form(self._rows, label=11), classes="card")
        yield KeyBar()

    def _rows(self) -> Iterator[Row]:
        for knack in self._knacks:
            effect, member = KNACKS[knack], self._member
            if knack is Knack.DRIVER:  # a light tank may be at its top speed already
                both = member, replace(member, knacks=(*member.knacks, knack))
                before, after = (design_of(each, self._rules) for each in both)
                effect += f": {_pace(before, after, self._rules)}"
            yield Row(capital(knack), effect, activate=partial(self._choose, knack))

    def _choose(self, knack: Knack) -> None:
        if self.is_active:  # or it is a second Enter, close behind the first
            self.dismiss(knack)
