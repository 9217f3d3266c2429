"""What the planned fire would do: the target, then each group of weapons with its odds."""

from collections import defaultdict
from collections.abc import Iterator

from rich.text import Text

from brg_engine.geometry import Point, cell_of, distance
from brg_engine.gunnery import facing_struck, odds, why_not
from brg_engine.types.rules import POINT_DEFENSE, Delivery
from brg_engine.types.views import Contact
from brg_tui.model.fire_plan import FirePlan
from brg_tui.panels.panel import BAD, FAINT, GOOD, STRONG, WARN, clickable
from brg_tui.words import part, ranges


def fire_advice(plan: FirePlan) -> Iterator[Text]:
    yield _target(plan)
    contacts = {contact.id: contact for contact in plan.targets}
    aims = {
        s.mount: contacts[s.target] if isinstance(s.target, str) else s.target for s in plan.shots
    }
    groups: defaultdict[tuple[str, Contact | Point | str], list[int]] = defaultdict(list)
    for index, mount in enumerate(plan.unit.mounts):
        groups[mount.weapon, aims.get(index) or _why_silent(plan, index)].append(index)
    for (weapon, aim), mounts in groups.items():
        keys = "".join(f"[{index + 1}]" for index in mounts)
        line = Text.assemble((keys, FAINT), f" {part(weapon)} ")
        line.append(Text(aim, WARN) if isinstance(aim, str) else _odds(plan, weapon, aim))
        yield clickable(line, f"hold({', '.join(map(str, mounts))})")


def _target(plan: FirePlan) -> Text:
    target, unit = plan.target, plan.unit
    if target is None:
        return Text.assemble(
            ("No target. ", STRONG), "Tab aims at a lost contact; m at the cursor."
        )
    line = Text.assemble((f"{'Fire at' if plan.shots else 'Hold fire on'} {target.id}", STRONG))
    line.append(f", range {ranges(distance(unit.at, target.at))}")
    if seen := target.sighting:
        facing = facing_struck(target.at, seen.heading, unit.at)
        weapons = [unit.mounts[s.mount].weapon for s in plan.shots if s.target == target.id]
        most = sum(plan.rules.weapons[weapon].damage for weapon in weapons)
        line.append(f" · up to {most} on" if most else " · it shows")
        line.append(f" its {facing.label} armor {seen.armor[facing]}")
        if most > seen.armor[facing]:
            line.append(": pierces", GOOD)
    else:
        line.append(" · last known place" if target.age else " · on a teammate's coordinates")
    if plan.next_mobility < unit.mobility:
        line.append(f" · next move {ranges(plan.next_mobility)}", FAINT)
    return line


def _odds(plan: FirePlan, name: str, aim: Contact | Point) -> Text:
    weapon = plan.rules.weapons[name]
    seen = aim.sighting if isinstance(aim, Contact) else None
    at = aim.at if isinstance(aim, Contact) else aim
    terms = odds(plan.rules, plan.unit, weapon, at, seen.moved if seen else 0)
    line = Text()
    if aim != plan.target:
        line.append(f"at {aim.id if isinstance(aim, Contact) else cell_of(aim)} ", WARN)
    color = GOOD if terms.chance >= 60 else WARN if terms.chance >= 30 else BAD
    line.append(f"{'' if seen else 'up to '}{terms.chance}%", f"bold {color}")
    line.append(f" for {weapon.damage}")
    costs = {"range": terms.falloff, "evasion": terms.evasion, "control": terms.control}
    sums = "".join(f" -{cost} {label}" for label, cost in costs.items() if cost)
    line.append(f"  ({terms.accuracy} accuracy{sums}{'' if seen else ', evasion unknown'})", FAINT)
    if weapon.delivery is Delivery.MISSILE and seen and POINT_DEFENSE in seen.design.systems:
        line.append(f" {plan.rules.fire.point_defense}% shot down", WARN)
    return line


def _why_silent(plan: FirePlan, index: int) -> str:
    aim = plan.aim_of(index)
    if index in plan.held or aim is None:
        return "holds its fire"
    return why_not(plan.rules, plan.unit, plan.unit.mounts[index], aim) or "not enough energy"
