"""One Aero's move as the player plans it: a speed, a turn and a climb."""

from dataclasses import dataclass, replace
from functools import cached_property

from brg_auto.skills.pilot import line_after
from brg_auto.skills.targeting import expected_damage
from brg_engine.geometry import RANGE, Point, bearing, swing
from brg_engine.rulebook.flight import Flight, closest_pass, flown, fly, sharpest_turn
from brg_engine.rulebook.ground import Ground
from brg_engine.types.lines import Line
from brg_engine.types.orders import Fly, Order
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, View

_TURN_STEP = 10  # degrees
_SPEED_STEP = 2 * RANGE


@dataclass(frozen=True)
class FlightPlan:
    ground: Ground
    unit: Unit
    leg: Fly | None = None  # None is straight and level
    reason: str = ""  # the pilot's, if this is its proposal
    quarry: str = ""  # the enemy that it was last lined up on

    @cached_property
    def flight(self) -> Flight:
        return fly(self.ground, self.unit, self.leg)

    @property
    def order(self) -> Order:
        return Order(self.unit.id, legs=(self.flight.leg,), reason=self.reason)

    @cached_property
    def moved_unit(self) -> Unit:
        return flown(self.ground.rules, self.unit, self.flight)

    def blank(self) -> "FlightPlan":
        return FlightPlan(self.ground, self.unit)

    def steered(self, turn: int = 0, speed: int = 0, climb: int = 0) -> "FlightPlan":
        """Steps on from what would really be flown, so that no key press is stored up unseen."""
        flown_leg, asked_climb = self.flight.leg, self.leg.climb if self.leg else 0
        leg = Fly(
            max(0, flown_leg.speed + speed * _SPEED_STEP),
            max(-180, min(180, flown_leg.turn + turn * _TURN_STEP)),
            flown_leg.climb + climb * RANGE if climb else asked_climb,
        )
        return replace(self, leg=leg, reason="", quarry="" if turn else self.quarry)

    def toward(self, point: Point) -> "FlightPlan":
        """At the same speed, the turn that passes nearest to the point."""
        speed, climb = self.flight.leg.speed, self.leg.climb if self.leg else 0
        most = sharpest_turn(self.ground.rules, speed)

        def miss(turn: int) -> tuple[int, int]:
            flight = fly(self.ground, self.unit, Fly(speed, turn, climb))
            off_nose = abs(swing(flight.heading, bearing(flight.at, point)))
            nearest = closest_pass(flight.at, tuple((x, y, 0) for x, y, _ in flight.run), point, ())
            return (nearest.apart if nearest.piece else 2**30), off_nose

        turn = min((*range(-most, most, 2), most), key=miss)
        return replace(self, leg=Fly(speed, turn, climb), reason="", quarry="")

    def lined_up(self, enemy: Contact) -> "FlightPlan":
        return replace(self.toward(enemy.at), quarry=enemy.id)

    def attack_run(self, view: View) -> tuple[Contact, Line] | None:
        """Its quarry, or the enemy that it could hurt most, or the one that it passes nearest."""
        rules, unit = self.ground.rules, self.moved_unit
        runs = [(c, line_after(self.ground, unit, c)) for c in view.contacts if not c.age]
        return max(
            runs,
            key=lambda run: (
                run[0].id == self.quarry,
                expected_damage(rules, unit, run[1]),
                -run[1].apart,
            ),
            default=None,
        )
