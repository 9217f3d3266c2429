"""What the enemy could do to a planned move, and how much of it a shield would stop."""

from collections import defaultdict

from rich.text import Text

from brg_auto.skills.targeting import main_weapon
from brg_engine.rulebook.gunnery import facing_struck, shields
from brg_engine.types.rules import Delivery
from brg_engine.types.units import Facing, Unit
from brg_tui.look.colors import BAD, GOOD, STRONG, WARN
from brg_tui.model.danger import Danger, Risk, worst_jump
from brg_tui.model.enemies import Enemies
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.panels.panel import ADVICE_WIDTH, dotted, fitted, health

_GRAVE = 20  # percent; from here a fatal chance is shouted
_MOST_NAMED = 3  # enemies on one facing; more are only counted


def fatal_warning(danger: Danger) -> list[Text]:
    """One note, or none."""
    text = f"could be fatal: {danger.fatal}%"
    if danger.fatal >= _GRAVE:
        return [Text.assemble((f" {text.upper()} ", f"bold reverse {BAD}"))]
    return [Text.assemble((text, BAD))] if danger.fatal else []


def danger_advice(
    plan: MotionPlan | FlightPlan, danger: Danger, enemies: Enemies, width: int = ADVICE_WIDTH
) -> Text:
    """The damage to expect if they stand and if they do their worst, then who strikes where."""
    jump = worst_jump(plan, danger, enemies)
    notes = [_jump_note(*jump, danger)] if jump else []
    if unknown := enemies.unknown:
        notes.append(Text.assemble((f"unidentified: {', '.join(unknown)}", WARN)))
    if not danger.risks:
        return fitted(Text(), [_all_clear(enemies, may_jump=bool(jump)), *notes], width)
    least, most = points(danger.held), points(danger.worst)
    amount = f" {least} to {most}" if least < most else f" {most}"
    amount += " by overwatch" * any(risk.is_worst_on_overwatch for risk in danger.risks)
    for joint in ("on your ", ""):
        first, *others = _by_facing(danger, plan.moved_unit, joint)
        parts = [Text.assemble(("Danger", f"bold {WARN}"), f"{amount}: ", first), *others, *notes]
        if dotted(*parts).cell_len <= width:
            break
    return fitted(Text(), parts, width)


def shield_advice(plan: MotionPlan, danger: Danger) -> Text | None:
    """Whose fire the plan's shield would meet. None if it has no shield, or nothing to stop."""
    rules, unit = plan.ground.rules, plan.moved_unit
    stopped = shields(rules.tactics[plan.tactic]) if plan.tactic else ()
    if not (any(stopped) and danger.risks):
        return None
    names: defaultdict[int, list[str]] = defaultdict(list)  # by the percentage that is stopped
    mortars, flankers = [], []
    for risk in danger.risks:
        enemy = risk.enemy.unit
        shown = risk.held.facing if risk.held else facing_struck(unit.at, unit.heading, enemy.at)
        weapon, share = main_weapon(rules, enemy), stopped[shown]
        if weapon and weapon.delivery is Delivery.INDIRECT:
            mortars.append(_name(risk))
            continue
        names[share].append(_name(risk))
        if any(stopped[facing] < share for facing in risk.options):
            flankers.append(_name(risk))
    notes = [_landing(names[share], share, max(stopped)) for share in sorted(names, reverse=True)]
    notes += [(f"{_listed(mortars)} over it", BAD)] * bool(mortars)
    notes += [(f"{_listed(flankers)} can flank it", WARN)] * bool(flankers)
    return fitted(Text.assemble(("Shield: ", STRONG)), map(Text.assemble, notes), ADVICE_WIDTH)


def _landing(names: list[str], share: int, best: int) -> tuple[str, str]:
    if not share:
        return f"{_listed(names)} past it", BAD
    where, color = ("on", GOOD) if share == best else ("beside", WARN)
    return f"{_listed(names)} {where} it (-{share}%)", color


def _all_clear(enemies: Enemies, *, may_jump: bool) -> Text:
    if may_jump:
        text = "No danger if they drive"
    elif enemies.guesses:
        text = "No danger, if they move as you suppose"
    else:
        text = "No danger from enemies seen lately, even if they move"
    return Text.assemble((text, GOOD))


def _jump_note(name: str, then: Danger, usual: Danger) -> Text:
    is_fatal = then.is_deadlier_than(usual) or (then.fatal and not usual.fatal)
    harm = f"fatal {then.fatal}%" if is_fatal else points(then.worst)
    return Text.assemble((f"{harm} if {name} jumps", WARN))


def points(hundredths: int) -> int:
    """Any risk at all shows as at least 1."""
    return max(min(1, hundredths), (hundredths + 50) // 100)


def armor_note(unit: Unit, facing: Facing) -> Text:
    left = unit.armor[facing]
    return Text.assemble(f"{facing.label} ", (f"({left})", health(left, unit.design.armor[facing])))


def _by_facing(danger: Danger, unit: Unit, joint: str) -> list[Text]:
    """An enemy is put on the fatal facing or else, as the player can turn it, the present one."""
    groups: defaultdict[Facing, list[Risk]] = defaultdict(list)
    for risk in danger.risks:
        fatal = None if danger.weak_spot is None else risk.options.get(danger.weak_spot)
        groups[(fatal or risk.held or risk.worst).facing].append(risk)
    notes: list[Text] = []
    for facing, risks in sorted(groups.items(), key=lambda group: group[0] != danger.weak_spot):
        if len(danger.risks) == 1:
            names = _name(risks[0])
        elif len(risks) > _MOST_NAMED:
            names = f"{len(risks)} guns {points(sum(risk.worst.expected for risk in risks))}"
        else:
            names = ", ".join(f"{_name(risk)} {points(risk.worst.expected)}" for risk in risks)
        notes.append(Text(f"{names} {'' if notes else joint}") + armor_note(unit, facing))
    return notes


def _name(risk: Risk) -> str:
    contact = risk.enemy.contact
    return f"{contact.id.lower()}?" if contact.age else contact.id


def _listed(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} guns"
