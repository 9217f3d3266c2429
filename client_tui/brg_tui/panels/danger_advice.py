"""What the enemy could do to a planned move, in one line."""

from collections import defaultdict

from rich.text import Text

from brg_engine.rulebook.threats import Threat
from brg_engine.types.rules import Rules
from brg_engine.types.units import Facing, Unit
from brg_tui.look.colors import BAD, GOOD, WARN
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


def danger_advice(plan: MotionPlan | FlightPlan, danger: Danger, enemies: Enemies) -> Text:
    """The damage to expect if they stand and if they do their worst, then who strikes where."""
    jump = worst_jump(plan, danger, enemies)
    if danger.risks:
        least, most = points(danger.held), points(danger.worst)
        amount = f" {least} to {most}: " if least < most else f" {most}: "
        for joint in ("on your ", ""):
            shares = _by_facing(plan.ground.rules, danger, plan.moved_unit, joint)
            line = Text.assemble(("Danger", f"bold {WARN}"), amount, shares)
            notes = [line, _jump_note(*jump)] if jump else [line]
            if dotted(*notes).cell_len <= ADVICE_WIDTH:
                break
        line = fitted(Text(), notes, ADVICE_WIDTH)
    elif jump:
        line = dotted(Text.assemble(("No danger if they drive", GOOD)), _jump_note(*jump))
    elif enemies.guesses:
        line = Text.assemble(("No danger, if they move as you suppose.", GOOD))
    else:
        line = Text.assemble(("No danger from enemies seen lately, even if they move.", GOOD))
    if unknown := enemies.unknown:
        line.append(f" · unidentified: {', '.join(unknown)}", WARN)
    return line


def _jump_note(name: str, danger: Danger) -> Text:
    harm = f"fatal {danger.fatal}%" if danger.fatal else points(danger.worst)
    return Text.assemble((f"{harm} if {name} jumps", WARN))


def points(hundredths: int) -> int:
    """Any risk at all shows as at least 1."""
    return max(min(1, hundredths), (hundredths + 50) // 100)


def armor_note(unit: Unit, facing: Facing) -> Text:
    left = unit.armor[facing]
    return Text.assemble(f"{facing.label} ", (f"({left})", health(left, unit.design.armor[facing])))


def _by_facing(rules: Rules, danger: Danger, unit: Unit, joint: str) -> Text:
    groups: defaultdict[Facing, list[Risk]] = defaultdict(list)
    for risk in danger.risks:
        groups[_telling(risk, danger.weak_spot).facing].append(risk)
    notes: list[Text] = []
    for facing, risks in sorted(groups.items(), key=lambda group: group[0] != danger.weak_spot):
        names = ", ".join(_share(rules, risk, alone=len(danger.risks) == 1) for risk in risks)
        if len(risks) > _MOST_NAMED:
            names = f"{len(risks)} guns {points(sum(risk.worst.expected for risk in risks))}"
        notes.append(Text(f"{names} {'' if notes else joint}") + armor_note(unit, facing))
    return dotted(*notes)


def _telling(risk: Risk, weak_spot: Facing | None) -> Threat:
    """The facing to name is the fatal one or else, as the player can turn it, the present one."""
    if weak_spot is not None and weak_spot in risk.options:
        return risk.options[weak_spot]
    return risk.held or risk.worst


def _share(rules: Rules, risk: Risk, *, alone: bool) -> str:
    contact, tactic = risk.enemy.contact, risk.worst.tactic
    name = f"{contact.id.lower()}?" if contact.age else contact.id
    watching = tactic is not None and rules.tactics[tactic].cone and risk.held is None
    amount = "" if alone else f" {points(risk.worst.expected)}"
    return name + amount + (" (watch)" if watching else "")
