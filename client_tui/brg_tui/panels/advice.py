"""Under the map: what the plan would do, a line on the news or the cursor's cell, and the log."""

from collections.abc import Iterator
from itertools import islice

from rich.cells import cell_len
from rich.text import Text

from brg_engine.geometry import RANGE, Cell, Point, cell_of, center_of, distance
from brg_engine.modes import MODES
from brg_engine.rulebook.sight import in_sight
from brg_engine.types.board import Board
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design
from brg_tui.app import game_of
from brg_tui.look.colors import BAD, FAINT, STRONG, WARN
from brg_tui.map.picture import is_outside
from brg_tui.model.battle import Battle
from brg_tui.model.kills import kill_chance
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.words import armament, ranges, turns
from brg_tui.panels.fire_advice import fire_advice, squad_fire
from brg_tui.panels.flight_advice import flight_advice
from brg_tui.panels.header import about_site
from brg_tui.panels.motion_advice import motion_advice
from brg_tui.panels.panel import ADVICE_WIDTH, TONES, Panel, dotted, fitted
from brg_tui.panels.what_if import what_if

_PLAN_LINES = 3
_WELCOME = "{goal}. {help} has the keys."
_FIRST_WELCOME = "{goal}. {help} has the keys; the Tutorial has short lessons."
_WATCHING = "{next_unit} follows the next unit. {commit} skips ahead to the latest turn."
_LEGEND = "Digit × {step} = damage, if none jumps · _ hidden from them · ± hidden in reach"
_NO_SHADING = "The map is shaded by danger whenever an enemy is known on the ground."
_LOG_TURNS = 5


class AdvicePanel(Panel):
    def __init__(self, battle: Battle) -> None:
        super().__init__(battle)
        self.inspected: Cell | None = None

    def lines(self) -> Iterator[Text]:
        """Always four lines if it can, or the map above would jump."""
        lines = list(self.plan())
        if self.battle.shading:
            del lines[_PLAN_LINES:]  # to make room for its legend
        yield from lines + [Text()] * (_PLAN_LINES - len(lines))
        if self.battle.notice:
            yield Text(self.battle.notice, BAD)
        elif place := next((rally.to for rally in self.battle.planner.rallies if rally.to), None):
            yield Text(f"Rally point set: returning units will head for {cell_of(place)}.", WARN)
        elif place := self.battle.planner.ping:
            yield Text(f"Ping set: allied bots will be called to {cell_of(place)}.", WARN)
        elif len(lines) <= _PLAN_LINES:
            yield self._last_line()

    def _last_line(self) -> Text:
        battle, shading, cell = self.battle, self.battle.shading, self.inspected
        if shading and cell in (None, battle.planner.cursor):
            return Text(_LEGEND.format(step=shading.step), FAINT)
        if shading and cell and battle.ground.cost_at(cell):
            damage = Text.assemble((f"Danger {shading.at(cell).damage}", WARN))
            return _describe(battle, cell, damage)
        if cell:
            return _describe(battle, cell)
        if battle.shows_danger and isinstance(battle.planner.plan, MotionPlan):
            return Text(_NO_SHADING, FAINT)
        return self._news()

    def plan(self) -> Iterator[Text]:
        battle, plan, keys = self.battle, self.battle.planner.plan, self.keys
        if battle.view.result and battle.is_coached:
            return
        if battle.view.result:
            yield Text.assemble(
                ("The match is over. ", STRONG), f"{keys['commit']} shows the result."
            )
        elif battle.spectator:
            me = battle.players.me
            yield Text(f"Watching {f'team {me.team}' if me and me.team else 'everything'}.", STRONG)
            yield Text(_WATCHING.format_map(keys), FAINT)
        elif battle.is_watching and battle.view.board and battle.view.board.absent:
            yield _absence(battle, battle.view.board)
        elif battle.is_watching:
            yield Text.assemble(("You were destroyed. ", STRONG), "Watching through your team.")
            yield Text(f"{keys['commit']} skips ahead: against bots alone, to the result.", FAINT)
        elif isinstance(plan, MotionPlan) and (guess := battle.enemies.plan):
            yield from what_if(battle, plan, guess, keys)
        elif isinstance(plan, MotionPlan):
            yield from motion_advice(plan, battle.view, battle.enemies, keys)
        elif isinstance(plan, FlightPlan):
            yield from flight_advice(plan, battle.view, battle.enemies, keys)
        elif isinstance(plan, FirePlan) and plan.unit.id in battle.planner.uses:
            yield _strike(battle, battle.planner.uses[plan.unit.id])
            yield from islice(fire_advice(plan, keys), _PLAN_LINES - 1)
        elif isinstance(plan, FirePlan) and battle.planner.has_shot:
            others = [
                other
                for other in battle.planner.plans.values()
                if isinstance(other, FirePlan) and other is not plan and other.has_shot
            ]
            kill = kill_chance(plan.chief, [plan, *others], battle.enemies)
            yield from fire_advice(plan, keys, kill=kill, alone=not others)
            if others:
                yield squad_fire(others, keys)
        else:
            yield Text("No shot this turn.", STRONG)

    def _news(self) -> Text:
        battle, log, turn = self.battle, self.battle.history.lines, self.battle.view.turn
        for recent in (turn, turn - 1) if turn > 1 or not self.battle.view.board else ():
            lines = sorted(log.get(recent, ()), key=lambda line: line.tone)  # not all may fit
            tones = {line.brief: line.tone for line in lines if line.brief}
            if briefs := [Text(brief, TONES[tone]) for brief, tone in tones.items()]:
                return fitted(Text.assemble((f"Turn {recent}: ", FAINT)), briefs, self.size.width)
        is_past = turn > 1 or battle.view.result
        if is_past or battle.spectator or battle.is_coached or battle.has_objectives:
            return Text()
        is_first = not (game_of(self).preferences.has_played or battle.view.board)
        welcome = _FIRST_WELCOME if is_first else _WELCOME
        return Text(welcome.format(goal=MODES[battle.briefing.mode].goal, **self.keys), FAINT)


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
    waits = [away.returns_in for away in board.absent if away.unit in battle.history.own]
    if any(waits):
        soonest = min(filter(None, waits))
        return Text.assemble(("You were destroyed. ", STRONG), f"You return in {turns(soonest)}.")
    return Text.assemble(("You are aboard. ", STRONG), "Watching through your team.")


