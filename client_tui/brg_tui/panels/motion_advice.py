"""What a planned move would do, in three lines, and one more for a tactic."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace
from rich.text import Text

from brg_auto.tactics.targeting import main_weapon, nearest_first
from brg_engine.geometry import RANGE, distance
from brg_engine.rulebook.field import from_center
from brg_engine.rulebook.gunnery import can_fire, facing_struck, line_to, odds, why_not
from brg_engine.rulebook.sight import can_see
from brg_engine.types.events import Stop
from brg_engine.types.orders import Reverse
from brg_engine.types.rules import Delivery
from brg_engine.types.units import Facing
from brg_engine.types.views import Contact, View
from brg_tui.look.colors import BAD, FAINT, GOOD, PRIZE, STRONG, WARN
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.words import arrow, capital, ranges, tactic_gain, tactic_price
from brg_tui.panels.panel import health

_MOST_THREATS = 6


def motion_advice(plan: MotionPlan, view: View, keys: dict[str, str]) -> Iterator[Text]:
    yield _move(plan, view, keys)
    if plan.tactic:
        rules = plan.ground.rules
        yield Text.assemble(
            ("Gain: ", FAINT),
            (tactic_gain(plan.tactic, rules), GOOD),
            (" · Price: ", FAINT),
            (tactic_price(plan.tactic, rules), WARN),
        )
    live = nearest_first(plan.moved_unit, (c for c in view.contacts if not c.age))
    aeros, live = [c.id for c in live if c.altitude], [c for c in live if not c.altitude]
    if live:
        yield _threats(plan, live[:_MOST_THREATS])
        yield _prospect(plan, live) + Text(f" · in the air: {', '.join(aeros)}" * bool(aeros), WARN)
    elif aeros:
        yield Text(f"In the air: {', '.join(aeros)}. Face an Aero's approach to fire on it.", WARN)
    elif plan.is_standing:
        yield Text("A standing order: it runs by itself until you arrive or make contact.", FAINT)
    else:
        yield Text("No enemy in sight. High ground sees farthest.", FAINT)


def _move(plan: MotionPlan, view: View, keys: dict[str, str]) -> Text:
    track = plan.track
    line, remark = Text("Hold position.", STRONG), _remark(plan, view, keys)
    if not (track.legs or plan.goal or plan.proposal or plan.tactic):
        verb = "jump" if plan.jump else "drive"
        hint = Text(
            f"{keys['arrows']} or a click pick a place to {verb} to; [{keys['propose']}] asks Auto."
        )
        return Text.assemble(line, " ", remark or hint)
    moved = distance(plan.unit.at, track.at)
    backward = any(isinstance(leg, Reverse) for leg in track.legs)
    verb = "Jump" if track.flights else "Reverse" if backward else "Drive"
    action = f"{verb} {ranges(moved)}" if moved else "Stay"
    return Text.assemble(
        (f"{capital(plan.tactic)}: {action.lower()}" if plan.tactic else action, STRONG),
        f", facing {track.heading}° {arrow(track.heading)}",
        " · " if remark or not plan.is_rooted else "",
        remark or ("" if plan.is_rooted else f"{ranges(track.mobility)} move left", FAINT),
    )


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
    if drop and distance(track.at, drop.at) <= drop.radius:
        wait = (
            f"lands here in {drop.lands_in}" if drop.lands_in else "is yours if no enemy is on it"
        )
        return Text(f"the drop {wait}", PRIZE)
    return None


def _threats(plan: MotionPlan, enemies: list[Contact]) -> Text:
    """The facing that each enemy would hit. Those that could not fire from there come last."""
    unit = plan.moved_unit
    groups: defaultdict[tuple[str, Facing], list[str]] = defaultdict(list)
    for enemy in enemies:
        facing = facing_struck(unit.at, unit.heading, enemy.at)
        groups[_why_harmless(plan, enemy) or "", facing].append(enemy.id)
    notes: list[Text] = []
    for (reason, facing), names in sorted(groups.items()):
        verb = "" if notes else "off " if reason else "would hit "
        note = Text(f"{', '.join(names)} {verb}your {facing.label} ")
        if reason:
            note.append(f"({reason})").stylize(FAINT)
        else:
            armor = unit.armor[facing]
            note.append(f"({armor})", health(armor, unit.design.armor[facing]))
        notes.append(note)
    return Text(" · ").join(notes)


def _why_harmless(plan: MotionPlan, enemy: Contact) -> str | None:
    """Why the enemy could not fire on the planned place from where it stands."""
    rules, at = plan.ground.rules, plan.track.at
    weapons = [rules.weapons[w] for w in enemy.sighting.design.weapons] if enemy.sighting else []
    if weapons and distance(at, enemy.at) > max(w.max_range for w in weapons) * RANGE:
        return "too far"
    lobs = any(weapon.delivery is Delivery.INDIRECT for weapon in weapons)
    return None if lobs or can_see(plan.ground, at, enemy.at) else "no sight"


def _prospect(plan: MotionPlan, enemies: list[Contact]) -> Text:
    """The main weapon's shot from the planned place, were the enemy to stand still."""
    rules, unit = plan.ground.rules, plan.moved_unit
    weapon = main_weapon(rules, unit)
    if weapon is None:
        return Text("No weapon can fire until resupply.", BAD) if unit.mounts else Text()
    if plan.tactic and not rules.tactics[plan.tactic].fires:
        return Text()
    mount = next(m for m in unit.mounts if rules.weapons[m.weapon] is weapon and can_fire(rules, m))
    shots = [
        replace(line_to(unit, enemy), in_sight=can_see(plan.ground, unit.at, enemy.at))
        for enemy in enemies
    ]
    reasons = [why_not(rules, unit, mount, shot) for shot in shots]
    index = reasons.index(None) if None in reasons else 0
    enemy, reason = enemies[index], reasons[index]
    line = Text.assemble(
        (f"Your shot at {enemy.id}, range {ranges(distance(unit.at, enemy.at))}: ", FAINT)
    )
    if reason:
        return line.append(reason, WARN)
    still, dodging = (
        odds(rules, unit, weapon, replace(shots[index], moved=moved)).chance
        for moved in (0, rules.fire.evasion_ranges * RANGE)
    )
    line.append(f"{still}%", GOOD).append(f" ({dodging}% if it runs)")
    if (seen := enemy.sighting) and not seen.design.drone:
        facing = facing_struck(enemy.at, seen.heading, unit.at)
        line.append(f" on its {facing.label} ({seen.armor[facing]})")
    return line
