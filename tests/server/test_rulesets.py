"""Each table has a ruleset and a limit on Aeros, and its squads must fit them."""

import pytest
from msgspec.structs import replace

from brg_engine.types.setup import Mode
from brg_lab.verify import first_difference
from brg_maps.catalog import BLITZ, load_blueprint, load_map, load_rules
from brg_protocol.commands import AddBot, Begin, Choose
from brg_protocol.messages import Fault, Listing, Sit
from tests.server.test_lobby import configure
from tests.support.bus import Bus, new_hello
from tests.support.rulesets import BOTH_PRICES, DEAR, MINE, STANDARD, TACTICAL


def fielding(*names):
    return Choose(blueprints=tuple(map(load_blueprint, names)))


def me(seat):
    return next(player for player in seat.roster.players if player.id == seat.roster.you)


def test_tables_play_side_by_side_under_their_own_rules_and_keep_them_over_a_restart():
    bus = Bus()
    red, blue = bus.join("Red", create=True), bus.join("Blue", create=True)
    assert (red.roster.options.rules, red.roster.rulesets) == ("Standard", ("Standard", "Blitz"))
    assert "did you mean Blitz" in bus.ask(red, configure(red, rules="Blitx"))
    assert bus.ask(red, configure(red, rules="Blitz", aero_limit=2)) is None
    bus.restart()
    bus.run(3)
    for seat in (red, blue):
        assert bus.ask(seat, AddBot("easy"), Begin()) is None
    assert red.start.briefing.rules == replace(load_rules(BLITZ), aero_limit=2)
    assert blue.start.briefing.rules == STANDARD
    blue.sit(None)
    bus.run(1.2)
    assert {match.rules for match in blue.heard(Listing)[-1].matches} == {"Blitz", "Standard"}


@pytest.mark.parametrize("mode", Mode)
def test_every_mode_is_played_under_blitz(mode):
    bus = Bus(units=2)
    red = bus.join("Red", create=True, design="lancer,raider")
    assert bus.ask(red, configure(red, mode=mode, rules="Blitz"), AddBot("easy"), Begin()) is None
    while bus.table.play.match.turn < 4:
        for seat in bus.seats:
            seat.play()
        bus.run(0.1)
    bus.server.close()
    bus.run()
    assert (bus.replays[-1].setup.mode, bus.replays[-1].setup.rules) == (mode, load_rules(BLITZ))
    assert first_difference(bus.replays[-1]) is None


def test_a_hosts_own_ruleset_is_the_default_and_may_have_a_stock_name():
    own = replace(TACTICAL, name="Standard")
    red = Bus(rules=own).join()
    assert (red.roster.rules, red.roster.rulesets) == (own, ("stock:Standard", "Blitz", "Standard"))


def test_without_its_ruleset_a_match_goes_on_under_it_and_a_lobby_is_told_of_another():
    bus = Bus(rules=TACTICAL)
    red, blue = bus.join("Red", create=True), bus.join("Blue", create=True)
    bus.ask(red, AddBot("easy"), Begin())
    bus.restart(rules=STANDARD)
    bus.run(3)
    assert bus.server.tables[red.roster.match].rules == TACTICAL
    assert blue.talk == [(None, "This server no longer has Sharp, so the rules are Standard")]
    assert bus.ask(blue, AddBot("easy"), Begin()) is None


def test_a_design_that_the_rules_price_higher_is_refused_with_both_prices():
    bus = Bus(rules=DEAR)
    remedy = "change it in the hangar, or use the standard rules"
    assert bus.join(design=MINE).refusals[0] == (Fault.INVALID, f"{BOTH_PRICES}; {remedy}")
    bus.seats.clear()
    red = bus.join(design="raider")
    assert bus.ask(red, Choose(blueprints=(MINE,))) == f"{BOTH_PRICES}; {remedy}"
    assert me(red).design == "Raider"