def _describe(battle: Battle, cell: Cell, *first: Text) -> Text:
    """Who and what is there, and as much about the ground as then fits."""
    view = battle.view
    notes = list(_terrain_notes(battle, cell)) if battle.ground.holds(cell) else ["open sky"]
    who = [
        f"{contact.id} {_outline(battle.history.designs.get(contact.id), battle.rules)}"
        + (f", altitude {contact.altitude // RANGE}" if contact.altitude else "")
        for contact in view.contacts
        if cell_of(contact.at) == cell
    ] + [
        f"{friend.id} {friend.design.name} ({battle.names[friend.seat]})"
        for friend in (*view.units, *view.allies)
        if cell_of(friend.at) == cell
    ]
    sites = view.board.sites if view.board else ()
    who += [
        about_site(s, battle.briefing, battle.side)
        for s in sites
        if distance(s.at, center_of(cell)) <= s.radius
    ]
    drop, numbers = view.drop, battle.rules.drops
    if drop and numbers and distance(drop.at, center_of(cell)) <= drop.radius:
        who.append(f"drop: rearms, repairs {numbers.repair}")
    for count in range(len(notes), 0, -1):
        parts = [
            *first,
            *map(Text, who),
            Text.assemble((f"{cell} {', '.join(notes[:count])}", FAINT)),
        ]
        if dotted(*parts).cell_len <= ADVICE_WIDTH:
            break
    return fitted(Text(), parts, ADVICE_WIDTH)


def _terrain_notes(battle: Battle, cell: Cell) -> Iterator[str]:
    ground, unit, place = battle.ground, battle.unit, center_of(cell)
    yield ground.terrain_at(cell).name.lower()
    if is_outside(ground, battle.view.field, cell):
        yield "outside the field"
    yield f"height {ground.level_at(cell)}"
    if (cost := ground.cost_at(cell)) != 100:
        yield f"{cost}% move cost" if cost else "impassable"
    if unit:
        yield f"range {ranges(distance(unit.at, place))}"
        yield "in sight" if in_sight(ground, unit.at, unit.run, place, ()) else "out of sight"
    if cell in battle.history.wrecks:
        yield "a wreck"


def _outline(design: Design | None, rules: Rules) -> str:
    return f"{design.name}: {armament(design, rules)}" if design else "unidentified"


class LogPanel(Panel):
    """The latest of the log, where the screen has room for it."""

    def lines(self) -> Iterator[Text]:
        """Newest turn first, with what concerns the player at the top of it. No line is cut."""
        width, left = max(1, self.size.width - 3), self.size.height
        for turn, lines in list(reversed(self.battle.history.lines.items()))[:_LOG_TURNS]:
            for line in sorted(lines, key=lambda line: line.tone):
                text = line.text if cell_len(line.text) <= width else line.short or line.text
                rows = Text(text, TONES[line.tone]).wrap(self.app.console, width)
                if (left := left - len(rows)) < 0:
                    return
                for index, row in enumerate(rows):
                    yield Text.assemble(("   " if index else f"{turn:>2} ", FAINT), row)
