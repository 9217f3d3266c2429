"""What a planned flight would do: the move, the attack run, and who could fire back."""

from collections.abc import Iterator

from rich.text import Text

from brg_engine.geometry import RANGE, bearing, cell_of, distance, swing
from brg_engine.rulebook.flight import GROUND_LEVEL, in_airspace, sharpest_turn, speed_limits
from brg_engine.rulebook.gunnery import guns, odds, why_not
from brg_engine.types.events import Stop
from brg_engine.types.lines import Line
from brg_engine.types.views import Contact, View
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG, WARN
from brg_tui.model.danger import danger_of
from brg_tui.model.enemies import Enemies
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.words import ranges
from brg_tui.panels.danger_advice import danger_advice, fatal_warning
from brg_tui.panels.panel import ADVICE_WIDTH, dotted


def flight_advice(
    plan: FlightPlan, view: View, enemies: Enemies, keys: dict[str, str]
) -> Iterator[Text]:
    yield _move(plan)
    danger = danger_of(plan, enemies)
    if run := plan.attack_run(view):
        yield _attack(plan, *run)
        lead = dotted(*fatal_warning(danger), Text())
        yield lead + danger_advice(plan, danger, enemies, ADVICE_WIDTH - lead.cell_len)
        if note := _remark(plan) or _way_back(plan):
            yield note
    else:
        steering = "{left}/{right} turn, {up}/{down} speed, {face_left}/{face_right} altitude"
        yield Text(f"No enemy in sight. {steering.format_map(keys)}.", FAINT)
        yield _remark(plan) or _way_back(plan)


def _move(plan: FlightPlan) -> Text:
    leg, rules, unit = plan.flight.leg, plan.ground.rules, plan.unit
    least, most = speed_limits(rules, unit, leg.climb)
    turn = f"{abs(leg.turn)}° {'right' if leg.turn > 0 else 'left'}" if leg.turn else "straight"
    before, after = unit.altitude // RANGE, plan.moved_unit.altitude // RANGE
    return Text.assemble(
        (f"Speed {leg.speed // RANGE}", STRONG),
        (f" ({least // RANGE}-{most // RANGE}) · ", FAINT),
        (turn.capitalize(), STRONG),
        (f" (up to {sharpest_turn(rules, leg.speed)}°) · ", FAINT),
        (f"Altitude {before}" + (f" → {after}" if after != before else ""), STRONG),
    )


def _remark(plan: FlightPlan) -> Text | None:
    flight, stall_speed = plan.flight, plan.ground.rules.flight.stall_speed
    if plan.moved_unit.altitude == GROUND_LEVEL:
        return Text(f"STALL: you would crash. Fly at {stall_speed} or more.", f"bold {BAD}")
    if flight.stop is Stop.STALL:
        return Text(f"STALL: under speed {stall_speed} you lose height.", f"bold {BAD}")
    if flight.stop is Stop.AIRSPACE:
        return Text("Outside the airspace: you are being turned back.", WARN)
    if not in_airspace(plan.ground, flight.at):
        return Text("This leaves the airspace: you would be turned back.", WARN)
    return Text(f"Auto: {plan.reason}", GOOD) if plan.reason else None


def _way_back(plan: FlightPlan) -> Text:
    flight, ground = plan.flight, plan.ground
    if ground.holds(cell_of(flight.at)):
        return Text()
    turn = swing(flight.heading, bearing(flight.at, ground.middle))
    way = "ahead" if abs(turn) < 20 else f"{abs(turn)}° {'right' if turn > 0 else 'left'}"
    apart = distance(flight.at, ground.middle) // RANGE
    return Text(f"This ends off the map, with its middle {apart} away, {way}.", WARN)


def _attack(plan: FlightPlan, enemy: Contact, line: Line) -> Text:
    rules, unit = plan.ground.rules, plan.moved_unit
    mounts = list(guns(rules, unit).values())
    reasons = [why_not(rules, unit, mount, line) for mount in mounts]
    lead = "Attack run on" if None in reasons else "No shot at"
    text = Text(f"{lead} {enemy.id}, closest {ranges(line.apart)}: ")
    if None not in reasons:
        return text.append(next(filter(None, reasons), "no weapon"), WARN)
    weapon = rules.weapons[mounts[reasons.index(None)].weapon]
    text.append(f"{odds(rules, unit, weapon, line).chance}%", GOOD)
    if enemy.sighting and line.facing is not None:
        text.append(f" on its {line.facing.label} ({enemy.sighting.armor[line.facing]})")
    return text.append(", if it holds", FAINT)
