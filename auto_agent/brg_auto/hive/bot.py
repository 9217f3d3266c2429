"""Steers each drone by its wave's genome, from the same view as any bot."""

from brg_auto.auto import Auto
from brg_auto.skills.steering import Steering
from brg_engine.geometry import RANGE, advance, bearing, distance
from brg_engine.rulebook.drones import entry_edge
from brg_engine.types.gauntlet import Aim, Behavior, DroneGenome, Move
from brg_engine.types.orders import Order
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, View

_VEER = {Move.LEFT: -45, Move.RIGHT: 45}  # degrees
_FAR = 1000 * RANGE


class Hive(Auto):
    """Any unit that is not a drone, it plays as Auto."""

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._waves = briefing.gauntlet.waves if briefing.gauntlet else ()
        self._advance = entry_edge(briefing.map)[1]
        self._courses: dict[tuple[str, int], int] = {}  # by a drone's id and its launch

    def plan_motion(self, unit: Unit, view: View) -> Order:
        genome = self._waves[unit.wave - 1].genome if unit.wave else None
        if genome is None:
            return super().plan_motion(unit, view)
        behavior = behavior_at(genome, view.turn - unit.entered - 1)
        player = min(view.contacts, key=lambda c: (c.age, distance(unit.at, c.at)), default=None)
        course = self._courses.get((unit.id, unit.entered), unit.heading)
        if behavior.move is Move.TOWARD and player:
            course = bearing(unit.at, player.at)
        course = self._courses[unit.id, unit.entered] = course + _VEER.get(behavior.move, 0)
        facing = {
            Aim.AHEAD: None,
            Aim.ADVANCE: advance(unit.at, self._advance, _FAR),
            Aim.PLAYER: player.at if player else None,
        }[behavior.aim]
        track = Steering(self._ground, unit, facing).toward(course % 360, unit.mobility)
        return Order(unit.id, tuple(track.legs), reason=f"{behavior.move}, aiming {behavior.aim}")

    def _why_unfit(self, unit: Unit) -> str | None:
        return None if unit.wave else super()._why_unfit(unit)


def behavior_at(genome: DroneGenome, age: int) -> Behavior:
    """The list begins again when it runs out."""
    age %= sum(behavior.turns for behavior in genome.behaviors)
    for behavior in genome.behaviors:
        if (age := age - behavior.turns) < 0:
            break
    return behavior
