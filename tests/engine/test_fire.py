from functools import partial

import pytest
from msgspec.structs import replace

from brg_engine.errors import IllegalOrder
from brg_engine.geometry import RANGE, advance, center_of
from brg_engine.referee.state import key_for
from brg_engine.rulebook.gunnery import evasion, facing_struck, line_to, odds
from brg_engine.types.events import Fired, Outcome
from brg_engine.types.orders import Jump, Order, Orders, Shot
from brg_engine.types.units import Facing, Hardpoint, Mount
from brg_engine.types.views import Phase
from tests.support import scenario
from tests.support.scenario import BARE, RULES, SURE_HITS, events, field, fire, own, unit, wall

battle = partial(scenario.battle, phase=Phase.FIRE)


@pytest.mark.parametrize(
    ("weapon", "ranges", "moved", "control", "chance"),
    [
        ("heavy-laser", 6, 0, 6, 72),
        ("heavy-laser", 6, 2, 6, 60),
        ("heavy-laser", 6, 12, 6, 48),
        ("heavy-laser", 6, 0, 3, 57),
        ("minigun", 0, 0, 6, 95),
        ("particle-beam", 15, 0, 6, 95),
        ("particle-beam", 10, 0, 6, 80),
        ("particle-beam", 20, 0, 6, 80),
        ("mortar", 30, 4, 1, 5),
    ],
)
def test_hit_chance(weapon, ranges, moved, control, chance):
    shooter = own(battle(unit(1, "lancer", (5, 5), control=control), unit(2, "lancer", (9, 9))), 0)
    aim = advance(shooter.at, 90, ranges * RANGE)
    evaded = evasion(RULES, replace(shooter, moved=moved * RANGE))
    line = replace(line_to(shooter, aim), moved=evaded, in_sight=True)
    assert odds(RULES, shooter, RULES.weapons[weapon], line).chance == chance


def test_shots_hit_as_often_as_their_odds_say():
    hits = 0
    for seed in range(400):
        match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (11, 5), moved=512), seed=seed)
        match.resolve(fire(match, 0, mounts=(0, 1)))
        hits += sum(shot.outcome is Outcome.HIT for shot in events(match, 0, Fired))
    assert hits / 800 == pytest.approx(0.60, abs=0.05)


def test_each_facing_covers_sixty_degrees():
    struck = [facing_struck((0, 0), 40, advance((0, 0), 40 + d, 9999)) for d in range(-29, 330, 60)]
    assert struck == list(Facing)
    edges = [facing_struck((0, 0), 0, advance((0, 0), d, 9999)) for d in (30, -30, 90, -90)]
    assert edges == [Facing.FRONT, Facing.FRONT, Facing.FRONT_RIGHT, Facing.FRONT_LEFT]


def test_armor_wears_away_point_for_point_and_the_rest_goes_inside():
    armor = (9, 9, 9, 20, 9, 9)
    match = battle(
        unit(1, "lancer", (5, 5)), unit(2, "lancer", (9, 5), armor=armor), rules=SURE_HITS
    )
    match.resolve(fire(match, 0, mounts=(0, 1)))
    first, second = events(match, 1, Fired)
    assert (first.facing, first.pierced, second.pierced) == (Facing.REAR, False, True)
    hurt = own(match, 1)
    assert (hurt.armor, hurt.last_hit) == ((9, 9, 9, 0, 9, 9), Facing.REAR)
    inside = hurt.chassis + hurt.control + hurt.life_support + hurt.reactor + hurt.battery
    inside += sum(part.points for part in (*hurt.mounts, *hurt.hardpoints))
    assert inside == 12 + 6 + 6 + 70 + 10 + 7 + 7 + 3 - 16


def test_every_internal_can_be_struck_and_only_a_vital_one_kills():
    struck = set()
    for seed in range(150):
        target = unit(2, scenario.design("gunner", battery=10), (9, 5), armor=BARE)
        match = battle(
            unit(1, "lancer", (5, 5)),
            target,
            unit(2, "lancer", (40, 5)),
            rules=SURE_HITS,
            seed=seed,
        )
        match.resolve(fire(match, 0))
        (hit,) = events(match, 1, Fired)
        struck.update(hit.internals)
        if not match.view(1).units:
            assert hit.internals[-1] in ("chassis", "control", "life-support")
        elif hit.internals[0] == "hardpoint":
            assert own(match, 1).hardpoints[0].load is None
        elif hit.internals[0] == "ammunition":
            assert min(mount.rounds for mount in own(match, 1).mounts) == 0
    assert struck == {
        *("chassis", "control", "life-support", "reactor", "battery"),
        *("autocannon", "ammunition", "hardpoint"),
    }


