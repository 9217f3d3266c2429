"""The map and the panels around it, as both a battle and a replay show them."""

import time

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.types.views import Phase
from brg_tui.battle.dialogs import LogScreen
from brg_tui.dialogs.chat import TalkPanel
from brg_tui.map.animation import playback_picture
from brg_tui.map.backdrop import Overlay
from brg_tui.map.scenes import planning_picture
from brg_tui.map.widgets import MapView, Minimap
from brg_tui.model.battle import Battle
from brg_tui.panels.advice import AdvicePanel, LogPanel
from brg_tui.panels.header import GoalPanel, Header
from brg_tui.panels.panel import Panel
from brg_tui.panels.side import ContactsPanel, EnemyPanel, UnitPanel
from brg_tui.widgets.key_bar import KeyBar

_FRAME = 1 / 30  # seconds


class MapScreen(Screen[int]):
    HORIZONTAL_BREAKPOINTS = [(0, "-thin"), (80, "-normal"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-flat"), (24, "-short"), (30, "-tall")]

    def __init__(self, battle: Battle, header: Header, advice: AdvicePanel) -> None:
        super().__init__()
        self.battle = battle
        self.map = MapView()
        self.map.closer = None
        self.advice = advice
        self.overlay: Overlay = ()
        self._header = header
        self._minimap = Minimap()
        self._talk = TalkPanel(battle)
        self._zoom: dict[Phase, bool] = {}  # the player's choice of overview or not
        self._drawn_for: object = None
        self._bound_for: object = None
        self._fresh_remarks = 0
        self._ticked = time.monotonic()

    @property
    def is_too_small(self) -> bool:
        return self.has_class("-thin") or self.has_class("-flat")

    def compose(self) -> ComposeResult:
        yield self._header
        if self.battle.has_objectives:
            yield GoalPanel(self.battle)
        yield from self.above_the_map()
        with Horizontal(id="body"):
            yield self.map
            with Vertical(id="side"):
                yield self._minimap
                yield UnitPanel(self.battle)
                yield ContactsPanel(self.battle)
                yield EnemyPanel(self.battle)
        with Horizontal(id="below"):
            yield self.advice
            yield LogPanel(self.battle)
        yield self._talk
        yield self.key_bar()
        yield Static("Too small: make the window 80x24.\nYour plan is kept.", id="too-small")

    def above_the_map(self) -> ComposeResult:
        return ()

    def key_bar(self) -> KeyBar:
        return KeyBar()

    def situation(self) -> tuple[object, ...]:
        """Whatever the key bar depends on."""
        return (self.battle.players.roster,)

    def on_mount(self) -> None:
        self.set_interval(_FRAME, self._tick)
        self.redraw()

    def on_resize(self) -> None:
        self.call_after_refresh(self.refresh_bindings)
        self.call_after_refresh(self.redraw)

    def on_screen_resume(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        battle, view = self.battle, self.battle.view
        if (subject := (view.turn, view.phase, battle.planner.selected)) != self._drawn_for:
            self._drawn_for, self.advice.inspected = subject, None
        if (situation := (subject, self.situation())) != self._bound_for:
            self._bound_for = situation
            self.refresh_bindings()
        clip = battle.playback.clip
        picture = (
            playback_picture(battle, clip, battle.playback.progress, self.overlay)
            if clip
            else planning_picture(battle, self.overlay)
        )
        phase = (clip.before if clip else battle.view).phase
        if battle.spectator:
            self.map.overview = self._zoom.get(Phase.MOTION, not self.has_class("-wide"))
        else:
            usual = False if phase is Phase.MOTION else None
            if picture.eye_run:  # a flight is longer than a narrow screen's close view
                usual = None if self.has_class("-wide") else True
            self.map.overview = self._zoom.get(phase, usual)
        self.map.show(picture)
        self._minimap.show(picture)
        for panel in self.query(Panel):
            panel.redraw()

    def elapse(self, seconds: float) -> bool:
        """Lets time pass. Returns whether anything changed."""
        raise NotImplementedError

    def acted(self) -> None:
        self.battle.interrupt()
        self.redraw()

    def action_next_unit(self) -> None:
        self.battle.enemies.select(None)
        self.battle.planner.select_next()
        self.acted()

    def action_follow(self, index: int) -> None:
        """A click in the list of the team."""
        view = self.battle.view
        self.battle.enemies.select(None)
        for unit in (*view.units, *view.allies)[index : index + 1]:
            if unit in (view.units or view.allies):
                self.battle.planner.select(unit.id)
        self.acted()

    def action_zoom(self) -> None:
        """Draws back a step and, from the overview, goes in as close as the screen allows."""
        camera = self.map.camera
        overview = not (camera.overview or camera.closer)
        self.map.closer = camera.overview and self.has_class("-wide")
        phases = (
            (Phase.MOTION, Phase.FIRE) if self.battle.is_watching else (self.battle.view.phase,)
        )
        self._zoom |= dict.fromkeys(phases, overview)
        self.acted()

    def action_log(self) -> None:
        self.app.push_screen(LogScreen(self.battle.history.lines))

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        self.advice.inspected = event.cell
        self.advice.redraw()

    def _tick(self) -> None:
        now = time.monotonic()
        seconds, self._ticked = now - self._ticked, now
        fresh = len(self.battle.players.fresh_remarks())
        if self.elapse(seconds) or fresh != self._fresh_remarks:
            self._fresh_remarks = fresh
            self.redraw()
        else:
            self._header.redraw()
