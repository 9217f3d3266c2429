import pytest
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_protocol.commands import Configure
from brg_protocol.messages import Fault, Listing, Sit
from brg_server.config import Config, settings_from
from brg_server.core import notices
from brg_server.core.admission import FULL
from brg_server.core.settings import EMBEDDED_SEATS, MAX_SERVER_SEATS
from tests.support.bus import Bus, seated

TOLD = [(Fault.FULL, FULL)]


def first_refusal(seat):
    """A real client stops at it."""
    seat.muted = True
    return seat.refusals[:1]


def test_a_table_is_opened_only_if_all_its_seats_fit_and_can_then_be_filled():
    bus = Bus(seats=4, teams=2, max_seats=11)
    seats = [bus.join(f"Player {n}") for n in range(8)]
    assert all(seat.start for seat in seats)
    assert first_refusal(bus.join("Late")) == TOLD
    assert first_refusal(bus.join("Old", old=True)) == TOLD
    assert first_refusal(bus.join("Maker", create=True)) == TOLD
    assert len(bus.server.tables) == len(bus.server.shared.recent) == 2


def test_a_spectator_takes_a_place_too():
    bus, red, _ = seated(max_seats=3)
    assert bus.join("First", team=1, watch=True).roster
    assert first_refusal(bus.join("Second", team=1, watch=True)) == TOLD
    assert first_refusal(bus.join("Third", team=1, watch=True, match=red.start.match)) == TOLD


def test_a_creator_cannot_enlarge_a_table_past_the_limit():
    bus = Bus(max_seats=4)
    creator = bus.join(create=True)
    options = creator.roster.options
    assert "too full" in bus.ask(creator, Configure(replace(options, seats=5)))
    assert bus.ask(creator, Configure(replace(options, seats=4))) is None


@pytest.mark.parametrize("embedded", [True, False])
def test_the_host_is_told_once_and_of_mosquitto_only_if_it_would_help(embedded):
    bus, *_ = seated(max_seats=2, is_embedded=embedded)
    for name in ("Late", "Later"):
        assert first_refusal(bus.join(name)) == TOLD
    (notice,) = [report for report in bus.reports if isinstance(report, notices.Full)]
    assert ("Mosquitto" in notices.in_words(notice)) == embedded


def test_players_reconnect_get_stand_ins_and_have_their_rematch_on_a_full_server():
    bus, red, blue = seated(max_seats=2, grace=2)
    blue.muted = True
    bus.run(4)
    assert bus.stand_ins[0].view
    blue.muted = False
    blue.redial()
    bus.run(2)
    match = red.start.match
    bus.play_out()
    assert first_refusal(bus.join("Late")) == TOLD
    for seat in (red, blue):
        seat.sit(Sit(after=match))
        bus.run(1)
    assert red.start.match == blue.start.match != match
    assert not red.refusals + blue.refusals


def test_naming_a_match_that_is_not_ones_own_or_not_over_earns_no_rematch():
    bus, red, _ = seated(max_seats=2)
    match = red.start.match
    assert first_refusal(bus.join("Late", after=match)) == TOLD
    red.sit(Sit(after=match))
    bus.run()
    assert first_refusal(red) == TOLD


def test_a_latecomer_may_list_the_matches_and_take_over_from_a_bot_on_a_full_server():
    bus = Bus(max_seats=2, bots=[(2, "easy")], takeover=True)
    match, late = bus.join("Red").start.match, bus.join("Late")
    late.sit(None)
    bus.run(1.5)
    assert late.heard(Listing)
    late.sit(Sit(match=match, take_over=True))
    bus.run(1)
    assert late.start.match == match


def test_seats_are_free_again_when_their_players_have_gone():
    bus, red, blue = seated(max_seats=2)
    bus.play_out()
    red.leave()
    blue.leave()
    bus.run(1)
    assert bus.join("Late").roster


def test_at_the_limit_of_connections_a_stand_in_enters_and_those_who_left_make_way(monkeypatch):
    monkeypatch.setattr("brg_server.core.gate.MAX_CONNECTIONS", 3)
    bus, _, blue = seated(max_seats=2, grace=2)
    assert first_refusal(bus.join("Late")) == TOLD
    bus.run(4)
    assert bus.join("Later").refusals[:1] == TOLD  # so it got through the gate, and it stays
    blue.muted = True
    bus.run(4)
    assert bus.stand_ins[0].view


def test_the_limit_follows_the_broker_unless_the_host_sets_one():
    assert settings_from(Config()).max_seats == EMBEDDED_SEATS
    assert settings_from(Config(broker="mqtt://127.0.0.1:1")).max_seats == MAX_SERVER_SEATS
    assert settings_from(Config(max_seats=20)).max_seats == 20
    with pytest.raises(InputError, match="at least one table's --seats, 8"):
        settings_from(Config(max_seats=4, seats=8))
    with pytest.raises(InputError, match="at most 448"):
        settings_from(Config(max_seats=449))
