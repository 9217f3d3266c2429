"""One match as the player lives it: views coming in, plans, and orders going out."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace

from brg_auto.auto import Auto
from brg_auto.commander.bot import Commander
from brg_engine.geometry import Cell, cell_of
from brg_engine.ground import ground_of
from brg_engine.modes import MODES
from brg_engine.sites import behind_gates
from brg_engine.types.events import Fired
from brg_engine.types.orders import Fly, Orders
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Phase, View
from brg_protocol.messages import Fault, Refused, Start, Status, Update
from brg_tui.map.marks import Mark
from brg_tui.model.company import Company
from brg_tui.model.fire_plan import FirePlan
from brg_tui.model.flight_plan import FlightPlan
from brg_tui.model.hints import hint_for
from brg_tui.model.motion_plan import Course, MotionPlan
from brg_tui.model.narration import Line, Narrator, Tone
from brg_tui.model.planner import Planner
from brg_tui.model.playback import Clip, Playback, wrecks_in
from brg_tui.model.standing import why_stuck
from brg_tui.preferences import Preferences
from brg_tui.words import capital

_LAST_MOMENT = 0.4  # seconds


class Battle:
    def __init__(
        self,
        start: Start,
        first: Update,
        submit: Callable[[View, Orders], None],
        company: Company,
        preferences: Preferences,
    ) -> None:
        self.briefing = start.briefing
        self.names = start.names
        self.spectator = start.spectator
        self.company = company
        self.preferences = preferences
        self.rules = start.briefing.rules
        self.ground = ground_of(start.briefing)
        self.view = first.view
        self.group: set[str] = set()  # the units of a squad that are being ordered together
        self.planner = Planner(self.ground, first.view, "", {}, self.group)
        self.playback = Playback()
        self.log: dict[int, list[Line]] = {}
        self.designs: dict[str, Design] = {}  # of every contact that was ever seen
        self.wrecks: set[Cell] = set()
        self.sealed: Orders | None = None
        self.awaited: tuple[int, ...] = ()
        self.deadline: float | None = None
        self.notice = ""
        self.hint = ""
        self.is_coached = False  # in a lesson, which gives its own advice
        self.flag: Cell | None = None  # a place that a lesson sends the player to
        self.overlay: dict[Cell, Mark] = {}  # that the viewer draws on the map
        self.has_objectives = MODES[start.briefing.mode].has_objectives
        self._hinted_on = 0
        self._submit = submit
        self._paused = False
        self.own = {unit.id for unit in first.view.units}
        self._narrator = Narrator(self.own, self.briefing.team)
        self._adviser = (Commander if self.has_objectives else Auto)(start.briefing)
        self._unseen: deque[Update] = deque()
        self._standing: dict[str, Course] = {}
        self._set_out: dict[str, Unit] = {}  # each unit as it was when its last move was sent
        self._sealed_goals: dict[str, Cell | None] = {}
        self._in_contact: set[str] = set()
        self._loads: dict[str, tuple[str, ...]] = {}
        self._show(first)

    @property
    def unit(self) -> Unit | None:
        """The unit being commanded or watched."""
        units = (*self.view.units, *self.view.allies)
        return next((unit for unit in units if unit.id == self.planner.selected), None)

    @property
    def side(self) -> int:
        """The team whose units have numbers."""
        friends = (unit for unit in (*self.view.units, *self.view.allies) if unit.id.isdigit())
        return next((unit.team for unit in friends), self.briefing.team)

    @property
    def is_watching(self) -> bool:
        return not self.view.units

    @property
    def is_committed(self) -> bool:
        """Whether what is planned is what the server has been sent."""
        if self.sealed is None or self._sealed_goals != self.planner.goals:
            return False  # without working out every unit's move
        return self.sealed == self.planner.orders

    @property
    def is_finished(self) -> bool:
        return self.view.result is not None and self.playback.clip is None

    @property
    def is_cruising(self) -> bool:
        """Standing orders run by themselves while every unit has one and all is quiet."""
        view = self.view
        return (
            view.phase is Phase.MOTION
            and self.sealed is None
            and bool(view.units)
            and all(unit.id in self._standing for unit in view.units)
            and not self._in_contact
            and not any(unit.rally and unit.entered == view.turn - 1 for unit in view.units)
            and not any(isinstance(event, Fired) for event in view.events)
            and (view.field is None or view.field.starts_in > 0)
        )

    def hear(self, news: Update | Status | Refused) -> None:
        paused, self._paused = (
            self._paused,
            isinstance(news, Refused) and news.fault is Fault.STORAGE,
        )
        if isinstance(news, Refused):
            self.notice = f"{capital(news.reason)}."
            if news.fault in (Fault.ILLEGAL, Fault.MALFORMED):
                self.sealed = None
        elif isinstance(news, Status):
            self.notice = "" if paused else self.notice
            self._note(news)
        elif self.is_watching:  # bots do not wait for a watcher, so their phases are paced here
            self._unseen.append(news)
        else:
            self._advance(news)

    def tick(self, seconds: float) -> bool:
        """Lets time pass. Returns whether anything changed."""
        if self._is_last_moment():
            self.commit()
        elif self.playback.clip:
            speed = self.preferences.animation
            self.playback.advance(seconds * speed if speed else math.inf)
        elif self._unseen:
            self._advance(self._unseen.popleft())
        elif self.is_cruising:
            self.commit()
        else:
            return False
        return True

    def interrupt(self) -> None:
        """The player has taken the controls: playback ends, and standing orders wait for Enter."""
        self.notice = ""
        if self.view.phase is Phase.MOTION:
            self._standing = {}
        if not self.is_watching:
            self.playback.skip()

    def cancel_standing_orders(self) -> None:
        self._standing = {}
        if self.view.phase is Phase.MOTION:
            self.planner = Planner(self.ground, self.view, self.planner.selected, {}, self.group)

    def commit(self) -> None:
        if self.view.phase is Phase.MOTION:
            self._standing = self.planner.standing_orders()
            self._set_out = {unit.id: unit for unit in self.view.units}
        self.sealed, self._sealed_goals = self.planner.orders, self.planner.goals
        self._submit(self.view, self.sealed)

    def catch_up(self) -> None:
        while self._unseen:
            self._advance(self._unseen.popleft())
        self.playback.skip()

    def rewind(self, updates: Iterable[Update]) -> None:
        """Forgets the match, and reads it again up to the last of these. For a replay."""
        self.log, self.designs, self.wrecks, self._narrator = {}, {}, set(), Narrator(set(), None)
        self._unseen.clear()
        self.playback = Playback()
        for update in updates:
            self._show(update)

    def propose(self) -> None:
        """Plans what Auto would do with the selected unit."""
        if isinstance(plan := self.planner.plan, MotionPlan):
            order = self._adviser.plan_motion(plan.unit, self.view)
            self.planner.change(replace(plan.blank(), proposal=order))
        elif isinstance(plan, FlightPlan):
            order = self._adviser.plan_motion(plan.unit, self.view)
            leg = next(leg for leg in order.legs if isinstance(leg, Fly))
            self.planner.change(replace(plan, leg=leg, reason=order.reason))

    def loads_of(self, unit: Unit) -> tuple[str, ...]:
        """What its hardpoints are to be fitted with at the next resupply."""
        return self._loads.get(unit.id) or tuple(point.next_load for point in unit.hardpoints)

    def choose_loads(self, unit: Unit, loads: tuple[str, ...]) -> None:
        """The choice goes with every motion order from now on, so a missed clock cannot lose it."""
        self._loads[unit.id] = loads
        self.planner.touched = True

    def _is_last_moment(self) -> bool:
        """A plan that the player has worked on is sent before the clock can throw it away."""
        if self.deadline is None or not self.planner.touched or self.is_committed or self.notice:
            return False
        return self.deadline - time.monotonic() < _LAST_MOMENT

    def _advance(self, update: Update) -> None:
        before = self.view
        if self.sealed is None and before.units and self.deadline is not None:
            held = "position" if before.phase is Phase.MOTION else "fire"
            self._write(
                before.turn, Line(f"Out of time: you held {held}.", Tone.BAD, "out of time")
            )
        self.playback.add(Clip(before, update.view))
        self._show(update)

    def _show(self, update: Update) -> None:
        view = self.view = update.view
        self.sealed, self.notice = None, ""
        self.own.update(unit.id for unit in view.units)
        self._note(update.status)
        self.designs |= {c.id: c.sighting.design for c in view.contacts if c.sighting}
        if view.board and view.phase is Phase.MOTION:  # where units return, wrecks would pile up
            self.wrecks = set()
        self.wrecks |= {cell_of(wreck.at) for wreck in wrecks_in(view)}
        resolved = max(1, view.turn - (view.phase is Phase.MOTION))
        for line in self._narrator.tell(view):
            self._write(resolved, line)
        in_contact = {contact.id for contact in view.contacts if not contact.age}
        if in_contact - self._in_contact and not self.has_objectives:
            self._standing = {}
        if view.board:
            self.ground = behind_gates(self.ground, view.board.sites)
            self._follow_rallies()
        self._in_contact = in_contact
        self.planner = Planner(self.ground, view, self.planner.selected, self._standing, self.group)
        if view.phase is Phase.MOTION:
            self.planner.loads = self._loads
            self._end_stuck_orders(resolved)
        self._offer_hint()
        if isinstance(plan := self.planner.plan, FirePlan) and not self.planner.has_shot:
            if obstacle := plan.obstacle():
                self._write(view.turn, Line(f"{obstacle}.", Tone.PLAIN, obstacle))
            self.commit()

    def _follow_rallies(self) -> None:
        """A unit that returns has its rally order as a standing order, and no older one."""
        for unit in self.view.units:
            if self.view.phase is Phase.MOTION and 0 < unit.entered == self.view.turn - 1:
                self._standing.pop(unit.id, None)
                self._set_out.pop(unit.id, None)
                if unit.rally:
                    self._standing[unit.id] = Course(cell_of(unit.rally), cell_of(unit.rally))

    def _end_stuck_orders(self, turn: int) -> None:
        planner, set_out, self._set_out = self.planner, self._set_out, {}
        for unit, plan in planner.moves.items():
            if reason := why_stuck(plan, set_out.get(unit), self.view):
                del self._standing[unit]
                planner.plans[unit] = plan.blank()
                self.notice = f"{unit}'s order to {plan.goal} has ended: {reason}."
                self._write(turn, Line(self.notice, Tone.BAD, f"{unit}'s order ended"))
                planner.select(unit)

    def _offer_hint(self) -> None:
        """A hint stays up through the next move, which is when the player can act on it."""
        turn = self.view.turn + (self.view.phase is Phase.FIRE)
        if not self.is_coached and (turn > self._hinted_on or not self.hint):
            self.hint = hint_for(self.view, self.rules, self.preferences)
            self._hinted_on = turn

    def _note(self, status: Status) -> None:
        if (status.turn, status.phase) == (self.view.turn, self.view.phase):
            self.awaited = status.awaited
            left = status.milliseconds
            self.deadline = None if left is None else time.monotonic() + left / 1000

    def _write(self, turn: int, line: Line) -> None:
        self.log.setdefault(turn, []).append(line)