def doomed(team, cell, heading):
    """One hit from death: nothing is left but a point of each vital."""
    mounts = (Mount("autocannon", 1, 1), Mount("autocannon", 0, 0))
    spent = (Hardpoint(0, None, "jump-pack"),)
    vitals = {"chassis": 1, "control": 1, "life_support": 1, "reactor": 0, "energy": 0}
    return unit(
        team, "gunner", cell, heading, armor=BARE, mounts=mounts, hardpoints=spent, **vitals
    )


def test_the_last_two_units_destroy_each_other_for_a_draw():
    match = battle(doomed(1, (5, 5), 90), doomed(2, (9, 5), 270), rules=SURE_HITS)
    match.resolve(fire(match, 0) | fire(match, 1))
    assert (match.result.winner, match.result.timed_out, match.phase) == (None, False, Phase.OVER)
    assert [fate.kills for fate in match.result.fates] == [1, 1]
    assert match.view(0).result == match.view(1).result == match.result


def test_point_defense_stops_about_a_third_of_missiles_and_nothing_else():
    def stopped(shooter, target):
        outcomes = []
        for seed in range(200):
            match = battle(unit(1, shooter, (5, 5)), unit(2, target, (15, 5)), seed=seed)
            match.resolve(fire(match, 0, mounts=(0, 1)))
            outcomes += [shot.outcome for shot in events(match, 1, Fired)]
        return outcomes.count(Outcome.INTERCEPTED) / len(outcomes)

    assert stopped("archer", "gunner") == pytest.approx(0.35, abs=0.06)
    assert stopped("archer", "lancer") == stopped("mortar", "gunner") == 0


def test_a_mortar_fires_behind_itself_over_a_wall_on_a_teammates_coordinates():
    match = battle(
        unit(1, "mortar", (5, 5), 270),
        unit(1, "raider", (25, 5)),
        unit(2, "lancer", (20, 5)),
        on=field(wall(10)),
        rules=SURE_HITS,
    )
    (contact,) = match.view(0).contacts
    assert contact.sighting is None
    match.resolve(fire(match, 0, contact.id) | fire(match, 0, contact.at, mounts=(1,)))
    assert sum(own(match, 2).armor) == sum(own(match, 2).design.armor) - 21
    assert match.view(0).contacts[0].dealt == 21


def test_a_mortar_round_that_finds_empty_ground_or_a_teammate_does_nothing():
    match = battle(
        unit(1, "mortar", (5, 5)),
        unit(1, "raider", (25, 5)),
        unit(2, "lancer", (27, 5)),
        rules=SURE_HITS,
    )
    match.resolve(fire(match, 0, center_of((25, 5))))
    assert all(own(match, seat).armor == own(match, seat).design.armor for seat in (1, 2))
    assert own(match, 0).mounts[0].rounds == 9


@pytest.mark.parametrize(
    ("shooter", "shots", "reason"),
    [
        (unit(1, "lancer", (5, 5), 181), [Shot(0, "A")], "outside the firing arc"),
        (unit(1, "raider", (5, 5)), [Shot(0, "A")], "too far"),
        (unit(1, "mortar", (10, 5)), [Shot(0, "A")], "too close"),
        (unit(1, "lancer", (5, 5)), [Shot(0, center_of((13, 5)))], "no line of sight"),
        (unit(1, "lancer", (5, 5), energy=13), [Shot(0, "A")], "not enough energy"),
        (unit(1, "lancer", (5, 5), energy=20), [Shot(0, "A"), Shot(1, "A")], "8 more energy"),
        (unit(1, "lancer", (5, 5)), [Shot(0, "A"), Shot(0, "A")], "twice"),
        (unit(1, "lancer", (5, 5)), [Shot(0, "B")], "not a contact"),
        (unit(1, "gunner", (5, 5), mounts=(Mount("autocannon", 6, 0),)), [Shot(0, "A")], "out of"),
        (
            unit(1, "gunner", (5, 5), mounts=(Mount("autocannon", 0, 5),)),
            [Shot(0, "A")],
            "destroyed",
        ),
    ],
)
def test_an_illegal_shot_is_refused_with_its_reason_and_holds(shooter, shots, reason):
    match = battle(shooter, unit(2, "lancer", (13, 5)), rules=SURE_HITS)
    orders = Orders((Order("1", shots=tuple(shots)),))
    with pytest.raises(IllegalOrder, match=reason):
        match.check(0, orders)
    match.resolve({0: orders})
    assert not events(match, 0, Fired)


