import pytest
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.types.orders import HOLD
from brg_engine.types.views import Phase
from brg_maps.catalog import load_blueprint
from brg_protocol.messages import Fault, Pulse, Roster
from brg_protocol.transport import topics
from brg_protocol.transport.topics import Packet
from brg_server.core.gate import BURST
from tests.support.bus import Bus, seated, settings
from tests.support.scenario import field, wall


def test_the_server_accepts_a_design_exactly_on_the_budget_and_refuses_one_over():
    bus, raider = Bus(), load_blueprint("raider")
    assert bus.join(design=raider).heard(Roster)
    fault, reason = bus.join(design=replace(raider, armor=replace(raider.armor, rear=40))).refusals[
        0
    ]
    assert (fault, "1000.75" in reason) == (Fault.INVALID, True)


@pytest.mark.parametrize("name", ["x[/]", "[bold]x[/", "[@click=app.quit]x", "戦車", "a/#/+"])
def test_a_name_arrives_as_typed_and_is_in_no_topic(name):
    bus = Bus()
    bus.join(name)
    assert name in bus.join("Blue").start.names
    assert not any(name in packet.topic for packet in bus.packets)


@pytest.mark.parametrize(
    ("name", "reason"), [("x\x1b[2J", "unprintable"), ("x" * 25, "24 columns"), (" ", "empty")]
)
def test_a_name_that_cannot_be_shown_is_refused(name, reason):
    seat = Bus().join(name)
    assert seat.refusals[0][0] is Fault.INVALID
    assert reason in seat.refusals[0][1]
    assert not seat.heard(Roster)


def test_a_password_is_needed_if_the_server_has_one():
    bus = Bus(password=b"swordfish")
    assert "needs a password" in bus.join().refusals[0][1]
    assert "password is wrong" in bus.join(password="trout").refusals[0][1]
    assert bus.join(password="swordfish").heard(Roster)
    assert not any(b"swordfish" in packet.payload for packet in bus.packets)


@pytest.mark.parametrize(
    ("teams", "wishes", "expected"),
    [
        (None, [None] * 4, [1, 2, 3, 4]),
        (2, [None] * 4, [1, 2, 1, 2]),
        (2, [2, 2, 2, None], [2, 2, 2, 1]),
        (None, [1, 1, 2, 2], [1, 1, 2, 2]),
    ],
)
def test_seats_get_the_team_they_ask_for_or_the_emptiest(teams, wishes, expected):
    bus = Bus(seats=4, teams=teams)
    seats = [bus.join("Twin", team) for team in wishes]
    assert [seat.start.briefing.team for seat in seats] == expected
    assert len({seat.start.briefing.seat for seat in seats}) == 4


def test_a_team_that_does_not_exist_or_would_leave_no_enemy_is_refused():
    bus = Bus()
    bus.join(team=1)
    assert "needs an enemy" in bus.join(team=1).refusals[0][1]
    assert "no team 3" in bus.join(team=3).refusals[0][1]


def test_the_order_of_arrival_does_not_change_the_match():
    def setup(*arrivals):
        bus = Bus(seats=4, teams=2)
        for name, design in arrivals:
            bus.join(name, design=design)
        made = bus.table.play.match.setup  # in which the later twin has a number
        seats = tuple(replace(seat, name=seat.name.removesuffix(" 2")) for seat in made.seats)
        return replace(made, seats=seats)

    arrivals = [("Twin", "raider"), ("Twin", "mortar"), ("Red", "gunner"), ("Blue", None)]
    assert setup(*arrivals) == setup(*reversed(arrivals))


@pytest.mark.parametrize(("seats", "seconds"), [(3, 31), (2, 3)])
def test_someone_who_vanishes_from_the_lobby_gives_up_the_seat(seats, seconds):
    bus = Bus(seats=seats)
    bus.join("Ghost").muted = True
    bus.run(seconds)
    assert [player.name for player in bus.join("Red").heard(Roster)[-1].players] == ["Red"]


def test_settings_past_a_limit_are_refused():
    with pytest.raises(InputError, match="128 units"):
        settings(seats=8, units=17)
    with pytest.raises(InputError, match="8 teams"):
        settings(seats=9)
    with pytest.raises(InputError, match="no room for 5 units"):
        settings(map=field(wall(2, "~", range(24)) | {(0, 21): "~", (1, 21): "~"}), units=5)


def test_replaying_a_clients_packets_evicts_nobody_and_changes_nothing():
    bus = Bus()
    red, blue = bus.join("Red"), bus.join("Blue")
    red.submit(red.view, HOLD)
    bus.run()
    own_topic = topics.up(bus.server.id, red.dialer.client_id)
    for packet in [packet for packet in bus.packets if packet.topic == own_topic]:
        bus.deliver(packet)
        bus.deliver(Packet(topics.up(bus.server.id, "thief"), packet.payload))
        bus.deliver(Packet(topics.up(bus.server.id, "junk"), packet.payload[:40]))
    blue.submit(blue.view, HOLD)
    bus.run()
    assert red.view.phase is Phase.FIRE
    assert len(bus.server.tables) == 1


def test_a_flood_is_cut_off_with_one_warning_and_the_match_goes_on():
    bus = Bus()
    red, blue = bus.join("Red"), bus.join("Blue")
    heard = len(red.news)
    for _ in range(10 * BURST):
        bus.send(red, Pulse(red.start.match, 1, Phase.MOTION, red.roster.version))
    assert len(red.news) - heard <= BURST + 2
    assert [fault for fault, _ in red.refusals] == [Fault.THROTTLED]
    for seat in (red, blue):
        seat.submit(seat.view, HOLD)
    bus.run(1)
    assert blue.view.phase is Phase.FIRE


def test_a_player_who_dials_again_is_not_kept_out_by_their_own_old_connection(monkeypatch):
    monkeypatch.setattr("brg_server.core.gate.MAX_CONNECTIONS", 2)
    bus, red, _ = seated()
    red.redial()
    bus.run(1)
    assert (red.dialer.is_open, red.refusals) == (True, [])
    assert "limit of 2 connections" in bus.join("Late").refusals[0][1]


def test_a_client_that_lost_its_place_in_a_lobby_sits_again_however_often_it_is_told():
    bus = Bus(seats=3)
    red = bus.join("Red")
    red.muted, pulse = True, Pulse(red.roster.match)
    bus.run(20)
    red.muted = False
    for _ in range(2):  # as when two heartbeats have waited in a queue
        bus.deliver(red.dialer.seal(pulse))
    for packet in bus.server.poll(bus.now).packets:
        bus.deliver(packet)
    bus.run(1)
    assert red.refusals == []
    assert [member.name for member in bus.table.members] == ["Red"]
