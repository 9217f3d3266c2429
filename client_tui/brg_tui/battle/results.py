"""Who won, which turn decided it, how each unit fared, and what finished the player's own."""

import asyncio
from pathlib import Path
from typing import Protocol, runtime_checkable

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.types.events import Cause
from brg_engine.types.rules import Rules
from brg_engine.types.units import REAR
from brg_engine.types.views import Fate, Result, Stoppage
from brg_protocol.replay import Replay, read_replay
from brg_tui.app import game_of
from brg_tui.battle.dialogs import LogScreen
from brg_tui.battle.replay import ReplayScreen
from brg_tui.dialogs.chat import ChatScreen, remark_text
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, STRONG, WARN
from brg_tui.model.battle import Battle
from brg_tui.model.turning_point import TurningPoint, turning_point
from brg_tui.model.words import repairs_at_resupply
from brg_tui.panels.panel import clickable
from brg_tui.widgets.key_bar import KeyBar

_FIGURES = ("Dealt", "Took", "Hits", "Kills")
_LOOK_SECONDS = 0.05


@runtime_checkable
class _KeepsReplay(Protocol):
    """The visit, which lies under the battle. The replay reaches it a moment after the result."""

    replay: Path | None


class ResultsScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("r", "app.visit('rematch')", "Rematch"),
        Binding("escape", "dismiss", "Map", key_display="Esc"),
        Binding("c", "chat", "Chat", priority=True),
        Binding("l", "log", "Log"),
        Binding("d", "turning_point", "Key turn"),
        Binding("w", "app.visit('watch_replay')", "Replay"),
        Binding("s", "standings", "Standings"),
        Binding("q", "app.visit('leave')", "Leave"),
    ]

    def __init__(self, battle: Battle, result: Result) -> None:
        super().__init__()
        self._battle = battle
        self._result = result
        self._replay: Replay | None = None  # once it has come, if it has a turning point
        self.turning_point = Static(Text())
        self.turning_point.auto_links = False
        self._talk = Static(Text())
        self._talk.display = False

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="card", id="result"):
            yield from self.story()
            yield self._talk
        yield KeyBar()

    def story(self) -> ComposeResult:
        from brg_tui.widgets.charts import StrengthChart

        yield Static(self._verdict())
        yield self.turning_point
        yield Static(self._table(), id="fates")
        if any(len(team.values) > 1 for team in self._result.strength):
            yield StrengthChart(self._result, self._battle.briefing.team)
        if not self._result.scores and (
            lost := [fate for fate in self._result.fates if self._is_own(fate) and fate.lost_on]
        ):
            last = max(lost, key=lambda fate: fate.lost_on or 0)
            if last.cause is not Cause.WITHDREW or last.unit in self._battle.history.aeros:
                yield Static(_post_mortem(last, self._battle.rules, game_of(self).key_names))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "turning_point":
            return self._replay is not None
        if action == "standings":
            return self._battle.players.has_controls and not self._battle.players.solo
        return action != "chat" or not self._battle.players.solo

    def on_mount(self) -> None:
        self.set_interval(0.25, self._show_talk)
        self.run_worker(self._find_turning_point())

    async def _find_turning_point(self) -> None:
        visit = next((s for s in self.app.screen_stack if isinstance(s, _KeepsReplay)), None)
        if visit is None:
            return
        while visit.replay is None:
            await asyncio.sleep(_LOOK_SECONDS)
        try:
            replay = await asyncio.to_thread(read_replay, visit.replay)
        except InputError:  # the key that opens the replay says why
            return
        team = None if self._battle.spectator else self._battle.briefing.team
        if point := turning_point(replay, team):
            self._replay = replay
            self._show_turning_point(point)

    def _show_turning_point(self, point: TurningPoint) -> None:
        from brg_tui.widgets.charts import StrengthChart

        line = Text.assemble((f"{point.headline}: ", STRONG), f"{point.what}. ")
        key = Text.assemble(("d", f"bold {WARN}"), (" shows it.", FAINT))
        self.turning_point.update(clickable(line + key, "turning_point"))
        for chart in self.query(StrengthChart):
            chart.mark(point.turn)
        self.refresh_bindings()

    def action_turning_point(self) -> None:
        if self._replay:
            self.app.push_screen(ReplayScreen(self._replay, at_turning_point=True))

    def _show_talk(self) -> None:
        lines = map(remark_text, self._battle.players.fresh_remarks()[-2:])
        if (talk := Text("\n").join(lines)) != self._talk.content:
            self._talk.update(talk)
            self._talk.display = bool(talk)

    async def action_chat(self) -> None:
        await ChatScreen(self._battle.players).open(self.app)

    async def action_standings(self) -> None:
        await game_of(self).action_visit("standings")

    def action_log(self) -> None:
        self.app.push_screen(LogScreen(self._battle.history.lines))

    def _is_own(self, fate: Fate) -> bool:
        return not self._battle.spectator and fate.seat == self._battle.briefing.seat

    def _verdict(self) -> Text:
        result, battle = self._result, self._battle
        points = sorted((score.points for score in result.scores), reverse=True)
        if result.stoppage is Stoppage.ABORT:
            title, color, how = "ABORTED", WARN, "The match does not count. It was stopped"
        elif result.stoppage is Stoppage.AGREEMENT:
            title, color, how = "DRAW", WARN, "The players agreed to it"
        elif result.winner is None:
            title, color = "DRAW", WARN
            how = "The sides were level" if result.timed_out else "The last units fell together"
            how = "The sides were level, {score}" if points else how
        else:
            won = result.winner == battle.briefing.team and not battle.spectator
            title, color = ("VICTORY", GOOD) if won else ("DEFEAT", BAD)
            title, color = ("OVER", WARN) if battle.spectator else (title, color)
            how = "Your team " if won else f"Team {result.winner} "
            how += MODES[battle.briefing.mode].victory[result.timed_out]
            if result.stoppage:
                how = f"{'Your team' if won else f'Team {result.winner}'} won by surrender"
        how = how.format(score=" to ".join(map(str, points)))
        when = f"{',' * (not result.stoppage)} on turn {result.turns}"
        return Text.assemble((f" {title} ", f"bold reverse {color}"), f"  {how}{when}.")

    def _table(self) -> Table:
        table = Table(box=None, padding=(0, 1), pad_edge=False, header_style=FAINT)
        for heading in ("Team", "Unit", "Player", "Design", *_FIGURES, "Fate"):
            table.add_column(
                heading, justify="right" if heading in _FIGURES else "left", overflow="fold"
            )
        team = self._battle.briefing.team

        def label(fate: Fate) -> str:
            return fate.unit if fate.team == team else dict(fate.tags).get(team, "-")

        for fate in sorted(self._result.fates, key=lambda f: (f.team, len(label(f)), label(f))):
            name = self._battle.names[fate.seat]
            how = "withdrew" if fate.cause is Cause.WITHDREW else "lost"
            end = f"{how} on {fate.lost_on}" if fate.lost_on else "survived"
            if self._result.scores and fate.losses > bool(fate.lost_on):
                end = f"lost {fate.losses}×"
            accuracy = f"{fate.hits / fate.shots:.0%}" if fate.shots else "-"
            figures = (fate.dealt, fate.taken, accuracy, fate.kills)
            cells = (fate.team, label(fate), name, fate.design, *figures, end)
            style = STRONG if self._is_own(fate) else FRIEND if fate.team == team else ""
            table.add_row(*(Text(str(cell)) for cell in cells), style=style)
        return table


def _post_mortem(fate: Fate, rules: Rules, keys: dict[str, str]) -> Text:
    flight = rules.flight
    if fate.cause is Cause.CRASH:
        what, tip = "stalled and crashed", f"Keep your speed at {flight.stall_speed} or more."
    elif fate.cause is Cause.WITHDREW:
        what = "had to withdraw"
        tip = f"Aeros leave with their last ground unit or, with none, on turn {flight.endurance}."
    elif fate.cause is Cause.FIELD or fate.facing is None:
        what, tip = "burned outside the closing field", "Head for the middle when ! marks appear."
    else:
        what = f"fell to an enemy {fate.killer}, through the {fate.facing.label} armor"
        if repairs_at_resupply(rules):
            remedy = ", and break sight to wait for resupply when they run low"
        else:
            remedy = ", and take the supply drop to repair them" * bool(rules.drops)
        tip = (
            "The rear is thin: keep the enemy ahead of you, and back away instead of running."
            if fate.facing in REAR
            else f"Turn with {keys['face_left']} and {keys['face_right']} to spread hits over all "
            f"three front facings{remedy}."
        )
    return Text.assemble(f"Your {fate.design} {what}.\n", (tip, FAINT))
