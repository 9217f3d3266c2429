"""What Veteran makes of its views: who the enemies are, what they can do, and where they go."""

from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from brg_auto.tactics.steering import crossing_angle
from brg_auto.tactics.targeting import main_weapon
from brg_auto.tuning import VeteranTuning
from brg_engine.geometry import RANGE, Point, advance, bearing, distance
from brg_engine.labels import is_friend
from brg_engine.rulebook.designs import new_unit
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import can_fire, odds
from brg_engine.types.events import Fired
from brg_engine.types.lines import Line
from brg_engine.types.rules import Delivery, Rules
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, View

_FARTHEST = 65  # ranges; no weapon reaches this
_FADE = 0.6  # the weight left to a lost contact, for each turn of its age
_OLDEST = 3  # turns
_CRAMPED = 2 * RANGE  # from this near, an enemy is likelier to back off than to circle


class Firepower:
    """Of a unit with its control intact, at a ground target."""

    def __init__(self, rules: Rules, unit: Unit, weapons: tuple[str, ...]) -> None:
        unit = replace(unit, control=unit.design.control)
        self._most_moved = most = rules.fire.evasion_ranges
        self._direct = [[0.0] * (most + 2) for _ in range(_FARTHEST + 1)]
        self._lobbed = [[0.0] * (most + 2) for _ in range(_FARTHEST + 1)]
        self.reach = 0
        self.lobs = False
        for name in dict.fromkeys(weapons):
            weapon = rules.weapons[name]
            lobs, salvo = weapon.delivery is Delivery.INDIRECT, weapon.damage * weapons.count(name)
            self.reach, self.lobs = max(self.reach, weapon.max_range), self.lobs or lobs
            for apart in range(weapon.min_range, weapon.max_range):
                for moved in range(most + 2):
                    length, evaded = apart * RANGE + RANGE // 2, min(moved, most) * RANGE
                    line = Line((0, 0), (0, 0), length, 0, None, evaded, False, True)
                    damage = salvo * odds(rules, unit, weapon, line).chance
                    (self._lobbed if lobs else self._direct)[apart][moved] += damage / 100
        self.peak = max(self.at(apart, 1.5, True) for apart in range(_FARTHEST))

    def at(self, apart: float, moved: float, in_sight: bool) -> float:
        """Both are in ranges. Out of sight, only mortars count."""
        if apart >= self.reach:
            return 0.0
        moved = min(moved, float(self._most_moved))
        row, whole = int(apart), int(moved)
        part, damage = moved - whole, 0.0
        if in_sight:
            damage = self._direct[row][whole] * (1 - part) + self._direct[row][whole + 1] * part
        if self.lobs:
            damage += self._lobbed[row][whole] * (1 - part) + self._lobbed[row][whole + 1] * part
        return damage


@dataclass
class Enemy:
    """A ground enemy, as it is expected to stand in the fire phase."""

    contact: Contact
    firepower: Firepower
    armor: tuple[int, ...]
    mobility: float  # ranges
    target: Unit  # the one of ours that it is taken to be after
    places: list[Point]  # equally likely
    moved: float  # ranges
    weight: float  # below 1 for one that is only remembered


class Enemies:
    def __init__(self, ground: Ground, tuning: VeteranTuning) -> None:
        self._ground = ground
        self._tuning = tuning
        self._tables: dict[tuple[str, ...], Firepower] = {}  # by the weapons
        self.models: dict[str, Unit] = {}  # each contact's design, as new
        self._armor: dict[str, tuple[int, ...]] = {}  # as last seen
        self._absorbed: Counter[str] = Counter()  # by each of ours
        self.last_fired = 0  # the turn

    def firepower(self, unit: Unit) -> Firepower:
        """Counting only what can still fire."""
        rules = self._ground.rules
        weapons = tuple([mount.weapon for mount in unit.mounts if can_fire(rules, mount)])
        if weapons not in self._tables:
            self._tables[weapons] = Firepower(rules, unit, weapons)
        return self._tables[weapons]

    def observe(self, view: View) -> None:
        for contact in view.contacts:
            if seen := contact.sighting:
                self._armor[contact.id] = seen.armor
                if contact.id not in self.models:
                    self.models[contact.id] = new_unit(self._ground.rules, seen.design)
        for event in view.events:
            if isinstance(event, Fired) and event.target:
                if is_friend(event.target):
                    self._absorbed[event.target] += event.damage
                elif event.damage:
                    self.last_fired = view.turn

    def expected(self, view: View) -> list[Enemy]:
        ours = [unit for unit in (*view.units, *view.allies) if not unit.run]
        on_ground = [c for c in view.contacts if not c.altitude and c.age <= _OLDEST]
        return [self._enemy(contact, ours) for contact in on_ground] if ours else []

    def _enemy(self, contact: Contact, ours: list[Unit]) -> Enemy:
        """One that has only been relayed is taken for the like of one of ours."""
        rules = self._ground.rules
        model = self.models.get(contact.id) or new_unit(rules, ours[0].design)
        weapon = main_weapon(rules, model)
        # The rules make the most hurt of ours their team target.
        target = max(ours, key=lambda u: (self._absorbed[u.id], -distance(u.at, contact.at)))
        reach = round(model.mobility * self._tuning.lead * (0.8 if weapon and weapon.energy else 1))
        wanted = weapon.battle_range * RANGE if weapon else 0
        places = self._next_places(contact.at, target.at, reach, wanted)
        return Enemy(
            contact,
            self.firepower(model),
            self._armor.get(contact.id, model.armor),
            model.mobility / RANGE,
            target,
            places,
            distance(contact.at, places[0]) / RANGE,
            _FADE**contact.age,
        )

    def _next_places(self, at: Point, target: Point, reach: int, wanted: int) -> list[Point]:
        """It closes or backs to its battle range, and once there circles one way or the other."""
        heading, apart = bearing(at, target), distance(at, target)
        backing = (heading + 180, reach * 3 // 5)
        if apart - wanted >= reach:
            moves = [(heading, reach)]
        elif apart - wanted <= -reach or apart + wanted <= reach:
            moves = [backing]
        else:
            aside = crossing_angle(apart, reach, wanted)
            moves = [(heading + aside, reach), (heading - aside, reach)]
            if apart < min(wanted, _CRAMPED):
                moves += [backing] * 4
        places = [advance(at, way, length) for way, length in moves]
        return [place if self._ground.can_stand(place) else at for place in places]
