"""What enemies could do to a unit after a move, worked out as for the client's danger line."""

from collections.abc import Sequence
from typing import NamedTuple

from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.threats import deadliest, stances, threat_from, worst_threats
from brg_engine.types.units import Unit


class Danger(NamedTuple):
    damage: float  # to expect, if every enemy fires from where it stands
    worst: float  # if each first makes its best move, or goes on overwatch
    fatal: int  # the chance in percent that the unit is then destroyed


def danger_to(
    ground: Ground, unit: Unit, moments: Sequence[Unit], enemies: Sequence[Unit]
) -> Danger:
    ways = [stances(ground, enemy) for enemy in enemies]
    held = [threat_from(ground, each[0], unit) for each in ways]
    found = [worst_threats(ground, each, unit, moments) for each in ways]
    options = [each for each in found if each]
    return Danger(
        sum([threat.expected for threat in held if threat]) / 100,
        sum([max([threat.expected for threat in each.values()]) for each in options]) / 100,
        deadliest(ground.rules, unit, options)[0],
    )
