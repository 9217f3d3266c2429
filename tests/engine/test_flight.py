from itertools import pairwise
from math import dist
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from brg_engine.errors import IllegalOrder
from brg_engine.geometry import RANGE, cell_of, center_of, distance
from brg_engine.rulebook.flight import closest_pass, fly
from brg_engine.rulebook.gunnery import line_to, odds, why_not
from brg_engine.types.bounds import MAX_HARDPOINTS, MAX_WEAPONS
from brg_engine.types.events import Cause, Destroyed, Fired, Moved, Outcome, Resupplied, Stop
from brg_engine.types.orders import Fly, Order, Orders, Shot
from brg_engine.types.units import Facing
from brg_engine.types.views import Phase
from tests.engine.test_fire import doomed
from tests.support.scenario import (
    RULES,
    SURE_HITS,
    battle,
    events,
    field,
    fire,
    forward,
    order,
    own,
    unit,
    wall,
)

FAR = unit(2, "lancer", (47, 23))
WIDE = field(size=(120, 24))


def flight(leg, **changes):
    match = battle(unit(1, "hawk", (5, 5), **changes), FAR)
    match.resolve(order(match, 0, *([leg] if leg else [])))
    return own(match, 0)


def passing(*others, aero="hawk", start=(5, 5), leg=None, on=None, rules=SURE_HITS, **options):
    """An Aero has flown 20 to the right at altitude 12, and everyone is about to fire."""
    match = battle(unit(1, aero, start), *others, rules=rules, on=on, **options)
    match.resolve(order(match, 0, *([leg] if leg else [])))
    return match


def test_with_no_order_an_aero_flies_straight_and_level_over_anything():
    match = passing(unit(2, "lancer", (15, 5)), on=field(wall(10)))
    aero = own(match, 0)
    assert (cell_of(aero.at), aero.heading, aero.altitude) == ((25, 5), 90, 12 * RANGE)


@pytest.mark.parametrize(("speed", "turned"), [(10, 180), (20, 120), (30, 80)])
def test_it_turns_wider_when_faster(speed, turned):
    assert flight(Fly(speed * RANGE, 180)).heading == 90 + turned


def test_speed_is_held_to_its_acceleration_and_its_power_and_a_climb_takes_from_it():
    assert flight(Fly(0)).moved == 5 * RANGE
    assert flight(Fly(50 * RANGE), moved=12 * RANGE).moved == 27 * RANGE
    top = flight(Fly(50 * RANGE), moved=30 * RANGE).moved
    assert 30 * RANGE < top < 45 * RANGE
    climbing = flight(Fly(50 * RANGE, 0, 99 * RANGE), moved=30 * RANGE)
    assert (climbing.moved, climbing.altitude) == (top - 8 * RANGE, 16 * RANGE)


def test_it_stays_between_the_floor_and_the_ceiling():
    assert flight(Fly(20 * RANGE, 0, -99 * RANGE), altitude=6 * RANGE).altitude == 4 * RANGE
    assert flight(Fly(20 * RANGE, 0, 99 * RANGE), altitude=19 * RANGE).altitude == 20 * RANGE


