from hashlib import sha256

import pytest

from brg_engine.errors import InputError
from brg_engine.geometry import cell_of
from brg_engine.referee.deployment import places
from brg_engine.rulebook.ground import Ground
from brg_maps.catalog import about_map, choose_map, load_map, load_rules, stock_designs, stock_names
from brg_maps.generator import generate, map_for_match
from brg_maps.scenarios import dealt

RULES = load_rules()


def assert_connected_and_fair(battle_map, teams):
    """Every start has the same walk to the middle, through the same amount of each terrain."""
    ground = Ground(battle_map, RULES)
    assert ground.is_connected
    outlooks = []
    for start in battle_map.starts[:teams]:
        steps = ground.region((start.x, start.y))
        cells = sorted((n, ground.terrain_at(c), ground.level_at(c)) for c, n in steps.items())
        outlooks.append((steps[cell_of(ground.middle)], cells))
    assert outlooks == outlooks[:1] * teams


@pytest.mark.parametrize(("teams", "count"), [(2, 40), (4, 8), (8, 4)])
def test_generated_starts_are_connected_and_fair_with_room_for_the_largest_match(teams, count):
    for number in range(count):
        made = generate(number, teams)
        assert_connected_and_fair(made, teams)
    sizes = tuple((team + 1, 128 // teams) for team in range(teams))
    assert len(places(Ground(made, RULES), sizes)) == 128


@pytest.mark.parametrize("name", stock_names("map"))
def test_stock_starts_are_connected_and_fair(name):
    assert_connected_and_fair(load_map(name), 4 if about_map(name).startswith("four") else 2)


def test_there_are_stock_maps_for_every_kind_of_game():
    kinds = [about_map(name).partition(":")[0] for name in stock_names("map")]
    assert len(kinds) >= 8
    assert set(kinds) == {"duels", "teams", "four ways", "aircraft"}


def test_a_seed_always_gives_the_same_map_and_its_name_gives_it_again():
    maps = [map_for_match(choose_map("Random"), seed, 2) for seed in (1, 1, 2)]
    assert maps[0] == maps[1]
    assert maps[0].terrain != maps[2].terrain
    assert choose_map(maps[0].name) == choose_map(maps[0].name.replace(" ", ":")) == maps[0]
    with pytest.raises(InputError, match="random:0 to 999999"):
        choose_map("random:x")


def test_only_a_map_that_asks_for_aeros_is_dealt_them():
    pool = stock_designs(RULES, 1000)
    for seed in range(20):
        assert not any(dealt(pool, seed, n, load_map("hills").aeros).flies for n in range(6))
        flying = [dealt(pool, seed, n, load_map("airfield").aeros).flies for n in range(6)]
        assert flying == [False, False, True] * 2


def test_every_stock_design_fits_the_usual_budget():
    assert len(stock_designs(RULES, 1000)) == len(stock_names("design"))


@pytest.mark.parametrize(
    ("teams", "digest"), [(2, "c03afe4f42b109e1"), (4, "4d908267fdfeaa58"), (8, "1fa83e91a0b73d9a")]
)
def test_a_number_gives_the_map_that_it_always_has(teams, digest):
    maps = [generate(number, teams) for number in range(30)]
    text = "".join(row for made in maps for row in made.terrain + made.height)
    assert sha256(text.encode()).hexdigest()[:16] == digest
