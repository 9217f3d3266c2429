"""Under the map: what the plan would do, and one line of news or of what the cursor is on."""

from collections.abc import Iterator

from rich.text import Text

from brg_engine.geometry import Cell, cell_of, center_of, distance
from brg_engine.sight import can_see
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design
from brg_tui.map.picture import is_outside
from brg_tui.model.battle import Battle
from brg_tui.model.fire_plan import FirePlan
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.panels.fire_advice import fire_advice
from brg_tui.panels.motion_advice import motion_advice
from brg_tui.panels.panel import BAD, FAINT, STRONG, TONES, Panel
from brg_tui.words import armament, ranges

_PLAN_LINES = 3
_WELCOME = "Destroy the other side. Press ? for the keys and the idea."


class AdvicePanel(Panel):
    def __init__(self, battle: Battle) -> None:
        super().__init__(battle)
        self.inspected: Cell | None = None

    def lines(self) -> Iterator[Text]:
        """Always four lines if it can, or the map above would jump."""
        lines = list(self.plan())
        yield from lines + [Text()] * (_PLAN_LINES - len(lines))
        if self.battle.notice:
            yield Text(self.battle.notice, BAD)
        elif len(lines) <= _PLAN_LINES:
            yield describe(self.battle, self.inspected) if self.inspected else self._news()

    def plan(self) -> Iterator[Text]:
        battle, plan = self.battle, self.battle.planner.plan
        if battle.view.result:
            yield Text.assemble(("The match is over. ", STRONG), "Enter shows the result.")
        elif battle.spectator:
            me = battle.company.me
            yield Text(f"Watching {f'team {me.team}' if me and me.team else 'everything'}.", STRONG)
            yield Text("n follows the next unit. Enter skips ahead to the latest turn.", FAINT)
        elif battle.is_watching:
            yield Text.assemble(("You were destroyed. ", STRONG), "Watching through your team.")
            yield Text("Enter skips ahead: against bots alone, to the result.", FAINT)
        elif isinstance(plan, MotionPlan):
            yield from motion_advice(plan, battle.view)
        elif isinstance(plan, FirePlan) and battle.planner.has_shot:
            yield from fire_advice(plan)
        else:
            yield Text("No shot this turn.", STRONG)

    def _news(self) -> Text:
        log, turn = self.battle.log, self.battle.view.turn
        for recent in (turn, turn - 1):
            lines = sorted(log.get(recent, ()), key=lambda line: line.tone)
            if briefs := [Text(line.brief, TONES[line.tone]) for line in lines if line.brief]:
                return Text.assemble((f"Turn {recent}: ", FAINT), Text(" · ").join(briefs))
        return Text(_WELCOME if turn == 1 and not self.battle.spectator else "", FAINT)


def describe(battle: Battle, cell: Cell) -> Text:
    ground, view, unit = battle.ground, battle.view, battle.unit
    notes = [ground.terrain_at(cell).name.lower(), f"height {ground.level_at(cell)}"]
    if not (cost := ground.cost_at(cell)):
        notes.append("impassable")
    elif cost != 100:
        notes.append(f"{cost}% move cost")
    if unit:
        notes.append(f"range {ranges(distance(unit.at, center_of(cell)))}")
        notes.append("in sight" if can_see(ground, unit.at, center_of(cell)) else "out of sight")
    if is_outside(view.field, cell):
        notes.append("outside the field")
    if cell in battle.wrecks:
        notes.append("a wreck")
    who = [
        f"{contact.id} {_outline(battle.designs.get(contact.id), battle.rules)}"
        for contact in view.contacts
        if cell_of(contact.at) == cell
    ] + [
        f"{friend.id} {friend.design.name} ({battle.names[friend.seat]})"
        for friend in (*view.units, *view.allies)
        if cell_of(friend.at) == cell
    ]
    return Text.assemble(*(f"{one} · " for one in who), (f"{cell} {', '.join(notes)}", FAINT))


def _outline(design: Design | None, rules: Rules) -> str:
    return f"{design.name}: {armament(design, rules)}" if design else "unidentified"
