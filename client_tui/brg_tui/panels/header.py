"""Above the map: the turn, phase and clock, and what the mode asks for and how that stands."""

import math
import time
from collections.abc import Iterator

from rich.text import Text

from brg_engine.modes import MODES
from brg_engine.rulebook.sites import HELD, is_within
from brg_engine.types.board import ATTACKERS, Board, Site
from brg_engine.types.features import Kind
from brg_engine.types.views import Briefing, Phase
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, PRIZE, STRONG, WARN
from brg_tui.model.plans.planner import Planner
from brg_tui.model.words import part, repairs_at_resupply, turns
from brg_tui.panels.panel import Panel, clickable, fitted

_PHASES = {
    Phase.MOTION: (" MOVE ", "bold #001428 on #5fd0ff"),
    Phase.FIRE: (" FIRE ", "bold #200000 on #ffd23f"),
    Phase.OVER: (" OVER ", "bold #000000 on #cccccc"),
}
_PAUSED = (" PAUSED ", f"reverse {STRONG}")
_SOON = 5  # turns
_LISTED = 5  # units of a squad; a larger one is only counted


class Header(Panel):
    def lines(self) -> Iterator[Text]:
        view = self.battle.view
        lead = Text.assemble((f" Turn {view.turn} ", STRONG), _PHASES[view.phase], " ")
        if self.battle.players.is_paused and not view.result:
            lead = Text.assemble(lead, _PAUSED, " ")
        squad, notes = _squad(self.battle.planner), list(self.notes())
        dot = ("· " * bool(squad and notes), FAINT)
        yield fitted(Text.assemble(lead, squad, dot), notes, self.size.width)

    def notes(self) -> Iterator[Text]:
        battle, view = self.battle, self.battle.view
        if view.result:
            return
        if battle.players.outage:
            yield Text("connection lost, retrying; your orders are kept", BAD)
            return
        if battle.deadline is not None and not battle.players.is_paused:
            seconds = max(0, math.ceil(battle.deadline - time.monotonic()))
            yield Text(f"{seconds // 60}:{seconds % 60:02}", BAD if seconds <= 5 else "")
        if battle.is_watching:
            whose = f" {battle.names[battle.unit.seat]}" if battle.unit else ""
            yield Text(f"watching{whose}", WARN)
        elif battle.is_idle:
            yield Text("a bot is playing", WARN)
        elif battle.sealed is not None and not battle.is_committed:
            yield Text(f"changed: {self.keys['commit']} commits again", WARN)
        elif battle.sealed is not None:
            names = Text(", ".join(battle.names[seat] for seat in battle.awaited), WARN)
            names.truncate(self.size.width // 2, overflow="ellipsis")
            yield Text("waiting for ", WARN) + names if names else Text("committed", WARN)
        if view.board:
            yield from standing(battle.briefing, view.board, battle.side)
        yield from self._countdowns()
        if (roster := battle.players.roster) and roster.spectators and not battle.spectator:
            yield Text(f"{len(roster.spectators)} watching", FAINT)

    def _countdowns(self) -> Iterator[Text]:
        view, rules, unit = self.battle.view, self.battle.rules, self.battle.unit
        if view.field:
            wait = view.field.starts_in
            yield Text(f"field closes in {wait}" if wait else "field closing", WARN)
        if view.drop and rules.drops:
            when = f"in {view.drop.lands_in}" if view.drop.lands_in else "now"
            yield Text(f"▼ drop {when}: repairs {rules.drops.repair}", PRIZE)
        what = "resupply" if repairs_at_resupply(rules) else "ammo"
        wait = view.resupply_turn - view.turn
        yield Text(f"{what} in {wait}" if wait else f"{what} this turn", FAINT)
        if not wait and view.phase is Phase.MOTION and view.units and unit and unit.hardpoints:
            yield Text(f"{self.keys['loads']} chooses loads", WARN)


class GoalPanel(Panel):
    """The goal in one line, and then what the selected unit could do about it."""

    def lines(self) -> Iterator[Text]:
        battle, board = self.battle, self.battle.view.board
        if board and not battle.view.result:
            notes = [Text(goal(battle.briefing, board, battle.side), STRONG), *self._notes(board)]
            yield Text(" ") + Text(" · ", FAINT).join(notes)

    def _notes(self, board: Board) -> Iterator[Text]:
        battle, unit = self.battle, self.battle.unit
        if unit is None or battle.is_watching:
            return
        planner, keys = battle.planner, self.keys
        if unit.id in planner.uses:
            yield Text(f"using the {unit.item}", WARN)
        elif unit.item:
            yield Text(f"{keys['item']} uses your {unit.item}", WARN)
        here = [site for site in board.sites if site.progress and is_within(site, unit.at)]
        if here:
            yield Text(f"taking it in {battle.rules.objectives.capture - here[0].progress}", FRIEND)
        elif not unit.item and battle.view.phase is Phase.MOTION:
            yield Text(f"{keys['objective']} points the way", FAINT)


def _squad(planner: Planner) -> Text:
    """The unit being ordered is in brackets, and those that are finished are ticked."""
    if len(planner.plans) < 2:
        return Text()
    if len(planner.plans) > _LISTED:
        return Text.assemble((f"{len(planner.unfinished())} to order ", FRIEND))
    line, left, together = Text(), planner.unfinished(), planner.together
    for unit in planner.plans:
        if unit in together:
            label = Text(f"[{unit}]", STRONG)
        else:
            label = Text(f" {unit} ", FRIEND) if unit in left else Text(f" {unit}✓", GOOD)
        line.append(clickable(label, f"command({int(unit)})"))
    return line.append(" ")


def goal(briefing: Briefing, board: Board, team: int) -> str:
    if board.objective:
        name = briefing.map.objectives[board.objective - 1].name
        done = sum(marker.done for marker in board.goals)
        verb, state = ("Defend", "lost")
        if team == ATTACKERS:
            verb, state = part(board.goals[0].task).capitalize(), "done"
        return f"{verb}: {name} ({done} of {len(board.goals)} {state})"
    fueled = [
        site for site in board.sites if site.kind is Kind.ROCKET and (site.crew or site.countdown)
    ]
    if rocket := min(fueled, key=lambda site: site.countdown or 99, default=None):
        state = (
            f"leaves in {rocket.countdown}"
            if rocket.countdown
            else f"needs {rocket.crew} more crew"
        )
        if rocket.team == team:
            return f"Your rocket {state}: {'guard' if rocket.countdown else 'drive onto'} its pad"
        return f"Their rocket {state}: take its pad"
    return MODES[briefing.mode].goal


def standing(briefing: Briefing, board: Board, team: int) -> Iterator[Text]:
    """For the header."""
    if gauntlet := briefing.gauntlet:
        yield Text(f"generation {gauntlet.generation}, wave {board.wave} of {len(gauntlet.waves)}")
        lives = f"{board.lives} spare {'life' if board.lives == 1 else 'lives'}"
        yield Text(lives, STRONG if board.lives else BAD)
        return
    if board.objective:
        yield Text(f"objective {board.objective} of {board.target}")
    else:
        ours = sum(score.points for score in board.scores if score.team == team)
        theirs = "/".join(str(score.points) for score in board.scores if score.team != team)
        yield Text.assemble(
            (f"us {ours}", FRIEND), ", ", (f"them {theirs}", BAD), f" of {board.target}"
        )
    yield Text(f"{turns(board.turns_left)} left", WARN if board.turns_left <= _SOON else "")


def about_site(site: Site, briefing: Briefing, team: int) -> str:
    if site.kind is Kind.CRATE:
        return _about_kit(site.name, briefing) if briefing.gauntlet else "a crate"
    if site.kind is Kind.GATE:
        return f"{site.name or 'a gate'}, {'shut' if site.locked else 'open'}"
    whose = (
        "nobody's" if site.team is None else "yours" if site.team == team else f"team {site.team}'s"
    )
    locked = ", cannot be taken" if site.locked and site.kind in HELD else ""
    return f"{site.name or site.kind}: {whose}{locked}{f', seen {site.age} ago' * bool(site.age)}"


def _about_kit(name: str, briefing: Briefing) -> str:
    kit = briefing.rules.gauntlet.kits.get(name)
    if kit is None:
        return "a refit"
    changes = [f"{len(kit.weapons)}× {part(kit.weapons[0])}"] if kit.weapons else []
    shares = {"armor": kit.armor, "reactor": kit.reactor}
    changes += [f"{share - 100:+}% {what}" for what, share in shares.items() if share != 100]
    return f"{name} refit: {', '.join(changes)}"
