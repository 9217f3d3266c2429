"""Pauses, added time, surrender, draws and aborts."""

import pytest

from brg_engine.modes import MODES
from brg_engine.types.orders import HOLD
from brg_engine.types.setup import Mode
from brg_engine.types.views import Phase, Stoppage
from brg_lab.verify import first_difference
from brg_maps.catalog import load_map
from brg_protocol.commands import Call, Control, Say
from brg_protocol.messages import Status
from brg_protocol.replay import pack_replay, read_replay
from brg_server.core.play.votes import MOST_ADDED_TIMES, MOST_PAUSES
from tests.support.bus import Bus, seated

PAUSE, RESUME, TIME, SURRENDER, DRAW, ABORT = map(Call, Control)


def two_a_side(**changes):
    bus = Bus(seats=4, teams=2, **changes)
    return bus, *(bus.join(name, team) for name, team in zip("ABCD", (1, 1, 2, 2), strict=True))


def seconds_left(bus, seat):
    bus.run(1.1)
    left = seat.heard(Status)[-1].milliseconds
    return left and round(left / 1000)


def test_a_pause_stops_the_clock_and_the_orders_even_through_a_restart():
    bus, red, blue = seated(clock=20)
    bus.ask(blue, PAUSE)
    for seat in (red, blue):
        seat.submit(seat.view, HOLD)
    bus.run(25)
    bus.restart()
    bus.run(25)
    assert red.roster.paused and seconds_left(bus, red) is None
    assert (red.view.turn, red.view.phase) == (1, Phase.MOTION)
    bus.ask(red, RESUME)
    bus.run(0.2)
    assert red.view.phase is Phase.FIRE


def test_the_clock_goes_on_from_where_it_was_paused():
    bus, red, _ = seated(clock=20)
    bus.run(8)
    before = seconds_left(bus, red)
    bus.ask(red, PAUSE)
    bus.run(15)
    bus.ask(red, RESUME)
    assert before - 2 <= seconds_left(bus, red) <= before


def test_the_creator_pauses_at_once_and_anyone_else_needs_half_of_the_people():
    bus, a, b, c, d = two_a_side()
    bus.ask(a, PAUSE)
    assert d.roster.paused
    bus.ask(b, RESUME)
    (vote,) = c.roster.votes
    assert (vote.caller, vote.yes, vote.needed, vote.asks_you) == ("B", 1, 2, True)
    assert d.roster.paused and not b.roster.votes[0].asks_you
    bus.ask(c, RESUME)
    assert not (d.roster.paused or d.roster.votes)


def test_nobody_can_pause_or_add_time_without_end():
    bus, red, blue = seated(clock=20)
    assert bus.ask(blue, *[PAUSE, RESUME] * MOST_PAUSES, *[TIME] * MOST_ADDED_TIMES) is None
    assert seconds_left(bus, red) > 20 * MOST_ADDED_TIMES + 15
    assert "your 5 pauses" in bus.ask(blue, PAUSE)
    assert "3 times" in bus.ask(red, TIME)


def test_a_surrender_takes_most_of_a_team_and_the_enemy_hears_nothing_until_then():
    bus, a, b, c, _ = two_a_side()
    bus.hold_until(2)
    heard = len(c.talk)
    bus.ask(a, SURRENDER)
    assert b.roster.votes and not c.roster.votes and len(c.talk) == heard
    bus.restart()
    bus.run(8)
    bus.ask(b, SURRENDER)
    result = c.view.result
    assert (result.winner, result.turns, result.stoppage) == (2, 2, Stoppage.SURRENDER)
    assert first_difference(bus.replays[-1]) is None


def test_a_match_that_was_stopped_on_its_first_phase_stays_so_and_has_a_replay(tmp_path):
    bus, red, _ = seated()
    bus.ask(red, SURRENDER)
    bus.restart()
    bus.run(8)
    assert bus.table.play.match.result == red.view.result
    (tmp_path / "a.brg").write_bytes(pack_replay(bus.replays[-1]))
    replay = read_replay(tmp_path / "a.brg")
    assert replay.result.winner == 2 and first_difference(replay) is None


def test_one_of_three_teams_withdraws_and_the_others_play_on():
    bus, first, second, third = seated(3, map=None)
    bus.ask(first, SURRENDER)
    first.submit(first.view, HOLD)
    bus.restart()
    bus.run(8)
    bus.hold_until(2, second, third)
    assert not first.view.units and second.view.units and not second.view.result
    bus.ask(third, SURRENDER)
    assert first.view.result.winner == second.start.briefing.team
    assert first_difference(bus.replays[-1]) is None


@pytest.mark.parametrize("mode", list(Mode))
def test_every_mode_can_be_surrendered(mode):
    alone = MODES[mode].waves
    bus, red, *_ = seated(1 if alone else 2, mode=mode, map=load_map(MODES[mode].map))
    bus.ask(red, SURRENDER)
    assert red.view.result.winner not in (None, red.start.briefing.team)
    assert first_difference(bus.replays[-1]) is None


def test_a_draw_takes_everyone_and_one_no_ends_the_offer():
    bus, a, b, c, d = two_a_side()
    for seat in (a, b, c):
        bus.ask(seat, DRAW)
    bus.ask(d, Call(Control.DRAW, agree=False))
    assert a.talk[-1] == (None, "A's offer of a draw was turned down") and not a.roster.votes
    for seat in (d, c, b, a):
        bus.ask(seat, DRAW)
    assert (a.view.result.winner, a.view.result.stoppage) == (None, Stoppage.AGREEMENT)


def test_an_offer_lapses_after_the_next_turn():
    bus, red, blue = seated()
    bus.ask(red, DRAW)
    bus.hold_until(2)
    assert blue.roster.votes
    bus.hold_until(3)
    bus.run(0.2)
    assert not blue.roster.votes and "lapsed" in blue.talk[-1][1]


def test_bots_do_not_agree_to_draws():
    bus = Bus(bots=[(2, "easy")])
    assert "bots do not agree" in bus.ask(bus.join(), DRAW)


def test_the_creator_aborts_alone_only_on_the_first_turn():
    bus, red, _ = seated()
    bus.ask(red, ABORT)
    assert red.view.result.stoppage is Stoppage.ABORT
    bus, red, blue = seated()
    bus.hold_until(2)
    blue.muted = True  # dropping out is no consent
    bus.run(35)
    bus.ask(red, ABORT)
    assert red.view.result is None and red.roster.votes


def test_an_old_client_calls_and_votes_by_chat():
    bus = Bus()
    new, old = bus.join("New"), bus.join("Old", old=True)
    bus.ask(old, Say(" /Pause "))
    assert new.roster.paused
    assert "nothing to vote on" in bus.ask(old, Say("/yes"))
    bus.ask(new, DRAW)
    assert old.talk[-1] == (None, "To vote, say /yes or /no")
    bus.ask(old, Say("/yes"))
    assert old.view.result.stoppage is Stoppage.AGREEMENT and not old.roster.paused


def test_a_spectator_has_no_say():
    bus, *_ = seated(reveal=True)
    assert "only a player" in bus.ask(bus.join("Eye", watch=True), PAUSE)
