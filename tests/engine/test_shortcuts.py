"""Rules that are written a second time, for speed, agree with their plain form."""

from itertools import product

import pytest

from brg_engine.referee import damage
from brg_engine.rulebook.ground import ground_for
from brg_maps.catalog import load_map
from tests.support.scenario import RULES, battle, unit


@pytest.mark.parametrize("name", ["mesas", "town"])
def test_a_step_is_what_its_three_rules_give(name):
    ground, climbs = ground_for(load_map(name), RULES), set()
    for x, y, dx, dy in product(range(ground.width), range(0, ground.height, 3), *[(-1, 0, 1)] * 2):
        start, end = (x, y), (x + dx, y + dy)
        cost, climb = ground.step(*start, *end)
        assert bool(cost) == ground.can_step(start, end)
        if cost:
            assert (cost, climb) == (ground.cost_at(end), ground.climb_cost(start, end))
        climbs.add((bool(cost), climb))
    assert len(climbs) > 1


def test_each_point_of_each_internal_is_one_chance_to_be_struck():
    class Loaded:
        rules, spot = RULES, 0

        def roll(self, sides, *_):
            self.sides = sides
            return self.spot

    state = battle(unit(1, "gunner", (2, 2)), unit(2, "lancer", (9, 9))).state
    tank, dice, struck = next(iter(state.units.values())), Loaded(), []
    expected = [part[:3] for part in damage.internals(tank, RULES) for _ in range(part.points)]
    for place, mount in enumerate(tank.mounts):
        points = -(-mount.rounds // RULES.fire.rounds_per_point)
        expected += [(damage.AMMUNITION, place, points)] * points
    for spot in range(len(expected)):
        dice.spot = spot
        struck.append(damage._pick(dice, tank, ((1, 0), ""), 0)[:3])
    assert (struck, dice.sides) == (expected, len(expected))
