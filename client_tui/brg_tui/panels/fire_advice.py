"""What the planned fire would do: the target, then each group of weapons with its odds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace
from rich.text import Text

from brg_engine.geometry import RANGE, Point, cell_of
from brg_engine.rulebook.gunnery import damage_of, line_to, odds, why_not
from brg_engine.types.lines import Line
from brg_engine.types.rules import POINT_DEFENSE, Weapon
from brg_engine.types.units import Facing
from brg_engine.types.views import Contact
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, STRONG, WARN
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.words import TACTIC_TAKEN, has_shield, part, ranges
from brg_tui.panels.panel import ADVICE_WIDTH, chance_color, clickable, dotted, fitted

_FRONT = (Facing.FRONT_LEFT, Facing.FRONT, Facing.FRONT_RIGHT)
_REAR = (Facing.REAR_LEFT, Facing.REAR, Facing.REAR_RIGHT)


def fire_advice(
    plan: FirePlan, keys: dict[str, str], *, kill: int = 0, alone: bool = True
) -> Iterator[Text]:
    """`kill` is in percent. A unit that is not `alone` leaves a line free for its squad."""
    if plan.unit.tactic and not plan.may_fire:
        yield Text(f"No shot: it {TACTIC_TAKEN[plan.unit.tactic]} this turn.", STRONG)
        return
    aims, chief = plan.aims, plan.chief
    yield _headline(plan, kill, keys)
    groups: defaultdict[tuple[str, Contact | Point | str], list[int]] = defaultdict(list)
    for index, mount in plan.guns.items():
        if plan.rules.is_load(mount.weapon) and not any(c.altitude for c in plan.targets):
            continue
        groups[mount.weapon, aims.get(index) or _why_silent(plan, index)].append(index)
    is_saving = not plan.shots
    for (weapon, aim), mounts in groups.items():
        held_by = "".join(f"[{keys.get(f'weapon_{index + 1}', ' ')}]" for index in mounts)
        line = Text.assemble((held_by, FAINT), f" {part(weapon)} ")
        if isinstance(aim, str):
            line.append(aim, WARN)
            line.append(
                f" · {keys['hold']} fires anyway" * (is_saving and plan.is_saved(mounts[0])), FAINT
            )
        else:
            line.append("" if aim == chief else f"at {_name(aim)} ", WARN)
            line.append(_odds(plan, weapon, aim, ADVICE_WIDTH - line.cell_len))
        yield clickable(line, f"hold({', '.join(map(str, mounts))})")
    seen = chief.sighting if isinstance(chief, Contact) else None
    if alone and len(groups) == 1 and chief and seen and not seen.design.drone:
        front, rear = (" ".join(str(seen.armor[f]) for f in row) for row in (_FRONT, _REAR))
        yield Text(f"{_name(chief)}'s armor, left to right: front {front}, rear {rear}", FAINT)


def squad_fire(others: Iterable[FirePlan], keys: dict[str, str]) -> Text:
    """What the rest of the squad fires at, since one key commits it all."""
    notes = []
    for plan in others:
        note = Text.assemble((plan.unit.id, FRIEND), " holds")
        for shot in plan.shots[:1]:
            aim = next((c for c in plan.targets if c.id == shot.target), plan.spot or plan.unit.at)
            weapon = plan.rules.weapons[plan.guns[shot.mount].weapon]
            chance = odds(plan.rules, plan.unit, weapon, line_to(plan.unit, aim)).chance
            note = Text.assemble(
                (plan.unit.id, FRIEND), f" at {_name(aim)} ", (f"{chance}%", chance_color(chance))
            )
        notes.append(clickable(note, f"command({int(plan.unit.id)})"))
    lead = Text.assemble((f"{keys['commit']} fires the whole squad: ", FAINT))
    return lead + Text(" · ").join(notes)


def _headline(plan: FirePlan, kill: int, keys: dict[str, str]) -> Text:
    unit, target, chief = plan.unit, plan.target, plan.chief
    if chief is None:
        return Text.assemble(
            ("No target. ", STRONG),
            f"{keys['target']} aims at a lost contact; {keys['mortar']} at the cursor.",
        )
    mounts = [index for index, aim in plan.aims.items() if aim == chief]
    line, shot = Text(), line_to(unit, chief)
    if target and target != chief and plan.spot is None:
        line.append(f"{target.id}: {_why_silent(plan, mounts[0])}. ", WARN)
    line.append(f"{'Fire at' if mounts else 'Hold fire on'} {_name(chief)}", STRONG)
    line.append(f" ({TACTIC_TAKEN[shot.tactic]})" if shot.tactic else "", WARN)
    apart = f", {'closest' if shot.airborne or unit.run else 'range'} {ranges(shot.apart)}"
    effect, notes = _effect(plan, chief, mounts), list(_consequences(plan, kill))
    whole = dotted(Text.assemble(line, apart, effect), *notes)
    if whole.cell_len <= ADVICE_WIDTH:
        return whole
    return fitted(Text(), [line + effect, *notes], ADVICE_WIDTH)  # the side panel has the range


def _effect(plan: FirePlan, chief: Contact | Point, mounts: list[int]) -> Text:
    line, shot = Text(), line_to(plan.unit, chief)
    if isinstance(chief, Contact) and chief.sighting and chief.sighting.design.drone:
        line.append(": any hit destroys it")
    elif isinstance(chief, Contact) and (seen := chief.sighting) and shot.facing is not None:
        facing = shot.facing
        weapons = [plan.rules.weapons[plan.guns[index].weapon] for index in mounts]
        most = sum(damage_of(plan.rules, plan.unit, weapon, shot) for weapon in weapons)
        line.append(f": up to {most} on its" if most else ": it shows its")
        line.append(
            f" {facing.label} ({seen.armor[facing]})", GOOD if most > seen.armor[facing] else ""
        )
    elif isinstance(chief, Contact):
        line.append(": its last known place" if chief.age else ": a teammate's coordinates")
    return line


def _consequences(plan: FirePlan, kill: int) -> Iterator[Text]:
    unit, chief = plan.unit, plan.chief
    stalls = unit.run and plan.next_mobility < plan.rules.flight.stall_speed * RANGE
    if stalls:
        yield Text.assemble(("it would stall you", BAD))
    if kill and not (isinstance(chief, Contact) and chief.sighting and chief.sighting.design.drone):
        yield Text.assemble((f"kill {kill}%{'+' * (kill < 100)}", f"bold {GOOD}"))
    if not stalls and plan.next_mobility < unit.mobility:
        left = f"{'top speed' if unit.run else 'next move'} {ranges(plan.next_mobility)}"
        yield Text.assemble((left, FAINT))


def _name(aim: Contact | Point) -> str:
    return aim.id if isinstance(aim, Contact) else str(cell_of(aim))


def _odds(plan: FirePlan, name: str, aim: Contact | Point, width: int) -> Text:
    weapon = plan.rules.weapons[name]
    seen = aim.sighting if isinstance(aim, Contact) else None
    shot = line_to(plan.unit, aim)
    terms = odds(plan.rules, plan.unit, weapon, shot)
    line = Text()
    line.append(f"{'' if seen else 'up to '}{terms.chance}%", f"bold {chance_color(terms.chance)}")
    line.append(_damage(plan, weapon, shot))
    costs = {"range": terms.falloff, "evasion": terms.evasion, "control": terms.control}
    costs |= {"blind": terms.blind, "dust": terms.dust, "dodge": terms.dodge, "shake": terms.shake}
    costs["aim"] = max(0, -terms.aim)
    if weapon.is_missile and seen and POINT_DEFENSE in seen.design.systems:
        line.append(f", {plan.rules.fire.point_defense}% shot down", WARN)
    losses = [f"-{cost} {label}" for label, cost in costs.items() if cost]
    gains = [f"{terms.accuracy} accuracy", *[f"+{terms.aim} aim"] * (terms.aim > 0)]
    sums = " ".join(gains + losses) + ("" if seen else ", evasion unknown")
    largest = sorted(losses, key=lambda loss: int(loss.split()[0]))
    fewer = (" ".join(largest[:count]) for count in range(len(largest), 0, -1))
    wordings = (sums, sums.replace(" accuracy", ""), *fewer)
    told = next((each for each in wordings if line.cell_len + len(f"  ({each})") <= width), "")
    return line.append(f"  ({told})" * bool(told), FAINT)


def _damage(plan: FirePlan, weapon: Weapon, shot: Line) -> Text:
    """What one hit does, and how each side's tactic bears on that."""
    rules, unit = plan.rules, plan.unit
    damage = damage_of(rules, unit, weapon, shot)
    unshielded = damage_of(rules, unit, weapon, replace(shot, tactic=None))
    text = Text(f" for {damage}")
    if unshielded > weapon.damage:
        text.append(f", {unit.tactic} adds {unshielded - weapon.damage}", GOOD)
    if damage < unshielded:
        text.append(f", its shield stops {unshielded - damage}", WARN)
    elif shot.tactic and has_shield(rules.tactics[shot.tactic]):
        text.append(", past its shield", GOOD)
    return text


def _why_silent(plan: FirePlan, index: int) -> str:
    aim = plan.aim_of(index)
    if index in plan.held or aim is None:
        return "holds its fire"
    barred = why_not(plan.rules, plan.unit, plan.guns[index], line_to(plan.unit, aim))
    if barred is None and plan.is_wasted(index, aim):
        weapon = plan.rules.weapons[plan.guns[index].weapon]
        chance = odds(plan.rules, plan.unit, weapon, line_to(plan.unit, aim)).chance
        if index in plan.aims:  # it takes a better shot instead
            return f"only {chance}%"
        return f"saves its {'ammunition' if weapon.rounds else 'energy'} at {chance}%"
    return barred or "not enough energy"