def test_when_the_rules_change_under_a_design_only_its_team_is_told_why_and_it_stays_whole():
    bus = Bus(rules=DEAR)
    red, blue = bus.join("Red", design="raider", create=True), bus.join("Blue", design=MINE)
    for rules, problem in (("Standard", None), ("Dear", BOTH_PRICES)):
        bus.ask(red, configure(red, rules=rules))
        assert me(blue).problem == problem
    assert [(p.problem, p.squad) for p in red.roster.players][1] == ("over budget", ())
    assert bus.ask(red, Begin()) == "Blue's design is over the budget"
    assert bus.ask(red, configure(red, rules="Standard"), Begin()) is None
    assert blue.view.units[0].design.cost == 999_000


def test_a_design_with_a_part_that_the_rules_lack_is_told_apart_from_a_dear_one():
    weapons = {name: weapon for name, weapon in STANDARD.weapons.items() if name != "mortar"}
    bus = Bus(rules=replace(STANDARD, name="Direct", weapons=weapons))
    red = bus.join(design="mortar", create=True)
    assert me(red).problem.startswith(
        "Mortar is not allowed under Direct (unknown weapon 'mortar')"
    )
    assert "not allowed under these rules" in bus.ask(red, AddBot("easy"), Begin())


def test_a_seat_a_design_or_a_team_that_would_break_the_limit_on_aeros_is_refused():
    bus = Bus(seats=5, teams=2, aero_limit=1)
    red, blue = bus.join("Red", 1, "hawk", create=True), bus.join("Blue", None, "condor")
    rose = bus.join("Rose", 1)
    refusal = "a team may have 1 Aero here, and yours would have 2; choose a tank"
    assert bus.ask(rose, fielding("hawk")) == bus.ask(blue, Choose(team=1)) == refusal
    assert bus.ask(red, fielding("condor")) is None
    bot = bus.join(hello=new_hello("Bot", bot=True), design="hawk")
    assert bot.refusals[0] == (Fault.INVALID, refusal)


def test_those_who_chose_no_team_are_spread_so_that_their_aeros_fit():
    bus = Bus(seats=4, teams=2, aero_limit=1)
    for name, design in zip("ABCD", ("lancer", "hawk", "lancer", "hawk"), strict=True):
        bus.join(name, design=design)
    fielded = sorted((s.team, s.designs[0].name) for s in bus.table.play.match.setup.seats)
    assert fielded == [(1, "Hawk"), (1, "Lancer"), (2, "Hawk"), (2, "Lancer")]


def test_a_squad_that_a_new_limit_catches_is_put_right_one_unit_at_a_time():
    bus = Bus(units=3)
    red = bus.join("Red", design="hawk", create=True)
    assert bus.ask(red, configure(red, aero_limit=1), AddBot("easy")) is None
    assert bus.ask(red, Begin()) == "Red's team has too many Aeros"
    assert bus.ask(red, fielding("hawk", "hawk", "gunner")) is None
    assert me(red).problem == "a team may have 1 Aero here, and yours would have 2"
    assert bus.ask(red, fielding("hawk", "lancer", "gunner"), Begin()) is None


@pytest.mark.parametrize(("limit", "aeros"), [(None, [2, 2]), (1, [1, 1])])
def test_the_bots_are_dealt_no_more_aeros_than_the_limit_leaves(limit, aeros):
    bus = Bus(map=load_map("airfield"), seats=4, teams=2, units=3, aero_limit=limit)
    red = bus.join("Red", 1, "hawk,lancer,lancer", create=True)
    bus.ask(red, AddBot("easy", 1), AddBot("easy", 2), AddBot("easy", 2), Begin())
    seats = bus.table.play.match.setup.seats
    flying = [sum(d.flies for s in seats if s.team == team for d in s.designs) for team in (1, 2)]
    assert flying == aeros


def test_a_rematch_keeps_the_rules_and_the_limit():
    bus = Bus(rules=replace(STANDARD, name="Brief", turn_limit=1))
    red = bus.join("Red", create=True)
    bus.ask(red, configure(red, aero_limit=0), AddBot("easy"), Begin())
    bus.play_out()
    red.sit(Sit(after=red.start.match))
    bus.run(0.2)
    assert (red.roster.options.rules, red.roster.options.aero_limit) == ("Brief", 0)
