"""Ready checks, shuffles, names, and rematches that keep a party together."""

from msgspec.structs import replace

from brg_maps.generator import RANDOM
from brg_protocol.commands import (
    AddBot,
    Begin,
    Call,
    Configure,
    Control,
    Ready,
    Remove,
    Say,
    Shuffle,
)
from brg_protocol.messages import Listing, Preview, Sit
from brg_server.core.party import KEPT_SECONDS
from tests.server.test_presence import keyed
from tests.support.bus import HILLS, Bus, seated

WHEN_READY = Begin(when_ready=True)


def lobby(*names, **changes):
    bus = Bus(seats=len(names) + 1, teams=2, **changes)
    return bus, bus.join(names[0], create=True), *map(bus.join, names[1:])


def rematch(bus, seat):
    seat.sit(Sit(after=seat.roster.match))
    bus.run(0.3)


def test_a_ready_check_begins_the_match_at_the_last_yes_and_survives_a_restart():
    bus, host, one, two = lobby("Host", "One", "Two")
    bus.ask(one, Ready())
    bus.ask(host, WHEN_READY)
    bus.restart()
    bus.run(8)
    assert two.roster.when_ready and [p.ready for p in two.roster.players].count(False) == 1
    bus.ask(two, Ready())
    assert host.view


def test_a_change_of_settings_calls_off_the_ready_check():
    bus, host, one, two = lobby("Host", "One", "Two")
    bus.ask(one, Ready())
    bus.ask(host, WHEN_READY, Configure(replace(host.roster.options, units=2)))
    bus.ask(two, Ready())
    assert not (host.view or host.roster.when_ready)
    bus.ask(host, Begin())
    assert host.view


def test_a_full_table_can_be_made_to_wait_for_its_people_but_not_for_bots_or_old_clients():
    bus = Bus(seats=3, teams=2, ready_check=True, bots=[(2, "easy")])
    bus.join("Old", old=True)
    red = bus.join()
    assert red.roster.when_ready and not red.view
    bus.ask(red, Ready())
    assert red.view


def test_a_shuffle_deals_even_teams_in_many_ways():
    bus, host, *_ = lobby(*"ABCD")
    deals = set()
    for _ in range(20):
        bus.ask(host, Shuffle())
        deals.add(frozenset(p.name for p in host.roster.players if p.team == 1))
    assert len(deals) > 2 and {len(deal) for deal in deals} == {2}


def test_a_lobby_shows_each_map_that_is_chosen():
    bus, host, guest = lobby("Host", "Guest")
    bus.ask(host, Configure(replace(host.roster.options, map=RANDOM)))
    assert [preview.map for preview in guest.heard(Preview)] == [HILLS, None]


def test_no_two_at_a_table_have_one_name_and_the_list_has_them_all():
    longest = "W" * 24
    bus, host, *_ = lobby("Ann", "ann", longest, longest, "Bob")
    bus.ask(host, AddBot("easy"))
    names = {"Ann", "ann 2", longest, "W" * 20 + " 2", "Bob", "Easy bot"}
    browser = bus.join("Eye", watch=True)
    browser.sit(None)
    bus.run(1.1)
    assert set(browser.heard(Listing)[-1].matches[0].players) == names


def test_a_removed_player_does_not_return_under_a_new_name():
    bus, host = lobby("Host")
    hello = keyed("Pest")
    pest = bus.join(hello=hello)
    bus.ask(host, Remove(pest.roster.you))
    again = bus.join(hello=keyed("Saint", hello.key), match=host.roster.match)
    assert again.refusals[-1][1] == "you were removed from that match"


def test_a_guest_cannot_start_the_rematch_while_the_host_is_at_the_result():
    bus, host, one, two = lobby("Host", "One", "Two")
    bus.ask(host, Begin(), Call(Control.ABORT))
    rematch(bus, one)
    rematch(bus, two)
    bus.run(KEPT_SECONDS + 5)
    assert one.roster.expected == ("Host",) and one.roster.creator is None
    assert "for Host to do" in bus.ask(one, Begin())
    bus.ask(one, Say("come on"))
    assert host.talk[-1] == ("One", "come on")
    rematch(bus, host)
    assert one.roster.creator == host.roster.you and not one.roster.expected


def test_a_guest_takes_charge_of_the_rematch_once_the_host_has_gone():
    bus, host, guest = lobby("Host", "Guest")
    bus.ask(host, Begin(), Call(Control.ABORT))
    rematch(bus, guest)
    host.leave()
    bus.run(0.3)
    assert guest.roster.creator == guest.roster.you


def test_a_stranger_does_not_get_a_seat_that_is_kept_for_the_rematch():
    bus, red, blue = seated()
    bus.ask(red, Call(Control.SURRENDER))
    rematch(bus, red)
    stranger = bus.join("Stranger")
    rematch(bus, blue)
    assert red.view and red.roster.match == blue.roster.match != stranger.roster.match


def test_seats_are_not_kept_for_ever():
    bus, red, _ = seated()
    bus.ask(red, Call(Control.SURRENDER))
    rematch(bus, red)
    bus.run(KEPT_SECONDS + 1)
    assert bus.join("Stranger").roster.match == red.roster.match


def test_chat_at_the_result_lasts_while_people_stay():
    bus, red, blue = seated()
    bus.ask(red, Call(Control.SURRENDER))
    bus.run(150)
    bus.ask(red, Say("still here"))
    assert blue.talk[-1] == ("Player 0", "still here")


def test_new_tables_take_the_maps_of_a_rotation_in_turn_and_show_the_greeting():
    bus, red, blue = seated(rotation=(HILLS.name, RANDOM), greeting="Be nice")
    maps = []
    for _ in range(3):
        maps.append(red.roster.options.map)
        bus.ask(red, Call(Control.SURRENDER))
        rematch(bus, red)
        rematch(bus, blue)
    assert maps == [HILLS.name, RANDOM, HILLS.name]
    assert red.talk.count((None, "Be nice")) == 1
