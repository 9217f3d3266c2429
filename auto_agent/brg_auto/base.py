"""The class that the stock bots and users' bots are built on. Its methods are public."""

from collections.abc import Iterable
from random import Random

from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from brg_auto.pilot import Pilot, without_stalling
from brg_auto.routes import drive_route, routes_to, study
from brg_auto.steering import Steering
from brg_auto.targeting import hit_chance, volley
from brg_auto.tuning import Tuning
from brg_engine.driving import Track, follow
from brg_engine.flight import flown, fly
from brg_engine.geometry import Point, bearing, cell_of, distance
from brg_engine.ground import ground_of
from brg_engine.gunnery import guns, line_to
from brg_engine.power import energy_after_move
from brg_engine.sight import can_see
from brg_engine.sites import behind_gates
from brg_engine.types.orders import Fly, Leg, Order, Orders, Shot
from brg_engine.types.units import Unit
from brg_engine.types.views import Briefing, Contact, Phase, View


@mypyc_attr(allow_interpreted_subclasses=True)
class Bot:
    """Plays one seat of one match. Override the two plans, or `decide` to order a whole squad."""

    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self.rules = briefing.rules
        self.rng = Random(briefing.bot_seed)
        self._ground = ground_of(briefing)
        self._pilot = Pilot(self._ground, Tuning())
        self.middle: Point = self._ground.middle
        study(self._ground)

    def decide(self, view: View) -> Orders:
        """Called once in each phase, for as long as the seat has a unit."""
        self.mind_gates(view)
        moving, orders = view.phase is Phase.MOTION, []
        for unit in view.units:
            order = self.plan_motion(unit, view) if moving else self.plan_fire(unit, view)
            if order is not None:
                orders.append(order)
        return Orders(tuple(orders))

    def mind_gates(self, view: View) -> None:
        """Brings the helpers' map up to date. Call it first in a `decide` of your own."""
        if view.board:
            self._ground = behind_gates(self._ground, view.board.sites)

    def plan_motion(self, unit: Unit, view: View) -> Order | None:
        """One unit's move. None holds its position."""
        return None

    def plan_fire(self, unit: Unit, view: View) -> Order | None:
        """One unit's shots. None holds its fire."""
        return None

    def legs_to(self, unit: Unit, place: Point, face: Point | None = None) -> tuple[Leg, ...]:
        """This turn's part of the shortest way there. A tank saves enough to end facing `face`."""
        if unit.run:
            return (self._pilot.toward(unit, place),)
        track = Track(self._ground, unit)
        ground = track.ground
        route = routes_to(ground, cell_of(place)).route(cell_of(unit.at))
        if route is None:
            return tuple(Steering(ground, unit, face).to(place).legs)
        drive_route(track, route, None if face is None else bearing(unit.at, face))
        if face is not None and face != track.at:
            track.turn(bearing(track.at, face))
        return tuple(track.legs)

    def after(self, unit: Unit, legs: Iterable[Leg]) -> Unit:
        """The unit as these legs would leave it, if no enemy is in the way."""
        if unit.run:
            leg = next((leg for leg in legs if isinstance(leg, Fly)), None)
            return flown(self.rules, unit, fly(self._ground, unit, leg))
        track = follow(self._ground, unit, legs)
        energy = energy_after_move(unit, unit.mobility - track.mobility, self.rules)
        moved = distance(unit.at, track.at)
        return replace(unit, at=track.at, heading=track.heading, energy=energy, moved=moved)

    def can_see(self, one: Point, other: Point) -> bool:
        """Whether ground units at these places would see each other, stealth aside."""
        ground = self._ground
        on_map = ground.holds(cell_of(one)) and ground.holds(cell_of(other))
        return on_map and can_see(ground, one, other)

    def hit_chance(self, unit: Unit, mount: int, target: Contact | Point) -> int:
        """In percent; 0 if that mount cannot take the shot."""
        gun = guns(self.rules, unit).get(mount)
        return hit_chance(self.rules, unit, gun, line_to(unit, target)) if gun else 0

    def shots_at(self, unit: Unit, targets: Iterable[Contact | Point]) -> tuple[Shot, ...]:
        """Each weapon fires at the first of the targets that it can. The result is always legal."""
        choices = list(targets)
        shots = volley(self.rules, unit, [(index, choices) for index in guns(self.rules, unit)])
        return without_stalling(self.rules, unit, shots)
