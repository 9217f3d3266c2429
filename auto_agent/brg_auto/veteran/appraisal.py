"""What a place and a facing are worth to one unit, with every known enemy weighed."""

from dataclasses import dataclass
from typing import Final

from brg_auto.tuning import TacticTuning, VeteranTuning
from brg_auto.veteran.enemies import Enemy, Guess, heeded_dust
from brg_auto.veteran.firepower import Firepower
from brg_auto.veteran.habits import Choice
from brg_engine.geometry import RANGE, Point, bearing, between, distance, squared, swing
from brg_engine.rulebook.driving import Track, turn_cost
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import facing_toward, shields
from brg_engine.rulebook.sight import can_see
from brg_engine.types.orders import Reverse
from brg_engine.types.rules import TacticRules
from brg_engine.types.units import Unit

_CLOSE: Final = 9 * RANGE  # beyond which two units cannot meet in a move
_MOMENTS: Final = 8
_ARC_MARGIN: Final = 12  # degrees kept in hand, since the enemy's place is a guess
_PLAIN: Final = TacticRules()

_Threat = tuple[int, float, bool]  # bearing, damage, whether it comes down from above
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
    tactic_tuning: TacticTuning
    patience: float  # from 1, it falls for as long as no enemy is hit


@dataclass
class Outlook:
    """How things would stand at the end of one move, before the last turn is chosen."""

    track: Track
    tactic: Choice
    numbers: TacticRules
    threats: list[_Threat]
    ambushed: list[float]  # the damage to each facing on the way, whatever the last turn
    chances: list[_Chance]
    later: float  # next turn's danger


@dataclass
class Verdict:
    worth: float
    heading: int
    target: str  # empty if it would have no shot
    danger: float


@dataclass
class _Meeting:
    """The unit and one enemy after their moves, were the enemy to do as guessed."""

    index: int  # of the enemy
    guess: Guess
    at: Point
    place: Point  # the enemy's
    apart: float  # ranges
    moved: float
    dodged: float  # how far the enemy moved
    near: bool  # within the reach of either
    in_sight: bool


