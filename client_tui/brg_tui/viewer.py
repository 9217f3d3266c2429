"""The replay viewer."""

from pathlib import Path
from typing import Any

from textual.app import App
from textual.binding import Binding

from brg_engine.errors import InputError
from brg_engine.geometry import cell_of
from brg_engine.modes import MODES
from brg_protocol.replay import Replay, read_replay
from brg_tui.base import GameApp
from brg_tui.form import cycle
from brg_tui.map.overlay import network_marks
from brg_tui.map.widgets import MapView
from brg_tui.model.reel import SPEEDS, Reel
from brg_tui.panels.replay import ReasonsPanel, ReplayHeader
from brg_tui.screens.field import FieldScreen

_LEAP = 10  # phases


class ReplayScreen(FieldScreen):
    BINDINGS = [
        Binding("tab,n", "next_unit", "Unit", key_display="Tab"),
        Binding("space", "pause", "Pause", key_display="Space"),
        Binding("space", "play", "Play", key_display="Space"),
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", "Step", key_display="←→"),
        Binding("down,pagedown", f"step(-{_LEAP})", show=False),
        Binding("up,pageup", f"step({_LEAP})", "Leap", key_display="↑↓"),
        Binding("home", "seek(0)", show=False),
        Binding("end", "seek(1)", show=False),
        Binding("minus", "speed(-1)", show=False),
        Binding("plus,equals_sign", "speed(1)", "Speed", key_display="+-"),
        Binding("v", "view", "View"),
        Binding("w", "network", "Net"),
        Binding("z", "zoom", "Zoom"),
        Binding("l", "log", "Log"),
        Binding("q,escape", "dismiss", "Quit", key_display="q"),
    ]

    def __init__(self, replay: Replay) -> None:
        self.reel = Reel(replay)
        self._was_playing = self.reel.playing
        self._overlaid: object = None  # the moment that the network was drawn for; None when off
        super().__init__(self.reel.battle, ReplayHeader(self.reel), ReasonsPanel(self.reel))

    def elapse(self, seconds: float) -> bool:
        return self.is_active and self.reel.tick(seconds)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("pause", "play"):
            return self.reel.playing == (action == "pause")
        return action != "network" or MODES[self.battle.briefing.mode].has_objectives

    def redraw(self) -> None:
        reel, battle = self.reel, self.battle
        moment = (reel.position, reel.onlooker.team, battle.planner.selected)
        if self._overlaid not in (None, moment):
            self._overlaid, battle.overlay = moment, network_marks(battle.ground, *reel.team_view())
        if reel.playing != self._was_playing:
            self._was_playing = reel.playing
            self.refresh_bindings()
        super().redraw()

    def action_network(self) -> None:
        self._overlaid, self.battle.overlay = () if self._overlaid is None else None, {}
        self.redraw()

    def action_pause(self) -> None:
        self.reel.playing = False
        self.redraw()

    def action_play(self) -> None:
        if self.reel.position == self.reel.length:
            self.reel.seek(0)
        self.reel.playing = True
        self.redraw()

    def action_step(self, phases: int) -> None:
        self.reel.playing &= abs(phases) > 1
        if phases == 1:
            self.reel.step()
        else:
            self.reel.seek(self.reel.position + phases)
        self.redraw()

    def action_seek(self, share: float) -> None:
        self.reel.seek(round(share * self.reel.length))
        self.redraw()

    def action_speed(self, step: int) -> None:
        index = SPEEDS.index(self.reel.speed) + step
        self.reel.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, index))]
        self.redraw()

    def action_view(self) -> None:
        self.reel.look_through(cycle(self.reel.teams, self.reel.onlooker.team, 1))
        self.redraw()

    def action_pick(self, index: int) -> None:
        for contact in self.battle.view.contacts[index : index + 1]:
            self.advice.inspected = cell_of(contact.at)
        self.advice.redraw()

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        for index, unit in enumerate(self.battle.view.allies):
            if cell_of(unit.at) == event.cell:
                self.action_follow(index)


class ViewerApp(GameApp[None]):
    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self._replay = replay

    def on_mount(self) -> None:
        self.push_screen(ReplayScreen(self._replay), lambda _: self.exit())


def open_replay(app: App[Any], path: Path) -> None:
    """Shows a replay over whatever screen is up, or says why it cannot."""
    try:
        app.push_screen(ReplayScreen(read_replay(path)))
    except InputError as error:
        app.notify(str(error), severity="error", markup=False)
