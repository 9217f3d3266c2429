"""Turns a genome's numbers, each from 0 to 1, into fields and influence weights.

For each unit type in turn come 5 genes for its influence map and 2 for the place that it picks.
Then, for each type of other unit, come 12 for a friend and 12 for an enemy: distance, health and
readiness, each with c and e to attract and c and e to repel. Two types of friend share their
distance fields, so the later type leaves those 4 out. That makes 31 genes for one type and 106
for two.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import pow
from typing import Final

_STEEPEST: Final = 4.0  # the largest exponent, of either sign
_WIDEST: Final = 4.0  # grid squares over which influence can spread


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