class Appraiser:
    def __init__(self, situation: Situation) -> None:
        ground, unit, tuning = situation.ground, situation.unit, situation.tuning
        self._ground = ground
        self._unit = unit
        self._guns = situation.guns
        self._enemies = situation.enemies
        self._dust = heeded_dust(ground.rules, unit.dust)
        self._tuning = tuning
        self._tactic_tuning = situation.tactic_tuning
        self._caution = tuning.caution * situation.patience
        self._shares = [self._share(enemy, situation.friends) for enemy in self._enemies]
        self._gap = ground.rules.motion.halt * RANGE
        self._arc = ground.rules.fire.arc - _ARC_MARGIN
        front = max(unit.armor[0], unit.armor[1], unit.armor[5])
        self._frailty = 1 + tuning.breach_fear * (30 / (30 + front)) ** 2

    def outlook(self, track: Track, tactic: Choice) -> Outlook:
        outlook = Outlook(track, tactic, self._numbers(tactic), [], [0.0] * 6, [], 0.0)
        for index, enemy in enumerate(self._enemies):
            for guess in enemy.guesses:
                met = self._meeting(track, index, guess)
                self._add_threats(outlook, met)
                self._add_chances(outlook, met)
        return outlook

    def _meeting(self, track: Track, index: int, guess: Guess) -> _Meeting:
        enemy = self._enemies[index]
        origin = enemy.contact.at
        at, place = self._halted(track, origin, guess.place)
        apart, moved = distance(at, place) / RANGE, distance(self._unit.at, at) / RANGE
        dodged = guess.moved if place == guess.place else distance(origin, place) / RANGE
        near = apart < enemy.firepower.reach or apart < self._guns.reach
        in_sight = near and can_see(self._ground, at, place)
        return _Meeting(index, guess, at, place, apart, moved, dodged, near, in_sight)

    def _add_threats(self, outlook: Outlook, met: _Meeting) -> None:
        """What the enemy could do to the unit, on its way, after it, and next turn."""
        enemy, share = self._enemies[met.index], self._shares[met.index]
        tactic, weight = met.guess.tactic, met.guess.weight
        theirs = self._numbers(tactic)
        if theirs.cone and met.moved >= 1:
            watching = enemy.firepower.under(tactic, None, self._dust, met.dodged)
            damage, spot = self._ambush(watching, met.place, self._unit.at, met.at)
            nose = bearing(self._unit.at, met.at) + 180 * _backs_up(outlook.track)
            struck = facing_toward(nose, bearing(spot, met.place))
            outlook.ambushed[struck] += damage * weight * share
        if theirs.fires:
            dodging = outlook.tactic if outlook.numbers.dodge else None
            guns = enemy.firepower.under(tactic, dodging, self._dust, met.dodged)
            if damage := guns.at(met.apart, met.moved, met.in_sight):
                toward = bearing(met.at, met.place)
                outlook.threats.append((toward, damage * weight * share, guns.lobs))
        nearer = max(met.apart - enemy.mobility, min(met.apart, 6.0))
        exposure = weight * share * (1.0 if met.in_sight or not met.near else 0.5)
        outlook.later += enemy.firepower.at(nearer, 2.0, True) * exposure

    def _add_chances(self, outlook: Outlook, met: _Meeting) -> None:
        """What the unit could do to the enemy, from overwatch or in the fire phase."""
        enemy, ours, weight = self._enemies[met.index], outlook.numbers, met.guess.weight
        origin, at, place = enemy.contact.at, met.at, met.place
        if ours.cone and met.dodged >= 1 and enemy.contact.age <= 1:
            watching = self._guns.under(outlook.tactic, None, enemy.dust, met.moved)
            damage, spot = self._ambush(watching, at, origin, place)
            if damage:
                plate = enemy.armor[facing_toward(bearing(origin, place), bearing(spot, at))]
                gain = weight * self._greed(damage, plate) * self._tactic_tuning.watch_faith
                outlook.chances.append((bearing(at, spot), damage * gain, 0.0, met.index))
        if ours.fires and not enemy.contact.age:
            theirs = self._numbers(met.guess.tactic)
            dodging = met.guess.tactic if theirs.dodge else None
            guns = self._guns.under(outlook.tactic, dodging, enemy.dust, met.moved)
            if damage := guns.at(met.apart, met.dodged, met.in_sight):
                gain = weight * self._appetite(enemy, place, at, damage, theirs)
                blind = guns.at(met.apart, met.dodged, False) * gain if guns.lobs else 0.0
                outlook.chances.append((bearing(at, place), damage * gain, blind, met.index))

    def _ambush(
        self, guns: Firepower, watcher: Point, start: Point, end: Point
    ) -> tuple[float, Point]:
        """The better shot from overwatch, as a move begins or as it ends, and its mark."""
        best, mark, length = 0.0, end, max(RANGE, distance(start, end))
        for spot, moved in ((between(start, end, RANGE, length), RANGE), (end, length)):
            damage = guns.at(distance(watcher, spot) / RANGE, moved / RANGE, True)
            if damage > best and can_see(self._ground, watcher, spot):
                best, mark = damage, spot
        return best, mark

    def _numbers(self, tactic: Choice) -> TacticRules:
        return _PLAIN if tactic is None else self._ground.rules.tactics[tactic]

    def _halted(self, track: Track, origin: Point, guess: Point) -> tuple[Point, Point]:
        """Where the unit and an enemy would end, given that both stop if their paths meet."""
        start, gap = track.at if track.flights else track.path[0], self._gap
        span = distance(start, track.at) + distance(origin, guess) + 2 * gap
        if squared(start, origin) < min(span * span, _CLOSE * _CLOSE):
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
        cone = outlook.numbers.cone
        offsets = [0, cone // 2, -cone // 2] if cone else [0, side, -side]
        if thorough and not cone:
            offsets += [side // 2, -side // 2, self._arc, -self._arc, 120, -120, 180]
        best = self._judge(outlook, track.heading)
        for offset in offsets if outlook.threats or outlook.chances else ():
            heading = (axis + offset) % 360
            if turn_cost(self._ground, track.heading, heading) <= track.mobility:
                verdict = self._judge(outlook, heading)
                best = verdict if verdict.worth > best.worth else best
        return best

    def _judge(self, outlook: Outlook, heading: int) -> Verdict:
        taken = list(outlook.ambushed)
        stopped = shields(outlook.numbers)
        for toward, damage, lobbed in outlook.threats:
            for error in (-14, 14):  # it may come from some way to either side of the guess
                struck = facing_toward(heading, toward + error)
                taken[struck] += damage / 2 if lobbed else damage * (1 - stopped[struck] / 100) / 2
        danger = 0.0
        for facing in range(6):
            if damage := taken[facing]:
                through = 2 * damage / (2 * damage + self._unit.armor[facing])
                danger += damage * (1 + self._tuning.breach_fear * through * through)
        gain, others, target = 0.0, 0.0, ""
        values = [0.0] * len(self._enemies)
        arc = outlook.numbers.cone - _ARC_MARGIN // 2 if outlook.numbers.cone else self._arc
        for toward, worth, blind, index in outlook.chances:
            off_nose = abs((toward - heading + 180) % 360 - 180)
            value = worth if off_nose <= arc else blind
            values[index] += value
            others += value
            if values[index] > gain:
                gain, target = values[index], self._enemies[index].contact.id
        gain += 0.1 * min(others - gain, 2 * gain)  # a second target covers a wrong guess
        later = self._tuning.foresight * outlook.later * self._frailty
        if outlook.numbers.aim < 0 or not outlook.numbers.fires:
            gain -= self._tactic_tuning.readiness
        return Verdict(gain - self._caution * (danger + later), heading, target, danger)

    def _appetite(
        self, enemy: Enemy, place: Point, at: Point, damage: float, tactic: TacticRules
    ) -> float:
        """What each point is worth. The enemy will face its target, with its best front armor."""
        armor = enemy.armor
        facing = facing_toward(bearing(place, enemy.target.at), bearing(place, at))
        if 2 <= facing <= 4:
            return self._greed(damage, armor[facing])
        left = 1.0 if self._guns.lobs else 1 - shields(tactic)[facing] / 100
        return left * self._greed(left * damage, max(armor[0], armor[1], armor[5]))

    def _greed(self, damage: float, plate: int) -> float:
        through = 2 * damage / (2 * damage + plate) if damage else 0.0
        return 1 + self._tuning.breach_greed * through * through

    def _share(self, enemy: Enemy, friends: list[Unit]) -> float:
        """The chance that this unit is the one fired on, if it can be."""
        if enemy.target.id == self._unit.id:
            return 1.0
        place, reach = enemy.guesses[0].place, enemy.firepower.reach * RANGE
        rivals = sum(1 for friend in friends if distance(friend.at, place) < reach)
        return self._tuning.stray_share + (1 - self._tuning.stray_share) / (1 + 2 * rivals)


def _axis(chances: list[_Chance]) -> int:
    """The mean bearing of the best target's likely places."""
    best, _, _, enemy = max(chances, key=lambda chance: chance[1])
    swings = [swing(best, toward) for toward, _, _, index in chances if index == enemy]
    return best + sum(swings) // len(swings)


def _backs_up(track: Track) -> bool:
    return any(isinstance(leg, Reverse) for leg in track.legs)
