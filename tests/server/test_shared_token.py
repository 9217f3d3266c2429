"""Two clients with one token, as from a copied home folder."""

import pytest

from brg_engine.types.orders import HOLD
from brg_protocol.client.dialer import Dialer
from brg_protocol.client.session import Session
from brg_protocol.errors import LinkError
from brg_protocol.messages import Fault, Leave, Listing, Presence, Refused, Sit
from brg_server.core.notices import Listening
from tests.support.bus import Bus, Seat, new_hello, seated
from tests.support.live import live_server, next_of


class PlainSeat(Seat):
    """Like release 0.1.0, it names no instance and never says that it is returning."""

    def __init__(self, server, hello, sit):
        super().__init__(server, hello, sit)
        self.redial()

    def redial(self):
        super().redial()
        self.dialer = Dialer(self.dialer.server, self.hello)


def add(bus, kind, hello, sit):
    bus.seats.append(kind(bus.server.id, hello, sit))
    bus.run(0.5)
    return bus.seats[-1]


def is_told(seat):
    return [(f, "has taken over" in why) for f, why in seat.refusals] == [(Fault.REMOVED, True)]


@pytest.mark.parametrize("place", ["list", "lobby", "match", "stands"])
def test_the_later_client_keeps_the_place_and_the_other_is_told_and_falls_silent(place):
    bus = seated(reveal=True)[0] if place == "stands" else Bus()
    hello, sit = new_hello("Red"), None if place == "list" else Sit(watch=place == "stands")
    first = add(bus, Seat, hello, sit)
    if place == "match":
        bus.join("Blue")
    second = add(bus, Seat, hello, sit)
    connection, sent = second.dialer, len(bus.packets)
    bus.run(20)
    assert is_told(first)
    assert not any(packet.topic.endswith(first.dialer.client_id) for packet in bus.packets[sent:])
    assert (second.dialer, second.refusals) == (connection, [])
    assert second.heard(Listing) if place == "list" else second.roster.you == first.roster.you


@pytest.mark.parametrize("seats", [2, 3], ids=["match", "lobby"])
def test_the_earlier_clients_leave_does_not_free_the_seat(seats):
    bus = Bus(seats=seats)
    first, blue = bus.join("Red"), bus.join("Blue")
    second = bus.join(hello=first.hello)
    bus.send(first, Leave())
    bus.run(2)
    assert [player.presence for player in blue.roster.players] == [Presence.HERE] * 2
    assert (second.refusals, blue.talk) == ([], [])


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("earlier", [Seat, PlainSeat])
def test_a_client_that_slept_through_the_takeover_cannot_dial_its_way_back(earlier, restart):
    bus, hello = Bus(), new_hello("Red")
    first, blue = add(bus, earlier, hello, Sit()), bus.join("Blue")
    first.muted = True
    second = add(bus, Seat, hello, Sit())
    if restart:
        bus.restart()
    bus.run(8)
    first.muted = False
    bus.run(2)
    assert (is_told(first), second.refusals) == (True, [])
    bus.hold_until(2, second, blue)


def test_two_clients_that_name_no_instance_are_told_apart_by_who_goes_on_talking():
    bus, hello = Bus(), new_hello("Red")
    first, blue = add(bus, PlainSeat, hello, Sit()), bus.join("Blue")
    first.muted = True
    second = add(bus, PlainSeat, hello, Sit())
    second.redial()
    bus.run(8)
    first.muted = False
    bus.run(5)
    assert (is_told(first), second.refusals) == (True, [])
    bus.hold_until(2, second, blue)


@pytest.mark.parametrize("kind", [Seat, PlainSeat])
def test_one_client_dialing_again_is_no_takeover_even_if_an_old_packet_comes_late(kind):
    bus = Bus()
    red, blue = add(bus, kind, new_hello("Red"), Sit()), bus.join("Blue")
    for _ in range(3):
        late = red.dialer.seal(Leave())
        red.redial()
        bus.run(1.5)
        bus.deliver(late)
    for seat in (red, blue):
        seat.submit(seat.view, HOLD)
    bus.run(1)
    assert (red.refusals, blue.talk, len(bus.table.play.history)) == ([], [], 1)


async def test_a_session_that_is_taken_over_ends_even_in_the_list_of_matches(tmp_path):
    async with live_server(tmp_path) as live:
        server, hello = (await live.notice(Listening)).server, new_hello("Red")
        async with Session(live.address, server, hello, None) as first:
            await next_of(first, Listing)
            async with Session(live.address, server, hello, None) as second:
                await next_of(second, Listing)
                assert (await next_of(first, Refused)).fault is Fault.REMOVED
                with pytest.raises(LinkError, match="has taken over"):
                    await first.next()
