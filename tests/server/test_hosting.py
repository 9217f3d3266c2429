from random import Random

import pytest

from brg_auto.auto import Auto
from brg_engine.types.orders import HOLD, Order, Orders, Shot
from brg_engine.types.views import Phase
from brg_lab.game import play
from brg_lab.verify import first_difference
from brg_protocol.messages import Fault, Lobby, Status, Submit, Update
from brg_server.gate import BURST
from brg_server.host import MatchEnded
from tests.support.bus import Bus
from tests.support.scenario import forward

AHEAD = Orders((Order("1", legs=(forward(1),)),))


def seated(count=2, **changes):
    bus = Bus(seats=count, **changes)
    return bus, *(bus.join(f"Player {n}") for n in range(count))


def hold_until(bus, turn):
    while bus.host.match.turn < turn:
        for seat in bus.seats:
            seat.submit(seat.view, HOLD)
        bus.run()


def play_out(bus):
    bots, answered = {}, {}
    while not all(seat.view and seat.view.result for seat in bus.seats):
        for seat in bus.seats:
            if seat.view and not seat.view.result and answered.get(seat) is not seat.view:
                answered[seat] = seat.view
                bot = bots.setdefault(seat, Auto(seat.start.briefing))
                seat.submit(seat.view, bot.decide(seat.view))
        bus.run(0.1)
    return [report for report in bus.reports if isinstance(report, MatchEnded)][-1].replay


def test_an_order_for_an_earlier_turn_is_refused_with_a_reason_and_the_current_view():
    """Case 7."""
    bus, red, _ = seated()
    hold_until(bus, 8)
    late = Submit(red.start.match, 7, Phase.MOTION, 5, AHEAD)
    replies = []
    red._handle = replies.append
    bus.send(red, late)
    refusal, update = replies
    assert refusal.fault is Fault.STALE
    assert "turn 7's motion phase, and the match is in turn 8's" in refusal.reason
    assert isinstance(update, Update) and update.view.turn == 8
    assert update.status.revision == 0


def test_an_order_that_arrives_twice_counts_once():
    """Case 7."""
    bus, red, blue = seated()
    order = Submit(red.start.match, 1, Phase.MOTION, 1, AHEAD)
    bus.send(red, order)
    bus.send(red, order)
    assert bus.host.match.phase is Phase.MOTION
    assert [status.revision for status in red.heard(Status)[-2:]] == [1, 1]
    blue.submit(blue.view, HOLD)
    bus.run()
    bus.send(red, order)
    assert not red.refusals
    assert [(frame.turn, frame.orders[0]) for frame in bus.host.replay.frames] == [(1, AHEAD)]


def test_an_order_can_be_changed_until_the_phase_resolves_and_an_old_revision_cannot_undo_it():
    bus, red, blue = seated()
    red.submit(red.view, HOLD)
    bus.run()
    red.submit(red.view, AHEAD)
    bus.run()
    bus.send(red, Submit(red.start.match, 1, Phase.MOTION, 1, HOLD))
    blue.submit(blue.view, HOLD)
    bus.run()
    assert bus.host.replay.frames[0].orders[0] == AHEAD


def test_an_illegal_order_is_refused_and_the_seat_is_still_awaited():
    bus, red, blue = seated()
    red.submit(red.view, Orders((Order("1", shots=(Shot(0, "A"),)),)))
    blue.submit(blue.view, HOLD)
    bus.run(2)
    assert red.refusals == [(Fault.ILLEGAL, "unit 1 cannot fire in the motion phase")]
    assert blue.heard(Status)[-1].awaited == (0,)


def test_the_clock_resolves_a_phase_on_time_without_a_seat_that_never_answers():
    """Case 11."""
    bus, red, blue = seated(clock=2)
    red.submit(red.view, AHEAD)
    bus.run(1)
    left = red.heard(Status)[-1]
    assert left.awaited == (1,) and left.milliseconds <= 2000
    bus.run(0.6)
    assert bus.host.match.phase is Phase.MOTION
    bus.run(0.5)
    assert blue.view.phase is Phase.FIRE
    assert bus.host.replay.frames[0].orders == {0: AHEAD}


def test_in_the_fire_phase_only_teammates_are_named_as_awaited():
    bus, red, *others = seated(4, teams=2)
    red.submit(red.view, HOLD)
    bus.run()
    assert red.heard(Status)[-1].awaited == (1, 2, 3)
    for seat in others:
        seat.submit(seat.view, HOLD)
    bus.run()
    red.submit(red.view, HOLD)
    bus.run()
    heard = len(red.news)
    others[0].submit(others[0].view, HOLD)
    bus.run()
    assert red.heard(Status)[-1].awaited == (1,)
    assert len(red.news) == heard


def test_a_match_comes_out_the_same_when_packets_are_lost_and_repeated():
    bus, rng = Bus(units=2, grace=0), Random(4)
    bus.copies = lambda packet: rng.choice([0, 1, 1, 1, 2])
    bus.join("Red", team=1)
    bus.join("Blue", team=2)
    replay = play_out(bus)
    assert replay.frames == play(replay.setup, 1, [Auto, Auto], record=True).replay.frames


def test_bots_that_answer_at_once_are_never_throttled():
    bus, red, blue = seated()
    hold_until(bus, 52)
    assert bus.now < 1 and len(red.views) > BURST
    assert red.refusals == blue.refusals == []


def test_a_seat_that_reconnects_keeps_its_seat_and_its_order():
    bus, red, blue = seated()
    red.submit(red.view, AHEAD)
    red.redial()
    blue.submit(blue.view, HOLD)
    bus.run(0.5)
    assert bus.host.replay.frames[0].orders[0] == AHEAD
    assert red.view.phase is Phase.FIRE


def test_a_seat_that_leaves_or_falls_silent_stops_holding_the_others_up():
    bus, red, blue, green = seated(3, grace=5)
    blue.leave()
    bus.run()
    blue.muted = green.muted = True
    red.submit(red.view, HOLD)
    bus.run(4)
    assert red.heard(Status)[-1].awaited == (2,)
    bus.run(2)
    assert red.view.phase is Phase.FIRE


def test_a_match_that_everyone_leaves_is_cleared_away_with_its_replay():
    bus, red, blue = seated()
    hold_until(bus, 3)
    red.muted = blue.muted = True
    bus.run(31)
    assert not bus.server.hosts
    replay = bus.reports[-1].replay
    assert (replay.result, replay.turns, first_difference(replay)) == (None, 2, None)


def test_a_rematch_is_a_new_game():
    bus, red, blue = seated()
    first = play_out(bus)
    red.sit_again()
    bus.run(2)
    assert isinstance(red.news[-1], Lobby)
    assert not blue.refusals
    blue.sit_again()
    bus.run(0.2)
    assert play_out(bus).seed != first.seed


@pytest.mark.parametrize("told", [True, False])
def test_a_server_for_one_match_is_done_when_all_have_the_result_or_soon_after(told):
    bus, _, blue = seated(once=True)
    assert bus.join("Late").refusals[0][0] is Fault.FULL
    bus.seats.pop()
    if not told:
        handle = blue._handle
        blue._handle = lambda m: None if isinstance(m, Update) and m.view.result else handle(m)
    host = bus.host
    while not host.match.result:
        for seat in bus.seats:
            seat.submit(seat.view, HOLD)
        bus.run()
    bus.run(0.2)
    assert bus.server.is_done == told
    bus.run(3.2)
    assert bus.server.is_done
