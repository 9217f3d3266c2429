"""One mission on screen: its briefing, the battle, and the medal."""

from collections.abc import Iterator
from enum import IntEnum, auto

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.dom import DOMNode
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.types.orders import Orders
from brg_engine.types.views import Result
from brg_lab.mission import Attempt, Medal, Outcome
from brg_maps.mission_file import Mission
from brg_tui.app import game_of
from brg_tui.battle.help import HelpScreen
from brg_tui.battle.practice import PracticeScreen
from brg_tui.battle.replay import ReplayScreen
from brg_tui.dialogs.prompt import Confirm
from brg_tui.look.colors import BAD, FAINT, GOOD, PRIZE, STRONG, WARN
from brg_tui.missions.bests import keep_if_best
from brg_tui.missions.solution import solved
from brg_tui.missions.words import goal_of, medal_name, stars, terms_of
from brg_tui.model.battle import Battle
from brg_tui.model.words import capital, counted, turns
from brg_tui.panels.header import Header
from brg_tui.panels.panel import Panel, clickable, fitted
from brg_tui.widgets.key_bar import KeyBar


class Then(IntEnum):
    AGAIN = auto()
    ONWARD = auto()


async def play_mission(
    node: DOMNode, mission: Mission, *, counts: bool = True, following: str = ""
) -> bool:
    """Try after try, until the player leaves. It must be awaited in a worker.

    A try that `counts` goes in the record. Returns whether to go on to the `following` mission.
    """
    then: int | None = None
    while True:
        try:
            attempt = Attempt(mission, game_of(node).preferences.name or "You")
        except InputError as error:
            node.app.notify(capital(str(error)), severity="error", markup=False)
            return False
        screen = MissionScreen(attempt, counts=counts, following=following, briefed=bool(then))
        then = await node.app.push_screen_wait(screen)
        if then is not Then.AGAIN:
            return then is Then.ONWARD


class MissionScreen(PracticeScreen):
    # A mission has no resupply and no items, so it takes over their keys.
    BINDINGS = [
        Binding("r", "retry", show=False, id="loads"),
        Binding("i", "brief", show=False, id="item"),
    ]

    def __init__(self, attempt: Attempt, *, counts: bool, following: str, briefed: bool) -> None:
        super().__init__(attempt)
        self.attempt = attempt
        self._counts, self._following, self._briefed = counts, following, briefed
        self._is_best = self._debriefed = False
        self._header = MissionHeader(self.battle, attempt)
        self.battle.is_coached = True
        if flag := attempt.mission.flag:
            self.battle.flag = flag.x, flag.y

    def above_the_map(self) -> ComposeResult:
        yield Errand(self.battle, self.attempt.mission)

    def on_mount(self) -> None:
        if not self._briefed:
            self.action_brief()

    def play(self, orders: Orders) -> None:
        super().play(orders)
        if outcome := self.attempt.outcome:
            self.has_ended = True
            self._keep(outcome)

    def elapse(self, seconds: float) -> bool:
        if not self.battle.playback.clip:
            self._debrief()
        return super().elapse(seconds)

    def show_result(self, result: Result) -> None:
        self._debrief()

    def action_brief(self) -> None:
        self.app.push_screen(Briefing(self.attempt.mission))

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen(self.battle.rules, is_mission=True))

    def action_retry(self) -> None:
        self._leave_with(Then.AGAIN)

    def action_objective(self) -> None:
        if self.battle.flag:
            self._point_at(self.battle.flag)
        else:
            super().action_objective()

    def action_leave(self) -> None:
        if self.attempt.replay.frames and not self.has_ended:
            question = Confirm("Leave this mission?")
            self.app.push_screen(question, lambda yes: self._leave_with(None) if yes else None)
        else:
            self._leave_with(None)

    def _keep(self, outcome: Outcome) -> None:
        """At once, since the player may retry while the last turn is still being shown."""
        if self._counts and outcome.medal:
            try:
                self._is_best = keep_if_best(game_of(self).profile, self.attempt, outcome)
            except InputError as error:
                self.notify(capital(str(error)), severity="warning", markup=False)

    def _debrief(self) -> None:
        if (outcome := self.attempt.outcome) and self.is_active and not self._debriefed:
            self._debriefed = True
            debrief = Debrief(self.attempt.mission, outcome, self._following, best=self._is_best)
            self.app.push_screen(debrief, self._leave_with)

    def _leave_with(self, then: Then | None) -> None:
        self.dismiss(then)


