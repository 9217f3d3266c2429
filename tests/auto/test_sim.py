"""`Sim`, and the other ways in which a bot can look ahead."""

import pytest

import battlerange as br
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.types.scenario import Scenario
from brg_engine.types.setup import Mode
from brg_lab.series import Series, setup_of, two_sides
from brg_maps.catalog import load_map, load_rules, stock_designs
from tests.support.scenario import battle, field, own, unit, wall


def sim_of(match, **more):
    return br.Sim.from_view(match.briefing(0), match.view(0), **more)


def play_on(sim, phases):
    bots = {seat: br.Auto(sim.briefing(seat)) for seat in sim.seats}
    for _ in range(phases):
        if not sim.result:
            sim.step(
                {seat: bots[seat].decide(sim.view(seat)) for seat in sim.seats if seat in bots}
            )
    return sim.units


def duel(*others):
    return battle(
        unit(1, "lancer", (5, 5)), unit(2, "gunner", (12, 5)), *others, on=field(wall(20))
    )


@pytest.mark.parametrize("rules", ["standard", "blitz"])
@pytest.mark.parametrize("mode", list(Mode))
def test_a_sim_begins_as_the_view_and_can_be_played_on_in_every_mode(mode, rules):
    ruleset = load_rules(rules)
    sides, pool = two_sides(("a", "b"), 2), stock_designs(ruleset, 1000)
    scenario = Scenario(ruleset, load_map(MODES[mode].map), sides, mode, pool)
    match = Match(setup_of(Series(scenario, 3, 1), 0), 3)
    bots = [br.Auto(match.briefing(seat)) for seat in (0, 1)]
    while match.turn < 5:
        match.resolve({seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()})
    sim = sim_of(match)
    assert sim.view(0).units == match.view(0).units
    assert play_on(sim, 6) != sim_of(match).units


def test_a_copy_leaves_the_original_alone_and_only_new_dice_change_its_luck():
    sim = sim_of(duel())
    before = sim.units
    assert play_on(sim.copy(), 8) == play_on(sim.copy(), 8) != play_on(sim.copy(dice=1), 8)
    assert sim.units == before and sim.turn == 1


def test_neither_a_hidden_unit_nor_the_matchs_dice_reach_a_sim():
    one, other = duel(unit(2, "mortar", (28, 3))), duel(unit(2, "raider", (25, 9)))
    other.state.dice = "1234"
    assert len(one.view(0).contacts) == 1
    assert play_on(sim_of(one), 8) == play_on(sim_of(other), 8)


def test_guesses_correct_leave_out_and_add_enemies():
    match = duel()
    whole, hurt = sim_of(match), sim_of(match, guesses={"A": {"reactor": 5.0, "armor": [0] * 6}})
    assert (
        hurt.strength(2) < whole.strength(2) / 2
        and hurt.units[1].mobility < whole.units[1].mobility
    )
    moved = sim_of(match, guesses={"A": None}, hidden=[{"at": (900.4, 900), "heading": -90}])
    assert [(u.team, u.at, u.heading) for u in moved.units][1:] == [(2, (900, 900), 270)]


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"guesses": {"Z": {}}}, "not a contact"),
        ({"guesses": {"A": {"armour": ()}}}, "armor"),
        ({"guesses": {"A": {"armor": "thick"}}}, "armor will not do"),
        ({"guesses": {"A": {"team": 1}}}, "living enemy"),
        ({"hidden": [{}]}, "needs a place"),
        ({"hidden": [{"at": (-500, 0)}]}, "off the map"),
        ({"hidden": [{"at": (500, 500), "design": "lancer"}]}, "not a name"),
    ],
)
def test_a_bad_guess_is_named(more, words):
    with pytest.raises(br.InputError, match=words):
        sim_of(duel(), **more)


def test_a_step_rounds_numbers_and_refuses_an_illegal_order_without_playing_it():
    sim = sim_of(duel())
    with pytest.raises(br.InputError, match=r"seat 0.*not yours"):
        sim.step({0: br.Orders((br.Order("9"),))})
    sim.step({0: br.Orders([br.Order("1", [br.Turn(-10.2)])])})
    assert (sim.phase, sim.view(0).units[0].heading) == (br.Phase.FIRE, 350)


def test_the_danger_that_a_bot_is_told_is_what_the_referee_deals_on_average():
    match = duel()
    me, contacts = own(match, 0), match.view(0).contacts
    danger = br.Bot(match.briefing(0)).danger_after(me, (), contacts)
    start = sim_of(match)
    start.step({1: br.Orders((br.Order("1", (br.Turn(270),)),))})
    enemy, view = br.Bot(start.briefing(1)), start.view(1)
    volley = br.Orders((br.Order("1", shots=enemy.shots_at(view.units[0], view.contacts)),))
    taken = []
    for dice in range(300):
        (sim := start.copy(dice)).step({1: volley})
        taken.append(sum(me.armor) - sum(sim.units[0].armor))
    assert sum(taken) / 300 == pytest.approx(danger.damage, rel=0.1)
    assert danger.worst >= danger.damage > 0 == danger.fatal


def test_a_class_is_told_its_result():
    results = []

    class Learner(br.Auto):
        def on_result(self, view):
            results.append(view.result)

    assert [br.play_match(Learner, "veteran", map="arena", seed=1)] == results


def test_the_enemys_labels_mirror_the_seats_and_it_is_shown_the_last_shots():
    match = duel(unit(2, "raider", (14, 6)))
    bots = [br.Auto(match.briefing(seat)) for seat in range(3)]
    while match.turn < 3:
        match.resolve({seat: bots[seat].decide(match.view(seat)) for seat in range(3)})
    ours = match.view(0)
    theirs = sim_of(match, guesses={"A": None}).view(1)
    assert [(u.id, u.at) for u in theirs.units] == [("2", ours.contacts[1].at)]
    assert [(c.id, c.at) for c in theirs.contacts] == [("A", ours.units[0].at)]
    shots = [event for event in ours.events if isinstance(event, br.Fired)]
    flip = str.maketrans("12AB", "AB12")
    assert shots
    assert [(e.attacker, e.damage) for e in theirs.events] == [
        (e.attacker.translate(flip), e.damage) for e in shots
    ]
