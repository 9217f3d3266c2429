"""What Veteran makes of its views: who the enemies are, what they can do, and where they go."""

from collections import Counter
from dataclasses import dataclass

from brg_auto.skills.steering import crossing_angle
from brg_auto.skills.targeting import main_weapon
from brg_auto.tuning import TacticTuning, VeteranTuning
from brg_auto.veteran.firepower import Firepower
from brg_auto.veteran.habits import Choice, Habit, Habits, Plight
from brg_engine.geometry import RANGE, Point, advance, bearing, distance
from brg_engine.labels import is_friend
from brg_engine.rulebook.designs import new_unit
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import can_fire
from brg_engine.rulebook.tactics import tactics_for
from brg_engine.types.events import Fired
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, Phase, View

_FADE = 0.6  # the weight left to a lost contact, for each turn of its age
_OLDEST = 3  # turns
_CLOSING = 2  # ranges by which ours may come to meet it
_LIVELY = 2 * RANGE  # a move that makes a unit hard to hit
_CRAMPED = 2 * RANGE  # from this near, an enemy is likelier to back off than to circle


@dataclass
class Guess:
    """One thing that an enemy may do with its move."""

    place: Point
    moved: float  # ranges
    weight: float  # its chance, and less for an enemy that is only remembered
    tactic: Choice


@dataclass
class Enemy:
    """A ground enemy, as it is expected to stand in the fire phase."""

    contact: Contact
    firepower: Firepower
    armor: tuple[int, ...]
    mobility: float  # ranges
    target: Unit  # the one of ours that it is taken to be after
    guesses: list[Guess]
    dust: int


def heeded_dust(rules: Rules, dust: int) -> int:
    """Under rules with no tactics, Veteran's moves ignore dust: ratings against it rest on that."""
    return dust if rules.tactics else 0


class Enemies:
    def __init__(self, ground: Ground, tuning: VeteranTuning) -> None:
        self._ground = ground
        self._tuning = tuning
        self._tables: dict[tuple[str, ...], Firepower] = {}  # by the weapons
        self.models: dict[str, Unit] = {}  # each contact's design, as new
        self._armor: dict[str, tuple[int, ...]] = {}  # as last seen
        self._absorbed: Counter[str] = Counter()  # by each of ours
        self._habits = Habits()
        self._plights: dict[str, Plight] = {}  # this turn's, by contact
        self.tactic_tuning = TacticTuning()
        self.last_hit_on = 0  # the turn in which an enemy was last seen to take damage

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
                if view.phase is Phase.FIRE and contact.id in self._plights:
                    habit = Habit(seen.tactic, seen.moved >= RANGE)
                    self._habits.note(
                        contact.id, self._plights[contact.id], habit, self.tactic_tuning
                    )
        for event in view.events:
            if isinstance(event, Fired) and event.target:
                if is_friend(event.target):
                    self._absorbed[event.target] += event.damage
                elif event.damage:
                    self.last_hit_on = view.turn

    def expected(self, view: View) -> list[Enemy]:
        ours = [unit for unit in (*view.units, *view.allies) if not unit.run]
        on_ground = [c for c in view.contacts if not c.altitude and c.age <= _OLDEST]
        self._plights = {}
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
        guesses = []
        for (choice, moves), chance in self._chances(contact, model, ours).items():
            length = reach if choice is None else reach * rules.tactics[choice].mobility // 100
            places = self._next_places(contact.at, target.at, length * moves, wanted)
            weight = _FADE**contact.age * chance / len(places)
            moved = distance(contact.at, places[0]) / RANGE
            guesses += [Guess(place, moved, weight, choice) for place in places]
        return Enemy(
            contact,
            self.firepower(model),
            self._armor.get(contact.id, model.armor),
            model.mobility / RANGE,
            target,
            guesses,
            heeded_dust(rules, contact.sighting.dust if contact.sighting else 0),
        )

    def _chances(self, contact: Contact, model: Unit, ours: list[Unit]) -> dict[Habit, float]:
        """One that is out of the fight hurries to it. In it, the slow are likelier to stand."""
        tactics = tactics_for(self._ground.rules, model)
        if not tactics:
            return {Habit(None, True): 1.0}
        prey, guns = (
            min(ours, key=lambda unit: distance(unit.at, contact.at)),
            self.firepower(model),
        )
        if distance(prey.at, contact.at) > (guns.reach + _CLOSING) * RANGE + model.mobility:
            plight = Plight.OUTRANGED
            hunch = {Habit(Tactic.SPRINT if Tactic.SPRINT in tactics else None, True): 1.0}
        else:
            plight = Plight.PREY_MOVED if prey.moved >= _LIVELY else Plight.PREY_STOOD
            speed = min(1.0, model.mobility / (self._ground.rules.fire.evasion_ranges * RANGE + 1))
            standing = Habit(Tactic.BRACE if Tactic.BRACE in tactics else None, False)
            hunch = {Habit(None, True): 0.1 + speed * speed, standing: 1 - speed}
            if plight is Plight.PREY_MOVED and Tactic.OVERWATCH in tactics and guns.can_watch:
                hunch[Habit(Tactic.OVERWATCH, True)] = self.tactic_tuning.suspicion
        self._plights[contact.id] = plight
        return self._habits.chances(contact.id, plight, hunch, self.tactic_tuning)

    def _next_places(self, at: Point, target: Point, reach: int, wanted: int) -> list[Point]:
        """It closes or backs to its battle range, and once there circles one way or the other."""
        if not reach:
            return [at]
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
