"""Orders to far places: how they end, and how much searching they take."""

import pytest

from brg_auto.skills.routes import WaysIn, routes_to
from brg_engine.geometry import cell_of
from brg_engine.types.views import Phase
from brg_tui.map.scenes import planning_picture
from tests.support.scenario import battle, design, field, unit, wall
from tests.tui.test_previews import client_of, update


def drive(match, client, turns):
    """Commits each move for as long as any unit has somewhere to go. Nobody fires."""
    while any(client.planner.goals.values()):
        assert match.turn <= turns
        client.commit()
        match.resolve({0: client.sealed})
        client.hear(update(match))
        assert match.phase is Phase.FIRE
        match.resolve({})
        client.hear(update(match))


def column(size, on):
    units = [unit(1, "lancer", (2 + n % 4, 2 + n // 4)) for n in range(size)]
    far = (len(on.terrain[0]) - 1, len(on.terrain) - 1)
    match = battle(*units, unit(2, "lancer", far), on=on, squads=True)
    client = client_of(match)
    client.planner.toggle_group(list(client.planner.plans))
    return match, client


@pytest.mark.parametrize("squad", [1, 2])
def test_an_order_that_an_enemy_blocks_ends_with_the_reason(squad):
    ours = [unit(1, "lancer", (5, 5 + 9 * n)) for n in range(squad)]
    match = battle(*ours, unit(2, "lancer", (12, 5)), squads=True)
    client = client_of(match)
    client.planner.point_at((25, 5))
    drive(match, client, turns=6)
    assert client.notice == "1's order to (25, 5) has ended: A is in the way. Steer around it."
    assert not client.is_cruising


def test_an_order_to_where_an_enemy_stands_ends_beside_it():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (14, 5)))
    client = client_of(match)
    client.planner.point_at((14, 5))
    drive(match, client, turns=6)
    assert cell_of(client.unit.at) in ((12, 5), (13, 5))
    assert "in the way" in client.history.lines[match.turn - 1][0].text


def test_a_friend_is_not_in_the_way():
    match = battle(
        unit(1, "lancer", (5, 5)), unit(1, "lancer", (9, 5)), unit(2, "lancer", (47, 23))
    )
    client = client_of(match)
    client.planner.point_at((15, 5))
    drive(match, client, turns=6)
    assert (cell_of(client.unit.at), client.notice) == ((15, 5), "")


def test_an_order_ends_when_the_unit_cannot_move():
    bunker = design("lancer", empty_mass=10**9)
    match = battle(unit(1, bunker, (5, 5)), unit(2, "lancer", (47, 23)))
    client = client_of(match)
    client.planner.point_at((15, 5))
    drive(match, client, turns=2)
    assert "cannot move" in client.notice


def test_an_order_ends_when_the_way_is_shut():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (47, 23)))
    client = client_of(match)
    client.planner.point_at((25, 5))
    client.commit()
    client.ground = client.ground.fenced(frozenset(wall(15, rows=range(24))))
    match.resolve({0: client.sealed})
    match.resolve({})
    client.hear(update(match))
    assert ("no way there" in client.notice, client.planner.plan.goal) == (True, None)


def test_a_large_group_goes_round_a_wall_and_each_unit_ends_in_its_own_place():
    match, client = column(8, field(wall(12, rows=range(8)), size=(64, 40)))
    client.planner.point_at((30, 4))
    goals = client.planner.goals
    drive(match, client, turns=20)
    assert {one.id: cell_of(one.at) for one in client.view.units} == goals
    assert len(set(goals.values())) == 8


def test_moving_a_far_cursor_only_extends_one_search_however_large_the_group(monkeypatch):
    _, client = column(32, field(size=(100, 100)))
    client.planner.point_at((70, 5))
    planning_picture(client)
    searched, into = [], WaysIn.into
    monkeypatch.setattr(WaysIn, "into", lambda ways, at: searched.append(at) or into(ways, at))
    before = routes_to.cache_info().misses
    client.planner.point_at((71, 5))
    assert planning_picture(client).mark_at((71, 5))
    assert len(searched) < 300  # a new search would cover some 5,000 cells
    client.commit()
    assert routes_to.cache_info().misses == before + 1
