"""What Veteran makes of its views: who the enemies are, whom they are after, and where they go."""

from dataclasses import dataclass

from brg_auto.maneuvers import crossing_angle
from brg_auto.targeting import main_weapon
from brg_auto.tuning import Judgment
from brg_auto.veteran.firepower import Armory, Firepower
from brg_engine.designs import new_unit
from brg_engine.geometry import RANGE, Point, advance, bearing, distance
from brg_engine.ground import Ground
from brg_engine.types.events import Fired
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, View

_FADE = 0.6  # the weight left to a lost contact, for each turn of its age
_OLDEST = 3  # turns
_CRAMPED = 2 * RANGE  # from this near, an enemy is likelier to back off than to circle


@dataclass
class Foe:
    """A ground enemy, as it is expected to stand in the fire phase."""

    contact: Contact
    firepower: Firepower
    armor: tuple[int, ...]
    mobility: float  # ranges
    quarry: Unit  # the one of ours that it is taken to be after
    places: list[Point]  # equally likely
    moved: float  # ranges
    weight: float  # below 1 for one that is only remembered


class Intelligence:
    def __init__(self, ground: Ground, judgment: Judgment) -> None:
        self._ground = ground
        self._judgment = judgment
        self.armory = Armory(ground.rules)
        self.models: dict[str, Unit] = {}  # each contact's design, as new
        self._armor: dict[str, tuple[int, ...]] = {}  # as last seen
        self._absorbed: dict[str, int] = {}  # by each of ours
        self.last_fired = 0  # the turn

    def observe(self, view: View) -> None:
        for contact in view.contacts:
            if seen := contact.sighting:
                self._armor[contact.id] = seen.armor
                if contact.id not in self.models:
                    self.models[contact.id] = new_unit(self._ground.rules, seen.design)
        for event in view.events:
            if isinstance(event, Fired) and event.target:
                if event.target.isdigit():
                    self._absorbed[event.target] = (
                        self._absorbed.get(event.target, 0) + event.damage
                    )
                elif event.damage:
                    self.last_fired = view.turn

    def foes(self, view: View) -> list[Foe]:
        ours = [unit for unit in (*view.units, *view.allies) if not unit.run]
        if not ours:
            return []
        return [
            self._foe(contact, ours)
            for contact in view.contacts
            if not contact.altitude and contact.age <= _OLDEST
        ]

    def _foe(self, contact: Contact, ours: list[Unit]) -> Foe:
        """One that has only been relayed is taken for the like of one of ours."""
        rules = self._ground.rules
        model = self.models.get(contact.id) or new_unit(rules, ours[0].design)
        weapon = main_weapon(rules, model)
        # The rules make the most hurt of ours their team target.
        quarry = max(ours, key=lambda u: (self._absorbed.get(u.id, 0), -distance(u.at, contact.at)))
        reach = round(
            model.mobility * self._judgment.lead * (0.8 if weapon and weapon.energy else 1)
        )
        wanted = weapon.battle_range * RANGE if weapon else 0
        places = self._next_places(contact.at, quarry.at, reach, wanted)
        return Foe(
            contact,
            self.armory.of(model),
            self._armor.get(contact.id, model.armor),
            model.mobility / RANGE,
            quarry,
            places,
            distance(contact.at, places[0]) / RANGE,
            _FADE**contact.age,
        )

    def _next_places(self, at: Point, quarry: Point, reach: int, wanted: int) -> list[Point]:
        """It closes or backs to its battle range, and once there circles one way or the other."""
        heading, apart = bearing(at, quarry), distance(at, quarry)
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