def test_under_ten_it_stalls_loses_height_and_in_the_end_crashes():
    match = battle(unit(1, "hawk", (5, 5)), unit(1, "lancer", (1, 1)), FAR)
    heights = []
    while match.view(0).units:
        match.resolve(order(match, 0, Fly(9 * RANGE, 0, RANGE)))
        assert events(match, 0, Moved)[0].stop is Stop.STALL
        heights.append(own(match, 0).altitude // RANGE)
        match.resolve({})
    assert heights == [8, 4, 0]
    assert events(match, 0, Destroyed)[0].cause is Cause.CRASH


def test_the_airspace_reaches_well_past_the_map_and_its_edge_turns_an_aero_back():
    match = battle(unit(1, "hawk", (5, 5)), unit(1, "lancer", (1, 1)), FAR)
    xs = []
    for _ in range(9):
        match.resolve({})
        match.resolve({})
        xs.append(cell_of(own(match, 0).at)[0])
    assert 48 + 40 < max(xs) < 48 + 40 + 30
    assert xs[-1] < 48 + 40


def test_the_closest_pass_is_as_near_as_any_point_of_the_flight():
    rng = Random(1)
    match = battle(unit(1, "hawk", (20, 12)), FAR)
    for _ in range(100):
        leg = Fly(
            rng.randrange(10 * RANGE, 35 * RANGE),
            rng.randrange(-180, 180),
            rng.randrange(-999, 999),
        )
        run = fly(match.state.ground, own(match, 0), leg).run
        x, y = rng.randrange(48 * RANGE), rng.randrange(24 * RANGE)
        sampled = min(
            dist([a + (b - a) * n / 64 for a, b in zip(start, end, strict=True)], (x, y, 0))
            for start, end in pairwise(run)
            for n in range(65)
        )
        assert closest_pass(run[-1][:2], run, (x, y), ()).apart == pytest.approx(sampled, abs=3)


@pytest.mark.parametrize(("heading", "facing"), [(0, Facing.FRONT), (180, Facing.REAR)])
def test_an_attack_run_fires_from_the_closest_point_at_slant_range(heading, facing):
    match = passing(unit(2, "lancer", (12, 10), heading))
    assert distance(own(match, 0).at, own(match, 1).at) > 13 * RANGE
    assert line_to(own(match, 0), match.view(0).contacts[0]).apart == 13 * RANGE
    match.resolve(fire(match, 0))
    (hit,) = events(match, 1, Fired)
    assert (hit.origin, hit.facing, hit.damage) == (center_of((12, 5)), facing, 14)


def test_an_aero_cannot_fire_at_what_it_only_flew_away_from():
    match = passing(unit(2, "lancer", (2, 5)))
    with pytest.raises(IllegalOrder, match="outside the firing arc"):
        match.check(0, fire(match, 0)[0])


def test_altitude_keeps_it_from_short_guns_and_a_low_pass_does_not():
    high = passing(unit(2, "raider", (15, 6), 270))
    with pytest.raises(IllegalOrder, match="too far"):
        high.check(1, fire(high, 1)[1])
    low = battle(unit(1, "hawk", (5, 5), altitude=4 * RANGE), unit(2, "raider", (15, 6), 270))
    low.resolve({})
    low.check(1, fire(low, 1)[1])


def test_a_faster_aero_is_harder_to_hit():
    def chance(speed):
        match = passing(unit(2, "archer", (15, 15), 0), leg=Fly(speed * RANGE), rules=RULES)
        archer, (aero,) = own(match, 1), match.view(1).contacts
        return odds(RULES, archer, RULES.weapons["missile"], line_to(archer, aero)).chance

    assert (chance(12), chance(30)) == (95 - 22, 95 - 55)


def test_mortars_fire_flak_all_round_but_a_shell_at_the_ground_passes_it_by():
    match = passing(unit(2, "mortar", (15, 15), 180))
    aero = match.view(1).contacts[0]
    shots = (Shot(0, aero.id), Shot(1, aero.at))
    match.resolve(order(match, 1, shots=shots))
    assert sorted(shot.damage for shot in events(match, 1, Fired)) == [0, 21]


def test_an_anti_aircraft_missile_fires_once_from_a_hardpoint_and_only_at_an_aero():
    match = passing(unit(2, "sentry", (15, 15), 180), unit(1, "lancer", (18, 15)), aero="condor")
    aero, tank = sorted(match.view(1).contacts, key=lambda contact: not contact.altitude)
    with pytest.raises(IllegalOrder, match="only fires at Aeros"):
        match.check(1, fire(match, 1, tank.id, mounts=(2,))[1])
    match.resolve(fire(match, 1, aero.id, mounts=(2,)))
    (shot,) = events(match, 0, Fired)
    assert (shot.weapon, shot.outcome, shot.damage) == ("aa-missile", Outcome.HIT, 40)
    assert [point.load for point in own(match, 1).hardpoints] == [None, "aa-missile"]


def test_loads_are_chosen_again_at_resupply():
    match = battle(unit(1, "lancer", (5, 5)), FAR, turn=10)
    match.resolve(order(match, 0, loads=("aa-missile",)))
    assert own(match, 0).hardpoints[0].load == "jump-pack"
    match.resolve({})
    assert events(match, 0, Resupplied)
    assert own(match, 0).hardpoints[0].load == "aa-missile"


@pytest.mark.parametrize(
    ("design", "fields", "reason"),
    [
        ("hawk", {"legs": (forward(1),)}, "one `fly` leg"),
        ("hawk", {"legs": (Fly(1), Fly(1))}, "one `fly` leg"),
        ("lancer", {"legs": (Fly(1),)}, "cannot fly"),
        ("condor", {"loads": ("jump-pack",)}, "from: aa-missile"),
    ],
)
def test_an_order_for_the_wrong_hull_is_refused(design, fields, reason):
    match = battle(unit(1, design, (5, 5)), FAR)
    with pytest.raises(IllegalOrder, match=reason):
        match.check(0, Orders((Order("1", **fields),)))


def test_an_aero_spots_over_a_wall_for_a_mortar_but_not_far_into_woods():
    units = unit(1, "mortar", (5, 20)), unit(2, "lancer", (35, 20))
    match = passing(*units, on=field(wall(20, rows=range(22))))
    (relayed,) = match.view(1).contacts
    assert relayed.sighting is None
    assert (
        why_not(RULES, own(match, 1), own(match, 1).mounts[0], line_to(own(match, 1), relayed))
        is None
    )
    assert (
        not passing(*units, on=field({**wall(20, rows=range(22)), (35, 20): "T"})).view(1).contacts
    )


def test_a_stealth_battery_sees_an_aero_that_cannot_see_it_until_it_fires():
    told = []
    for cell in ((15, 15), (22, 12)):
        match = passing(unit(2, "sentry", cell), rules=RULES)
        assert match.view(1).contacts[0].altitude == 12 * RANGE
        told.append(match.view(0))
    assert told[0] == told[1] and not told[0].contacts
    match.resolve(fire(match, 1, mounts=(2,)))
    assert match.view(0).contacts[0].sighting.design.name == "Sentry"


def test_a_teammate_is_relayed_an_aeros_place_but_not_its_path():
    match = passing(unit(2, "lancer", (15, 15)), unit(2, "mortar", (110, 15)), on=WIDE)
    (relayed,) = match.view(2).contacts
    assert (relayed.sighting, relayed.altitude, relayed.at) == (None, 12 * RANGE, own(match, 0).at)


def test_aeros_cannot_drag_out_a_match_that_their_ground_units_have_lost():
    units = unit(1, "hawk", (40, 5)), doomed(1, (9, 5), 0), unit(2, "lancer", (5, 5))
    match = battle(*units, rules=SURE_HITS, phase=Phase.FIRE)
    match.resolve(fire(match, 2))
    assert match.result.winner == 2
    assert [fate.cause for fate in match.result.fates] == [Cause.WITHDREW, Cause.FIRE, None]


def test_a_team_of_aeros_alone_must_win_before_its_endurance_ends():
    match = battle(unit(1, "hawk", (5, 5)), FAR)
    while not match.result:
        match.resolve({})
    assert (match.result.winner, match.result.turns) == (2, RULES.flight.endurance)


def test_the_result_has_each_units_shots_and_each_teams_strength_by_turn():
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (9, 5)), rules=SURE_HITS)
    while not match.result:
        match.resolve({})
        match.resolve(fire(match, 0, mounts=(0, 1)))
    winner, loser = match.result.fates
    assert (winner.shots, winner.hits, loser.shots) == (2 * match.turn, 2 * match.turn, 0)
    assert match.result.strength[0].values == (1000,) * (match.turn + 1)
    falling = match.result.strength[1].values
    assert (falling[0], falling[-1], len(falling)) == (1000, 0, match.turn + 1)
    assert all(later < earlier for earlier, later in pairwise(falling))


def test_aeros_alone_that_win_on_their_last_turn_have_won():
    match = passing(doomed(2, (15, 6), 0), turn=RULES.flight.endurance)
    match.resolve(fire(match, 0))
    assert match.result.winner == 1


def test_the_largest_volley_crosses_the_wire():
    volley = Order("1", shots=tuple(Shot(n, "A") for n in range(MAX_WEAPONS + MAX_HARDPOINTS)))
    assert msgspec.json.decode(msgspec.json.encode(volley), type=Order) == volley


def test_a_ground_unit_evades_less_of_the_fire_from_the_air():
    match = passing(unit(2, "lancer", (12, 10)), rules=RULES)
    line = replace(line_to(own(match, 0), match.view(0).contacts[0]), moved=4 * RANGE)
    terms = [odds(RULES, own(match, seat), RULES.weapons["autocannon"], line) for seat in (0, 1)]
    assert [term.evasion for term in terms] == [8, 16]
