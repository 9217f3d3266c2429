"""Works out what a unit would see after a move, from only what its seat knows."""

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, cell_of
from brg_engine.rulebook.flight import Run, closest_pass, fly
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import line_to, sees
from brg_engine.rulebook.sight import in_sight
from brg_engine.types.events import Fired
from brg_engine.types.lines import Line
from brg_engine.types.rules import STEALTH
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, View


class _Destination(tuple[int, int]):
    """The place of a unit that is not there yet. The view says nothing of sight from there."""

    start: Unit


def foreseen(start: Unit, moved: Unit) -> Unit:
    """`moved`, marked so that a SightForecast can tell it from a unit of a view."""
    at = _Destination(moved.at)
    at.start = _start_of(start) or start
    return replace(moved, at=at)


def _start_of(unit: Unit) -> Unit | None:
    at: object = unit.at
    return at.start if isinstance(at, _Destination) else None


class SightForecast:
    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._view: View | None = None
        self._has_stealth: dict[str, bool] = {}  # for each contact whose design has been seen

    def note(self, view: View) -> None:
        self._view = view
        for contact in view.contacts:
            if contact.sighting:
                self._has_stealth[contact.id] = STEALTH in contact.sighting.design.systems

    def line(self, unit: Unit, target: Contact | Point) -> Line:
        """For a unit that has yet to move, the enemy is taken to hold its place or its course."""
        start = _start_of(unit)
        if start is None or not isinstance(target, Contact):
            return line_to(unit, target)
        run = self._next_run(unit, target)
        visible = self._is_clear(unit, target.at, run, stealthy=self._hides(start, target))
        if target.age and self._is_clear(start, target.at, _run_of(target), stealthy=True):
            visible = False  # it would be in sight already, were it still there
        if target.sighting:
            target = replace(target, sighting=replace(target.sighting, run=run))
        return replace(line_to(unit, target), in_sight=visible)

    def line_to_place(self, unit: Unit, place: Point) -> Line:
        """As if an enemy without stealth stood there."""
        return replace(line_to(unit, place), in_sight=self._is_clear(unit, place, ()))

    def _next_run(self, unit: Unit, enemy: Contact) -> Run:
        seen = enemy.sighting
        if not (seen and seen.run):
            return _run_of(enemy)
        speed = seen.moved * self._ground.rules.flight.speed_per_evasion
        stand_in = replace(
            unit, at=enemy.at, heading=seen.heading, run=seen.run, moved=speed, mobility=speed
        )
        return fly(self._ground, stand_in).run

    def _hides(self, start: Unit, enemy: Contact) -> bool:
        """Whether stealth covers the enemy, which it does not in the turn after it has fired."""
        view, seen, run = self._view, enemy.sighting, _run_of(enemy)
        events, squad = (view.events, view.units) if view else ((), (start,))
        if any(isinstance(event, Fired) and event.attacker == enemy.id for event in events):
            return False
        if seen is None:  # one that is unseen along a clear line must be hiding
            return self._has_stealth.get(enemy.id, self._is_clear(start, enemy.at, run))
        reach = self._ground.rules.sight.stealth * RANGE
        return STEALTH in seen.design.systems and not any(
            sees(unit, enemy) and closest_pass(unit.at, unit.run, enemy.at, run).apart > reach
            for unit in squad
        )

    def _is_clear(self, unit: Unit, at: Point, run: Run, *, stealthy: bool = False) -> bool:
        ground = self._ground
        if not (unit.run or run or (ground.holds(cell_of(at)) and ground.holds(cell_of(unit.at)))):
            return False
        return in_sight(ground, unit.at, unit.run, at, run, stealthy=stealthy)


def _run_of(enemy: Contact) -> Run:
    if enemy.sighting:
        return enemy.sighting.run
    return ((*enemy.at, enemy.altitude),) if enemy.altitude else ()
