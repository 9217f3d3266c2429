"""A client that does not know a part of a ruleset is kept from the tables that play by it."""

import pytest
from msgspec.structs import replace

from brg_protocol.commands import AddBot, Begin, Remove
from brg_protocol.messages import Code, Fault, Refused, Sit
from tests.server.test_lobby import configure
from tests.support.bus import Bus
from tests.support.rulesets import NOVEL, STANDARD, TACTICAL

UPGRADE = "this match's rules (Sharp) need a newer release; upgrade Battle Range to join it"


def is_told_to_upgrade(seat):
    refusal = Refused(Fault.INVALID, UPGRADE, code=Code.UPGRADE)
    return seat.heard(Refused)[0] == refusal and seat.roster is None


@pytest.mark.parametrize("rules", NOVEL, ids=["tactics", "drops", "driven field", "shake"])
def test_asking_for_any_seat_it_gets_a_standard_table(rules):
    bus = Bus(rules=rules)
    new, one, other = bus.join("New"), bus.join("One", old=True), bus.join("Other", old=True)
    assert (new.roster.options.rules, new.start, new.talk) == ("Sharp", None, [])
    assert one.start.briefing.rules == other.start.briefing.rules == STANDARD


def test_the_content_of_the_rules_decides_and_not_their_name():
    harmless = replace(STANDARD, name="Blitz", turn_limit=9, aero_limit=1)
    bus = Bus(rules=harmless, seats=2, bots=[(2, "easy")])
    assert bus.join(old=True).start.briefing.rules == harmless
    bus = Bus(rules=replace(TACTICAL, name="Standard"), seats=2, bots=[(2, "easy")])
    assert bus.join(old=True).start.briefing.rules == STANDARD


@pytest.mark.parametrize("way", ["named", "watching", "hosted"])
def test_where_it_can_have_no_other_table_it_is_told_to_upgrade_and_the_creator_why(way):
    bus = Bus(rules=TACTICAL, seats=3, hosted=way == "hosted")
    red, blue = bus.join("Red", create=True), bus.join("Blue")
    match = red.roster.match if way == "named" else None
    old = bus.join("Gray", old=True, match=match, watch=way == "watching")
    bus.run(3)  # in which it asks again
    assert is_told_to_upgrade(old) and len(bus.server.tables) == 1
    why = "Gray could not join: their release is too old for Sharp"
    assert red.talk == [(None, f"{why}. They can upgrade, or you can set Rules to Standard")]
    assert blue.talk == []
    bus.ask(red, configure(red, rules="Standard"))
    bus.run(3)
    assert old.roster.match == red.roster.match


def test_a_fixed_server_has_no_other_rules_to_give():
    bus = Bus(rules=TACTICAL, fixed=True)
    assert is_told_to_upgrade(bus.join("Gray", old=True)) and not bus.server.tables
    red = bus.join("Red")
    bus.run(3)
    assert red.talk == [(None, "Gray could not join: their release is too old for Sharp")]


@pytest.mark.parametrize("watch", [False, True])
def test_the_rules_cannot_be_changed_under_it_even_after_a_restart(watch):
    bus = Bus()
    red, old = bus.join("Red", create=True), bus.join("Gray", old=True, watch=watch)
    bus.restart()
    bus.run(3)
    refusal = bus.ask(red, configure(red, rules="Blitz"))
    assert refusal.startswith("Gray has an older release, which cannot play Blitz")
    assert (old.roster.options.rules, old.refusals) == ("Standard", [])
    assert bus.ask(red, Remove(old.roster.you), configure(red, rules="Blitz")) is None


def test_as_a_creator_it_leaves_alone_the_settings_that_it_does_not_know():
    bus = Bus(rules=TACTICAL, aero_limit=1)
    old = bus.join(old=True, create=True, design="hawk")
    assert bus.ask(old, configure(old, units=2, rules="", aero_limit=None)) is None
    assert (old.roster.options.rules, old.roster.options.aero_limit) == ("Standard", 1)
    assert old.talk == [
        (None, "You cannot start: a team may have 1 Aero here, and yours would have 2")
    ]


def test_it_cannot_take_back_a_seat_that_its_owner_took_with_a_newer_release():
    bus = Bus(rules=TACTICAL)
    red = bus.join("Red", create=True)
    bus.ask(red, AddBot("easy"), Begin())
    red.muted = True
    assert is_told_to_upgrade(bus.join(hello=red.hello, old=True))


def test_its_rematch_with_a_newer_client_is_standard_too_whoever_asks_first():
    bus = Bus(rules=TACTICAL)
    old, new = bus.join("Gray", old=True), bus.join("Red")
    bus.play_out()
    for seat in (new, old):
        seat.sit(Sit(after=seat.start.match))
        bus.run(0.2)
    assert (old.start.match, old.start.briefing.rules) == (new.start.match, STANDARD)
