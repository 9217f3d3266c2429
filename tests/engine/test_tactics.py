"""Each tactic's gain, its price and its counter."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from brg_engine.errors import IllegalOrder
from brg_engine.geometry import RANGE, cell_of, center_of
from brg_engine.rulebook.driving import follow
from brg_engine.rulebook.gunnery import line_to, odds
from brg_engine.rulebook.tactics import Watch, under_way, with_tactic
from brg_engine.types.events import Destroyed, Fired, Moved
from brg_engine.types.orders import Jump, Turn
from brg_engine.types.rules import Tactic, TacticRules
from brg_engine.types.units import Facing
from brg_engine.types.views import Phase
from tests.support.scenario import (
    BARE,
    RULES,
    SURE_HITS,
    battle,
    events,
    feature,
    field,
    fire,
    forward,
    order,
    own,
    placing,
    unit,
    wait,
    wall,
)

BRACE, SPRINT, OVERWATCH = Tactic
NUMBERS = {
    BRACE: TacticRules(mobility=0, aim=12, shield=50, side_shield=20),
    SPRINT: TacticRules(mobility=150, dodge=24, fires=False),
    OVERWATCH: TacticRules(mobility=50, aim=7, cone=30, fires=False),
}
ODDS = replace(RULES, tactics=NUMBERS)
SURE = replace(SURE_HITS, tactics=NUMBERS)
WATCHER = unit(1, "gunner", (5, 10))
FRAIL = unit(
    2, "raider", (12, 10), 0, armor=BARE, control=1, life_support=1, reactor=1, battery=0, mounts=()
)


def chance(match, seat):
    me, view = own(match, seat), match.view(seat)
    weapon = ODDS.weapons[me.mounts[0].weapon]
    return odds(ODDS, me, weapon, line_to(me, view.contacts[0]))


def test_a_braced_tank_turns_but_stands_and_aims_better_until_the_turn_ends():
    match = battle(WATCHER, unit(2, "lancer", (15, 10)), rules=ODDS)
    plain = chance(match, 0).chance
    match.resolve(order(match, 0, Turn(120), forward(2), tactic=BRACE))
    assert (own(match, 0).at, own(match, 0).heading) == (center_of((5, 10)), 120)
    assert chance(match, 0).chance == plain + 12
    assert match.view(1).contacts[0].sighting.tactic is BRACE
    match.resolve({})
    assert (own(match, 0).tactic, chance(match, 0).chance) == (None, plain)


@pytest.mark.parametrize(
    ("attacker", "cell", "share"),
    [
        pytest.param("lancer", (10, 10), 0.5, id="front"),
        pytest.param("lancer", (8, 14), 0.8, id="side"),
        pytest.param("lancer", (1, 10), 1, id="rear"),
        pytest.param("mortar", (15, 10), 1, id="mortar"),
    ],
)
def test_bracing_stops_only_direct_fire_on_the_front(attacker, cell, share):
    match = battle(WATCHER, unit(2, attacker, cell, 270 if cell[0] > 5 else 90), rules=SURE)
    match.resolve(order(match, 0, tactic=BRACE))
    match.resolve(fire(match, 1))
    (hit,) = events(match, 0, Fired)
    assert hit.damage == round(SURE.weapons[hit.weapon].damage * share)


def test_a_tactic_with_power_hits_harder_and_a_shield_stops_its_share_of_that():
    rules = replace(SURE, tactics={BRACE: TacticRules(power=100, shield=50)})
    for theirs, share in ((None, 2), (BRACE, 1)):
        match = battle(WATCHER, unit(2, "lancer", (10, 10), 270), rules=rules)
        match.resolve(order(match, 0, tactic=BRACE) | order(match, 1, tactic=theirs))
        match.resolve(fire(match, 0))
        hit = events(match, 0, Fired)[0]
        assert hit.damage == SURE.weapons[hit.weapon].damage * share


def test_a_sprint_goes_farther_and_cannot_fire():
    match = battle(WATCHER, unit(2, "lancer", (20, 10)), rules=ODDS)
    usual = own(match, 0).mobility
    match.resolve(order(match, 0, forward(20), tactic=SPRINT))
    assert own(match, 0).moved == pytest.approx(1.5 * usual, abs=RANGE // 8)
    assert own(match, 0).mobility == usual
    with pytest.raises(IllegalOrder, match="chose sprint"):
        match.check(0, fire(match, 0)[0])


@pytest.mark.parametrize(("ranges", "dodge"), [(0, 0), (2, 12), (4, 24), (5, 24)])
def test_a_dodge_is_earned_by_moving(ranges, dodge):
    match = battle(WATCHER, unit(2, "raider", (12, 10), 0), rules=ODDS)
    match.resolve(order(match, 1, forward(ranges), tactic=SPRINT))
    assert chance(match, 0).dodge == dodge


@pytest.mark.parametrize(("ranges", "shake"), [(0, 0), (2, 14)])
def test_a_weapon_with_shake_is_less_sure_after_its_own_move(ranges, shake):
    match = battle(WATCHER, unit(2, "lancer", (18, 10)), rules=ODDS)
    match.resolve(order(match, 0, forward(ranges)))
    me, weapon = own(match, 0), ODDS.weapons["autocannon"]
    line = line_to(me, match.view(0).contacts[0])
    shaky = odds(ODDS, me, replace(weapon, shake=7), line)
    assert (shaky.shake, shaky.chance) == (shake, odds(ODDS, me, weapon, line).chance - shake)


def watched(enemy, *legs, tactic=None, watcher=WATCHER, others=(), **setting):
    match = battle(watcher, enemy, *others, rules=SURE, **setting)
    match.resolve(order(match, 0, tactic=OVERWATCH) | order(match, 1, *legs, tactic=tactic))
    return match


def test_overwatch_fires_during_the_move_at_the_side_that_it_shows_and_not_again():
    match = watched(unit(2, "raider", (12, 10), 0), forward(3), Turn(270), tactic=SPRINT)
    shots = events(match, 0, Fired)
    assert [(s.attacker, s.target, s.facing) for s in shots] == [("1", "A", Facing.REAR_LEFT)] * 2
    assert [(s.attacker, s.target) for s in events(match, 1, Fired)] == [("A", "1")] * 2
    assert own(match, 0).mounts[0].rounds == own(match, 0).design.rounds[0] - 1
    with pytest.raises(IllegalOrder, match="chose overwatch"):
        match.check(0, fire(match, 0)[0])


@pytest.mark.parametrize(
    ("enemy", "ranges", "setting"),
    [
        pytest.param(unit(2, "raider", (12, 10), 0), 0.9, {}, id="standing"),
        pytest.param(unit(2, "raider", (9, 4), 0), 3, {}, id="outside the cone"),
        pytest.param(unit(2, "raider", (25, 10), 0), 3, {}, id="out of range"),
        pytest.param(unit(2, "stalker", (15, 10), 0), 3, {}, id="stealthy"),
        pytest.param(unit(2, "raider", (12, 10), 0), 3, {"on": field(wall(8))}, id="in cover"),
        pytest.param(
            unit(2, "raider", (12, 10), 0), 3, {"watcher": unit(1, "mortar", (2, 10))}, id="mortar"
        ),
    ],
)
def test_overwatch_can_be_answered(enemy, ranges, setting):
    assert not events(watched(enemy, forward(ranges), **setting), 0, Fired)


def test_the_preview_of_an_ambush_is_the_shot_that_is_taken():
    legs = (forward(1), Turn(300), forward(2))
    before = battle(WATCHER, enemy := unit(2, "raider", (12, 11), 0), rules=SURE)
    ground, mover = before.state.ground, own(before, 1)
    track = follow(ground, mover, legs)
    watcher = with_tactic(SURE, own(before, 0), OVERWATCH)
    shot = Watch(ground, watcher).ambush(under_way(mover, track.legs, track.path))
    taken = events(watched(enemy, *legs), 0, Fired)
    assert [(s.aim, s.facing) for s in taken] == [(shot.line.aim, shot.line.facing)] * 2


def test_a_unit_that_overwatch_destroys_falls_on_its_way_and_can_end_the_match():
    match = watched(FRAIL, forward(9))
    (wreck,), (moved,) = events(match, 1, Destroyed), events(match, 1, Moved)
    assert moved.path[-1] == wreck.at == events(match, 0, Fired)[0].aim
    assert (match.phase, match.result.winner, match.result.turns) == (Phase.OVER, 1, 1)


def test_in_an_objective_mode_it_returns_like_any_other():
    on = placing(feature("zone", (30, 20)))
    match = watched(FRAIL, forward(9), on=on, mode="hill")
    assert (match.view(1).units, match.view(1).board.absent[0].unit) == ((), "1")
    wait(match, RULES.objectives.returns + 1)
    assert own(match, 1).armor == own(match, 1).design.armor


@pytest.mark.parametrize(
    ("rules", "name", "legs", "problem"),
    [
        (RULES, "lancer", (), "its tactics are: none"),
        (ODDS, "hawk", (), "its tactics are: none"),
        (ODDS, "lancer", (Jump(0, RANGE),), "both jump and choose"),
    ],
)
def test_a_tactic_is_refused_where_it_cannot_be_had(rules, name, legs, problem):
    match = battle(unit(1, name, (5, 10)), unit(2, "lancer", (15, 10)), rules=rules)
    with pytest.raises(IllegalOrder, match=problem):
        match.check(0, order(match, 0, *legs, tactic=SPRINT)[0])


# Secrecy. A street runs from the watcher through a gap in a wall.

STREET = field({cell: "#" for cell in wall(11, rows=range(24)) if cell[1] != 10})


def told(match):
    return msgspec.json.encode(match.view(0))


def test_an_enemy_that_crosses_a_gap_is_known_where_it_was_fired_on_and_not_where_it_ends():
    def crossing(ranges):
        return watched(unit(2, "raider", (12, 12), 0), forward(ranges), tactic=SPRINT, on=STREET)

    match = crossing(4)
    (contact,) = match.view(0).contacts
    assert (cell_of(contact.at), contact.age, contact.sighting) == ((12, 10), 1, None)
    assert told(match) == told(crossing(5.5))


@given(st.sampled_from([None, *Tactic]), st.integers(0, 3), st.integers(0, 359))
def test_an_unseen_enemys_tactic_changes_nothing_that_the_other_team_is_told(tactic, ranges, nose):
    def turn(*legs, tactic=None):
        seen = [unit(2, "lancer", (9, 14), 270)]
        match = watched(unit(2, "gunner", (20, 19)), *legs, tactic=tactic, others=seen, on=STREET)
        first = told(match)
        match.resolve(fire(match, 2))
        return first, told(match)

    assert turn(Turn(nose), forward(ranges), tactic=tactic) == turn()


def test_a_tactic_is_not_relayed_with_a_teammates_coordinates():
    def relayed(tactic):
        units = unit(1, "mortar", (5, 3)), unit(1, "lancer", (15, 3)), unit(2, "gunner", (20, 3))
        match = battle(*units, on=STREET, rules=SURE)
        match.resolve(order(match, 2, tactic=tactic))
        return told(match)

    assert relayed(BRACE) == relayed(None)
