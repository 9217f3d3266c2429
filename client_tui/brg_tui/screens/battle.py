"""The battle screen: turns keys and clicks into changes of plan, and redraws."""

import time

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, Static

from brg_engine.geometry import Cell, bearing, cell_of, center_of
from brg_engine.power import jump_packs
from brg_engine.types.views import Phase
from brg_tui.map.animation import playback_picture
from brg_tui.map.palette import Palette
from brg_tui.map.planning import planning_picture
from brg_tui.map.widgets import MapView, Minimap
from brg_tui.model.battle import Battle
from brg_tui.model.fire_plan import FirePlan
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.panels.advice import AdvicePanel
from brg_tui.panels.contacts import ContactsPanel
from brg_tui.panels.enemy import EnemyPanel
from brg_tui.panels.header import Header
from brg_tui.panels.log import LogPanel
from brg_tui.panels.panel import Panel
from brg_tui.panels.unit import UnitPanel
from brg_tui.screens.dialogs import HelpScreen, LogScreen, QuitScreen
from brg_tui.screens.keys import BATTLE_KEYS, FIRE_ACTIONS, MOTION_ACTIONS
from brg_tui.screens.results import ResultsScreen

_FRAME = 1 / 30  # seconds
_TURN_STEP = 30  # degrees


class BattleScreen(Screen[None]):
    BINDINGS = BATTLE_KEYS
    HORIZONTAL_BREAKPOINTS = [(0, "-thin"), (80, "-normal"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-flat"), (24, "-short"), (30, "-tall")]

    def __init__(self, battle: Battle, palette: Palette) -> None:
        super().__init__()
        self.battle = battle
        self.map = MapView(palette)
        self._minimap = Minimap(palette)
        self._advice = AdvicePanel(battle)
        self._header = Header(battle)
        self._zoom: dict[Phase, bool | None] = {Phase.MOTION: False}
        self._drawn_for: object = None
        self._result_shown = False
        self._ticked = time.monotonic()

    def compose(self) -> ComposeResult:
        yield self._header
        with Horizontal(id="body"):
            yield self.map
            with Vertical(id="side"):
                yield self._minimap
                yield UnitPanel(self.battle)
                yield ContactsPanel(self.battle)
                yield EnemyPanel(self.battle)
        with Horizontal(id="below"):
            yield self._advice
            yield LogPanel(self.battle)
        yield Footer(compact=True, show_command_palette=False)
        yield Static("Too small: make the window 80x24.\nYour plan is kept.", id="too-small")

    def on_mount(self) -> None:
        self.set_interval(_FRAME, self._tick)
        self.redraw()

    def on_resize(self) -> None:
        self.call_after_refresh(self.refresh_bindings)

    def redraw(self) -> None:
        battle = self.battle
        situation = (battle.view.turn, battle.view.phase, battle.planner.selected)
        if situation != self._drawn_for:
            self._drawn_for, self._advice.inspected = situation, None
            self.refresh_bindings()
        clip = battle.playback.clip
        picture = (
            playback_picture(battle, clip, battle.playback.progress)
            if clip
            else planning_picture(battle)
        )
        self.map.overview = self._zoom.get((clip.before if clip else battle.view).phase)
        self.map.show(picture)
        self._minimap.show(picture)
        for panel in self.query(Panel):
            panel.redraw()

    def _tick(self) -> None:
        now = time.monotonic()
        seconds, self._ticked = now - self._ticked, now
        if self.battle.is_watching and not self.is_active:
            return  # a watcher who opens the log misses nothing
        if self.battle.tick(seconds):
            self.redraw()
        elif self.battle.is_finished and not self._result_shown:
            self.action_catch_up()
        else:
            self._header.redraw()

    def _acted(self) -> None:
        self.battle.interrupt()
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        battle, plan = self.battle, self.battle.planner.plan
        if self.has_class("-thin") or self.has_class("-flat"):
            return action == "leave"  # nothing is planned or committed blind
        if action in MOTION_ACTIONS:
            return isinstance(plan, MotionPlan) and (action != "jump" or jump_packs(plan.unit) > 0)
        if action in FIRE_ACTIONS:
            return isinstance(plan, FirePlan) and (action != "mortar" or bool(plan.mortars))
        if action == "next_unit":
            return len(battle.view.units or battle.view.allies) > 1
        if action in ("commit", "undo", "catch_up"):
            return (plan is None) == (action == "catch_up")
        return True

    def action_commit(self) -> None:
        self.battle.interrupt()
        if not self.battle.planner.finish_unit():
            self.battle.commit()
        self.redraw()

    def action_catch_up(self) -> None:
        self.battle.catch_up()
        self.redraw()
        if result := self.battle.view.result:
            self._result_shown = True
            self.app.push_screen(ResultsScreen(self.battle, result))

    def action_nudge(self, dx: int, dy: int) -> None:
        x, y = self.battle.planner.cursor
        self._point_at((x + dx, y + dy))

    def action_pick(self, index: int) -> None:
        """A click in the list of contacts."""
        planner, plan = self.battle.planner, self.battle.planner.plan
        for contact in self.battle.view.contacts[index : index + 1]:
            self._advice.inspected = cell_of(contact.at)
            if isinstance(plan, MotionPlan):
                planner.change(plan.facing(bearing(plan.track.at, contact.at)))
            elif plan and contact in plan.targets:
                planner.change(plan.aimed_at(contact))
        self._acted()

    def action_turn(self, step: int) -> None:
        if isinstance(plan := self.battle.planner.plan, MotionPlan):
            heading = plan.track.heading if plan.face is None else plan.face
            self.battle.planner.change(plan.facing(heading + step * _TURN_STEP))
            self._acted()

    def action_propose(self) -> None:
        self.battle.propose()
        self._acted()

    def action_jump(self) -> None:
        if isinstance(plan := self.battle.planner.plan, MotionPlan):
            self.battle.planner.change(plan.jumping())
            self._acted()

    def action_cycle(self, step: int) -> None:
        if isinstance(plan := self.battle.planner.plan, FirePlan):
            self.battle.planner.change(plan.cycled(step))
            self._advice.inspected = self.battle.planner.cursor
            self._acted()

    def action_hold(self, *mounts: int) -> None:
        """Holds or frees these mounts, or all of them."""
        if isinstance(plan := self.battle.planner.plan, FirePlan):
            self.battle.planner.change(plan.toggled(mounts or range(len(plan.unit.mounts))))
            self._acted()

    def action_mortar(self) -> None:
        self.battle.planner.aim_mortars()
        self._acted()

    def action_name_target(self) -> None:
        if isinstance(plan := self.battle.planner.plan, FirePlan) and plan.target:
            self.battle.planner.team_target = plan.target.id
            self._acted()

    def action_next_unit(self) -> None:
        self.battle.planner.select_next()
        self._acted()

    def action_undo(self) -> None:
        self.battle.planner.undo()
        self._advice.inspected = None
        self._acted()

    def action_zoom(self) -> None:
        overview = not self.map.camera.overview
        phases = (
            (Phase.MOTION, Phase.FIRE) if self.battle.is_watching else (self.battle.view.phase,)
        )
        self._zoom |= dict.fromkeys(phases, overview)
        self._acted()

    def action_playback(self) -> None:
        playback = self.battle.playback
        if playback.clip:
            playback.skip()
        else:
            playback.again()
        self.redraw()

    def action_log(self) -> None:
        self.app.push_screen(LogScreen(self.battle.log))

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen())

    def action_leave(self) -> None:
        self.app.push_screen(QuitScreen())

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        self._advice.inspected = event.cell
        self._advice.redraw()

    def on_map_view_wheeled(self, event: MapView.Wheeled) -> None:
        self.action_turn(event.step)
        self.action_cycle(event.step)

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        planner, plan = self.battle.planner, self.battle.planner.plan
        squad = [unit.id for unit in self.battle.view.units if cell_of(unit.at) == event.cell]
        if event.other_button and isinstance(plan, MotionPlan):
            planner.change(plan.facing(bearing(plan.track.at, center_of(event.cell))))
        elif squad and planner.selected not in squad:
            planner.select(squad[0])
        else:
            self._point_at(event.cell)
            if event.other_button and self.check_action("mortar", ()):
                planner.aim_mortars()
        self._acted()

    def _point_at(self, cell: Cell) -> None:
        self.battle.planner.point_at(cell)
        self._advice.inspected = self.battle.planner.cursor
        self._acted()
