"""What the shots that follow a simulated move are worth. Odds are used, so that dice add no noise.

Worth is in percent of one new unit.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import exp, sqrt
from typing import NamedTuple

from battlerange import (
    RANGE,
    Bot,
    Contact,
    Fired,
    Sim,
    Tactic,
    Unit,
    bearing,
    distance,
    facing_struck,
)

from .dossier import id_of

INSIDE = 50  # about the damage past its armor that destroys a unit
REAR = 0.3  # what a point of rear armor counts for, beside one in front
FUZZ = 6.0  # variance added for each point of damage, so that thicker armor is always preferred

Name = tuple[int, str]  # a unit's team and id


class Mark:
    """A unit as a target. Like a fighting force, it is worth the root of what is left of it."""

    def __init__(self, unit: Unit, weight: float) -> None:
        self.armor = unit.armor
        self.inside = INSIDE * (0.3 + 0.7 * unit.reactor / unit.design.reactor)
        whole, left = INSIDE + _bulk(unit.design.armor), self.inside + _bulk(unit.armor)
        self.worth = 100 * weight * sqrt(left / whole)
        self.per_point = self.worth / left / 2

    def harm(self, facing: int, mean: float, variance: float) -> float:
        """Of damage that is about normally distributed."""
        over = mean - self.armor[facing]
        through = (over + sqrt(over * over + 0.64 * variance + FUZZ * mean)) / 2
        stopped = (mean - through) * self.per_point * (REAR if 2 <= facing <= 4 else 1)
        return stopped + self.worth * (1 - exp(-through / self.inside))


class Volley(NamedTuple):
    mark: Mark
    facing: int
    mean: float  # of its damage
    variance: float


@dataclass
class Outcome:
    """How one unit of ours stands after a simulated move."""

    is_lost: bool = False  # to overwatch
    chances: dict[Name, Volley] = field(default_factory=dict)  # at each enemy that it could hit
    threats: dict[Name, Volley] = field(default_factory=dict)  # from each that could hit it
    caught: list[Volley] = field(default_factory=list)  # its own shots from overwatch
    ambushed: list[Volley] = field(default_factory=list)  # and the enemy's at it


class Exchange:
    def __init__(self, bot: Bot, start: Sim, caution: float) -> None:
        self.bot, self.team = bot, bot.briefing.team
        self.before = {(unit.team, unit.id): unit for unit in start.units}
        self.enemies = {id: (team, id) for team, id in self.before if team != self.team}
        self.marks = {
            name: Mark(unit, caution if unit.team == self.team else 1)
            for name, unit in self.before.items()
        }

    def outcomes(self, sim: Sim) -> dict[str, Outcome]:
        """For each unit of the team, from a Sim that has played the move."""
        found = {id: Outcome() for team, id in self.before if team == self.team}
        units = {(unit.team, unit.id): unit for unit in sim.units}
        for view in map(sim.view, sim.seats):
            for unit, contact in product(view.units, view.contacts):
                is_ours = unit.team == self.team
                other = self._name(contact.id, is_ours)
                if contact.age or other not in units or (unit.team, unit.id) not in self.before:
                    continue
                volley = self._volley(unit, contact, units[other])
                if volley and is_ours:
                    found[unit.id].chances[other] = volley
                elif volley:
                    found[other[1]].threats[unit.team, unit.id] = volley
        for shot in sim.view(self.bot.briefing.seat).events:
            if isinstance(shot, Fired) and shot.attacker and shot.target:
                is_ours = shot.attacker.isdigit()
                other = self._name(shot.target, True) if is_ours else (self.team, shot.target)
                if is_ours != shot.target.isdigit() and other in self.before:
                    outcome = found[shot.attacker if is_ours else shot.target]
                    volley = self._ambush(shot, self.before[other], units.get(other))
                    (outcome.caught if is_ours else outcome.ambushed).append(volley)
                    outcome.is_lost |= not is_ours and other not in units
        return found

    def _name(self, label: str, by_us: bool) -> Name:
        return self.enemies.get(id_of(label), (0, "")) if by_us else (self.team, id_of(label))

    def _volley(self, unit: Unit, contact: Contact, target: Unit) -> Volley | None:
        rules, energy, mean, variance = self.bot.rules, unit.energy, 0.0, 0.0
        apart = 0 if unit.run or target.run else distance(unit.at, target.at) / RANGE
        chances: dict[str, float] = {}
        facing = None
        for index, name in _loaded(unit):
            weapon = rules.weapons.get(name)
            if weapon is None or weapon.energy > energy or apart > weapon.max_range:
                continue
            if not chances.get(name):
                chances[name] = self.bot.hit_chance(unit, index, contact) / 100
            if not (chance := chances[name]):
                continue
            if facing is None:
                facing = facing_struck(target.at, target.heading, unit.at)
            damage = float(weapon.damage)
            if weapon.delivery == "missile" and "point-defense" in target.design.systems:
                chance *= 1 - rules.fire.point_defense / 100
            if target.tactic and weapon.delivery != "indirect" and facing in (0, 1, 5):
                tactic = rules.tactics[target.tactic]
                damage *= 1 - (tactic.side_shield if facing else tactic.shield) / 100
            energy -= weapon.energy
            mean += chance * damage
            variance += chance * (1 - chance) * damage * damage
        mark = self.marks.get((target.team, target.id))
        return Volley(mark, facing, mean, variance) if mark and facing is not None else None

    def _ambush(self, shot: Fired, start: Unit, end: Unit | None) -> Volley:
        """A shot from overwatch at a unit that moves from `start` to `end`, at about its odds."""
        assert shot.weapon and shot.origin
        rules, at = self.bot.rules, (end or start).at
        weapon, watch = rules.weapons[shot.weapon], rules.tactics[Tactic.OVERWATCH]
        apart = min(distance(shot.origin, start.at), distance(shot.origin, at)) / RANGE
        odds = weapon.accuracy + watch.aim - weapon.falloff * abs(apart - weapon.best_range)
        odds -= 1.5 * weapon.evasion  # it is caught early in its move
        odds -= rules.fire.dust * start.dust * (apart > rules.fire.dust_range)
        chance = min(rules.fire.most_chance, max(rules.fire.least_chance, odds)) / 100
        damage, facing = weapon.damage * (1 + watch.power / 100), shot.facing
        if facing is None:  # a miss does not say
            facing = facing_struck(start.at, bearing(start.at, at), shot.origin)
        mark = self.marks[start.team, start.id]
        return Volley(mark, facing, chance * damage, chance * (1 - chance) * damage**2)


def gain(outcomes: Sequence[Outcome]) -> float:
    """What the team would do to the enemy, if each unit took its best shot in turn."""
    return _harm([o.caught for o in outcomes], [list(o.chances.values()) for o in outcomes])


def loss(outcomes: Sequence[Outcome]) -> float:
    """And what the enemy would do to the team."""
    choices: dict[Name, list[Volley]] = defaultdict(list)
    for outcome in outcomes:
        for enemy, volley in outcome.threats.items():
            choices[enemy].append(volley)
    return _harm([o.ambushed for o in outcomes], choices.values())


def exposure(outcome: Outcome) -> float:
    """What the unit would suffer if every enemy fired at it."""
    return _harm([outcome.ambushed, list(outcome.threats.values())], ())


def _harm(certain: Iterable[list[Volley]], choices: Iterable[list[Volley]]) -> float:
    piled: dict[tuple[Mark, int], tuple[float, float, float]] = {}  # mean, variance and harm
    for options in [*[[volley] for volleys in certain for volley in volleys], *choices]:
        most, best = 0.0, {}
        for mark, facing, mean, variance in options:
            old_mean, old_variance, old_harm = piled.get((mark, facing), (0.0, 0.0, 0.0))
            pile = mean + old_mean, variance + old_variance
            if (more := mark.harm(facing, *pile) - old_harm) > most:
                most, best = more, {(mark, facing): (*pile, old_harm + more)}
        piled |= best
    return sum(harm for _, _, harm in piled.values())


def _loaded(unit: Unit) -> list[tuple[int, str]]:
    """By mount, the weapons and then the hardpoints' loads."""
    names = [mount.weapon for mount in unit.mounts] + [p.load or "" for p in unit.hardpoints]
    return list(enumerate(names))


def _bulk(armor: tuple[int, ...]) -> float:
    return armor[0] + armor[1] + armor[5] + REAR * (armor[2] + armor[3] + armor[4])
