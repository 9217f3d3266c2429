import pytest

from brg_auto.auto import Auto, Stage
from brg_auto.registry import find_bot
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, cell_of, center_of, distance
from brg_engine.match import Match
from brg_engine.rulebook.driving import follow
from brg_engine.rulebook.gunnery import facing_struck
from brg_engine.types.units import Facing, Mount
from brg_engine.types.views import Phase
from tests.engine.test_properties import setup_for
from tests.support.scenario import SURE_HITS, battle, field, fire, own, unit, wall

ENEMY = (25, 10)


def decide(match, stage):
    orders = Auto(match.briefing(0), stage).decide(match.view(0))
    match.check(0, orders)
    return orders.units[0]


def move(stage, me, *others, **options):
    match = battle(me, *(others or [unit(2, "lancer", ENEMY, 270)]), **options)
    return follow(match.state.ground, own(match, 0), decide(match, stage).legs)


def gap(track, cell=ENEMY):
    return distance(track.at, center_of(cell)) / RANGE


def shown(track):
    return facing_struck(track.at, track.heading, center_of(ENEMY))


def test_original_closes_on_the_nearest_enemy_nose_first():
    me = unit(1, "lancer", (15, 10), 0, armor=(1, 90, 9, 9, 9, 9))
    track = move(Stage.ORIGINAL, me, unit(2, "lancer", ENEMY), unit(2, "lancer", (2, 10)))
    assert (gap(track) < 7, shown(track), track.flights) == (True, Facing.FRONT, [])


def test_original_fires_at_the_nearest_enemy_in_its_arc():
    units = unit(1, "lancer", (15, 10)), unit(2, "lancer", (13, 10)), unit(2, "lancer", (20, 10))
    match = battle(*units, unit(2, "lancer", (24, 10)), phase=Phase.FIRE)
    assert [shot.target for shot in decide(match, Stage.ORIGINAL).shots] == ["B", "B"]


def test_original_jumps_only_when_blocked():
    track = move(Stage.ORIGINAL, unit(1, "lancer", (15, 10)), on=field(wall(16, "~")))
    assert track.flights and cell_of(track.at)[0] > 16


@pytest.mark.parametrize("side", [Facing.FRONT, Facing.FRONT_LEFT, Facing.FRONT_RIGHT])
def test_facing_keeps_enough_mobility_to_show_the_strongest_front(side):
    armor = tuple(90 if facing is side else 40 for facing in Facing)
    track = move(Stage.FACING, unit(1, "lancer", (15, 10), armor=armor))
    assert (shown(track), gap(track) < 7) == (side, True)


@pytest.mark.parametrize(
    "damage",
    [
        {"armor": (5, 5, 10, 20, 60, 5)},
        {"armor": (90, 90, 10, 20, 60, 90), "control": 3},
        {"armor": (90, 90, 10, 20, 60, 90), "mounts": (Mount("autocannon", 6, 0),) * 2},
    ],
)
def test_flee_jumps_away_and_shows_the_strongest_rear(damage):
    me = unit(1, "gunner", (20, 10), **damage)
    assert gap(move(Stage.FACING, me)) < 5
    track = move(Stage.FLEE, me)
    assert (gap(track) > 13, shown(track)) == (True, Facing.REAR_LEFT)


def test_flee_spares_energy_weapons_and_stops_when_no_repair_is_left():
    def shots(**changes):
        me = unit(1, "lancer", (20, 10), control=3, **changes)
        return decide(battle(me, unit(2, "lancer", ENEMY), phase=Phase.FIRE), Stage.FLEE).shots

    assert (len(shots()), len(shots(repair_stock=0))) == (0, 2)
    assert gap(move(Stage.FLEE, unit(1, "lancer", (20, 10), control=3, repair_stock=0))) < 5


def test_range_stops_at_battle_range_and_backs_up_from_inside_it():
    assert gap(move(Stage.FLEE, unit(1, "lancer", (17, 10)))) == pytest.approx(4, abs=0.1)
    assert gap(move(Stage.RANGE, unit(1, "lancer", (17, 10)))) == pytest.approx(6, abs=0.1)
    backed = move(Stage.RANGE, unit(1, "lancer", (22, 10)))
    assert (gap(backed), backed.heading) == (pytest.approx(5, abs=0.1), 90)


def test_circles_that_cross_give_either_crossing():
    tracks = [move(Stage.CIRCLES, unit(1, "lancer", (18, 10)), seed=seed) for seed in range(12)]
    assert all(gap(track) == pytest.approx(6, abs=0.2) for track in tracks)
    assert {cell_of(track.at)[1] for track in tracks} == {7, 13}


