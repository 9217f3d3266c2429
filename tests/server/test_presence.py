"""Idle players, and latecomers who take over a bot's seat."""

import secrets

from msgspec.structs import replace

from brg_engine.types.orders import HOLD, Order, Orders
from brg_engine.types.views import Phase
from brg_protocol.commands import AddBot, Answer, Back, Begin
from brg_protocol.messages import Listing, Sit
from brg_server.core.outputs import MatchRecord
from tests.support.bus import Bus, new_hello, seated


def keyed(name, key=None):
    return replace(new_hello(name), key=key or secrets.token_bytes(32))


def play(bus, seconds, *seats):
    for _ in range(seconds * 2):
        for seat in (*seats, *bus.stand_ins):
            seat.play()
        bus.run(0.5)


def is_idle(bus, name):
    return next(m.idle for m in bus.table.players if m.name == name)


def test_a_player_who_misses_two_clocks_is_played_for_until_they_are_back():
    bus, red, blue = seated(clock=5)
    play(bus, 9, red)
    assert not bus.stand_ins
    play(bus, 5, red)
    assert blue.roster.players[1].idle and red.view.turn > 3
    bus.run(1.1)
    assert blue.view.turn == red.view.turn
    bus.ask(blue, Back())
    assert not red.roster.players[1].idle
    moment = red.view.turn, red.view.phase
    play(bus, 1, red)
    assert (red.view.turn, red.view.phase) == moment
    play(bus, 1, red, blue)
    assert (red.view.turn, red.view.phase) != moment


def test_holding_fire_by_itself_does_not_hide_an_idle_player_but_a_move_wakes_one():
    bus, red, blue = seated(clock=3)
    while not is_idle(bus, "Player 1"):
        assert bus.now < 10
        if blue.view.phase is Phase.FIRE:
            blue.submit(blue.view, Orders(tuple(Order(unit.id) for unit in blue.view.units)))
        play(bus, 1, red)
    while blue.view.phase is not Phase.MOTION:
        bus.run(1)
    blue.submit(blue.view, HOLD)
    bus.run()
    assert not is_idle(bus, "Player 1")


def test_a_spectator_does_not_hurry_a_match_whose_players_are_all_idle():
    bus, red, _ = seated(clock=3, reveal=True)
    bus.join(hello=keyed("Eye"), watch=True)
    play(bus, 12)
    assert is_idle(bus, "Player 0") and is_idle(bus, "Player 1")
    assert red.view.turn <= 3


def test_missed_clocks_must_be_in_a_row_and_no_grace_means_no_bot():
    bus, red, blue = seated(clock=2)
    while red.view.turn < 4:
        play(bus, 1, red, *[blue] * (blue.view.phase is Phase.MOTION))
    assert not bus.stand_ins
    bus, red, blue = seated(clock=2, grace=0)
    play(bus, 10, red)
    assert not bus.stand_ins


def test_an_idle_player_stays_idle_through_a_restart():
    bus, red, blue = seated(clock=3)
    play(bus, 7, red)
    bus.restart()
    turn = red.view.turn
    play(bus, 8, red)
    assert blue.roster.players[1].idle and red.view.turn > turn + 2


def test_bots_keep_to_the_clock_when_nobody_else_is_waiting():
    bus = Bus(clock=5, bots=[(2, "easy")])
    red = bus.join()
    play(bus, 22)
    assert red.roster.players[0].idle and red.view.turn == 3


def test_a_bot_that_joined_by_itself_does_not_hurry_an_idle_player():
    bus = Bus(clock=5)
    red, guest = bus.join(), bus.join(hello=new_hello("Guest", bot=True))
    play(bus, 22, guest)
    assert is_idle(bus, "Red") and red.view.turn == 3


def with_bots(**changes):
    bus = Bus(seats=3, teams=2, **{"takeover": True} | changes)
    red = bus.join("Red", 1, create=True)
    bus.ask(red, AddBot("easy", 1), AddBot("easy", 2), Begin())
    play(bus, 2, red)
    return bus, red, bus.table


def test_a_latecomer_is_offered_the_running_match_and_plays_a_bots_seat():
    bus, red, table = with_bots()
    late = bus.join(hello=keyed("Late"))
    assert late.roster.offer.id == table.id
    late.sit(Sit(match=table.id, take_over=True))
    bus.run(0.5)
    assert late.start.briefing.team == 2 and late.view.units and len(bus.server.tables) == 1
    assert [(p.name, p.bot) for p in red.roster.players][2] == ("Late", False)
    bus.restart()
    bus.run(8)
    bus.play_out()
    record = next(r for r in bus.reports if isinstance(r, MatchRecord))
    assert [(e.name, bool(e.account)) for e in record.entrants] == [
        ("Red", True),
        ("Easy bot", True),
        ("Late", False),
    ]


def test_a_spectator_may_take_a_seat_only_on_the_team_that_they_watched():
    bus, red, table = with_bots()
    hello = keyed("Eye")
    eye = bus.join(hello=hello, team=1, watch=True)
    bus.ask(red, Answer(eye.roster.you, True))
    bus.restart()
    bus.run(8)
    disguised = bus.join(hello=keyed("Other", hello.key), team=2, match=table.id, take_over=True)
    assert "what you have seen" in disguised.refusals[-1][1]
    disguised.muted = True
    assert eye.roster.can_take_over
    eye.sit(Sit(match=table.id, take_over=True))
    bus.run(0.5)
    assert not eye.start.spectator and eye.start.briefing.team == 1 and not red.roster.spectators


def test_one_who_has_seen_everything_may_take_no_seat():
    bus, _, table = with_bots(reveal=True)
    eye = bus.join(hello=keyed("Eye"), watch=True)
    assert eye.view and not eye.roster.can_take_over
    eye.sit(Sit(match=table.id, take_over=True))
    bus.run(0.5)
    assert "what you have seen" in eye.refusals[-1][1]


def test_a_table_may_forbid_takeovers():
    bus, _, table = with_bots(takeover=False)
    late = bus.join("Late", match=table.id, take_over=True)
    assert "does not let" in late.refusals[-1][1]
    late.sit(None)
    bus.run(1.1)
    assert not late.heard(Listing)[-1].matches[0].can_take_over
