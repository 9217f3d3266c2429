from random import Random

import pytest

from brg_auto.auto import Auto
from brg_engine.types.orders import HOLD, Order, Orders, Shot
from brg_engine.types.views import Phase
from brg_lab.game import play
from brg_protocol.client.seat import ReplayFile
from brg_protocol.messages import Fault, Fetch, Sit, Status, Submit, Update
from brg_protocol.replay import pack_replay
from brg_server.core.gate import BURST
from brg_server.core.states import finished
from tests.support.bus import Bus, new_hello, seated
from tests.support.scenario import forward

AHEAD = Orders((Order("1", legs=(forward(1),)),))


def test_an_order_for_an_earlier_turn_is_refused_with_a_reason_and_the_current_view():
    bus, red, _ = seated()
    bus.hold_until(8)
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
    bus, red, blue = seated()
    order = Submit(red.start.match, 1, Phase.MOTION, 1, AHEAD)
    bus.send(red, order)
    bus.send(red, order)
    assert bus.table.play.match.phase is Phase.MOTION
    assert [status.revision for status in red.heard(Status)[-2:]] == [1, 1]
    blue.submit(blue.view, HOLD)
    bus.run()
    bus.send(red, order)
    assert not red.refusals
    assert [orders[0] for orders in bus.table.play.history] == [AHEAD]


def test_an_order_can_be_changed_until_the_phase_resolves_and_an_old_revision_cannot_undo_it():
    bus, red, blue = seated()
    red.submit(red.view, HOLD)
    bus.run()
    red.submit(red.view, AHEAD)
    bus.run()
    bus.send(red, Submit(red.start.match, 1, Phase.MOTION, 1, HOLD))
    blue.submit(blue.view, HOLD)
    bus.run()
    assert bus.table.play.history[0][0] == AHEAD


def test_an_illegal_order_is_refused_and_the_seat_is_still_awaited():
    bus, red, blue = seated()
    red.submit(red.view, Orders((Order("1", shots=(Shot(0, "A"),)),)))
    blue.submit(blue.view, HOLD)
    bus.run(2)
    assert red.refusals == [(Fault.ILLEGAL, "unit 1 cannot fire in the motion phase")]
    assert blue.heard(Status)[-1].awaited == (0,)


def test_the_clock_resolves_a_phase_on_time_without_a_seat_that_never_answers():
    bus, red, blue = seated(clock=2)
    red.submit(red.view, AHEAD)
    bus.run(1)
    left = red.heard(Status)[-1]
    assert left.awaited == (1,) and left.milliseconds <= 2000
    bus.run(0.6)
    assert bus.table.play.match.phase is Phase.MOTION
    bus.run(0.5)
    assert blue.view.phase is Phase.FIRE
    assert bus.table.play.history[0] == {0: AHEAD}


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
    replay = bus.play_out()
    assert replay.frames == play(replay.setup, 1, [Auto, Auto], record=True).replay.frames


def test_bots_that_answer_at_once_are_never_throttled():
    bus, red, blue = seated()
    bus.hold_until(52)
    assert bus.now < 1 and len(red.views) > BURST
    assert red.refusals == blue.refusals == []


def test_a_seat_that_reconnects_keeps_its_seat_and_its_order():
    bus, red, blue = seated()
    red.submit(red.view, AHEAD)
    red.redial()
    blue.submit(blue.view, HOLD)
    bus.run(0.5)
    assert bus.table.play.history[0][0] == AHEAD
    assert red.view.phase is Phase.FIRE


def test_players_get_the_replay_in_chunks_and_bots_do_not(monkeypatch):
    monkeypatch.setattr(finished, "CHUNK", 1000)
    bus, rng = Bus(), Random(5)
    red, bot = bus.join("Red"), bus.join(hello=new_hello("Bot", bot=True))
    bus.copies = lambda packet: rng.choice([0, 1, 1, 1, 2])
    replay = bus.play_out()
    bus.run(10)
    assert [file.data for file in red.heard(ReplayFile)] == [pack_replay(replay)]
    assert len(pack_replay(replay)) > 3000
    assert not bot.heard(ReplayFile)
    red.leave()
    bus.run(2)
    assert not bus.server.tables and not bus.journal.matches()


def test_the_replay_is_not_to_be_had_before_the_end():
    bus, red, _ = seated()
    bus.send(red, Fetch(red.start.match, 0))
    assert red.refusals == [(Fault.DENIED, "the match is not at that stage")]


def test_a_rematch_is_a_new_game():
    bus, red, blue = seated()
    first = bus.play_out()
    for seat in (red, blue):
        seat.sit(Sit(after=seat.start.match))
        seat._bot = None
        bus.run(2)
    assert not red.refusals and not blue.refusals
    assert bus.play_out().seed != first.seed


@pytest.mark.parametrize("told", [True, False])
def test_a_server_for_one_match_is_done_when_all_have_the_result_or_soon_after(told):
    bus, _, blue = seated(once=True)
    assert bus.join("Late").refusals[0][0] is Fault.FULL
    bus.seats.pop()
    if not told:
        handle = blue._handle
        blue._handle = lambda m: None if isinstance(m, Update) and m.view.result else handle(m)
    bus.play_out()
    assert bus.server.is_done == told
    bus.run(4)
    assert bus.server.is_done
