from brg_engine.types.orders import HOLD
from brg_server.core import pacing
from tests.support.bus import Bus, new_hello


def crowded():
    """Three matches of bots, and then one with a person."""
    bus = Bus()
    for number in range(8):
        bus.join(hello=new_hello(f"Seat {number}", bot=number < 7))
    return bus


def phases_in(bus, seconds):
    """That each match gets through, when every seat answers ten times a second."""
    plays = [table.play for table in bus.server.tables.values()]
    before = [len(play.history) for play in plays]
    for _ in range(10 * seconds):
        for seat in bus.seats:
            if not seat._revision:
                seat.submit(seat.view, HOLD)
        bus.run()
        bus.run(0.1)
    return [len(play.history) - count for play, count in zip(plays, before, strict=True)]


def test_a_busy_server_slows_the_newest_matches_of_bots_and_lets_them_go_oldest_first():
    bus = crowded()
    pacing.adjust(bus.server.shared, 0.1)
    assert phases_in(bus, 1) == [10, 10, 10, 10]
    for _ in range(5):
        pacing.adjust(bus.server.shared, 1.0)
    oldest, second, third, with_a_person = phases_in(bus, 3)
    assert (oldest, with_a_person) == (30, 30)
    assert {second, third} <= {2, 3}
    pacing.adjust(bus.server.shared, 0.1)
    _, second, third, _ = phases_in(bus, 2)
    assert second >= 19 and third <= 2
    assert not any(seat.refusals for seat in bus.seats)
