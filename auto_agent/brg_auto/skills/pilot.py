"""The pilot that flies every stock bot's Aeros: it tries a few flights, and takes the best."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from brg_auto.skills.targeting import expected_damage, main_weapon, nearest_first, softness
from brg_auto.skills.viewpoint import in_order
from brg_auto.tuning import AutoTuning
from brg_engine.geometry import RANGE, Point, bearing, center_of, distance, swing
from brg_engine.rulebook.designs import new_unit
from brg_engine.rulebook.flight import Flight, flown, fly, sharpest_turn, speed_limits
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import held_course, line_from, line_to
from brg_engine.rulebook.power import after_firing
from brg_engine.rulebook.sight import in_sight
from brg_engine.types.lines import Line
from brg_engine.types.orders import Fly, Order, Shot
from brg_engine.types.rules import STEALTH, Rules
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, View

_TURNS = (0, -0.3, 0.3, -0.6, 0.6, -1, 1)  # shares of the sharpest
_MOST_THREATS = 5


class Pilot:
    def __init__(self, ground: Ground, tuning: AutoTuning) -> None:
        self.ground = ground
        self.rules = ground.rules
        self.tuning = tuning

    def plan(self, unit: Unit, view: View, target: Contact | None, unfit: str | None) -> Order:
        enemies = nearest_first(unit, (contact for contact in view.contacts if not contact.age))
        if unfit:
            return self._keep_away(unit, enemies, f"{unfit}: keeping clear until resupply")
        if target is None:
            lost = min(view.contacts, key=lambda contact: contact.age, default=None)
            goal = lost.at if lost and not lost.altitude else self._sweep(unit.team, view.turn)
            return Order(unit.id, legs=(self.toward(unit, goal),), reason="searching from the air")
        return self._attack(unit, target, enemies)

    def toward(self, unit: Unit, goal: Point) -> Fly:
        flights = self._choices(unit, self._cruising_altitude(unit))
        return min(flights, key=lambda flight: self._turns_to(flight, goal)).leg

    def _attack(self, unit: Unit, target: Contact, enemies: list[Contact]) -> Order:
        """A run's worth is its damage less its risk, and how soon the next one can follow."""

        def damage(flight: Flight) -> float:
            after = flown(self.rules, unit, flight)
            line = line_after(self.ground, after, target)
            return expected_damage(self.rules, after, line) * softness(target, line)

        def worth(flight: Flight) -> float:
            risk = self.tuning.air_caution * self._risk(unit, flight, enemies)
            haste = self.tuning.air_haste * flight.leg.speed / RANGE
            return damage(flight) - risk + haste - 2 * self._turns_to(flight, target.at)

        altitude = target.altitude or self._cruising_altitude(unit)
        best = max(self._choices(unit, altitude), key=worth)
        doing = "attack run on" if damage(best) else "lining up on"
        return Order(unit.id, legs=(best.leg,), reason=f"{doing} {target.id}")

    def _keep_away(self, unit: Unit, enemies: list[Contact], reason: str) -> Order:
        """High, and round the edge of the airspace's inner half, where little can reach it."""
        ground = self.ground
        orbit = (max(ground.width, ground.height) + self.rules.flight.airspace) * RANGE // 2

        def cost(flight: Flight) -> float:
            astray = abs(distance(flight.at, ground.middle) - orbit) / RANGE
            return self._risk(unit, flight, enemies) + astray / 4

        best = min(self._choices(unit, self.rules.flight.ceiling * RANGE), key=cost)
        return Order(unit.id, legs=(best.leg,), reason=reason)

    def _choices(self, unit: Unit, altitude: int) -> Iterator[Flight]:
        """It gives up a climb that would stall it."""
        rules, climb = self.rules, altitude - unit.altitude
        safe = (rules.flight.stall_speed + self.tuning.stall_margin) * RANGE
        if speed_limits(rules, unit, min(climb, rules.flight.climb * RANGE))[1] < safe:
            climb = min(climb, 0)
        least, most = speed_limits(rules, unit, min(climb, rules.flight.climb * RANGE))
        least = min(most, max(least, safe))
        for speed in dict.fromkeys((least, (least + most) // 2, most)):
            for share in _TURNS:
                turn = round(share * sharpest_turn(rules, speed))
                yield fly(self.ground, unit, Fly(speed, turn, climb))

    def _cruising_altitude(self, unit: Unit) -> int:
        """As high as leaves its main weapon something to spare."""
        weapon, flight = main_weapon(self.rules, unit), self.rules.flight
        wanted = min(weapon.battle_range, weapon.max_range * 2 // 3) if weapon else flight.ceiling
        return max(flight.floor, min(flight.ceiling, wanted)) * RANGE

    def _risk(self, unit: Unit, flight: Flight, enemies: Sequence[Contact]) -> float:
        after = flown(self.rules, unit, flight)
        return sum(exposure(self.rules, enemy, after) for enemy in enemies[:_MOST_THREATS])

    def _turns_to(self, flight: Flight, goal: Point) -> float:
        """Roughly how many more turns it would take to pass over the goal."""
        off_nose = abs(swing(flight.heading, bearing(flight.at, goal)))
        turning = off_nose / max(1, sharpest_turn(self.rules, flight.leg.speed))
        return turning + distance(flight.at, goal) / (self.rules.flight.start_speed * RANGE)

    def _sweep(self, team: int, turn: int) -> Point:
        """The middle first, and then each start in turn, from the farthest."""
        starts = [center_of((start.x, start.y)) for start in self.ground.map.starts]
        places = [self.ground.middle, *reversed(in_order(self.ground, team, starts))]
        return places[turn // 3 % len(places)]


def line_after(ground: Ground, unit: Unit, enemy: Contact) -> Line:
    """The line of fire for an Aero that has made a flight, if the enemy holds."""
    seen, run = enemy.sighting, held_course(enemy)
    stealthy = seen is not None and STEALTH in seen.design.systems
    visible = in_sight(ground, unit.at, unit.run, enemy.at, run, stealthy=stealthy)
    if seen and run:
        enemy = replace(enemy, sighting=replace(seen, run=run))
    return replace(line_to(unit, enemy), in_sight=visible)


def exposure(rules: Rules, enemy: Contact, unit: Unit) -> float:
    """The damage to expect from an enemy's design, were it whole and facing the right way."""
    if enemy.sighting is None:
        return 0
    whole = new_unit(rules, enemy.sighting.design)
    return expected_damage(rules, whole, line_from(rules, enemy, unit))


def without_stalling(rules: Rules, unit: Unit, shots: tuple[Shot, ...]) -> tuple[Shot, ...]:
    """The shots, less those whose energy an Aero needs to stay in the air."""
    if not unit.run:
        return shots
    kept: list[Shot] = []
    for shot in shots:
        top_speed = after_firing(rules, unit, [*kept, shot]).mobility
        if top_speed >= min(unit.mobility, rules.flight.stall_speed * RANGE):
            kept.append(shot)
    return tuple(kept)
