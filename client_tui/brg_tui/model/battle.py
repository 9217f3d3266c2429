"""One match as the player lives it: views come in, time passes, and orders go out."""

import time
from collections import deque
from collections.abc import Callable, Iterable

from brg_auto.auto import Auto
from brg_auto.commander.bot import Commander
from brg_engine.geometry import Cell, distance
from brg_engine.labels import is_friend
from brg_engine.modes import MODES
from brg_engine.rulebook.ground import ground_of
from brg_engine.rulebook.sites import behind_gates
from brg_engine.types.orders import Orders
from brg_engine.types.units import Item, Unit
from brg_engine.types.views import Phase, View
from brg_protocol.commands import Say
from brg_protocol.messages import Fault, Refused, Remark, Start, Status, Update
from brg_tui.model.choices import cycle
from brg_tui.model.enemies import Enemies
from brg_tui.model.history import History, Line, Tone, last_resolved
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.plans.planner import Plan, Planner
from brg_tui.model.plans.standing import StandingOrders
from brg_tui.model.playback import Clip, Playback
from brg_tui.model.players import Players
from brg_tui.model.shading import Shading, shading_for
from brg_tui.model.words import capital

_LAST_MOMENT = 0.4  # seconds


class Battle:
    """`history` has what happened, `playback` shows it, and `planner` has what is to be done.

    `enemies` has what is known and supposed about the other side.
    """

    def __init__(
        self,
        start: Start,
        first: Update,
        submit: Callable[[View, Orders], None] = lambda *_: None,
        players: Players | None = None,
    ) -> None:
        self.briefing = start.briefing
        self._first_names = start.names
        self.spectator = start.spectator
        self.players = players or Players(lambda _: None, solo=True)
        self.rules = start.briefing.rules
        self.has_objectives = MODES[start.briefing.mode].has_objectives
        self.ground = ground_of(start.briefing)
        self.view = first.view
        self.history = History(start.briefing.team, self.rules.gauntlet.stay)
        self.playback = Playback()
        self.planner = Planner(self.ground, first.view, {}, None)
        self.enemies = Enemies(start.briefing, self.ground, first.view, {})
        self.adviser = (Commander if self.has_objectives else Auto)(start.briefing)
        self.sealed: Orders | None = None
        self.awaited: tuple[int, ...] = ()
        self.deadline: float | None = None
        self.notice = ""
        self.shows_danger = False
        self.is_coached = False  # in a lesson, which gives its own advice
        self.flag: Cell | None = None  # a place that a lesson sends the player to
        self._submit = submit
        self._paused = False
        self._unseen: deque[Update] = deque()
        self._standing = StandingOrders(end_at_contact=not self.has_objectives)
        self._sealed_goals: dict[str, Cell | None] = {}
        self._show(first)

    @property
    def names(self) -> tuple[str, ...]:
        """By seat, as they are now: a seat can change hands."""
        roster, first = self.players.roster, self._first_names
        now = tuple(player.name for player in roster.players) if roster and roster.begun else ()
        return now if len(now) == len(first) else first

    @property
    def is_idle(self) -> bool:
        """A bot has the seat. Nothing may be sent meanwhile, or the server would give it back."""
        return self.players.is_idle and self.view.result is None

    @property
    def unit(self) -> Unit | None:
        """The unit being commanded or watched."""
        units = (*self.view.units, *self.view.allies)
        return next((unit for unit in units if unit.id == self.planner.selected), None)

    @property
    def steered(self) -> Plan | None:
        """The plan that the keys change: a selected enemy's, or else the player's own."""
        return self.enemies.plan or self.planner.plan

    @property
    def shading(self) -> Shading | None:
        """The danger that the map is shaded by. A selected enemy shows its own reach instead."""
        plan = self.planner.plan
        if self.shows_danger and isinstance(plan, MotionPlan) and not self.enemies.selected:
            return shading_for(plan, self.enemies)
        return None

    @property
    def side(self) -> int:
        """The team whose units have numbers."""
        friends = (unit for unit in (*self.view.units, *self.view.allies) if is_friend(unit.id))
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
        return self.sealed is None and not self.is_idle and self._standing.can_run(self.view)

    def person_in(self, unit: Unit) -> str | None:
        """The name of the other person who commands it. Contacts have no seat, and so no name."""
        roster = self.players.roster
        player = dict(enumerate(roster.players)).get(unit.seat) if roster else None
        return player.name if player and not player.bot and unit not in self.view.units else None

    def hear(self, news: Update | Status | Refused) -> None:
        paused = self._paused
        self._paused = isinstance(news, Refused) and news.fault is Fault.STORAGE
        if isinstance(news, Refused) and news.fault is Fault.DENIED and news.order is None:
            self.players.hear(Remark(0, None, capital(news.reason)))  # it outlasts the phase there
        elif isinstance(news, Refused):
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
            self.playback.advance(seconds)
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
            self._standing.courses = {}
        if not self.is_watching:
            self.playback.skip()

    def consider(self, step: int) -> None:
        """Selects each enemy in turn, the nearest first, and then the player's own unit again."""
        if isinstance(plan := self.planner.plan, MotionPlan):
            known, at = self.enemies.known, plan.unit.at
            names = sorted(self.enemies.movable, key=lambda name: distance(at, known[name].unit.at))
            self.enemies.select(cycle([None, *names], self.enemies.selected, step), plan.track.at)

    def name_target(self) -> None:
        """Names the fire target or, while moving, each enemy in turn. The team hears at once."""
        planner, plan = self.planner, self.planner.plan
        live = [contact.id for contact in self.view.contacts if not contact.age]
        if isinstance(plan, FirePlan) and plan.target:
            planner.focus_on(plan.target)
        elif live:
            planner.team_target = cycle(live, planner.team_target or self.view.team_target or "", 1)
        if planner.team_target and not self.players.solo:
            self.players.command(Say(f"Team target: {planner.team_target}", team_only=True))
        planner.touched = True

    def use_item(self) -> None:
        item = self.unit and self.unit.item
        if not item:
            self.notice = "This unit has no item. A crate (??) gives one."
        elif (item is Item.STRIKE) == (self.view.phase is Phase.MOTION):
            self.notice = f"A {item} is used when {'firing' if item is Item.STRIKE else 'moving'}."
        else:
            self.planner.toggle_item()

    def cancel_standing_orders(self) -> None:
        self._standing.courses = {}
        if self.view.phase is Phase.MOTION:
            self.planner = Planner(self.ground, self.view, {}, self.planner)

    def come_back(self) -> None:
        """Takes the seat back. The bot has driven elsewhere, so standing orders are dropped."""
        self.players.come_back()
        self.cancel_standing_orders()
        self._pass_if_no_shot()

    def commit(self) -> None:
        if self.view.phase is Phase.MOTION:
            self._standing.set_out(self.planner.moves.values())
        self.sealed, self._sealed_goals = self.planner.orders, self.planner.goals
        self._submit(self.view, self.sealed)

    def catch_up(self) -> None:
        while self._unseen:
            self._advance(self._unseen.popleft())
        self.playback.skip()

    def rewind(self, updates: Iterable[Update]) -> None:
        """Forgets the match, and reads it again up to the last of these. For a replay."""
        self.history, self.playback = History(None, self.rules.gauntlet.stay), Playback()
        self._unseen.clear()
        for update in updates:
            self._show(update)

    def _is_last_moment(self) -> bool:
        """A plan that the player has worked on is sent before the clock can throw it away."""
        if self.deadline is None or not self.planner.touched or self.is_committed or self.notice:
            return False
        is_running = not (self.is_idle or self.players.is_paused)
        return is_running and self.deadline - time.monotonic() < _LAST_MOMENT

    def _advance(self, update: Update) -> None:
        before, result = self.view, update.view.result
        was_asked = before.units and not self.is_idle and not (result and result.stoppage)
        if self.sealed is None and was_asked and self.deadline is not None:
            held = "position" if before.phase is Phase.MOTION else "fire"
            line = Line(f"Out of time: you held {held}.", Tone.BAD, "out of time")
            self.history.write(before.turn, line)
        if not (result and result.stoppage):  # nothing was played
            self.playback.add(Clip(before, update.view))
        self._show(update)

    def _show(self, update: Update) -> None:
        view = self.view = update.view
        self.sealed, self.notice = None, ""
        self._note(update.status)
        self.history.add(view)
        self._standing.follow(view)
        if view.board:
            self.ground = behind_gates(self.ground, view.board.sites)
        self.planner = Planner(self.ground, view, self._standing.courses, self.planner)
        self.enemies = Enemies(self.briefing, self.ground, view, self.history.designs)
        if not self.is_idle:
            self._end_stuck_orders()
            self._pass_if_no_shot()

    def _pass_if_no_shot(self) -> None:
        if isinstance(plan := self.planner.plan, FirePlan) and not self.planner.has_shot:
            if obstacle := plan.obstacle():
                self.history.write(self.view.turn, Line(f"{obstacle}.", Tone.PLAIN, obstacle))
            self.commit()

    def _end_stuck_orders(self) -> None:
        for unit, plan in self.planner.moves.items():
            if reason := self._standing.end_if_stuck(plan, self.view):
                self.planner.plans[unit] = plan.blank()
                self.planner.select(unit)
                self.notice = f"{unit}'s order to {plan.goal} has ended: {reason}."
                line = Line(self.notice, Tone.BAD, f"{unit}'s order ended")
                self.history.write(last_resolved(self.view), line)

    def _note(self, status: Status) -> None:
        if (status.turn, status.phase) == (self.view.turn, self.view.phase):
            self.awaited = status.awaited
            left = status.milliseconds
            self.deadline = None if left is None else time.monotonic() + left / 1000