def test_a_battle_circle_inside_the_mobility_circle_gives_a_random_point_on_it():
    tracks = [move(Stage.CIRCLES, unit(1, "raider", ENEMY), seed=seed) for seed in range(12)]
    assert all(gap(track) == pytest.approx(3, abs=0.6) for track in tracks)
    assert len({cell_of(track.at) for track in tracks}) > 6


def test_a_mobility_circle_inside_the_battle_circle_takes_the_longer_way_out():
    fast, slow = unit(1, "beamer", (20, 10)), unit(1, "mortar", (20, 10))
    assert gap(move(Stage.CIRCLES, fast)) > gap(move(Stage.RANGE, fast))
    assert gap(move(Stage.CIRCLES, slow)) == gap(move(Stage.RANGE, slow)) > 5.5


def test_comms_moves_on_a_teammates_coordinates_and_fires_mortars_at_them():
    others = unit(1, "raider", (5, 22)), unit(2, "lancer", (9, 22))
    ground = field({(x, 18): "#" for x in range(40)})
    hunter = unit(1, "lancer", (9, 5), 180)
    assert move(Stage.COMMS, hunter, *others, on=ground).at[0] == center_of((9, 5))[0]
    assert move(Stage.CIRCLES, hunter, *others, on=ground).at[0] > center_of((11, 5))[0]
    match = battle(unit(1, "mortar", (9, 5)), *others, on=ground, phase=Phase.FIRE)
    assert [len(decide(match, stage).shots) for stage in (Stage.CIRCLES, Stage.COMMS)] == [0, 2]


@pytest.mark.parametrize(("x", "fired_at"), [(25, "B"), (32, "A")])
def test_team_moves_on_the_team_target_always_and_fires_at_it_when_in_range(x, fired_at):
    match = battle(
        unit(1, "lancer", (15, 10), 0),
        unit(1, "lancer", (x, 14), 0),
        unit(2, "lancer", (15, 7)),
        unit(2, "lancer", (x, 10)),
        rules=SURE_HITS,
        phase=Phase.FIRE,
    )
    match.resolve(fire(match, 1, "B"))
    assert [decide(match, stage).reason[-1] for stage in (Stage.COMMS, Stage.TEAM)] == ["A", "B"]
    match.resolve({})
    assert decide(match, Stage.COMMS).shots[0].target == "A"
    assert decide(match, Stage.TEAM).shots[0].target == fired_at


@pytest.mark.parametrize(
    ("stage", "turn", "jumps"),
    [(Stage.JUMPS, 9, True), (Stage.JUMPS, 5, False), (Stage.TEAM, 9, False)],
)
def test_jumps_spends_a_pack_shortly_before_resupply(stage, turn, jumps):
    assert bool(move(stage, unit(1, "raider", (10, 10)), turn=turn).flights) == jumps


def test_patrol_finds_its_way_round_a_wall_to_the_middle():
    match = battle(unit(1, "beamer", (5, 5)), unit(2, "stalker", (47, 0)), on=field(wall(10)))
    bot, nearest = Auto(match.briefing(0), Stage.ORIGINAL), 99
    while match.turn < 14:
        match.resolve({0: bot.decide(match.view(0))})
        nearest = min(nearest, distance(own(match, 0).at, match.state.ground.middle) / RANGE)
    assert nearest < 3


def test_even_a_fleeing_unit_stays_inside_the_closing_field():
    me, enemy = unit(1, "lancer", (12, 12), control=3), unit(2, "lancer", (16, 12))
    assert move(Stage.JUMPS, me, enemy, turn=61).at[0] > center_of((12, 12))[0]


@pytest.mark.parametrize("stage", Stage)
def test_every_stage_gives_only_legal_orders_each_with_a_reason_to_move(stage):
    for seed in range(6):
        match = Match(setup_for(seed, (1, 1, 2, 3)), seed)
        bots = [Auto(match.briefing(seat), stage) for seat in range(4)]
        while not match.result:
            orders = {seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()}
            for seat, sealed in orders.items():
                match.check(seat, sealed)
                assert match.phase is Phase.FIRE or all(order.reason for order in sealed.units)
            match.resolve(orders)


def test_bots_are_found_by_name_in_any_case():
    briefing = Match(setup_for(0), 0).briefing(0)
    stages = {"AUTO": Stage.ANTIAIR, "Auto:Range": Stage.RANGE, "easy": Stage.CIRCLES}
    for name, stage in stages.items():
        found = find_bot(name)(briefing)._by_stage
        assert [s for s in Stage if Auto(briefing, s)._by_stage == found] == [stage]
    with pytest.raises(InputError, match="did you mean auto:circles"):
        find_bot("auto:circle")
