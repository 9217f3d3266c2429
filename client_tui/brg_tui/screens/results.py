"""Who won, how each unit fared, and what finished the player's own."""

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_engine.types.events import Cause
from brg_engine.types.setup import Mode
from brg_engine.types.units import REAR
from brg_engine.types.views import Fate, Result
from brg_tui.colors import BAD, FAINT, FRIEND, GOOD, STRONG, WARN
from brg_tui.key_bar import KeyBar
from brg_tui.model.battle import Battle
from brg_tui.panels.talk import remark_text
from brg_tui.screens.chat import ChatScreen
from brg_tui.screens.dialogs import LogScreen

_FIGURES = ("Dealt", "Took", "Hits", "Kills")
# How a team won: outright, and at the turn limit.
_ON_POINTS = ("reached the target, {score}", "was ahead at the limit, {score}")
_WINS = {
    Mode.ELIMINATION: ("was the last standing", "had the most left at the limit"),
    Mode.ASSAULT: ("took every objective", "held out"),
    Mode.ROCKET: ("launched its rocket", "had more fuel at the limit, {score}"),
}


class ResultsScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("r", "app.rematch", "Rematch"),
        Binding("escape", "dismiss", "Map", key_display="Esc"),
        Binding("c", "chat", "Chat", priority=True),
        Binding("l", "log", "Log"),
        Binding("w", "app.watch_replay", "Watch again"),
        Binding("q", "app.leave", "Leave"),
    ]

    def __init__(self, battle: Battle, result: Result) -> None:
        super().__init__()
        self._battle = battle
        self._result = result
        self._talk = Static(Text())
        self._talk.display = False

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="card", id="result"):
            yield from self.story()
            yield self._talk
        yield KeyBar()

    def story(self) -> ComposeResult:
        from brg_tui.charts import StrengthChart  # its library would slow the first turn

        yield Static(self._verdict())
        yield Static(self._table(), id="fates")
        yield StrengthChart(self._result, self._battle.briefing.team)
        if not self._result.scores and (
            lost := [fate for fate in self._result.fates if self._is_own(fate) and fate.lost_on]
        ):
            yield Static(_post_mortem(max(lost, key=lambda f: f.lost_on or 0), self._battle))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "chat" or not self._battle.company.solo

    def on_mount(self) -> None:
        self.set_interval(0.25, self._show_talk)

    def _show_talk(self) -> None:
        lines = map(remark_text, self._battle.company.fresh_remarks()[-2:])
        if (talk := Text("\n").join(lines)) != self._talk.content:
            self._talk.update(talk)
            self._talk.display = bool(talk)

    async def action_chat(self) -> None:
        await ChatScreen(self._battle.company).open(self.app)

    def action_log(self) -> None:
        self.app.push_screen(LogScreen(self._battle.log))

    def _is_own(self, fate: Fate) -> bool:
        return not self._battle.spectator and fate.seat == self._battle.briefing.seat

    def _verdict(self) -> Text:
        result, battle = self._result, self._battle
        points = sorted((score.points for score in result.scores), reverse=True)
        if result.winner is None:
            title, color = "DRAW", WARN
            how = "The sides were level" if result.timed_out else "The last units fell together"
            how = "The sides were level, {score}" if points else how
        else:
            won = result.winner == battle.briefing.team and not battle.spectator
            title, color = ("VICTORY", GOOD) if won else ("DEFEAT", BAD)
            title, color = ("OVER", WARN) if battle.spectator else (title, color)
            how = "Your team " if won else f"Team {result.winner} "
            how += _WINS.get(battle.briefing.mode, _ON_POINTS)[result.timed_out]
        how = how.format(score=" to ".join(map(str, points)))
        return Text.assemble(
            (f" {title} ", f"bold reverse {color}"), f"  {how}, on turn {result.turns}."
        )

    def _table(self) -> Table:
        table = Table(box=None, padding=(0, 1), pad_edge=False, header_style=FAINT)
        for heading in ("Team", "Unit", "Player", "Design", *_FIGURES, "Fate"):
            table.add_column(
                heading,
                justify="right" if heading in _FIGURES else "left",
                overflow="fold",
            )
        briefing = self._battle.briefing
        for fate in self._result.fates:
            name = self._battle.names[fate.seat]
            how = "withdrew" if fate.cause is Cause.WITHDREW else "lost"
            end = f"{how} on {fate.lost_on}" if fate.lost_on else "survived"
            end = (
                f"lost {fate.losses}×"
                if self._result.scores and fate.losses > bool(fate.lost_on)
                else end
            )
            accuracy = f"{fate.hits / fate.shots:.0%}" if fate.shots else "-"
            label = (
                fate.unit if fate.team == briefing.team else dict(fate.tags).get(briefing.team, "-")
            )
            cells = (
                fate.team,
                label,
                name,
                fate.design,
                fate.dealt,
                fate.taken,
                accuracy,
                fate.kills,
                end,
            )
            style = STRONG if self._is_own(fate) else FRIEND if fate.team == briefing.team else ""
            table.add_row(*(Text(str(cell)) for cell in cells), style=style)
        return table


def _post_mortem(fate: Fate, battle: Battle) -> Text:
    keys, flight = battle.preferences.key_names, battle.rules.flight
    if fate.cause is Cause.CRASH:
        what, tip = "stalled and crashed", f"Keep your speed at {flight.stall_speed} or more."
    elif fate.cause is Cause.WITHDREW:
        what = "had to withdraw"
        tip = f"Aeros leave with their last ground unit or, with none, on turn {flight.endurance}."
    elif fate.cause is Cause.FIELD or fate.facing is None:
        what, tip = "burned outside the closing field", "Head for the middle when ! marks appear."
    else:
        what = f"fell to an enemy {fate.killer}, through the {fate.facing.label} armor"
        tip = (
            "The rear is thin: keep the enemy ahead of you, and back away instead of running."
            if fate.facing in REAR
            else f"Turn with {keys['face_left']} and {keys['face_right']} to spread hits over all "
            "three front facings, and break sight to wait for resupply when they run low."
        )
    return Text.assemble(f"Your {fate.design} {what}.\n", (tip, FAINT))
