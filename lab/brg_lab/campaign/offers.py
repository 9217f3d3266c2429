"""The battles that the player may choose from at each step."""

from random import Random
from typing import NamedTuple

from brg_engine.rulebook.designs import price
from brg_engine.types.maps import Map
from brg_lab.campaign.adaptation import PERSONA, WAVES, drawn, swarm
from brg_lab.campaign.ladder import LEVELS, rung_at
from brg_lab.campaign.run import BATTLES, SQUAD, Bonus, Feat, Foe, Memory, Offer, Route, Run
from brg_lab.campaign.squad import armored

DRONES_A_TANK = 2  # in each wave
RETREAT_ARMOR = 10  # percent that each retreat adds to the armor of the last battle's enemy


class Terms(NamedTuple):
    risk: int  # from 1 to 3
    more_tanks: int
    armor: int  # percent of the rung's
    reward: int  # percent of the step's


TERMS = {
    Route.PATROL: Terms(1, 0, 75, 75),
    Route.DEPOT: Terms(2, 0, 100, 75),
    Route.WARBAND: Terms(2, 1, 90, 110),
    Route.SWARM: Terms(2, 0, 0, 120),
    Route.STRONGHOLD: Terms(3, 1, 85, 210),
    Route.FINALE: Terms(3, 0, 100, 0),
}

_REWARD, _REWARD_A_STEP = 130, 15
_BONUS = 40  # percent of the step's reward
_SWIFT = 12  # turns
_PERSONAS = [PERSONA + name for name in ("berserker", "hothead", "knight", "miser", "sniper")]


def offers_for(run: Run) -> tuple[Offer, ...]:
    """The safest first. The routes and maps depend on the seed alone."""
    dice = run.dice("routes", run.step)
    if run.step == BATTLES - 1:
        routes = [Route.FINALE] * 2
    elif run.step == 0:
        routes = [Route.PATROL, Route.STRONGHOLD]
    else:
        routes = dice.sample([route for route in Route if route is not Route.FINALE], 3)
        routes.sort(key=list(Route).index)
    maps = dice.sample(run.world.maps, len(routes))
    return tuple(_offer(run, *each) for each in zip(routes, maps, range(3), strict=False))


def drone_lasers(run: Run) -> int:
    """Drones have no armor to thicken, so they gain guns as the enemy climbs."""
    return max(1, round((2 + run.step / 4) * LEVELS[run.difficulty].armor / 100))


def _offer(run: Run, route: Route, battle_map: Map, number: int) -> Offer:
    level, terms, dice = LEVELS[run.difficulty], TERMS[route], run.dice("offer", run.step, number)
    usual = (_REWARD + _REWARD_A_STEP * run.step) * level.salvage // 100
    reward, memory = _round(usual * terms.reward // 100), run.memory if run.adapts else Memory()
    bonus = _bonus(run, route, _round(usual * _BONUS // 100), dice)
    if route is Route.SWARM:
        return Offer(route, run.world.swarm_map, reward, waves=swarm(memory, dice), bonus=bonus)
    rung = rung_at(run.step, run.difficulty)
    armor = rung.armor * level.armor * terms.armor // 100**2
    armor = _round(armor) + RETREAT_ARMOR * run.retreats * (route is Route.FINALE)
    count, tanks = rung.tanks + terms.more_tanks, {each.name: each for each in run.world.tanks}
    names = drawn(list(tanks), memory.designs, count, dice)
    bots = [rung.bot] * count
    if route is Route.WARBAND:
        bots = drawn(_PERSONAS, memory.personas, count, dice)
    designs = (armored(price(tanks[name], run.world.rules), armor) for name in sorted(names))
    return Offer(route, battle_map, reward, tuple(map(Foe, designs, bots)), armor, bonus=bonus)


def _bonus(run: Run, route: Route, reward: int, dice: Random) -> Bonus | None:
    feat, chance = dice.choice((Feat.UNBROKEN, Feat.SWIFT, Feat.CHAMPION)), dice.random()
    champion = run.fielded[int(dice.random() * len(run.fielded))]
    if route is Route.FINALE or chance < 0.4:
        return None
    if route is Route.SWARM:
        return Bonus(Feat.CULL, DRONES_A_TANK * SQUAD * WAVES * 2 // 3, reward)
    return Bonus(feat, {Feat.SWIFT: _SWIFT, Feat.CHAMPION: champion}.get(feat, 0), reward)


def _round(number: int) -> int:
    return 5 * round(number / 5)
