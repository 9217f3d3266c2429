"""A server meets a new generated map in every match, so a Ground must be small and soon gone."""

import gc
from itertools import combinations

from brg_engine.geometry import center_of
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.sight import can_see
from brg_maps.catalog import load_rules
from brg_maps.generator import generate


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


def test_the_table_of_sight_lines_grows_with_use_and_gives_the_same_answers():
    ground = Ground(generate(1), load_rules())
    places = [center_of((x, y)) for x in range(8, 22) for y in range(8, 20)]
    small = len(ground.sight_lines)
    first = [can_see(ground, a, b) for a, b in combinations(places, 2)]
    assert len(ground.sight_lines) > 10 * small
    assert set(first) == {True, False}
    assert [can_see(ground, a, b) for a, b in combinations(places, 2)] == first
