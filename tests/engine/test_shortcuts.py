"""Rules that are written a second time, for speed, agree with their plain form."""

from fractions import Fraction
from itertools import product
from math import ceil, floor
from random import Random

import pytest
from msgspec.structs import replace

from brg_auto.skills.targeting import first_in_line
from brg_engine.geometry import RANGE, advance, cell_of, distance, off_the_line
from brg_engine.referee import damage
from brg_engine.rulebook.designs import new_unit
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.ground import ground_for
from brg_engine.rulebook.gunnery import line_to, why_not
from brg_engine.rulebook.sight import can_see, sight_table
from brg_engine.types.events import Stop
from brg_engine.types.maps import Terrain
from brg_engine.types.views import Contact, Sighting
from brg_maps.catalog import load_map
from tests.support.scenario import RULES, battle, design, unit


def can_step(ground, start, end):
    """Whether a unit can drive between neighboring cells. It cannot slip between corners."""
    if not ground.cost_at(end):
        return False
    if abs(ground.level_at(end) - ground.level_at(start)) > ground.rules.motion.steepest:
        return False
    if start[0] == end[0] or start[1] == end[1]:
        return True
    return any(
        can_step(ground, start, side) and can_step(ground, side, end)
        for side in ((start[0], end[1]), (end[0], start[1]))
    )


def climb_cost(ground, start, end):
    rise = ground.level_at(end) - ground.level_at(start)
    return max(0, rise) * ground.rules.motion.climb * RANGE // 100


def places(ground, count):
    """Many are on the line between two cells, or beside it."""
    rng = Random(count)

    def along(cells):
        return rng.randrange(cells) * RANGE + rng.choice((0, 1, 64, 255, rng.randrange(RANGE)))

    return [(along(ground.width), along(ground.height)) for _ in range(count)]


def plain_drive(ground, start, heading, length, left):
    """The end and the mobility left, with the place worked out at every stride."""
    at, covered, stride = start, 0, RANGE // 4
    while (stride := min(stride, length - covered)) > 0:
        to = advance(start, heading, covered + stride)
        to = off_the_line(start, to) if ground.fair_ties else to
        here, there = cell_of(at), cell_of(to)
        if here != there and not can_step(ground, here, there):
            break
        cost = ceil(stride * ground.cost_at(there) / 100) + climb_cost(ground, here, there)
        if cost > left:
            stride -= RANGE // 16
            continue
        at, covered, left = to, covered + stride, left - cost
        if stride < RANGE // 4:
            break
    return at, left


@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.parametrize("name", ["mesas", "town"])
def test_a_drive_ends_where_a_stride_at_a_time_would(name, edition):
    ground, rng = ground_for(load_map(name), RULES, edition), Random(1)
    tank = new_unit(RULES, design("lancer"))
    for at in places(ground, 1000):
        heading = rng.choice((rng.randrange(360), 45 * rng.randrange(8)))
        length, mobility = rng.randrange(8 * RANGE), rng.randrange(8 * RANGE)
        track = Track(ground, replace(tank, at=at, heading=heading, mobility=mobility))
        track.drive(length)
        assert (track.at, track.mobility) == plain_drive(ground, at, heading, length, mobility)


def test_a_remembered_drive_is_still_cut_short_for_a_unit_that_cannot_pay_for_it():
    ground = ground_for(load_map("hills"), RULES)
    tank = new_unit(RULES, design("lancer"), at=(5 * RANGE + 9, 17 * RANGE + 9), heading=90)
    ends = []
    for mobility in (8 * RANGE, RANGE, 8 * RANGE):
        track = Track(ground, replace(tank, mobility=mobility))
        track.drive(3 * RANGE)
        assert (track.at, track.mobility) == plain_drive(ground, tank.at, 90, 3 * RANGE, mobility)
        ends.append(track.stop)
    assert ends == [None, Stop.MOBILITY, None]


@pytest.mark.parametrize("name", ["gunner", "mortar", "raider"])
def test_the_first_in_line_is_the_first_that_the_rules_allow(name):
    ground, rng, found = ground_for(load_map("arena"), RULES), Random(2), set()
    for at in places(ground, 60):
        tank = new_unit(RULES, design(name), at=at, heading=rng.randrange(360))
        seen = Sighting((tank.id,), 2, tank.design, 0, tank.armor, 0, 0)
        abeam = advance(at, tank.heading + rng.randrange(88, 93), rng.randrange(7 * RANGE))
        spots = [*rng.sample(places(ground, 30), 3), abeam]
        contacts = [Contact(str(n), spot, 0, 0, seen) for n, spot in enumerate(spots)]
        for mount in tank.mounts:
            allowed = [c for c in contacts if not why_not(RULES, tank, mount, line_to(tank, c))]
            assert first_in_line(RULES, tank, mount, contacts) == next(iter(allowed), None)
            found.add(bool(allowed))
    assert found == {True, False}


def plain_sight(ground, a, b):
    (x, y), (to_x, to_y), sight = cell_of(a), cell_of(b), RULES.sight
    level, to_level, half = ground.level_at((x, y)), ground.level_at((to_x, to_y)), Fraction(1, 2)

    def cover(cell, line):
        kind, top = ground.terrain_at(cell), ground.level_at(cell)
        if top + sight.building_height * (kind is Terrain.BUILDING) > line:
            return 1000
        return sight.woods * (kind is Terrain.WOODS and top + sight.woods_height > line)

    steps, lost = max(abs(to_x - x), abs(to_y - y)), 0
    for part in (Fraction(step, steps) for step in range(1, steps)):
        across, down = x + (to_x - x) * part, y + (to_y - y) * part
        cells = {
            (floor(across + half), floor(down + half)),
            (ceil(across - half), ceil(down - half)),
        }
        lost += min(cover(cell, level + half + (to_level - level) * part) for cell in cells)
    return distance(a, b) <= (sight.sensors - lost) * RANGE


@pytest.mark.parametrize("name", ["hills", "town"])
def test_sight_is_what_following_the_line_gives_one_at_a_time_or_in_a_table(name):
    ground = ground_for(load_map(name), RULES)
    ones, others = places(ground, 20), places(ground, 21)
    expected = [[plain_sight(ground, a, b) for b in others] for a in ones]
    assert sight_table(ground, ones, others) == expected
    assert [[can_see(ground, b, a) for b in others] for a in ones] == expected
    assert 10 < sum(map(sum, expected)) < 400


@pytest.mark.parametrize("name", ["mesas", "town"])
def test_a_step_is_what_its_three_rules_give(name):
    ground, climbs = ground_for(load_map(name), RULES), set()
    for x, y, dx, dy in product(range(ground.width), range(0, ground.height, 3), *[(-1, 0, 1)] * 2):
        start, end = (x, y), (x + dx, y + dy)
        cost, climb = ground.step(*start, *end)
        assert bool(cost) == can_step(ground, start, end)
        if cost:
            assert (cost, climb) == (ground.cost_at(end), climb_cost(ground, start, end))
        if not (dx and dy) and start != end:
            assert (end in ground.neighbors(start)) == bool(cost)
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
