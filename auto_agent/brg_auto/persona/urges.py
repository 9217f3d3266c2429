"""Scores each action from a character and its situation, and picks one. All are percentages."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from brg_auto.tuning import Character

NOISE = 10
WHIM = 40  # one choice in this many gives way to a linked action


class Action(StrEnum):
    ATTACK = "attack"
    ADVANCE = "advance"
    RETREAT = "retreat"
    HEAVY = "heavy fire"
    LIGHT = "light fire"
    PAUSE = "pause"


LINKED = {
    Action.ATTACK: (Action.ADVANCE, Action.HEAVY, Action.LIGHT),
    Action.ADVANCE: (Action.ATTACK, Action.HEAVY, Action.LIGHT, Action.PAUSE),
    Action.RETREAT: (Action.HEAVY, Action.LIGHT, Action.PAUSE),
    Action.HEAVY: (Action.LIGHT, Action.ADVANCE, Action.RETREAT),
    Action.LIGHT: (Action.HEAVY, Action.ADVANCE, Action.RETREAT),
    Action.PAUSE: (Action.ADVANCE, Action.RETREAT, Action.LIGHT),
}


@dataclass(frozen=True)
class Situation:
    health: float
    heavy_left: float  # of its ammunition, or for an energy weapon its energy
    light_left: float
    approach: int  # 1 if the target is coming nearer, -1 if it is making off, and else 0
    adjacent: bool  # within one move of point-blank range
    heavy_reaches: bool
    light_reaches: bool


def attack_score(health: float, bravery: int, skill: int) -> float:
    vigor = 10 if health >= 80 else 2 if health >= 40 else -20
    return 0.9 * bravery + vigor + 0.2 * (skill - 60)


def scores(who: Character, now: Situation) -> dict[Action, float]:
    """An action that is out of the question has no score."""
    attack = attack_score(now.health, who.bravery, who.close_skill)
    retreat = 0.6 * (100 - who.bravery) + 0.55 * (100 - now.health) + 8 * now.approach
    advance = 10 + 0.5 * who.bravery + 0.15 * now.health - 10 * now.approach
    if not (now.heavy_reaches or now.light_reaches):
        advance += 35  # nothing else would do the enemy any harm

    def shooting(skill: int, left: float) -> float:
        keep_it_off = 0.1 * (100 - now.health) + 5 * abs(now.approach)
        return 0.45 * skill + 0.3 * left + keep_it_off

    found = {Action.ADVANCE: advance, Action.RETREAT: retreat, Action.PAUSE: (attack + retreat) / 2}
    if now.adjacent:
        found[Action.ATTACK] = attack
    if now.heavy_reaches:
        found[Action.HEAVY] = shooting(who.heavy_skill, now.heavy_left) + 0.4 * (
            who.wastefulness - 40
        )
    if now.light_reaches:
        found[Action.LIGHT] = shooting(who.light_skill, now.light_left) + 5 + 0.1 * who.wastefulness
    return found


def choose(scored: dict[Action, float], rng: Random) -> Action:
    noisy = {action: score + rng.uniform(-NOISE, NOISE) for action, score in scored.items()}
    action = max(noisy, key=lambda action: noisy[action])
    if rng.randrange(WHIM) == 0:
        return rng.choice([other for other in LINKED[action] if other in scored])
    return action
