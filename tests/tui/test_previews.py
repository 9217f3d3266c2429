"""What the client draws and plans, set against what the referee then does."""

from random import Random

import pytest

from brg_engine.geometry import cell_of, center_of
from brg_engine.types.orders import Orders
from brg_engine.types.views import Phase
from brg_maps.catalog import load_map, stock_names
from brg_tui.look.palette import PALETTES
from brg_tui.map.animation import playback_picture
from brg_tui.map.camera import Camera
from brg_tui.map.rows import lay_out
from brg_tui.map.scenes import planning_picture
from tests.support.effort import usually
from tests.support.scenario import SURE_HITS, battle, field, fire, own, unit, wall
from tests.tui.staged import client_of, update

MAPS = usually(["hills", "river", "town", "forest"], stock_names("map"))


def random_cells(name, count):
    rng, ground = Random(name), load_map(name)
    cells = [
        (x, y) for y, row in enumerate(ground.terrain) for x, c in enumerate(row) if c in ".=T:"
    ]
    return ground, [rng.sample(cells, 2) for _ in range(count)]


@pytest.mark.parametrize("name", MAPS)
def test_the_lit_ground_is_exactly_where_an_enemy_would_be_seen(name):
    ground, pairs = random_cells(name, 150)
    here, seen, pictures = pairs[0][0], set(), set()
    for number, (_, there) in enumerate(pairs):
        match = battle(unit(1, "lancer", here), unit(2, "lancer", there), on=ground)
        if number % 15 == 0:
            pictures.add(planning_picture(client_of(match)).lit())
        (shown,) = pictures  # wherever the enemy is
        lit = there in shown
        assert lit == bool(match.view(0).contacts) == bool(match.view(1).contacts)
        seen.add(lit)
    assert seen == {True, False}


@pytest.mark.parametrize("jump", [False, True])
@pytest.mark.parametrize("name", MAPS)
def test_every_cell_shown_as_reachable_is_reached(name, jump):
    ground, pairs = random_cells(name, 3)
    for here, _ in pairs:

        def fresh(here=here):
            return battle(unit(1, "lancer", here), unit(2, "stalker", (0, 0)), on=ground)

        plan = client_of(fresh()).planner.plan.facing(45)
        plan = plan.jumping() if jump else plan
        assert len(plan.reach) > (60 if jump else 6)
        for cell in sorted(plan.reach - {(0, 0), (0, 1), (1, 0)})[:: 8 if jump else 1]:
            match = fresh()
            match.resolve({0: Orders((plan.going_to(cell).order,))})
            assert (cell_of(own(match, 0).at), own(match, 0).heading) == (cell, 45)


def test_an_unseen_mortar_is_on_no_map_and_in_no_log():
    units = unit(1, "lancer", (10, 10), 0), unit(2, "mortar", (30, 4))
    match = battle(*units, on=field(wall(20)), rules=SURE_HITS, phase=Phase.FIRE)
    client = client_of(match)
    match.resolve(fire(match, 1, center_of((10, 10))))
    client.hear(update(match))
    assert [line.text for line in client.history.lines[1]] == [
        "An unseen gun hit you for 21 on the front right."
    ]
    frames = [playback_picture(client, client.playback.clip, step / 20) for step in range(20)]
    for picture in (*frames, planning_picture(client)):
        assert all(x < 15 for x, _ in (*picture.units, *picture.marks, *picture.flashes))


def test_the_best_target_is_preselected():
    units = [
        unit(2, "lancer", (9, 3)),
        unit(2, "lancer", (10, 5), armor=(0,) * 6),
        unit(2, "lancer", (2, 5)),
    ]
    plan = client_of(battle(unit(1, "lancer", (5, 5)), *units, phase=Phase.FIRE)).planner.plan
    assert cell_of(plan.target.at) == (10, 5)
    behind = plan.cycled(-1)
    assert cell_of(behind.target.at) == (2, 5)
    assert {shot.target for shot in behind.shots} == {plan.target.id}


@pytest.mark.parametrize("overview", [False, True])
@pytest.mark.parametrize("palette", PALETTES.values(), ids=list(PALETTES))
def test_no_unit_hides_another_and_contacts_differ_by_more_than_color(palette, overview):
    match = battle(
        unit(1, "lancer", (5, 5)),
        unit(1, "lancer", (5, 5)),
        unit(1, "lancer", (22, 5)),
        unit(2, "lancer", (9, 5), 270),
        unit(2, "lancer", (25, 8)),
        on=field(wall(20)),
    )
    rows = lay_out(
        planning_picture(client_of(match)), palette, Camera(54, 18, overview), blocks=True
    )
    text = "\n".join("".join(look.text for look in row) for row in rows)
    assert {len(line) for line in text.split("\n")} == {54}
    assert all(mark in text for mark in ("1", "2", "3→", "A←", "B?"))


def test_a_move_planned_onto_an_enemy_does_not_hide_it():
    client = client_of(battle(unit(1, "lancer", (5, 5), 90), unit(2, "lancer", (8, 5))))
    for goal, shown in (((7, 5), "o"), ((8, 5), "A")):
        client.planner.point_at(goal)
        assert client.planner.plan.arrives
        assert planning_picture(client).mark_at(goal).text[0] == shown