def test_a_seat_commands_only_its_own_units_and_only_in_the_right_phase():
    match = battle(unit(1, "lancer", (5, 5)), unit(1, "lancer", (7, 5)), unit(2, "lancer", (9, 5)))
    with pytest.raises(IllegalOrder, match="not yours"):
        match.check(0, Orders((Order("2"),)))
    with pytest.raises(IllegalOrder, match="can only fire"):
        match.check(0, Orders((Order("1", legs=(Jump(0, 1),)),)))


def test_the_team_target_has_absorbed_the_most_unless_a_player_names_another():
    match = battle(
        unit(1, "lancer", (5, 5)),
        unit(1, "lancer", (5, 7)),
        unit(2, "lancer", (9, 5)),
        unit(2, "lancer", (9, 7)),
        rules=SURE_HITS,
    )
    assert match.view(0).team_target is None
    match.resolve(fire(match, 0, "A") | fire(match, 1, "B", mounts=(0, 1)))
    assert match.view(0).team_target == match.view(1).team_target == "B"
    match.resolve({0: replace(Orders(), team_target="A")})
    assert match.view(1).team_target == "A"


def test_a_shared_kill_is_credited_to_either_team_alike():
    first = 0
    for seed in range(200):
        units = unit(1, "lancer", (5, 5)), unit(2, "lancer", (13, 5), 270), doomed(3, (9, 5), 0)
        match = battle(*units, rules=SURE_HITS, seed=seed)
        match.resolve(fire(match, 0, "A") | fire(match, 1, "A"))
        first += match.state.tallies[key_for(1, 0)].kills
    assert first / 200 == pytest.approx(0.5, abs=0.1)


def test_a_mortar_is_less_sure_of_a_target_that_it_does_not_see():
    def hits(on):
        total = 0
        for seed in range(400):
            units = (
                unit(1, "mortar", (5, 5)),
                unit(1, "raider", (25, 5)),
                unit(2, "lancer", (20, 5)),
            )
            match = battle(*units, on=on, seed=seed)
            match.resolve(fire(match, 0, mounts=(0, 1)))
            total += sum(shot.outcome is Outcome.HIT for shot in events(match, 0, Fired))
        return total / 800

    assert hits(field()) == pytest.approx(0.85, abs=0.035)
    assert hits(field(wall(10))) == pytest.approx(0.75, abs=0.035)


def test_massed_hits_raise_dust_that_spoils_long_shots_for_one_turn():
    def dust(seat):
        shooter, (target,) = own(match, seat), match.view(seat).contacts
        return odds(RULES, shooter, RULES.weapons["heavy-laser"], line_to(shooter, target)).dust

    shooters = [unit(1, "lancer", cell) for cell in ((5, 4), (5, 6), (12, 5))]
    match = battle(*shooters, unit(2, "gunner", (15, 5), 270, armor=(999,) * 6), rules=SURE_HITS)
    for firing, expected in (((0, 1, 2), 40), ((0,), 0)):
        match.resolve({s: fire(match, s, mounts=(0, 1))[s] for s in firing})
        match.resolve({})
        assert (dust(0), dust(2)) == (expected, 0)


def test_a_mortar_may_fire_at_a_remembered_enemy_that_has_since_died_unseen():
    units = unit(1, "mortar", (5, 5)), doomed(2, (34, 5), 90), unit(3, "lancer", (42, 5), 270)
    match = scenario.battle(*units, rules=SURE_HITS)
    key = key_for(2, 0)
    match.state.units[key] = replace(match.state.units[key], mobility=3 * RANGE)
    match.resolve(scenario.order(match, 1, scenario.forward(3)))
    match.resolve(fire(match, 2))
    match.resolve({})
    assert not match.view(1).units and match.view(0).contacts[0].age
    match.resolve(fire(match, 0))
    assert own(match, 0).mounts[0].rounds == 9
