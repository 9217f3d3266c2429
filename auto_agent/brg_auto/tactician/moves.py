"""The moves that Tactician tries: a broad spread at first, and then variations on the best."""

from collections.abc import Sequence
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from battlerange import (
    RANGE,
    Bot,
    Forward,
    Jump,
    Order,
    Reverse,
    Tactic,
    Turn,
    Unit,
    advance,
    bearing,
)

ANGLES = (0, 45, -45, 80, -80)  # of the nose from the enemy, at which the guns still bear
NARROWER: dict[Tactic | None, tuple[int, ...]] = {Tactic.BRACE: (0,), Tactic.OVERWATCH: ANGLES[:3]}


class Gait(Enum):
    FORWARD = auto()
    REVERSE = auto()
    JUMP = auto()


class Idea(NamedTuple):
    way: int  # a compass heading
    share: float  # of the farthest that it could go
    gait: Gait = Gait.FORWARD
    tactic: Tactic | None = None
    angle: int | None = None  # of the nose from the enemy at the end; None shows the best armor
    enemy: int = 0  # the one that it faces: 0 is the nearest to where it ends


class Moves:
    """For one tank, against enemies that are expected at these places."""

    def __init__(self, bot: Bot, unit: Unit, places: Sequence[tuple[int, int]]) -> None:
        self.bot, self.unit, self.places = bot, unit, places
        self.front = bearing(unit.at, self._enemy_near(unit.at, 0))
        self.tactics: list[Tactic | None] = [None, *bot.rules.tactics]
        self.can_jump = any(point.load == "jump-pack" for point in unit.hardpoints)

    def spread(self, count: int, rng: Random) -> list[Idea]:
        """Standing with each tactic, and then moves of every kind in ways that are far apart."""
        ideas = [Idea(self.front, 0, tactic=t) for t in self.tactics if t is not Tactic.SPRINT]
        kinds = [Idea(0, 1), Idea(0, 1), Idea(0, 0.5), Idea(0, 1, Gait.REVERSE)]
        kinds += [Idea(0, 1, tactic=t) for t in self.tactics if t and t is not Tactic.BRACE]
        kinds += [Idea(0, 1, Gait.JUMP)] * self.can_jump
        each, start = max(1, (count - len(ideas)) // len(kinds)), rng.randrange(360)
        for index, kind in enumerate(kinds):
            for step in range(each):
                way = start + (step + index / 2) * 360 / each
                if kind.gait is Gait.REVERSE:
                    way = self.front + 90 + (step + 0.5) * 180 / each
                ideas.append(kind._replace(way=round(way) % 360))
        return ideas

    def varied(self, idea: Idea, rng: Random) -> Idea:
        change = rng.random()
        if change < 0.3 or (not idea.share and change < 0.7):
            enemy = rng.randrange(len(self.places)) if rng.random() < 0.3 else idea.enemy
            return idea._replace(angle=rng.choice([*ANGLES, *ANGLES, 120, -120, 180]), enemy=enemy)
        if change < 0.7:
            return idea._replace(way=(idea.way + rng.choice([-35, -20, -10, 10, 20, 35])) % 360)
        if change < 0.85 or idea.gait is Gait.JUMP or len(self.tactics) == 1:
            return idea._replace(share=rng.choice([0.25, 0.45, 0.65, 0.85, 1]))
        return idea._replace(tactic=rng.choice(self.tactics))

    def idea_of(self, order: Order) -> Idea:
        """About what the order does, so that it too can be varied."""
        end = self.bot.after(self.bot.using(self.unit, order.tactic), order.legs)
        kinds = {type(leg) for leg in order.legs}
        gait = Gait.JUMP if Jump in kinds else Gait.REVERSE if Reverse in kinds else Gait.FORWARD
        return Idea(bearing(self.unit.at, end.at), float(end.moved > 0), gait, order.tactic)

    def order(self, idea: Idea) -> Order:
        unit, motion = self.bot.using(self.unit, idea.tactic), self.bot.rules.motion
        legs: list[Turn | Forward | Reverse | Jump] = []
        end, nose = unit, unit.heading
        if idea.gait is Gait.JUMP:
            legs = [Jump(idea.way, round(motion.jump * RANGE * idea.share))]
            end = self.bot.after(unit, legs)
        elif idea.share and idea.tactic is not Tactic.BRACE:
            backs = idea.gait is Gait.REVERSE
            drive, nose = (Reverse, (idea.way + 180) % 360) if backs else (Forward, idea.way)
            length = round(unit.mobility * idea.share / (motion.reverse if backs else 1))
            last = self._heading(idea, advance(unit.at, idea.way, length * 0.8), nose)
            kept = (_swing(nose, last) + 5) * motion.turn * RANGE // 6000  # for the last turn
            sparing = replace(unit, mobility=max(0, unit.mobility - kept))
            end = self.bot.after(sparing, [Turn(nose), drive(length)])
            legs = [Turn(nose), drive(end.moved)] if end.moved else []
        legs.append(Turn(self._heading(idea, end.at, nose)))
        return Order(unit.id, tuple(legs), tactic=idea.tactic)

    def _heading(self, idea: Idea, at: tuple[int, int], nose: int) -> int:
        toward, armor = bearing(at, self._enemy_near(at, idea.enemy)), self.unit.armor
        if idea.angle is not None:
            return (toward + idea.angle) % 360
        angles = NARROWER.get(idea.tactic, ANGLES)

        def merit(angle: int) -> float:
            plate = armor[0 if not angle else 5 if angle > 0 else 1]
            return plate - _swing(nose, toward + angle) / 10 - abs(angle) / 12

        return (toward + max(angles, key=merit)) % 360

    def _enemy_near(self, at: tuple[int, int], rank: int) -> tuple[int, int]:
        return sorted(self.places, key=lambda p: (p[0] - at[0]) ** 2 + (p[1] - at[1]) ** 2)[rank]


def _swing(one: int, other: int) -> int:
    return abs((other - one + 180) % 360 - 180)
