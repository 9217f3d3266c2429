"""A server meets a new generated map in every match, so a Ground must be small and soon gone."""

import gc
from itertools import combinations

from brg_engine.geometry import center_of
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.sight import can_see
from brg_maps.catalog import load_rules
from brg_maps.generator import generate
from tests.support.scenario import field


def test_a_ground_is_freed_without_a_garbage_collection():
    battle_map, rules = generate(1), load_rules()
    gc.disable()
    try:
        ground = Ground(battle_map, rules)
        assert ground.centered_on(center_of((3, 3))) is not ground
        assert ground.fenced(frozenset()) is ground
        del ground
        assert not [g for g in gc.get_objects() if type(g) is Ground and g.map is battle_map]
    finally:
        gc.enable()


def test_notes_on_sight_are_bounded_and_give_the_same_answers_after_starting_afresh():
    ground = Ground(field(size=(200, 200)), load_rules())
    places = [center_of((x, y)) for x in range(0, 45, 3) for y in range(0, 45, 5)]
    first = [can_see(ground, a, b) for a, b in combinations(places, 2)]
    assert 0 < sum(map(len, ground.sight_lines.values())) < 4.1 * 2**20 < len(places) * 200 * 200
    assert set(first) == {True, False}
    assert [can_see(ground, a, b) for a, b in combinations(places, 2)] == first
