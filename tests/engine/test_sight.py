from itertools import combinations
from random import Random

import pytest

from brg_engine.geometry import center_of
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.sight import can_see
from brg_engine.types.views import Phase
from tests.support.scenario import RULES, SURE_HITS, battle, design, field, fire, unit, wall


@pytest.mark.parametrize(
    ("ground", "far", "seen"),
    [
        pytest.param(field(), 35, True, id="sensors reach 30"),
        pytest.param(field(), 36, False, id="and no farther"),
        pytest.param(field(wall(8)), 12, False, id="building"),
        pytest.param(field(wall(8, "~")), 12, True, id="water"),
        pytest.param(field(height=wall(8, 1)), 12, False, id="hill"),
        pytest.param(field(height=wall(8, 1) | wall(5, 2)), 12, True, id="from higher ground"),
        pytest.param(field(wall(8, "T")), 29, True, id="woods shorten sight"),
        pytest.param(field(wall(8, "T")), 30, False, id="to 24"),
    ],
)
def test_what_blocks_sight(ground, far, seen):
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (far, 5)), on=ground)
    assert [bool(match.view(seat).contacts) for seat in (0, 1)] == [seen, seen]


@pytest.mark.parametrize("building", [(x, y) for x in range(1, 6) for y in range(4)])
def test_sight_past_a_corner_is_mutual(building):
    match = battle(unit(1, "lancer", (0, 0)), unit(2, "lancer", (6, 3)), on=field({building: "#"}))
    on_the_line = building in ((2, 1), (4, 2))
    assert [bool(match.view(seat).contacts) for seat in (0, 1)] == [not on_the_line] * 2


def test_sight_is_mutual_and_unbiased_for_every_pair_of_cells_on_a_hilly_map():
    """Each direction gets a ground of its own, so no remembered line can hide a fault."""
    rng = Random(3)
    cells = [(x, y) for x in range(16) for y in range(16)]
    terrain = {cell: rng.choice("........T#") for cell in cells}
    height = {cell: rng.choice((0, 0, 0, 1, 1, 2)) for cell in cells}

    def turned(cell):
        return 15 - cell[0], 15 - cell[1]

    hilly = field(terrain, height, size=(16, 16))
    upside_down = field(
        *({turned(c): v for c, v in g.items()} for g in (terrain, height)), size=(16, 16)
    )
    there, back, mirror = (Ground(m, RULES) for m in (hilly, hilly, upside_down))
    outcomes = set()
    for a, b in combinations(cells, 2):
        seen = can_see(there, center_of(a), center_of(b))
        assert seen == can_see(back, center_of(b), center_of(a))
        assert seen == can_see(mirror, center_of(turned(a)), center_of(turned(b)))
        outcomes.add(seen)
    assert outcomes == {True, False}


@pytest.mark.parametrize(("x", "seen"), [(15, True), (16, False)])
def test_stealth_hides_a_unit_beyond_ten(x, seen):
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "stalker", (x, 5)))
    assert bool(match.view(0).contacts) == seen
    assert match.view(1).contacts


def test_firing_gives_a_stealthy_unit_away_until_the_next_fire_phase_is_over():
    sniper = design("gunner", systems=("stealth",))
    match = battle(unit(1, "lancer", (5, 5)), unit(2, sniper, (18, 5), 270), phase=Phase.FIRE)
    in_sight = [bool(match.view(0).contacts)]
    for orders in (fire(match, 1), {}, {}):
        match.resolve(orders)
        in_sight.append(match.view(0).contacts[0].sighting is not None)
    assert in_sight == [False, True, True, False]


def test_shots_at_a_stealthy_unit_are_seen_to_land_before_it_fades():
    stalker = unit(2, "stalker", (17, 5), fired=True)
    match = battle(unit(1, "lancer", (5, 5)), stalker, phase=Phase.FIRE, rules=SURE_HITS)
    match.resolve(fire(match, 0))
    (contact,) = match.view(0).contacts
    assert (match.view(0).events[0].damage, contact.dealt, contact.age > 0) == (18, 18, True)
