"""The other side of a lesson. It does only what the goal's drill says, so a lesson never shifts."""

from brg_auto.bot import Bot
from brg_engine.geometry import RANGE, Point, bearing, center_of, distance
from brg_engine.types.orders import Order, Turn
from brg_engine.types.scenario import Drill
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, View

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
        tactic = drill.tactic if len(drill.posts) > 1 else None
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
