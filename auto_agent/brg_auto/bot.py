"""The class that the stock bots and users' bots are built on. Its methods are public."""

from collections.abc import Iterable
from random import Random
from typing import SupportsFloat

from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from brg_auto.rounding import AnyPlace, placed, whole, whole_leg, whole_place
from brg_auto.skills.danger import Danger, danger_to
from brg_auto.skills.forecast import SightForecast, foreseen
from brg_auto.skills.pilot import Pilot, without_stalling
from brg_auto.skills.routes import move_toward, routes_to, study
from brg_auto.skills.targeting import hit_chance, volley
from brg_auto.tuning import AutoTuning
from brg_engine.errors import InputError
from brg_engine.geometry import Point, cell_of, distance
from brg_engine.guesses import likely_unit
from brg_engine.rulebook.driving import Track, follow
from brg_engine.rulebook.field import from_center
from brg_engine.rulebook.flight import flown, fly
from brg_engine.rulebook.ground import ground_of
from brg_engine.rulebook.gunnery import guns
from brg_engine.rulebook.power import energy_after_move
from brg_engine.rulebook.sight import can_see
from brg_engine.rulebook.sites import behind_gates
from brg_engine.rulebook.tactics import under_way, why_not_tactic, with_tactic
from brg_engine.types.orders import Fly, Leg, Order, Orders, Shot
from brg_engine.types.rules import Delivery, Tactic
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
        self._pilot = Pilot(self._ground, AutoTuning())
        self._sight_forecast = SightForecast(self._ground)  # not a name that a subclass would pick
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
        show_view(self, view)
        if view.board:
            self._ground = behind_gates(self._ground, view.board.sites)

    def plan_motion(self, unit: Unit, view: View) -> Order | None:
        """One unit's move. None holds its position."""
        return None

    def plan_fire(self, unit: Unit, view: View) -> Order | None:
        """One unit's shots. None holds its fire."""
        return None

    def on_result(self, view: View) -> None:
        """Called once with the last view, which has the `result`, even for a seat with no unit."""

    def using(self, unit: Unit, tactic: str | None) -> Unit:
        """The unit as it would begin its move with this tactic, to pass to the other helpers."""
        if tactic is None:
            return unit
        if problem := why_not_tactic(self.rules, unit, tactic):
            raise InputError(problem)
        return with_tactic(self.rules, unit, Tactic(tactic))

    def legs_to(self, unit: Unit, place: AnyPlace, face: AnyPlace | None = None) -> tuple[Leg, ...]:
        """This turn's part of the shortest way there. A tank saves enough to end facing `face`."""
        unit = placed(unit)
        goal, faced = whole_place(place), None if face is None else whole_place(face)
        if unit.run:
            return (self._pilot.toward(unit, goal),)
        track = Track(self._ground, unit)
        route = routes_to(track.ground, cell_of(goal)).route(cell_of(unit.at))
        return tuple(move_toward(track, unit, route, goal, faced).legs)

    def after(self, unit: Unit, legs: Iterable[Leg]) -> Unit:
        """The unit as these legs would leave it, if no enemy is in the way."""
        unit, rounded = placed(unit), [whole_leg(leg) for leg in legs]
        if unit.run:
            flight = next((leg for leg in rounded if isinstance(leg, Fly)), None)
            return foreseen(unit, flown(self.rules, unit, fly(self._ground, unit, flight)))
        track = follow(self._ground, unit, rounded)
        energy = energy_after_move(unit, unit.mobility - track.mobility, self.rules)
        moved = distance(unit.at, track.at)
        there = replace(unit, at=track.at, heading=track.heading, energy=energy, moved=moved)
        return foreseen(unit, there)

    def can_see(self, one: AnyPlace, other: AnyPlace) -> bool:
        """Whether ground units at these places would see each other, stealth aside."""
        ground, a, b = self._ground, whole_place(one), whole_place(other)
        return ground.holds(cell_of(a)) and ground.holds(cell_of(b)) and can_see(ground, a, b)

    def field_distance(self, view: View, place: AnyPlace) -> int:
        """What the closing field's radius is compared with. It is 0 while there is no field."""
        return from_center(self._ground, view.field, whole_place(place)) if view.field else 0

    def hit_chance(self, unit: Unit, mount: SupportsFloat, target: Contact | AnyPlace) -> int:
        """In percent; 0 if that mount cannot take the shot. A place stands for an enemy there."""
        unit, aim = placed(unit), _aim(target)
        gun = guns(self.rules, unit).get(whole(mount, "mount"))
        if gun is None:
            return 0
        lobs = self.rules.weapons[gun.weapon].delivery is Delivery.INDIRECT
        if lobs or isinstance(aim, Contact):
            return hit_chance(self.rules, unit, gun, self._sight_forecast.line(unit, aim))
        return hit_chance(self.rules, unit, gun, self._sight_forecast.line_to_place(unit, aim))

    def danger_after(self, unit: Unit, legs: Iterable[Leg], enemies: Iterable[Contact]) -> Danger:
        """Their odds against the unit, if it makes this move. Only those in sight count."""
        unit, rounded = placed(unit), [whole_leg(leg) for leg in legs]
        track = None if unit.run else follow(self._ground, unit, rounded)
        moments = under_way(unit, track.legs, track.path) if track else []
        seen = [
            likely_unit(self.briefing, placed(c), c.sighting.design) for c in enemies if c.sighting
        ]
        return danger_to(self._ground, self.after(unit, rounded), moments, seen)

    def shots_at(self, unit: Unit, targets: Iterable[Contact | AnyPlace]) -> tuple[Shot, ...]:
        """Each weapon fires at the first of the targets that it can. The result is always legal."""
        unit, aims = placed(unit), [_aim(target) for target in targets]
        wishes = [(mount, aims) for mount in guns(self.rules, unit)]
        shots = volley(self.rules, unit, wishes, self._sight_forecast.line)
        return without_stalling(self.rules, unit, shots)


def show_view(bot: object, view: View) -> None:
    """Lets a Bot's helpers see the view, whatever its own `decide` and `__init__` do."""
    if isinstance(forecast := getattr(bot, "_sight_forecast", None), SightForecast):
        forecast.note(view)


def _aim(target: Contact | AnyPlace) -> Contact | Point:
    return placed(target) if isinstance(target, Contact) else whole_place(target)
