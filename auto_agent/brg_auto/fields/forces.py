"""The influence map, and the sum of the fields at a unit."""

from dataclasses import dataclass
from math import hypot, pow, sqrt
from typing import Final

from brg_auto.fields.genes import Attitude, Influence, Instincts
from brg_engine.geometry import RANGE, Point

_SQUARE: Final = 4 * RANGE  # the side of one square of the influence grid
# Inputs are shifted to lie around 1: a zero could not take a negative power.
_SHIFT: Final = 0.5
_UNIT_DISTANCE: Final = 16.0 * RANGE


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
        self._sources = [_Source(body, instincts.friends[body.kind]) for body in friends]
        self._sources += [_Source(body, instincts.enemies[body.kind]) for body in enemies]

    def force(self, at: Point) -> tuple[float, float]:
        """Whatever stands on that very spot, such as the unit itself, pulls in no direction."""
        x, y = float(at[0]), float(at[1])
        right = down = 0.0
        for source in self._sources:
            dx, dy = source.x - x, source.y - y
            apart = sqrt(dx * dx + dy * dy)
            if apart > 0:
                scaled = _SHIFT + apart / _UNIT_DISTANCE
                pull = source.steady + source.distance.pull(scaled)
                if source.body is self.goal:
                    pull += self._place.at(scaled)
                right, down = right + pull * dx / apart, down + pull * dy / apart
        return right, down


class _Source:
    def __init__(self, body: Body, attitude: Attitude) -> None:
        self.body = body
        self.x, self.y = float(body.at[0]), float(body.at[1])
        self.distance = attitude.distance
        self.steady = attitude.health.pull(_SHIFT + body.health) + attitude.readiness.pull(
            _SHIFT + body.readiness
        )
