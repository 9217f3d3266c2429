"""From a genome's numbers, each from 0 to 1, to an influence map and the fields at a unit.

For each unit type in turn come 5 genes for its influence map and 2 for the place that it picks.
Then, for each type of other unit, come 12 for a friend and 12 for an enemy: distance, health and
readiness, each with c and e to attract and c and e to repel. Two types of friend share their
distance fields, so the later type leaves those 4 out. That makes 31 genes for one type and 106
for two.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import hypot, pow, sqrt
from typing import Final

from brg_engine.geometry import RANGE, Point

_STEEPEST: Final = 4.0  # the largest exponent, of either sign
_WIDEST: Final = 4.0  # grid squares over which influence can spread
_SQUARE: Final = 4 * RANGE  # the side of one square of the influence grid
# Inputs are shifted to lie around 1: a zero could not take a negative power.
_SHIFT: Final = 0.5
_UNIT_DISTANCE: Final = 16.0 * RANGE


@dataclass
class Field:
    """c times x to the power of e."""

    c: float
    e: float

    def at(self, x: float) -> float:
        return self.c * pow(x, self.e)


@dataclass
class Tension:
    attract: Field
    repel: Field

    def pull(self, x: float) -> float:
        return self.attract.at(x) - self.repel.at(x)


@dataclass
class Attitude:
    """Of one type of unit toward one type of friend or enemy."""

    distance: Tension
    health: Tension
    readiness: Tension


@dataclass
class Influence:
    presence: float
    health: float
    readiness: float
    radius: float  # grid squares
    falloff: float  # the share that is left after each square


@dataclass
class Instincts:
    """All that moves one type of unit."""

    influence: Influence
    place: Field
    friends: list[Attitude]  # by type
    enemies: list[Attitude]


def gene_count(types: int) -> int:
    return (7 + 24 * types) * types - 2 * types * (types - 1)


def decode(genes: Sequence[float], types: int) -> list[Instincts]:
    rest = iter(genes)
    decoded: list[Instincts] = []
    for own in range(types):
        influence = Influence(next(rest), next(rest), next(rest), _WIDEST * next(rest), next(rest))
        instincts = Instincts(influence, _field(rest, 8.0), [], [])
        for other in range(types):
            spacing = decoded[other].friends[own].distance if other < own else _tension(rest)
            instincts.friends.append(Attitude(spacing, _tension(rest), _tension(rest)))
            instincts.enemies.append(Attitude(_tension(rest), _tension(rest), _tension(rest)))
        decoded.append(instincts)
    return decoded


def _tension(genes: Iterator[float]) -> Tension:
    return Tension(_field(genes, 2.0), _field(genes, 2.0))


def _field(genes: Iterator[float], strongest: float) -> Field:
    """Cubing leaves most fields faint, so that a few can be heard over the rest."""
    strength = next(genes)
    return Field(strongest * strength * strength * strength, _STEEPEST * (2 * next(genes) - 1))


@dataclass
class Body:
    """A friend or an enemy, as the fields feel it. Health and readiness are from 0 to 1."""

    id: str
    at: Point
    kind: int
    health: float
    readiness: float


def weakest_spot(influence: Influence, enemies: list[Body]) -> Body:
    """The enemy in the square of least influence. Empty squares are no place to attack."""
    squares = [(enemy.at[0] // _SQUARE, enemy.at[1] // _SQUARE) for enemy in enemies]
    weights = [
        influence.presence + influence.health * enemy.health + influence.readiness * enemy.readiness
        for enemy in enemies
    ]
    weakest, least = enemies[0], -1.0
    for index, (x, y) in enumerate(squares):
        total = 0.0
        for other, (other_x, other_y) in enumerate(squares):
            apart = hypot(x - other_x, y - other_y)
            if apart <= influence.radius:
                total += weights[other] * pow(influence.falloff, apart)
        if least < 0 or total < least:
            weakest, least = enemies[index], total
    return weakest


class Surroundings:
    """The fields of one turn, for one type of unit."""

    def __init__(self, instincts: Instincts, friends: list[Body], enemies: list[Body]) -> None:
        self.goal = weakest_spot(instincts.influence, enemies)
        self._place = instincts.place
        self._emitters = [_Emitter(body, instincts.friends[body.kind]) for body in friends]
        self._emitters += [_Emitter(body, instincts.enemies[body.kind]) for body in enemies]

    def force(self, at: Point) -> tuple[float, float]:
        """Whatever stands on that very spot, such as the unit itself, pulls in no direction."""
        x, y = float(at[0]), float(at[1])
        right = down = 0.0
        for emitter in self._emitters:
            dx, dy = emitter.x - x, emitter.y - y
            apart = sqrt(dx * dx + dy * dy)
            if apart > 0:
                scaled = _SHIFT + apart / _UNIT_DISTANCE
                pull = emitter.steady + emitter.distance.pull(scaled)
                if emitter.body is self.goal:
                    pull += self._place.at(scaled)
                right, down = right + pull * dx / apart, down + pull * dy / apart
        return right, down


class _Emitter:
    def __init__(self, body: Body, attitude: Attitude) -> None:
        self.body = body
        self.x, self.y = float(body.at[0]), float(body.at[1])
        self.distance = attitude.distance
        self.steady = attitude.health.pull(_SHIFT + body.health)
        self.steady += attitude.readiness.pull(_SHIFT + body.readiness)
