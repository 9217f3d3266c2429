"""A battle of the run: the usual screen, which saves each phase and offers a retreat."""

from collections.abc import Iterator
from enum import Enum, auto

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_engine.types.orders import Orders
from brg_engine.types.views import Result
from brg_lab.campaign import words
from brg_lab.campaign.adaptation import WAVES
from brg_lab.campaign.course import can_retreat
from brg_lab.campaign.run import Run
from brg_lab.campaign.saving import opened, retreat, saved_phases, with_phases
from brg_tui.app import game_of
from brg_tui.battle.practice import PracticeScreen
from brg_tui.campaign.debrief import Debrief
from brg_tui.campaign.keeper import Keeper
from brg_tui.dialogs.chat import TalkPanel
from brg_tui.look.colors import BAD, FAINT, PRIZE, STRONG, WARN
from brg_tui.model.battle import Battle
from brg_tui.panels.panel import Panel, clickable, fitted
from brg_tui.widgets.key_bar import KeyBar


class CampaignBattle(PracticeScreen):
    """Answers with 1 once the battle is settled, or with None if the player leaves it for now."""

    def __init__(self, keeper: Keeper, player: str) -> None:
        """The saved phases are heard again, so that the log and the contacts are as they were."""
        self._keeper, self._before = keeper, keeper.run
        super().__init__(opened(keeper.run, player))
        # The usual welcome would give a swarm the goal of the whole Gauntlet, with its ten waves.
        self.battle.is_coached = bool(keeper.run.offer.waves)
        for orders in saved_phases(keeper.run):
            self._sealed.clear()  # a phase with no shot commits by itself
            self.match.resume([orders])
            self.battle.hear(self.match.update())
        self.battle.playback.skip()
        self._settle_if_over()

    def above_the_map(self) -> ComposeResult:
        yield Banner(self.battle, self._before)

    def on_mount(self) -> None:
        self.query_one(TalkPanel).styles.offset = 0, 2  # or a hint would cover half the banner

    def play(self, orders: Orders) -> None:
        """The phase is saved before the player sees any of it."""
        super().play(orders)
        self._keeper.keep(with_phases(self._keeper.run, self.match))
        self._settle_if_over()

    def show_result(self, result: Result) -> None:
        game_of(self).profile.change(has_played=True)
        debrief = Debrief(self._before, self._keeper.run, self.match.replay)
        self.app.push_screen(debrief, self._go_on)

    def action_leave(self) -> None:
        if self.has_ended:
            self.action_catch_up()
        else:
            self.app.push_screen(Leaving(self._before, self._wrecks()), self._leave)

    def _wrecks(self) -> list[str]:
        run, left = self._before, {unit.id for unit in self.match.match.view(0).units}
        names = (run.squad[slot].name for slot in run.fielded)
        return [name for number, name in enumerate(names, 1) if str(number) not in left]

    def _go_on(self, is_done: bool | None) -> None:
        if is_done:
            self.dismiss(1)

    def _leave(self, way: "Way | None") -> None:
        if way is Way.LEAVE:
            self.dismiss(None)
        elif way is Way.RETREAT and not self.has_ended:
            retreat(self.match)
            self._settle_if_over()
            self.battle.hear(self.match.update())

    def elapse(self, seconds: float) -> bool:
        """Standing orders play no phase while the player is deciding whether to retreat."""
        return not isinstance(self.app.screen, Leaving) and super().elapse(seconds)

    def _settle_if_over(self) -> None:
        if self.match.match.result:
            self.has_ended = True
            self._keeper.finish_battle(self.match)


class Banner(Panel):
    DEFAULT_CSS = "Banner { height: 1; background: #141a1f; }"

    def __init__(self, battle: Battle, run: Run) -> None:
        super().__init__(battle)
        self._campaign = run

    def lines(self) -> Iterator[Text]:
        run, offer = self._campaign, self._campaign.offer
        notes = [Text(f"Battle {run.step + 1}: {offer.route.capitalize()}", STRONG)]
        goal = f"outlast {WAVES} waves" if offer.waves else f"destroy all {len(offer.foes)}"
        notes.append(Text(goal))
        if offer.bonus:
            notes.append(Text(f"bonus: {words.about_bonus(run, offer.bonus)}", PRIZE))
        if can_retreat(run) and not self.battle.view.result:
            way_out = Text.assemble((self.keys["leave"], f"bold {WARN}"), (" retreats", FAINT))
            notes.append(clickable(way_out, "leave"))
        yield fitted(Text(" "), notes, self.size.width)


class Way(Enum):
    LEAVE = auto()
    RETREAT = auto()


class Leaving(ModalScreen[Way]):
    BINDINGS = [
        Binding("y,q", "leave", "Save and leave", key_display="y"),
        Binding("r", "retreat", "Retreat"),
        Binding("n,escape", "dismiss", "Keep playing", key_display="n"),
    ]

    def __init__(self, run: Run, wrecks: list[str]) -> None:
        super().__init__()
        self._campaign, self._wrecks = run, wrecks

    def compose(self) -> ComposeResult:
        key = f"bold {WARN}"
        text = Text.assemble(
            ("y", key),
            (" Save and leave\n", STRONG),
            "The battle waits for you, just as it stands.\n\n",
            *((("r", key), (" Retreat\n", STRONG)) * can_retreat(self._campaign)),
            words.about_retreat(self._campaign),
        )
        if self._wrecks and can_retreat(self._campaign):
            text.append(f"\nYou would lose {' and '.join(self._wrecks)} for good.", BAD)
        yield Static(text, classes="card prompt")
        yield KeyBar()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "retreat" or can_retreat(self._campaign)

    def action_leave(self) -> None:
        self.dismiss(Way.LEAVE)

    def action_retreat(self) -> None:
        self.dismiss(Way.RETREAT)
