"""The other side of a lesson or a mission. It does only what a drill says, so neither shifts."""

from collections.abc import Sequence

from msgspec.structs import replace

from brg_auto.bot import Bot
from brg_engine.geometry import RANGE, Point, bearing, center_of, distance
from brg_engine.types.orders import Order, Turn
from brg_engine.types.rules import Tactic
from brg_engine.types.scenario import Drill
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, View
from brg_maps.mission_file import Enemy

SPARRING = "sparring"  # as a side's bot

_NEAR = RANGE // 2


class SparringPartner(Bot):
    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self.drill = Drill()
        self._laps = 0  # posts reached
        self._set_out: tuple[Point, Point] | None = None  # its last drive, from and to

    def plan_motion(self, unit: Unit, view: View) -> Order:
        drill, enemy = self.drill, next((c.at for c in view.contacts if not c.age), None)
        goal = enemy if drill.chases else self._next_post(unit)
        if goal is None:
            turn = (Turn(bearing(unit.at, enemy)),) if enemy and drill.turns else ()
            return Order(unit.id, legs=turn, tactic=drill.tactic)
        tactic = drill.tactic if len(drill.posts) > 1 or drill.tactic is Tactic.SPRINT else None
        faced, self._set_out = enemy if drill.turns else None, (unit.at, goal)
        return Order(unit.id, self.legs_to(self.using(unit, tactic), goal, faced), tactic=tactic)

    def plan_fire(self, unit: Unit, view: View) -> Order:
        targets = [contact for contact in view.contacts if self.drill.fires and not contact.age]
        return Order(unit.id, shots=self.shots_at(unit, targets))

    def _next_post(self, unit: Unit) -> Point | None:
        """None once it stands at its only post, or as near as the learner lets it come."""
        posts = [center_of(cell) for cell in self.drill.posts]
        for _ in posts:
            post, last = posts[self._laps % len(posts)], self._set_out
            is_blocked = last and last[1] == post and distance(last[0], unit.at) < _NEAR
            if distance(unit.at, post) > _NEAR and not is_blocked:
                return post
            self._laps += 1
        return None


class DrilledSquad(Bot):
    """A mission's enemies. Each has a drill of its own, and minds the nearest unit that is seen."""

    def __init__(self, enemies: Sequence[Enemy], briefing: Briefing) -> None:
        super().__init__(briefing)
        self._crews = {str(n): (e, SparringPartner(briefing)) for n, e in enumerate(enemies, 1)}

    def plan_motion(self, unit: Unit, view: View) -> Order:
        partner, view = self._briefed(unit, view)
        if unit.run:  # an Aero can neither stand at a post nor turn on the spot
            places = (*(c.at for c in view.contacts), *map(center_of, partner.drill.posts))
            return Order(unit.id, self.legs_to(unit, (*places, self.middle)[0]))
        return partner.plan_motion(unit, view)

    def plan_fire(self, unit: Unit, view: View) -> Order | None:
        partner, view = self._briefed(unit, view)
        may_fire = unit.tactic is None or self.rules.tactics[unit.tactic].fires
        return partner.plan_fire(unit, view) if may_fire else None

    def _briefed(self, unit: Unit, view: View) -> tuple[SparringPartner, View]:
        """The unit's own partner, with its drill for this turn, and the view to give it."""
        (enemy, partner), live = self._crews[unit.id], (c for c in view.contacts if not c.age)
        seen = tuple(sorted(live, key=lambda contact: distance(unit.at, contact.at)))
        drives = view.turn > enemy.waits
        posts = tuple((post.x, post.y) for post in enemy.posts if drives)
        chases = enemy.chases and drives and bool(seen)
        partner.drill = Drill(posts, enemy.tactic, chases, enemy.turns, enemy.fires)
        partner.mind_gates(view)
        return partner, replace(view, contacts=seen)
