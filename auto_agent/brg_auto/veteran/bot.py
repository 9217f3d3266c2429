"""Veteran: tries a few dozen moves against where it expects every enemy to be."""

from mypy_extensions import mypyc_attr

from brg_auto.bot import Bot
from brg_auto.skills.pilot import without_stalling
from brg_auto.skills.routes import study_all
from brg_auto.skills.targeting import firing_at, loads_after_sighting, main_weapon, nearest_first
from brg_auto.tuning import VeteranTuning
from brg_auto.veteran.appraisal import Appraiser, Outlook, Post, Situation, Verdict
from brg_auto.veteran.enemies import Enemies, Enemy
from brg_auto.veteran.fire_control import share_out
from brg_auto.veteran.habits import Choice
from brg_auto.veteran.moves import moves
from brg_auto.veteran.positioning import Positioning, Search
from brg_engine.geometry import Point, distance
from brg_engine.rulebook.tactics import tactics_for, with_tactic
from brg_engine.types.orders import Order, Shot
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, Phase, View

_MOST_ENEMIES = 6  # the nearest, for each unit
_FINALISTS = 5  # moves whose every last turn is tried


@mypyc_attr(allow_interpreted_subclasses=True)
class Veteran(Bot):
    def __init__(self, briefing: Briefing, tuning: VeteranTuning | None = None) -> None:
        super().__init__(briefing)
        study_all(self._ground)
        tuning = tuning or VeteranTuning()
        self._tuning = tuning.for_tactics() if self.rules.tactics else tuning
        self._known = Enemies(self._ground, self._tuning)
        self._search = Search(self._ground, briefing.team)
        self._studied: View | None = None
        self._expected: list[Enemy] = []
        self._shots: dict[str, list[Shot]] = {}
        self._saw_aero_on = 0

    def plan_motion(self, unit: Unit, view: View) -> Order:
        self._study(view)
        if unit.run:
            return self._fly(unit, view)
        tuning, ground = self._tuning, self._ground
        enemies = sorted(self._expected, key=lambda enemy: distance(unit.at, enemy.contact.at))
        del enemies[_MOST_ENEMIES:]
        friends = [u for u in (*view.units, *view.allies) if u.id != unit.id and u.is_tank]
        patience = 1 / (1 + tuning.boldness * (view.turn - self._known.last_hit_on))
        guns, post = self._known.firepower(unit), self._post_of(unit, view)
        situation = Situation(
            ground, unit, guns, enemies, friends, tuning, self._known.tactic_tuning, patience
        )
        appraiser = Appraiser(situation)
        positioning = Positioning(situation, view, self._search.goal, post)

        ranked: list[tuple[float, float, Outlook]] = []
        for tactic in self._choices(unit):
            ready = with_tactic(self.rules, unit, tactic)
            for track in moves(ground, ready, positioning.front, positioning.route, bool(enemies)):
                outlook, placing = appraiser.outlook(track, tactic), positioning.worth(track)
                worth = appraiser.verdict(outlook, positioning.front, False).worth
                ranked.append((worth + placing, placing, outlook))
        ranked.sort(key=lambda row: -row[0])
        finalists = [
            (appraiser.verdict(outlook, positioning.front, True), placing, outlook)
            for _, placing, outlook in ranked[:_FINALISTS]
        ]
        verdict, _, outlook = max(finalists, key=lambda row: row[0].worth + row[1])
        track = outlook.track
        track.turn(verdict.heading)
        loads = loads_after_sighting(self.rules, unit, view, self._saw_aero_on)
        reason = post.why if post else _reason(verdict, positioning, track.at)
        return Order(unit.id, tuple(track.legs), loads=loads, reason=reason, tactic=outlook.tactic)

    def _choices(self, unit: Unit) -> list[Choice]:
        """None is a move with no tactic."""
        can_watch = self._known.firepower(unit).can_watch
        tactics = tactics_for(self.rules, unit)
        return [None, *[t for t in tactics if can_watch or not self.rules.tactics[t].cone]]

    def _post_of(self, unit: Unit, view: View) -> Post | None:
        """Veteran has none: it goes where the enemy is."""
        return None

    def plan_fire(self, unit: Unit, view: View) -> Order:
        self._study(view)
        shots = without_stalling(self.rules, unit, tuple(self._shots.get(unit.id, ())))
        return Order(unit.id, shots=shots, reason=firing_at(shots))

    def _study(self, view: View) -> None:
        """The work that a squad's units share."""
        if view is self._studied:
            return
        self._studied = view
        self.mind_gates(view)
        self._known.observe(view)
        if any(contact.altitude and not contact.age for contact in view.contacts):
            self._saw_aero_on = view.turn
        if view.phase is Phase.MOTION:
            self._expected = self._known.expected(view)
            self._search.update(view)
        else:
            self._shots = share_out(self.rules, view, self._known, self._tuning)

    def _fly(self, unit: Unit, view: View) -> Order:
        live = nearest_first(unit, [contact for contact in view.contacts if not contact.age])
        target = next((c for c in live if c.id == view.team_target), live[0] if live else None)
        unfit = None if main_weapon(self.rules, unit) else "out of ammunition"
        return self._pilot.plan(unit, view, target, unfit)


def _reason(verdict: Verdict, positioning: Positioning, at: Point) -> str:
    if verdict.target:
        return f"lining up on {verdict.target}, risking {verdict.danger:.0f}"
    if positioning.enemy is None:
        return "searching with the team"
    name = positioning.enemy.contact.id
    return f"closing on {name}" if positioning.is_nearer(at) else f"keeping clear of {name}"
