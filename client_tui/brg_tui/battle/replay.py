"""The replay viewer: its keys, its header and timeline, and Commander's waypoint network."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import App
from textual.binding import Binding

from brg_auto.commander.plan import Plan
from brg_auto.tuning import CommanderTuning
from brg_engine.errors import InputError
from brg_engine.geometry import cell_of
from brg_engine.modes import MODES
from brg_engine.rulebook.ground import Ground
from brg_engine.text import printable
from brg_engine.types.views import Briefing, View
from brg_protocol.replay import Replay, read_replay
from brg_tui.battle.faults import FaultsScreen
from brg_tui.battle.map_screen import MapScreen
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import FAINT, FRIEND, PRIZE, STRONG, WARN
from brg_tui.look.palette import Ink
from brg_tui.map.backdrop import Overlay
from brg_tui.map.picture import Mark, Picture
from brg_tui.map.widgets import MapView
from brg_tui.model.choices import cycle, nudge
from brg_tui.model.controls import with_stoppage
from brg_tui.model.replay import SPEEDS, ReplayPosition
from brg_tui.panels.advice import AdvicePanel
from brg_tui.panels.header import Header, standing
from brg_tui.panels.panel import ADVICE_WIDTH, clickable, dotted, fitted

_LEAP = 10  # phases
_BAR = 76
_POINT = "*"
_FAULT = "!"


class ReplayScreen(MapScreen):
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
        Binding("d", "turning_point", show=False),  # the line under the timeline names it
        Binding("f", "faults", show=False),  # and this one
        Binding("v", "view", "View"),
        Binding("w", "network", "Net"),
        Binding("z", "zoom", "Zoom"),
        Binding("l", "log", "Log"),
        back(),
    ]

    def __init__(self, replay: Replay, *, at_turning_point: bool = False) -> None:
        self.position = ReplayPosition(replay)
        if at_turning_point:
            self.position.pause_at_turning_point()
        self._was_playing = self.position.playing
        self._overlaid: object = None  # the moment that the network was drawn for; None when off
        super().__init__(
            self.position.battle, ReplayHeader(self.position), ReasonsPanel(self.position)
        )

    def elapse(self, seconds: float) -> bool:
        return self.is_active and self.position.tick(seconds)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("pause", "play"):
            return self.position.playing == (action == "pause")
        return action != "network" or MODES[self.battle.briefing.mode].has_objectives

    def redraw(self) -> None:
        position, battle = self.position, self.battle
        moment = (position.played, position.onlooker.team, battle.planner.selected)
        if self._overlaid not in (None, moment):
            self._overlaid, self.overlay = (
                moment,
                _network_marks(battle.ground, *position.team_view()),
            )
        if position.playing != self._was_playing:
            self._was_playing = position.playing
            self.refresh_bindings()
        super().redraw()

    def action_network(self) -> None:
        self._overlaid, self.overlay = () if self._overlaid is None else None, ()
        self.redraw()

    def action_pause(self) -> None:
        self.position.playing = False
        self.redraw()

    def action_play(self) -> None:
        if self.position.played == self.position.length:
            self.position.seek(0)
        self.position.playing = True
        self.redraw()

    def action_step(self, phases: int) -> None:
        self.position.playing &= abs(phases) > 1
        if phases == 1:
            self.position.step()
        else:
            self.position.seek(self.position.played + phases)
        self.redraw()

    def action_seek(self, share: float) -> None:
        self.position.seek(round(share * self.position.length))
        self.redraw()

    def action_turning_point(self) -> None:
        self.position.pause_at_turning_point()
        self.redraw()

    def action_faults(self) -> None:
        if self.position.faulty:
            self.position.pause_at_fault()
            self.app.push_screen(FaultsScreen(self.position, self.redraw))

    def action_speed(self, step: int) -> None:
        self.position.speed = nudge(SPEEDS, self.position.speed, step)
        self.redraw()

    def action_view(self) -> None:
        self.position.look_through(cycle(self.position.teams, self.position.onlooker.team, 1))
        self.redraw()

    def action_pick(self, index: int) -> None:
        for contact in self.battle.view.contacts[index : index + 1]:
            self.advice.inspected = cell_of(contact.at)
        self.advice.redraw()

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        for index, unit in enumerate(self.battle.view.allies):
            if cell_of(unit.at) == event.cell:
                self.action_follow(index)


def open_replay(app: App[Any], path: Path) -> None:
    """Shows a replay over whatever screen is up, or says why it cannot."""
    try:
        app.push_screen(ReplayScreen(read_replay(path)))
    except InputError as error:
        app.notify(str(error), severity="error", markup=False)


class ReplayHeader(Header):
    def __init__(self, position: ReplayPosition) -> None:
        super().__init__(position.battle)
        self._position = position

    def notes(self) -> Iterator[Text]:
        position, result = self._position, self._position.battle.view.result
        team = position.onlooker.team
        yield Text(f"team {team}'s view" if team else "everything")
        if result:
            outcome = f"team {result.winner} wins" if result.winner else "a draw"
            yield Text(with_stoppage(outcome, result.stoppage), STRONG)
        elif position.played == position.length:
            yield Text("the match was left here", WARN)
        else:
            yield Text(
                f"{'playing' if position.playing else 'paused'} at {position.speed:g}×", WARN
            )
        if (drop := self.battle.view.drop) and not result:
            yield Text(f"▼ drop in {drop.lands_in}" if drop.lands_in else "▼ drop now", PRIZE)
        if board := self.battle.view.board:
            yield next(standing(self.battle.briefing, board, self.battle.side))


class ReasonsPanel(AdvicePanel):
    def __init__(self, position: ReplayPosition) -> None:
        super().__init__(position.battle)
        self._position = position

    def plan(self) -> Iterator[Text]:
        position, selected = self._position, self.battle.planner.selected
        yield Text().join(self._timeline())
        reasons, tactics = position.reasons(), position.tactics()
        for unit, tactic in tactics.items():
            reasons[unit] = f"[{tactic}] {reasons.get(unit, '')}".rstrip()
        own = reasons.pop(selected, None)
        lead = Text.assemble(("Last orders", FAINT)) if own or reasons else Text()
        if faults := position.faults():
            told = "; ".join(f"{name} held: {fault.reason}" for name, fault in faults)
            yield clickable(Text(printable(told, "?"), WARN), "faults")
            reasons |= {selected: own} if own else {}
        else:
            yield dotted(lead, Text.assemble((f"{selected}: ", STRONG), own)) if own else lead
        others = (Text.assemble((f"{unit}: {reason}", FAINT)) for unit, reason in reasons.items())
        yield fitted(Text(), others, ADVICE_WIDTH)

    def lines(self) -> Iterator[Text]:
        """The last line tells of the turning point while that turn plays, or if it is free."""
        *lines, last = super().lines()
        yield from lines
        point = self._position.turning_point
        if point and point.turn == self._position.turn and not self.inspected:
            yield Text.assemble((f"{point.headline}: ", f"bold {WARN}"), f"{point.what}.")
        elif last and (self.inspected or not self._position.faults()):
            yield last
        else:
            yield fitted(Text(), self._hints(), ADVICE_WIDTH)

    def _hints(self) -> Iterator[Text]:
        position = self._position
        if count := len(position.faulty):
            is_here = bool(position.faults())
            what = "shows this fault in full" if is_here else f"{count} fault{'s' * (count > 1)}"
            hint = Text.assemble(("f", f"bold {WARN}"), (f" {_FAULT} {what}", FAINT))
            yield clickable(hint, "faults")
        if point := position.turning_point:
            hint = Text.assemble(("d", f"bold {WARN}"), (f" {_POINT} {point.headline}", FAINT))
            yield clickable(hint, "turning_point")

    def _timeline(self) -> Iterator[Text]:
        position, point = self._position, self._position.turning_point
        length = max(1, position.length)
        played = _BAR * position.played // length
        marked = _BAR * position.start_of(point.turn) // length if point else None
        faults = {min(_BAR - 1, _BAR * at // length): at for at in position.faulty}
        for n in range(_BAR):
            if n == marked:
                yield clickable(Text(_POINT, f"bold {WARN}"), "turning_point")
            elif n in faults:
                mark = Text(_FAULT, FRIEND if n <= played else FAINT)
                yield clickable(mark, f"seek({faults[n] / length})")
            else:
                piece = Text("━", FRIEND) if n < played else Text("─", FAINT)
                yield clickable(piece, f"seek({n / (_BAR - 1)})")


def _network_marks(ground: Ground, briefing: Briefing, view: View) -> Overlay:
    """Each waypoint shows its priority in hundredths. An important one's is above its place."""
    if view.board is None:
        return ()
    plan = Plan(ground, briefing, view, CommanderTuning())
    network, picture = plan.network, Picture(ground, None, None)
    for here, links in enumerate(network.links):
        for there in links:
            if there > here or (here, there) in network.crossings:
                picture.draw_line(network.points[here], network.points[there], Mark("·", Ink.PATH))
    for index, priority in enumerate(plan.priorities()):
        (x, y), important = cell_of(network.points[index]), index < network.important
        text = f"{min(99, round(100 * priority)):02}"
        picture.marks[x, y - 2 * important] = Mark(text, Ink.TARGET if important else Ink.GHOST)
    sites = {cell_of(site.at) for site in view.board.sites}
    return [(cell, mark) for cell, mark in picture.marks.items() if cell not in sites]
