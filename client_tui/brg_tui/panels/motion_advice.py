"""What a planned move would do, with the lines that matter most to the choice first."""

from collections.abc import Iterator

from rich.text import Text

from brg_engine.geometry import distance
from brg_engine.rulebook.field import from_center
from brg_engine.types.events import Stop
from brg_engine.types.orders import Reverse
from brg_engine.types.rules import Tactic
from brg_engine.types.views import Drop, View
from brg_tui.look.colors import BAD, FAINT, GOOD, PRIZE, STRONG, WARN
from brg_tui.model.danger import danger_of
from brg_tui.model.enemies import Enemies
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.words import (
    arrow,
    capital,
    gains_besides_shield,
    prices_of,
    ranges,
    tactic_gain,
    tactic_price,
)
from brg_tui.panels.danger_advice import danger_advice, fatal_warning, shield_advice
from brg_tui.panels.panel import ADVICE_WIDTH, dotted, fitted
from brg_tui.panels.prospects import prospect


def motion_advice(
    plan: MotionPlan, view: View, enemies: Enemies, keys: dict[str, str]
) -> Iterator[Text]:
    danger = danger_of(plan, enemies)
    move, shield = _move(plan, view, fatal_warning(danger), keys), shield_advice(plan, danger)
    if plan.tactic and shield:  # its line takes the place of the tactic's terms
        move = fitted(Text(), [move, *_other_terms(plan, plan.tactic)], ADVICE_WIDTH)
    yield move
    live = [c for c in view.contacts if not c.age or c.id in enemies.guesses]
    aeros, live = [c.id for c in live if c.altitude], [c for c in live if not c.altitude]
    if live or aeros or enemies.known:
        yield danger_advice(plan, danger, enemies)
    elif plan.is_standing:
        yield Text("A standing order: it runs by itself until you arrive or make contact.", FAINT)
    else:
        yield Text("No enemy in sight. High ground sees farthest.", FAINT)
    if shield:
        yield shield
    if live and (shot := prospect(plan, live, enemies)):
        yield shot
    elif aeros:
        yield Text(f"In the air: {', '.join(aeros)}. Face an Aero's approach to fire on it.", WARN)
    if plan.tactic and not shield:
        yield _terms(plan, plan.tactic)


def _terms(plan: MotionPlan, tactic: Tactic) -> Text:
    rules = plan.ground.rules
    gain = Text.assemble((tactic_gain(tactic, rules, plan.moved_unit.moved), GOOD))
    price = Text.assemble((tactic_price(tactic, rules), WARN))
    line = dotted(Text.assemble(("Gain: ", FAINT), gain), Text.assemble(("Price: ", FAINT), price))
    return line if line.cell_len <= ADVICE_WIDTH else fitted(Text(), [gain, price], ADVICE_WIDTH)


def _other_terms(plan: MotionPlan, tactic: Tactic) -> Iterator[Text]:
    rules = plan.ground.rules
    for price in prices_of(tactic, rules):
        yield Text.assemble((price, WARN))
    for gain in gains_besides_shield(tactic, rules, plan.moved_unit.moved):
        yield Text.assemble((gain, GOOD))


def _move(plan: MotionPlan, view: View, warnings: list[Text], keys: dict[str, str]) -> Text:
    track, remark = plan.track, _remark(plan, view, keys)
    notes = [*warnings, remark] if remark else warnings
    if not (track.legs or plan.goal or plan.proposal or plan.tactic):
        verb = "jump" if plan.jump else "drive"
        hint = (
            f"{keys['arrows']} or a click pick a place to {verb} to; [{keys['propose']}] asks Auto."
        )
        if notes:
            return fitted(Text(), [Text.assemble(("Hold position", STRONG)), *notes], ADVICE_WIDTH)
        return Text.assemble(("Hold position. ", STRONG), hint)
    moved = distance(plan.unit.at, track.at)
    backward = any(isinstance(leg, Reverse) for leg in track.legs)
    verb = "Jump" if track.flights else "Reverse" if backward else "Drive"
    action = f"{verb} {ranges(moved)}" if moved else "Stay"
    if plan.tactic:
        action = f"{capital(plan.tactic)}: {action.lower()}"
    if not (remark or plan.is_rooted):
        notes = [*notes, Text(f"{ranges(track.mobility)} move left", FAINT)]
    facing = f", facing {track.heading}° {arrow(track.heading)}"
    line = dotted(Text.assemble((action, STRONG), facing), *notes)
    if line.cell_len > ADVICE_WIDTH:  # the map shows the facing too
        return fitted(Text(), [Text.assemble((action, STRONG)), *notes], ADVICE_WIDTH)
    return line


def _remark(plan: MotionPlan, view: View, keys: dict[str, str]) -> Text | None:
    track, field, drop = plan.track, view.field, view.drop
    if field and from_center(plan.ground, field, track.at) > field.radius:
        return Text("outside the field: you will burn", f"bold {BAD}")
    if plan.proposal:
        return Text(f"Auto: {plan.proposal.reason}", GOOD)
    if plan.is_standing:
        return Text(f"then on to {plan.goal}; {keys['undo']} cancels", WARN)
    if field and from_center(plan.ground, field, track.at) > field.next_radius:
        return Text("the field closes here next", WARN)
    if not plan.arrives:
        return Text("blocked" if track.stop is Stop.BLOCKED else "no way there", BAD)
    if plan.face not in (None, track.heading) and not plan.goal:
        return Text("too little move to turn farther", WARN)
    if drop and distance(track.at, drop.at) <= drop.radius:
        return Text(_about_drop(drop, view), PRIZE)
    return None


def _about_drop(drop: Drop, view: View) -> str:
    if drop.lands_in:
        return f"the drop lands here in {drop.lands_in}"
    on_foot = (c for c in view.contacts if not (c.age or c.altitude))
    rival = next((c for c in on_foot if distance(c.at, drop.at) <= drop.radius), None)
    return f"{rival.id} contests the drop" if rival else "the drop is yours if alone"