class MissionHeader(Header):
    def __init__(self, battle: Battle, attempt: Attempt) -> None:
        super().__init__(battle)
        self._attempt = attempt

    def notes(self) -> Iterator[Text]:
        mission, view, damage = self._attempt.mission, self.battle.view, self._attempt.damage
        is_late = view.turn > mission.par and not self._attempt.outcome
        yield Text(f"par {mission.par}, limit {mission.turns}", WARN if is_late else "")
        is_hurt = damage > mission.gold_damage
        yield Text(f"damage {damage}, gold allows {mission.gold_damage}", WARN if is_hurt else "")
        if view.drop and view.drop.lands_in < mission.turns:
            yield Text(f"▼ drop {f'in {n}' if (n := view.drop.lands_in) else 'now'}", PRIZE)


class Errand(Panel):
    """The goal, and the mission's own keys."""

    def __init__(self, battle: Battle, mission: Mission) -> None:
        super().__init__(battle)
        self._goal = goal_of(mission)

    def lines(self) -> Iterator[Text]:
        def key(command: str, label: str, action: str) -> Text:
            return clickable(Text.assemble((self.keys[command], f"bold {WARN}"), label), action)

        keys = key("item", " Briefing and hint", "brief"), key("loads", " Retry", "retry")
        yield fitted(Text(" "), (Text(self._goal, STRONG), *keys), self.size.width)


class Briefing(ModalScreen[None]):
    BINDINGS = [
        Binding("enter,space,escape,q,i", "dismiss", "Play", key_display="Enter"),
        Binding("h", "hint", "Hint"),
        Binding("s", "solution", "Watch a solution"),
    ]

    def __init__(self, mission: Mission) -> None:
        super().__init__()
        self._mission = mission
        self._hinted = not mission.hint
        self._text = Static(self._words())

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._text, classes="card briefing")
        yield KeyBar()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The solution is offered only after the hint."""
        if action == "solution":
            return self._hinted and bool(self._mission.solution)
        return action != "hint" or not self._hinted

    def action_hint(self) -> None:
        self._hinted = True
        self._text.update(self._words())
        self.refresh_bindings()

    def action_solution(self) -> None:
        self.app.push_screen(ReplayScreen(solved(self._mission).finished_replay()))

    def _words(self) -> Text:
        mission = self._mission
        parts = [Text(mission.name, STRONG), Text(mission.briefing), _ladder(mission)]
        if self._hinted and mission.hint:
            parts.append(Text.assemble(("Hint: ", f"bold {WARN}"), mission.hint))
        return Text("\n\n").join(filter(None, parts))


class Debrief(ModalScreen[Then]):
    BINDINGS = [
        # Not Enter, which the player may still be pressing from the battle.
        Binding("r", "again", "Retry"),
        Binding("space,n", "onward", "Next mission", key_display="Space"),
        Binding("i", "brief", "Briefing and hint"),
        Binding("q,escape", "dismiss", "Back", key_display="q"),
    ]

    def __init__(self, mission: Mission, outcome: Outcome, following: str, *, best: bool) -> None:
        super().__init__()
        self.outcome = outcome
        self._mission, self._following, self._best = mission, following, best

    def compose(self) -> ComposeResult:
        yield Static(Text("\n\n").join(self._paragraphs()), classes="card briefing")
        yield KeyBar()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "onward" or bool(self._following and self.outcome.medal)

    def action_again(self) -> None:
        self.dismiss(Then.AGAIN)

    def action_onward(self) -> None:
        self.dismiss(Then.ONWARD)

    def action_brief(self) -> None:
        self.app.push_screen(Briefing(self._mission))

    def _paragraphs(self) -> Iterator[Text]:
        mission, (medal, played, damage, losses, score) = self._mission, self.outcome
        if medal:
            yield Text(f"{stars(medal)} {medal_name(medal)}: {mission.name}", f"bold {GOOD}")
            lost = f", {counted(losses, 'unit')} lost" * bool(losses)
            told = f"{turns(played)}, {damage} damage taken{lost}. Score {score}"
            yield Text.assemble(told, (", your best.", GOOD) if self._best else ".")
        else:
            is_wiped_out = losses == len(mission.units)
            why = f"you were destroyed on turn {played}" if is_wiped_out else "time ran out"
            yield Text(f"No medal: {why}.", f"bold {BAD}")
        yield _ladder(mission, medal)
        if medal and self._following:
            yield Text(f"Next: {self._following}", FAINT)


def _ladder(mission: Mission, earned: Medal = Medal.NONE) -> Text:
    return Text("\n").join(
        Text.assemble(
            (f"{'✓' if medal <= earned else ' '} " * bool(earned), GOOD),
            (f"{stars(medal)} {medal_name(medal):<7}", PRIZE),
            terms,
        )
        for medal, terms in terms_of(mission).items()
    )
