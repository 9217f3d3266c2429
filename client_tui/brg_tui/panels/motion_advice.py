"""What a planned move would do, in three lines."""

from collections.abc import Iterator

from rich.text import Text

from brg_auto.targeting import main_weapon, nearest_first
from brg_engine.geometry import RANGE, distance
from brg_engine.gunnery import can_fire, facing_struck, odds, why_not_from
from brg_engine.sight import can_see
from brg_engine.types.events import Stop
from brg_engine.types.rules import Delivery
from brg_engine.types.views import Contact, View
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.panels.panel import BAD, FAINT, GOOD, STRONG, WARN, health
from brg_tui.words import arrow, part, ranges

_MOST_THREATS = 4


def motion_advice(plan: MotionPlan, view: View) -> Iterator[Text]:
    yield _move(plan, view)
    live = nearest_first(plan.moved_unit, (c for c in view.contacts if not c.age))
    if live:
        yield _threats(plan, live[:_MOST_THREATS])
        yield _prospect(plan, live)
    elif plan.is_standing:
        yield Text("A standing order: it runs by itself until you arrive or make contact.", FAINT)
    else:
        yield Text("No enemy in sight. High ground sees farthest.", FAINT)


def _move(plan: MotionPlan, view: View) -> Text:
    track, unit = plan.track, plan.unit
    if not (track.legs or plan.goal or plan.proposal):
        verb = "jump to" if plan.jump else "drive to"
        return Text.assemble(
            ("Hold position. ", STRONG),
            f"Arrows or a click pick a place to {verb}; [a] asks Auto.",
        )
    moved = distance(unit.at, track.at)
    verb = "Jump" if track.flights else "Drive" if moved else "Stay"
    line = Text.assemble(
        (f"{verb} {ranges(moved)}" if moved else verb, STRONG),
        f", facing {track.heading}° {arrow(track.heading)}",
        (f" · {ranges(track.mobility)} move left", FAINT),
    )
    if view.field and distance(track.at, view.field.center) > view.field.radius:
        line.append(" · outside the field: you will burn", BAD)
    elif plan.proposal:
        line.append(f" · Auto: {plan.proposal.reason}", GOOD)
    elif plan.is_standing:
        line.append(" · then on toward the cursor", WARN)
    elif not plan.arrives:
        line.append(" · blocked" if track.stop is Stop.BLOCKED else " · no way there", BAD)
    return line


def _threats(plan: MotionPlan, enemies: list[Contact]) -> Text:
    unit, notes = plan.moved_unit, []
    for enemy in enemies:
        facing = facing_struck(unit.at, unit.heading, enemy.at)
        if excuse := _why_harmless(plan, enemy):
            notes.append(Text(f"{enemy.id} {facing.label} ({excuse})", FAINT))
        else:
            armor = unit.armor[facing]
            color = health(armor, unit.design.armor[facing])
            notes.append(Text.assemble(f"{enemy.id} {facing.label} ", (str(armor), color)))
    return Text.assemble(("They would hit: ", FAINT), Text(" · ").join(notes))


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
        return Text("No weapon can fire until resupply.", BAD)
    mount = next(m for m in unit.mounts if rules.weapons[m.weapon] is weapon and can_fire(rules, m))
    reasons = [
        why_not_from(rules, unit, mount, enemy.at, in_sight=can_see(plan.ground, unit.at, enemy.at))
        for enemy in enemies
    ]
    index = reasons.index(None) if None in reasons else 0
    enemy, reason = enemies[index], reasons[index]
    line = Text.assemble(
        (f"Your {part(mount.weapon)}: ", FAINT),
        f"{enemy.id} at {ranges(distance(unit.at, enemy.at))}, ",
    )
    if reason:
        return line.append(reason, WARN)
    still, dodging = (odds(rules, unit, weapon, enemy.at, moved).chance for moved in (0, 2**20))
    line.append(f"{dodging}% to {still}%", GOOD)
    if seen := enemy.sighting:
        facing = facing_struck(enemy.at, seen.heading, unit.at)
        line.append(f" on its {facing.label} {seen.armor[facing]}")
    return line
