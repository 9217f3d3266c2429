import pytest

from brg_engine.geometry import RANGE, cell_of, center_of, distance
from brg_engine.types.events import Moved, Stop
from brg_engine.types.orders import Jump, Reverse, Turn
from tests.support.scenario import battle, events, field, fire, forward, order, own, unit, wall

FAR = unit(2, "lancer", (46, 22))


def strip(kind):
    return {(x, 5): kind for x in range(20)}


@pytest.mark.parametrize(
    ("ground", "legs", "ranges", "stop"),
    [
        pytest.param(field(), [forward(9)], 4, Stop.MOBILITY, id="open"),
        pytest.param(field(), [forward(1.5)], 1.5, None, id="short"),
        pytest.param(field(), [Reverse(9 * RANGE)], -2, Stop.MOBILITY, id="reverse costs double"),
        pytest.param(field(strip(":")), [forward(9)], 2.65, Stop.MOBILITY, id="rough"),
        pytest.param(field(strip("T")), [forward(9)], 2.65, Stop.MOBILITY, id="woods"),
        pytest.param(field(strip("=")), [forward(9)], 4.9, Stop.MOBILITY, id="road"),
        pytest.param(field(wall(8, "~")), [forward(4)], 2.5, Stop.BLOCKED, id="water"),
        pytest.param(field(wall(8)), [forward(4)], 2.5, Stop.BLOCKED, id="building"),
        pytest.param(field(height=wall(8, 2)), [forward(4)], 2.5, Stop.BLOCKED, id="cliff"),
        pytest.param(field(height=wall(7, 1)), [forward(9)], 3.5, Stop.MOBILITY, id="climb"),
        pytest.param(field(), [Turn(270), forward(9)], -3.25, Stop.MOBILITY, id="turning costs"),
        pytest.param(field(wall(8, "~")), [Jump(90, 99 * RANGE), forward(4)], 12, None, id="jump"),
        pytest.param(field(wall(13, "~")), [Jump(90, 8 * RANGE)], 7.5, None, id="lands short"),
    ],
)
def test_how_far_legs_carry_a_unit(ground, legs, ranges, stop):
    match = battle(unit(1, "raider", (5, 5)), FAR, on=ground)
    match.resolve(order(match, 0, *legs))
    assert (own(match, 0).at[0] - center_of((5, 5))[0]) / RANGE == pytest.approx(ranges, abs=0.06)
    assert events(match, 0, Moved)[0].stop == stop


def test_a_unit_rounds_a_corner_and_finishes_facing_where_it_likes():
    match = battle(unit(1, "raider", (5, 5)), FAR, on=field({(5, 6): "#"}))
    match.resolve(order(match, 0, forward(1), Turn(180), forward(2), Turn(270)))
    assert (cell_of(own(match, 0).at), own(match, 0).heading) == ((6, 7), 270)


def test_no_unit_slips_between_two_corners_or_off_the_map():
    match = battle(
        unit(1, "raider", (5, 5), 135),
        unit(2, "raider", (47, 0), 45),
        on=field({(6, 5): "#", (5, 6): "#"}),
    )
    match.resolve(order(match, 0, forward(3)) | order(match, 1, forward(3)))
    assert [cell_of(own(match, seat).at) for seat in (0, 1)] == [(5, 5), (47, 0)]


def test_a_jump_pack_is_used_once():
    match = battle(unit(1, "raider", (5, 5)), FAR)
    match.resolve(order(match, 0, Jump(90, 8 * RANGE)))
    match.resolve({})
    match.resolve(order(match, 0, Jump(90, 8 * RANGE)))
    assert cell_of(own(match, 0).at) == (13, 5)
    assert own(match, 0).hardpoints[0].load is None


@pytest.mark.parametrize("swap_ids", [False, True])
@pytest.mark.parametrize("swap_arrival", [False, True])
def test_enemies_driving_to_one_place_halt_in_mirror_image(swap_ids, swap_arrival):
    units = [unit(1 + swap_ids, "raider", (4, 5), 90), unit(2 - swap_ids, "raider", (8, 5), 270)]
    match = battle(*units)
    orders = order(match, 0, forward(2)) | order(match, 1, forward(2))
    match.resolve(dict(sorted(orders.items(), reverse=swap_arrival)))
    middle = center_of((6, 5))
    assert own(match, 0).at == (middle[0] - RANGE // 2, middle[1])
    assert own(match, 1).at == (middle[0] + RANGE // 2, middle[1])
    assert [events(match, seat, Moved)[0].stop for seat in (0, 1)] == [Stop.CONTACT] * 2


def test_enemies_cannot_swap_places_but_can_part_and_jump_over():
    match = battle(unit(1, "raider", (4, 5), 90), unit(2, "raider", (5, 5), 270))
    match.resolve(order(match, 0, forward(4)) | order(match, 1, forward(4)))
    assert [cell_of(own(match, seat).at) for seat in (0, 1)] == [(4, 5), (5, 5)]
    match.resolve({})
    match.resolve(order(match, 0, Jump(90, 6 * RANGE)) | order(match, 1, Reverse(RANGE)))
    assert [cell_of(own(match, seat).at) for seat in (0, 1)] == [(10, 5), (6, 5)]


def test_a_halted_unit_halts_a_third_and_teammates_pass():
    match = battle(
        unit(1, "raider", (4, 5), 90),
        unit(2, "raider", (6, 5), 270),
        unit(1, "raider", (6, 8), 0),
        unit(1, "raider", (3, 9), 90),
    )
    match.resolve({s: order(match, s, forward(4))[s] for s in range(4)})
    assert distance(own(match, 2).at, own(match, 1).at) >= RANGE
    assert [moved.stop for moved in events(match, 2, Moved)] == [Stop.CONTACT] * 2 + [None]
    assert cell_of(own(match, 3).at) == (7, 9)


def test_firing_lasers_slows_the_next_move_and_spent_ammunition_speeds_it():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "gunner", (10, 5), 270))
    match.resolve({})
    before = [own(match, seat) for seat in (0, 1)]
    match.resolve(fire(match, 0, mounts=(0, 1)) | fire(match, 1, mounts=(0, 1)))
    assert own(match, 0).energy == before[0].energy - 28
    assert own(match, 0).mobility < before[0].mobility
    assert own(match, 1).mass == before[1].mass - 1600
    assert own(match, 1).mobility > before[1].mobility


def test_a_unit_with_no_reactor_runs_on_its_battery_until_that_is_flat():
    match = battle(unit(1, "lancer", (5, 5), reactor=0, energy=10), FAR)
    match.resolve({})
    assert own(match, 0).energy == 10
    match.resolve({})
    match.resolve(order(match, 0, forward(4)))
    assert 0 < own(match, 0).moved < RANGE
    assert own(match, 0).energy <= 1


def test_a_hurt_chassis_slows_a_unit():
    match = battle(unit(1, "raider", (5, 5), chassis=6), FAR)
    assert own(match, 0).mobility == 3 * RANGE


def test_a_jump_onto_an_enemy_lands_a_range_short():
    match = battle(unit(1, "raider", (5, 5)), unit(2, "raider", (13, 5)))
    match.resolve(order(match, 0, Jump(90, 8 * RANGE), forward(2)))
    assert (cell_of(own(match, 0).at), own(match, 0).hardpoints[0].load) == ((12, 5), None)
    assert events(match, 0, Moved)[0].stop is Stop.CONTACT
