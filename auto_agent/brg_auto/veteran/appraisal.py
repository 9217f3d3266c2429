"""What a place and a facing are worth to one unit, with every known enemy weighed."""

from dataclasses import dataclass
from typing import Final

from brg_auto.tuning import VeteranTuning
from brg_auto.veteran.enemies import Enemy, Firepower
from brg_engine.geometry import RANGE, Point, bearing, between, distance, squared, swing
from brg_engine.rulebook.driving import Track, turn_cost
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import facing_toward
from brg_engine.rulebook.sight import can_see
from brg_engine.types.units import Unit

_CLOSE: Final = 9 * RANGE  # beyond which two units cannot meet in a move
_MOMENTS: Final = 8
_ARC_MARGIN: Final = 12  # degrees kept in hand, since the enemy's place is a guess

_Chance = tuple[int, float, float, int]  # bearing, worth, worth outside the arc, which enemy


@dataclass
class Post:
    """A circle that a unit is told to be in."""

    at: Point
    radius: int
    why: str
    urgency: float = 1.0  # times the usual `duty`


@dataclass
class Situation:
    ground: Ground
    unit: Unit
    guns: Firepower
    enemies: list[Enemy]
    friends: list[Unit]
    tuning: VeteranTuning
    patience: float  # from 1, it falls for as long as the team has not fired


@dataclass
class Outlook:
    """How things would stand at the end of one move, before the last turn is chosen."""

    track: Track
    threats: list[tuple[int, float]]  # the bearing and the damage of each
    chances: list[_Chance]
    later: float  # next turn's danger


@dataclass
class Verdict:
    worth: float
    heading: int
    target: str  # empty if it would have no shot
    danger: float


class Appraiser:
    def __init__(self, situation: Situation) -> None:
        ground, unit, tuning = situation.ground, situation.unit, situation.tuning
        self._ground = ground
        self._unit = unit
        self._guns = situation.guns
        self._enemies = situation.enemies
        self._tuning = tuning
        self._caution = tuning.caution * situation.patience
        self._shares = [self._share(enemy, situation.friends) for enemy in self._enemies]
        self._gap = ground.rules.motion.halt * RANGE
        self._arc = ground.rules.fire.arc - _ARC_MARGIN
        front = max(unit.armor[0], unit.armor[1], unit.armor[5])
        self._frailty = 1 + tuning.breach_fear * (30 / (30 + front)) ** 2

    def outlook(self, track: Track) -> Outlook:
        guns, start = self._guns, self._unit.at
        threats, chances, later = [], [], 0.0
        for index, enemy in enumerate(self._enemies):
            weight, share = enemy.weight / len(enemy.places), self._shares[index]
            origin = enemy.contact.at
            for guess in enemy.places:
                at, place = self._halted(track, origin, guess)
                apart, moved = distance(at, place) / RANGE, distance(start, at) / RANGE
                near = apart < enemy.firepower.reach or apart < guns.reach
                in_sight = near and can_see(self._ground, at, place)
                if damage := enemy.firepower.at(apart, moved, in_sight):
                    threats.append((bearing(at, place), damage * weight * share))
                dodged = enemy.moved if place == guess else distance(origin, place) / RANGE
                if (damage := guns.at(apart, dodged, in_sight)) and not enemy.contact.age:
                    gain = weight * self._appetite(enemy, place, at, damage)
                    blind = guns.at(apart, dodged, False) * gain if guns.lobs else 0.0
                    chances.append((bearing(at, place), damage * gain, blind, index))
                nearer = max(apart - enemy.mobility, min(apart, 6.0))
                exposure = weight * share * (1.0 if in_sight or not near else 0.5)
                later += enemy.firepower.at(nearer, 2.0, True) * exposure
        return Outlook(track, threats, chances, later)

    def _halted(self, track: Track, origin: Point, guess: Point) -> tuple[Point, Point]:
        """Where the unit and an enemy would end, given that both stop if their paths meet."""
        start, gap = track.at if track.flights else track.path[0], self._gap
        if squared(start, origin) < _CLOSE * _CLOSE:
            for moment in range(1, _MOMENTS + 1):
                at = between(start, track.at, moment, _MOMENTS)
                if squared(at, between(origin, guess, moment, _MOMENTS)) < gap * gap:
                    at = between(start, track.at, moment - 1, _MOMENTS)
                    return at, between(origin, guess, moment - 1, _MOMENTS)
        return track.at, guess

    def verdict(self, outlook: Outlook, front: int, thorough: bool) -> Verdict:
        """With the best last turn that the mobility left allows."""
        track, side = outlook.track, round(self._tuning.side_angle)
        axis = front
        if outlook.chances:
            axis = _axis(outlook.chances)
        elif outlook.threats:
            axis = max(outlook.threats, key=lambda threat: threat[1])[0]
        offsets = [0, side, -side]
        if thorough:
            offsets += [side // 2, -side // 2, self._arc, -self._arc, 120, -120, 180]
        best = self._judge(outlook, track.heading)
        for offset in offsets if outlook.threats or outlook.chances else ():
            heading = (axis + offset) % 360
            if turn_cost(self._ground, track.heading, heading) <= track.mobility:
                verdict = self._judge(outlook, heading)
                best = verdict if verdict.worth > best.worth else best
        return best

    def _judge(self, outlook: Outlook, heading: int) -> Verdict:
        taken = [0.0] * 6
        for toward, damage in outlook.threats:
            # It may come from some way to either side of the guess.
            taken[facing_toward(heading, toward - 14)] += damage / 2
            taken[facing_toward(heading, toward + 14)] += damage / 2
        danger = 0.0
        for facing in range(6):
            if damage := taken[facing]:
                through = 2 * damage / (2 * damage + self._unit.armor[facing])
                danger += damage * (1 + self._tuning.breach_fear * through * through)
        gain, others, target = 0.0, 0.0, ""
        values = [0.0] * len(self._enemies)
        for toward, worth, blind, index in outlook.chances:
            off_nose = abs((toward - heading + 180) % 360 - 180)
            value = worth if off_nose <= self._arc else blind
            values[index] += value
            others += value
            if values[index] > gain:
                gain, target = values[index], self._enemies[index].contact.id
        gain += 0.1 * min(others - gain, 2 * gain)  # a second target covers a wrong guess
        later = self._tuning.foresight * outlook.later * self._frailty
        return Verdict(gain - self._caution * (danger + later), heading, target, danger)

    def _appetite(self, enemy: Enemy, place: Point, at: Point, damage: float) -> float:
        """What each point is worth. The enemy will face its target, with its best front armor."""
        armor = enemy.armor
        facing = facing_toward(bearing(place, enemy.target.at), bearing(place, at))
        plate = armor[facing] if 2 <= facing <= 4 else max(armor[0], armor[1], armor[5])
        through = 2 * damage / (2 * damage + plate)
        return 1 + self._tuning.breach_greed * through * through

    def _share(self, enemy: Enemy, friends: list[Unit]) -> float:
        """The chance that this unit is the one fired on, if it can be."""
        if enemy.target.id == self._unit.id:
            return 1.0
        place, reach = enemy.places[0], enemy.firepower.reach * RANGE
        rivals = sum(1 for friend in friends if distance(friend.at, place) < reach)
        return self._tuning.stray_share + (1 - self._tuning.stray_share) / (1 + 2 * rivals)


def _axis(chances: list[_Chance]) -> int:
    """The mean bearing of the best target's likely places."""
    best, _, _, enemy = max(chances, key=lambda chance: chance[1])
    swings = [swing(best, toward) for toward, _, _, index in chances if index == enemy]
    return best + sum(swings) // len(swings)
