"""The shot that a planned move would give the player."""

from collections.abc import Iterator

from msgspec.structs import replace
from rich.text import Text

from brg_auto.skills.targeting import main_weapon, nearest_first
from brg_engine.rulebook.gunnery import can_fire, evasion, line_between, line_to, odds, why_not
from brg_engine.rulebook.sight import can_see
from brg_engine.rulebook.tactics import cone_of, tactics_for, with_tactic
from brg_engine.rulebook.threats import threat_on_the_way
from brg_engine.types.lines import Line
from brg_engine.types.rules import Rules, Tactic, Weapon
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact
from brg_tui.look.colors import BAD, FAINT, WARN
from brg_tui.model.enemies import Enemies, Enemy
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.words import ranges
from brg_tui.panels.panel import ADVICE_WIDTH, chance_color, dotted, fitted


def prospect(plan: MotionPlan, contacts: list[Contact], enemies: Enemies, *remarks: Text) -> Text:
    """The main weapon's shot at the nearest enemy that it can hit. Empty if it is not to fire."""
    rules, unit, guesses = plan.ground.rules, plan.moved_unit, enemies.guesses
    weapon = main_weapon(rules, unit)
    if weapon is None:
        return Text("No weapon can fire.", BAD) if unit.mounts else Text()
    contacts = nearest_first(unit, contacts)
    if cone_of(rules, unit):
        return _watch(plan, contacts, guesses)
    if plan.tactic and not rules.tactics[plan.tactic].fires:
        return Text()
    shots = [(contact, _line(plan, contact, guesses.get(contact.id))) for contact in contacts]
    contact, line = next((s for s in shots if not _why_not(plan, weapon, s[1])), shots[0])
    is_supposed = contact.id in guesses
    runner = None if is_supposed else enemies.known.get(contact.id)
    notes = [*_shot_notes(plan, weapon, contact, line, runner), *remarks]
    for apart in (f", range {ranges(line.apart)}", ""):
        words = f"Your shot at {contact.id}{' as supposed' * is_supposed}{apart}: "
        if len(words) + dotted(*notes).cell_len <= ADVICE_WIDTH:
            break
    return fitted(Text.assemble((words, FAINT)), notes, ADVICE_WIDTH)


def _shot_notes(
    plan: MotionPlan, weapon: Weapon, contact: Contact, line: Line, runner: Enemy | None
) -> Iterator[Text]:
    if reason := _why_not(plan, weapon, line):
        yield Text.assemble((reason, WARN))
        return
    rules, unit = plan.ground.rules, plan.moved_unit
    terms = odds(rules, unit, weapon, line)
    chance = Text.assemble((f"{terms.chance}%", chance_color(terms.chance)))
    if (seen := contact.sighting) and not seen.design.drone and line.facing is not None:
        chance.append(f" on its {line.facing.label} ({seen.armor[line.facing]})")
    yield chance
    for name, loss in (("dust", terms.dust), ("shake", terms.shake)):
        if loss:
            yield Text.assemble((f"-{loss} {name}", WARN))
    if runner:
        chances = {
            tactic: odds(rules, unit, weapon, replace(line, moved=moved, tactic=tactic)).chance
            for tactic, moved in _getaways(rules, runner.unit)
        }
        tactic = min(chances, key=chances.__getitem__)
        if chances[tactic] < terms.chance:
            verb = "sprints" if tactic is Tactic.SPRINT else "runs"
            yield Text(f"{chances[tactic]}% if it {verb}")


def _getaways(rules: Rules, enemy: Unit) -> Iterator[tuple[Tactic | None, int]]:
    """The evasion that a full move over open ground earns, first plainly and then by tactic."""
    for tactic in (None, *tactics_for(rules, enemy)):
        if tactic is None or rules.tactics[tactic].mobility:
            mover = with_tactic(rules, enemy, tactic)
            yield tactic, evasion(rules, replace(mover, moved=mover.mobility))


def chance_now(plan: MotionPlan, contact: Contact) -> str:
    """In a few words, the shot at an enemy that stays where it is."""
    rules, unit, line = plan.ground.rules, plan.moved_unit, _line(plan, contact, None)
    weapon = main_weapon(rules, unit)
    if weapon is None or _why_not(plan, weapon, line):
        return "no shot"
    return f"{odds(rules, unit, weapon, line).chance}%"


def _watch(plan: MotionPlan, contacts: list[Contact], guesses: dict[str, MotionPlan]) -> Text:
    rules = plan.ground.rules
    if not any(rules.weapons[m.weapon].can_watch and can_fire(rules, m) for m in plan.unit.mounts):
        return Text("You would not fire: a mortar is too slow for overwatch.", BAD)
    supposed = [contact.id for contact in contacts if contact.id in guesses]
    for name in supposed:
        if shot := threat_on_the_way(plan.ground, plan.moved_unit, guesses[name].moments):
            armor = guesses[name].unit.armor[shot.facing]
            return Text.assemble(
                (f"Your overwatch catches {name} as supposed: ", FAINT),
                (f"{shot.chance}%", chance_color(shot.chance)),
                f", up to {sum(damage for _, damage in shot.shots)}",
                f" on its {shot.facing.label} ({armor})",
            )
    if supposed:
        return Text(f"Your overwatch would not catch {', '.join(supposed)} as supposed.", WARN)
    return Text('You fire only if an enemy drives through the cone (").', FAINT)


def _line(plan: MotionPlan, contact: Contact, guess: MotionPlan | None) -> Line:
    unit, at = plan.moved_unit, guess.track.at if guess else contact.at
    seen = can_see(plan.ground, unit.at, at)
    if guess:
        return line_between(plan.ground.rules, unit, guess.moved_unit, in_sight=seen)
    return replace(line_to(unit, contact), in_sight=seen, moved=0)


def _why_not(plan: MotionPlan, weapon: Weapon, line: Line) -> str | None:
    rules, unit = plan.ground.rules, plan.moved_unit
    mount = next(m for m in unit.mounts if rules.weapons[m.weapon] is weapon and can_fire(rules, m))
    return why_not(rules, unit, mount, line)
