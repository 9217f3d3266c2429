"""Between battles: the briefing, the battles on offer, and the squad."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import astuple
from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import cruising
from brg_engine.rulebook.ground import ground_for
from brg_engine.types.gauntlet import DRONES, PLAYERS
from brg_engine.types.units import CORE
from brg_lab.campaign import words, workshop
from brg_lab.campaign.ladder import rung_at
from brg_lab.campaign.run import BATTLES, SQUAD, Condition, Member, Offer, Route, Run
from brg_lab.campaign.squad import design_of, health_of, knacks_offered, wounds_of
from brg_tui.campaign.keeper import Keeper
from brg_tui.campaign.member import MemberScreen, Promotion
from brg_tui.campaign.text import next_rank, padded, progress, rank, service, stacked
from brg_tui.dialogs.prompt import Confirm
from brg_tui.look.colors import BAD, FAINT, GOOD, PRIZE, STRONG, WARN
from brg_tui.map.map_picture import MapPicture
from brg_tui.model.words import armament, capital, part, ranges
from brg_tui.panels.panel import ring
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_LABEL = 13
_WIDE = 14  # columns for a map's or a design's name
_BAR = 5
_WORN = 70  # percent of health, under which a tank is not sent out without a question
_OFFERS = ("offer 0", "offer 1", "offer 2")
_MEMBERS = ("member 0", "member 1", "member 2")
_COLORS = {
    r"\blow\b|\b(100|[7-9]\d)%": GOOD,
    r"\bmedium\b|\b[4-6]\d%": WARN,
    r"\bhigh\b|\b[1-3]?\d%|wrecked|lost": BAD,
    r"\+\d+|\+repair|promoted": PRIZE,
}


class _CampForm(Form):
    def _line(self, row: Row) -> Text:
        line = super()._line(row)
        if not row.is_live:
            return line
        value = Text(row.value)
        for pattern, color in _COLORS.items():
            value.highlight_regex(pattern, color)
        return line[: len(line) - len(value)] + value


class CampScreen(Screen[int]):
    """Answers with the offer that the player takes, or None if they leave."""

    DEFAULT_CSS = """
    CampScreen #briefing { height: auto; min-height: 4; padding: 0 1; background: #141a1f; }
    CampScreen Form { width: 53; height: 100%; padding-top: 1; }
    CampScreen MapPicture { width: 1fr; }
    CampScreen #tank { width: 1fr; padding: 1 0 0 1; text-wrap: nowrap; }
    CampScreen #terms { height: 5; padding: 0 1; background: #141a1f; }
    CampScreen.-tall #briefing { padding: 1; }
    CampScreen.-tall #terms { height: 7; padding: 1; }
    """
    BINDINGS = [
        Binding("r", "repair", "Repair all"),
        Binding("q,escape", "dismiss", "Save and leave", key_display="q"),
    ]

    def __init__(self, keeper: Keeper) -> None:
        super().__init__()
        self._keeper = keeper
        self._form = _CampForm(self._rows, label=_LABEL)
        self._picture = MapPicture()
        self._title, self._tank, self._terms = (Static(id=n) for n in ("title", "tank", "terms"))

    def compose(self) -> ComposeResult:
        run = self._keeper.run
        rung = rung_at(run.step, run.difficulty)
        lines = [
            Text(rung.learned, STRONG),
            Text(rung.flaw),
            Text(words.about_adaptation(run), WARN),
        ]
        yield self._title
        yield Static(stacked(line for line in lines if line), id="briefing")
        yield Horizontal(self._form, self._picture, self._tank)
        yield self._terms
        yield KeyBar()

    @work
    async def on_mount(self) -> None:
        await self._promote(*range(SQUAD))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        run = self._keeper.run
        return action != "repair" or bool(run.salvage and _repairs(run))

    def on_form_changed(self) -> None:
        run, row = self._keeper.run, self._form.chosen
        key = row.id if row else ""
        self._title.update(
            Text.assemble(
                (f"Battle {run.step + 1} of {BATTLES}  ", STRONG),
                progress(run),
                (f"  {run.salvage} salvage", f"bold {PRIZE}"),
                (f"  {run.difficulty}, seed {run.seed}", FAINT),
            )
        )
        self._picture.display, self._tank.display = key in _OFFERS, key in _MEMBERS
        if key in _OFFERS:
            offer = run.offers[_OFFERS.index(key)]
            self._picture.show(ground_for(offer.map, run.world.rules), PLAYERS, {DRONES: "Enemy"})
            self._terms.update(stacked(_about_offer(run, offer)))
        elif key in _MEMBERS:
            member = run.squad[_MEMBERS.index(key)]
            self._tank.update(stacked(_tank(run, member)))
            self._terms.update(stacked(_about_member(run, member)))
        else:
            self._terms.update(Text(row.note if row else ""))
        self.refresh_bindings()

    def _rows(self) -> Iterator[Row]:
        run = self._keeper.run
        yield Row("Battle", f"{'Map':{_WIDE}}{'Risk':8}Salvage +bonus")
        for number, offer in enumerate(run.offers):
            place = padded(offer.map.name.removeprefix("The "), _WIDE)
            terms = place + padded(words.risk_of(offer), 8) + _pay(offer)
            fight = partial(self._fight, number)
            yield Row(offer.route.capitalize(), terms, activate=fight, key=_OFFERS[number])
        yield from (Row(""), Row("Squad", f"{'Tank':{_WIDE}}{'Rank':8}Health"))
        for slot, member in enumerate(run.squad):
            post = padded(member.blueprint.name, _WIDE) + padded(rank(member), 8)
            state = post + _state(run, slot)
            visit = partial(self._visit, slot)
            yield Row(padded(member.name, _LABEL - 2), state, activate=visit, key=_MEMBERS[slot])
        if price := _repairs(run):
            note = "Mends every tank that can still fight, as far as the salvage goes."
            yield Row("Repair all", f"for {price} salvage", activate=self.action_repair, note=note)
        absent = [member.name for member in run.squad if not member.is_ready]
        if absent and run.salvage >= workshop.RECRUIT:
            yield Row(f"Choose {padded(absent[0], _LABEL).strip()} to fill the gap in the squad.")
        elif run.salvage - price > workshop.RECRUIT:
            yield Row("Choose a tank to spend salvage on refits.")

    def action_repair(self) -> None:
        run = self._keeper.run
        try:
            self._keeper.keep(workshop.repair(run, *run.fielded))
        except InputError as error:
            self.notify(capital(str(error)), markup=False)
        self._form.redraw()

    @work
    async def _fight(self, offer: int) -> None:
        if not self.is_active:  # a second Enter, close behind the first
            return
        doubt = _doubt(self._keeper.run)
        if not doubt or await self.app.push_screen_wait(Confirm(f"{doubt} Fight anyway?")):
            self.dismiss(offer)

    @work
    async def _visit(self, slot: int) -> None:
        if self.is_active:
            await self._promote(slot)
            await self.app.push_screen_wait(MemberScreen(self._keeper, slot))
            await self._promote(slot)

    async def _promote(self, *slots: int) -> None:
        for slot in slots:
            while knacks_offered(run := self._keeper.run, slot):
                self._form.redraw()
                if (knack := await self.app.push_screen_wait(Promotion(run, slot))) is None:
                    break
                self._keeper.keep(workshop.promote(run, slot, knack))
        self._form.redraw()


def _repairs(run: Run) -> int:
    return sum(map(workshop.repair_price, run.squad))


def _doubt(run: Run) -> str:
    """What the player may have overlooked, and could pay to put right."""
    for member in run.squad:
        if not member.is_ready and run.salvage >= workshop.RECRUIT:
            return f"{member.name} cannot fight, and you have the salvage for a recruit."
    for member in (run.squad[slot] for slot in run.fielded):
        health = health_of(member, run.world.rules)
        if health < _WORN and run.salvage >= workshop.repair_price(member):
            return f"{member.name} is at {health}%, and you have the salvage to repair it."
    if run.step == BATTLES - 1 and run.salvage >= workshop.RECRUIT:
        return f"This is the last battle, and you have {run.salvage} salvage to spend on refits."
    return ""


def _pay(offer: Offer) -> str:
    if offer.route is Route.FINALE:
        return "-"
    bonus = f" +{offer.bonus.reward}" if offer.bonus else ""
    return f"{offer.reward}{bonus}{' +repair' * (offer.route is Route.DEPOT)}"


def _state(run: Run, slot: int) -> str:
    member = run.squad[slot]
    if not member.is_ready:
        return member.condition
    health = health_of(member, run.world.rules)
    filled = max(1, health * _BAR // 100)
    bar = "promoted" if knacks_offered(run, slot) else "■" * filled + "·" * (_BAR - filled)
    return f"{health:>3}% {bar}"


def _about_offer(run: Run, offer: Offer) -> Iterator[Text]:
    yield Text(words.about_route(offer), STRONG)
    yield Text.assemble(("Enemy: ", FAINT), words.about_enemy(run, offer))
    if drivers := words.about_drivers(offer):
        yield Text.assemble(("Driven by: ", FAINT), drivers)
    if bonus := offer.bonus:
        goal = words.about_bonus(run, bonus)
        yield Text.assemble(("Bonus: ", FAINT), goal, (f" +{bonus.reward}", PRIZE))
    yield Text(words.about_drift(run, offer), WARN)


def _about_member(run: Run, member: Member) -> Iterator[Text]:
    rules = run.world.rules
    story = ". ".join(filter(None, (f": {service(member)}", next_rank(member))))
    yield Text.assemble((member.name, STRONG), f"{story}.")
    design = design_of(member, rules)
    yield Text(", ".join([armament(design, rules), *map(part, design.systems)]))
    if member.knacks:
        yield Text.assemble(("Knacks: ", FAINT), ", ".join(map(capital, member.knacks)))
    choices = {
        Condition.READY: "Enter repairs, refits or renames it.",
        Condition.WRECKED: "Its crew got out. Enter rebuilds the tank, or hires a recruit.",
        Condition.LOST: "It was left on the field. Enter hires a recruit.",
    }
    yield Text(choices[member.condition], FAINT)


def _tank(run: Run, member: Member) -> Iterator[Text]:
    if not member.is_ready:
        return
    rules = run.world.rules
    design, wounds = design_of(member, rules), wounds_of(member, rules)
    left = tuple(a - lost for a, lost in zip(design.armor, astuple(wounds.armor), strict=True))
    yield Text("Armor", FAINT)
    yield from ring(left, design.armor, None, "")
    mobility = ranges(cruising(rules, design).mobility)
    yield Text.assemble(("\nMobility ", FAINT), mobility, " if undamaged")
    for name in CORE:
        if lost := getattr(wounds, name):
            whole = getattr(design, name)
            yield Text(f"{capital(part(name))} {whole - lost} of {whole}", BAD)
