"""Under the map: what the plan would do, and one line of news or of what the cursor is on."""

from collections.abc import Iterator
from itertools import islice

from rich.text import Text

from brg_engine.geometry import RANGE, Cell, Point, cell_of, distance
from brg_engine.modes import MODES
from brg_engine.types.board import Board
from brg_tui.colors import BAD, FAINT, STRONG, WARN
from brg_tui.model.battle import Battle
from brg_tui.model.fire_plan import FirePlan
from brg_tui.model.flight_plan import FlightPlan
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.panels.fire_advice import fire_advice
from brg_tui.panels.flight_advice import flight_advice
from brg_tui.panels.inspection import describe
from brg_tui.panels.motion_advice import motion_advice
from brg_tui.panels.panel import TONES, Panel
from brg_tui.words import turns

_PLAN_LINES = 3
_WELCOME = "{goal}. {help} has the keys."
_FIRST_WELCOME = "{goal}. {help} has the keys; `brg tutorial` has five short lessons."
_WATCHING = "{next_unit} follows the next unit. {commit} skips ahead to the latest turn."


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
        elif place := next((rally.to for rally in self.battle.planner.rallies if rally.to), None):
            yield Text(f"Rally point set: returning units will head for {cell_of(place)}.", WARN)
        elif place := self.battle.planner.ping:
            yield Text(f"Ping set: allied bots will be called to {cell_of(place)}.", WARN)
        elif len(lines) <= _PLAN_LINES:
            yield describe(self.battle, self.inspected) if self.inspected else self._news()

    def plan(self) -> Iterator[Text]:
        battle, plan = self.battle, self.battle.planner.plan
        keys = battle.preferences.key_names
        if battle.view.result and battle.is_coached:
            return
        if battle.view.result:
            yield Text.assemble(
                ("The match is over. ", STRONG), f"{keys['commit']} shows the result."
            )
        elif battle.spectator:
            me = battle.company.me
            yield Text(f"Watching {f'team {me.team}' if me and me.team else 'everything'}.", STRONG)
            yield Text(_WATCHING.format_map(keys), FAINT)
        elif battle.is_watching and battle.view.board and battle.view.board.absent:
            yield _absence(battle, battle.view.board)
        elif battle.is_watching:
            yield Text.assemble(("You were destroyed. ", STRONG), "Watching through your team.")
            yield Text(f"{keys['commit']} skips ahead: against bots alone, to the result.", FAINT)
        elif isinstance(plan, MotionPlan):
            yield from motion_advice(plan, battle.view, keys)
        elif isinstance(plan, FlightPlan):
            yield from flight_advice(plan, battle.view, keys)
        elif isinstance(plan, FirePlan) and plan.unit.id in battle.planner.uses:
            yield _strike(battle, battle.planner.uses[plan.unit.id])
            yield from islice(fire_advice(plan, keys), _PLAN_LINES - 1)
        elif isinstance(plan, FirePlan) and battle.planner.has_shot:
            yield from fire_advice(plan, keys)
        else:
            yield Text("No shot this turn.", STRONG)

    def _news(self) -> Text:
        log, turn = self.battle.log, self.battle.view.turn
        for recent in (turn, turn - 1) if turn > 1 or not self.battle.view.board else ():
            lines = sorted(log.get(recent, ()), key=lambda line: line.tone)  # the line may be cut
            if briefs := [Text(line.brief, TONES[line.tone]) for line in lines if line.brief]:
                return Text.assemble((f"Turn {recent}: ", FAINT), Text(" · ").join(briefs))
        if (
            turn > 1
            or self.battle.spectator
            or self.battle.is_coached
            or self.battle.has_objectives
        ):
            return Text()
        preferences = self.battle.preferences
        welcome = _WELCOME if preferences.has_played or self.battle.view.board else _FIRST_WELCOME
        goal = MODES[self.battle.briefing.mode].goal
        return Text(welcome.format(goal=goal, **preferences.key_names), FAINT)


def _strike(battle: Battle, mark: Point) -> Text:
    view, numbers = battle.view, battle.rules.objectives
    enemies, friends = (
        ", ".join(
            one.id
            for one in group
            if not one.altitude and distance(one.at, mark) <= numbers.strike_radius * RANGE
        )
        for group in ([c for c in view.contacts if not c.age], (*view.units, *view.allies))
    )
    line = Text.assemble((f"Strike at {cell_of(mark)}", STRONG), f": {numbers.strike_damage} to ")
    line.append(enemies or "no known enemy")
    return line.append(f", and to your own {friends}", f"bold {BAD}") if friends else line


def _absence(battle: Battle, board: Board) -> Text:
    waits = [away.returns_in for away in board.absent if away.unit in battle.own]
    if any(waits):
        soonest = min(filter(None, waits))
        return Text.assemble(("You were destroyed. ", STRONG), f"You return in {turns(soonest)}.")
    return Text.assemble(("You are aboard. ", STRONG), "Watching through your team.")
