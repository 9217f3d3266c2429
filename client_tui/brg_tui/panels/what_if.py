"""While an enemy is selected: its supposed move, and both sides' shots after it."""

from collections.abc import Iterator

from rich.text import Text

from brg_engine.geometry import distance
from brg_engine.rulebook.tactics import cone_of
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG, WARN
from brg_tui.model.battle import Battle
from brg_tui.model.danger import danger_of, risk_from
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.words import TACTIC_TAKEN, armament, arrow, ranges
from brg_tui.panels.danger_advice import armor_note, fatal_warning, points
from brg_tui.panels.panel import ADVICE_WIDTH, fitted
from brg_tui.panels.prospects import chance_now, prospect


def what_if(
    battle: Battle, plan: MotionPlan, guess: MotionPlan, keys: dict[str, str]
) -> Iterator[Text]:
    enemies, name = battle.enemies, guess.unit.id
    contact, design = enemies.known[name].contact, guess.unit.design
    yield _move(guess, keys)
    yield _its_shot(battle, plan, guess)
    was = [] if guess.is_blank else [Text.assemble((f"was {chance_now(plan, contact)}", FAINT))]
    yield prospect(plan, [contact], enemies, *was) or Text("You have no shot this turn.", FAINT)
    last = battle.history.tactics.get(name)
    notes = [
        f"{design.name}: {armament(design, battle.rules) or 'unarmed'}",
        f"moves up to {ranges(guess.mover.mobility)}" * (not guess.is_rooted),
        f"{TACTIC_TAKEN[last]} last turn" if last else "",
    ]
    about = (Text.assemble((note, FAINT)) for note in notes if note)
    yield fitted(Text(), (*fatal_warning(danger_of(plan, enemies)), *about), ADVICE_WIDTH)


def _move(guess: MotionPlan, keys: dict[str, str]) -> Text:
    name, track = guess.unit.id, guess.track
    if guess.is_blank:
        steps = f"{keys['arrows']} or a click move it. + is its reach, and ' its arc."
        return Text.assemble((f"What if {name} moves? ", STRONG), steps)
    moved = distance(guess.unit.at, track.at)
    action = f"moves {ranges(moved)}" if moved else "stays"
    return Text.assemble(
        (f"What if {name} {action}{f' with {guess.tactic}' if guess.tactic else ''}", STRONG),
        f", facing {arrow(track.heading)}?",
        ("" if guess.arrives else " It gets no farther.", WARN),
        (f" {keys['commit']} keeps it, {keys['undo']} drops it.", FAINT),
    )


def _its_shot(battle: Battle, plan: MotionPlan, guess: MotionPlan) -> Text:
    enemy = battle.enemies.known[guess.unit.id]
    usual = risk_from(enemy, plan, None)
    threat = usual.held if guess.is_blank else risk_from(enemy, plan, guess).held
    is_watching = cone_of(plan.ground.rules, guess.mover)
    line = Text.assemble((f"Its {'overwatch on' if is_watching else 'shot at'} you: ", FAINT))
    if threat:
        line.append(f"{threat.chance}%", BAD).append(f", {points(threat.expected)} on your ")
        line.append(armor_note(plan.moved_unit, threat.facing))
    else:
        line.append("none", GOOD)
    if not guess.is_blank and (threat or usual.held):
        line.append(f" · was {f'{usual.held.chance}%' if usual.held else 'none'}", FAINT)
    elif guess.is_blank and usual.options and usual.worst != threat:
        line.append(f" · up to {points(usual.worst.expected)} at its best", FAINT)
    return line
