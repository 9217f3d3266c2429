"""Drops, crashes and clearing up."""

from random import Random

import pytest

from brg_auto.auto import Auto
from brg_engine.errors import InputError
from brg_engine.types.orders import HOLD, Order, Orders
from brg_engine.types.views import Phase
from brg_lab.game import play
from brg_lab.verify import first_difference
from brg_maps.catalog import load_blueprint, load_map
from brg_protocol.commands import AddBot, Answer, Begin, Choose
from brg_protocol.messages import Fault, Presence, Status, Submit
from brg_server.core.notices import Turned
from brg_server.core.outputs import BotsWanted
from tests.support.bus import Bus, seated, settings
from tests.support.scenario import field, forward

AHEAD = Orders((Order("1", legs=(forward(1),)),))


def presences(seat):
    return [player.presence for player in seat.roster.players]


def test_a_bot_takes_a_dropped_players_seat_and_hands_it_back():
    bus, red, blue = seated(grace=5)
    bus.hold_until(3)
    red.muted = True
    bus.run(4)
    assert (presences(blue), bus.stand_ins) == ([Presence.HERE] * 2, [])
    bus.run(2)
    (bot,) = bus.stand_ins
    assert presences(blue) == [Presence.STAND_IN, Presence.HERE]
    assert bot.view.units == bus.table.play.match.view(0).units
    bus.hold_until(5, bot, blue)

    back = bus.join(hello=red.hello)
    assert (back.start.briefing.seat, back.view.turn) == (0, 5)
    assert presences(blue) == presences(back) == [Presence.HERE] * 2
    assert bot.refusals[0] == (Fault.REMOVED, "the seat's owner is back")
    bus.send(bot, Submit(bot.start.match, 5, Phase.MOTION, 9, AHEAD))
    assert bot.refusals[-1][0] is Fault.GONE
    bus.hold_until(6, back, blue)
    assert (bus.table.play.history[8][0], bot.view.turn) == (HOLD, 5)
    assert [text for _, text in blue.talk] == [
        *("Player 0 has dropped out", "A bot is playing for Player 0", "Player 0 is back")
    ]


def test_a_seat_that_no_bot_can_be_found_for_holds():
    bus, red, blue = seated()
    bus.launches_bots = False
    red.leave()
    blue.submit(blue.view, HOLD)
    bus.run(65)
    assert len([report for report in bus.reports if isinstance(report, BotsWanted)]) == 4
    assert blue.view.phase is Phase.FIRE
    assert "holds for now" in blue.talk[-1][1]
    bus.launches_bots = True
    bus.run(20)
    assert bus.stand_ins[0].view.phase is Phase.FIRE


def test_a_match_that_everyone_leaves_waits_and_is_then_cleared_away_with_its_replay():
    bus, red, blue = seated(abandon=60, grace=5)
    bus.hold_until(3)
    red.muted = blue.muted = True
    bus.run(60)
    assert (bus.table.play.match.turn, bus.stand_ins) == (3, [])
    bus.run(10)
    assert not bus.server.tables and not bus.journal.matches()
    (replay,) = bus.replays
    assert (replay.result, replay.turns, first_difference(replay)) == (None, 2, None)


def test_a_player_gets_the_seat_back_after_a_restart_though_a_namesake_returns_first():
    bus, red, blue = seated()
    twin = bus.join("Player 0", 1, watch=True)
    bus.ask(red, Answer(twin.roster.you, True))
    bus.hold_until(3)
    red.muted = blue.muted = twin.muted = True
    bus.restart()
    spectator = bus.join(hello=twin.hello, watch=True)
    stranger = bus.join("Player 0", match=red.roster.match)
    player = bus.join(hello=red.hello)
    assert (spectator.start.spectator, spectator.view.units) == (True, ())
    assert stranger.refusals[0][0] is Fault.FULL
    assert (player.start.briefing.seat, player.view) == (0, red.view)
    assert [len(player.roster.players), len(player.roster.spectators)] == [2, 1]


def test_an_acknowledged_order_outlives_the_server():
    bus, red, blue = seated()
    red.submit(red.view, AHEAD)
    bus.run()
    assert red.heard(Status)[-1].revision == 1
    red.muted = True
    bus.restart()
    blue.submit(blue.view, HOLD)
    bus.run(3)
    assert bus.table.play.history == [{0: AHEAD, 1: HOLD}]


def test_a_match_comes_out_the_same_however_often_the_server_restarts():
    bus, red, blue = seated(units=2)
    rng = Random(2)
    while not bus.replays:
        rng.choice([red, blue]).play()
        bus.run(0.3)
        if rng.random() < 0.1 and not bus.replays:
            bus.restart()
    replay = bus.replays[0]
    assert replay.frames == play(replay.setup, 1, [Auto, Auto], record=True).replay.frames
    turns = [report.turn for report in bus.reports if isinstance(report, Turned)]
    assert turns == list(range(1, replay.turns + 1))


def test_a_lobby_and_its_bots_outlive_the_server():
    bus = Bus(seats=4)
    red = bus.join(create=True)
    bus.ask(red, AddBot("easy"))
    bus.restart()
    bus.run(3)
    assert bus.ask(red, Begin()) is None
    bus.run(0.5)
    bus.restart()
    assert bus.play_out().result
    assert len(bus.stand_ins) == 2


def test_time_in_which_the_server_heard_nothing_counts_against_nobody():
    bus, red, _ = seated(clock=10, grace=5)
    bus.now += 100
    bus.run(3)
    assert (red.view.phase, presences(red)) == (Phase.MOTION, [Presence.HERE] * 2)


def test_a_stored_match_that_no_longer_adds_up_is_refused():
    bus, *_ = seated()
    bus.hold_until(3)
    with bus.journal._db as db:
        db.execute("UPDATE phases SET hash = 'wrong' WHERE step = 2")
    with pytest.raises(InputError, match="turn 2 does not come out"):
        bus.restart()


@pytest.mark.parametrize("restart", [False, True])
def test_an_owners_order_replaces_the_bots_in_the_same_phase(restart):
    bus, red, blue = seated(grace=5)
    red.muted = True
    bus.run(6)
    (bot,) = bus.stand_ins
    bot.submit(bot.view, HOLD)
    bus.run()
    if restart:
        bus.restart()
    red.muted = False
    bus.run(4)
    blue.submit(blue.view, HOLD)
    bus.run(1)
    red.submit(red.view, AHEAD)
    bus.run(1)
    assert bus.table.play.history == [{0: AHEAD, 1: HOLD}]


def test_a_bot_does_not_replace_its_owners_acknowledged_order():
    bus, red, blue = seated(grace=5)
    red.submit(red.view, AHEAD)
    bus.run()
    red.muted = True
    bus.run(6)
    bus.stand_ins[0].play()
    bus.run()
    blue.submit(blue.view, HOLD)
    bus.run()
    assert bus.table.play.history == [{0: AHEAD, 1: HOLD}]


def test_a_player_who_was_away_at_the_end_still_gets_the_result():
    bus, red, _ = seated(grace=2)
    red.muted = True
    replay = bus.play_out()
    red.muted = False
    bus.run(3)
    assert red.view.result == replay.result


def test_a_player_who_left_is_still_gone_after_a_restart():
    bus, red, blue = seated(grace=0)
    red.leave()
    bus.run(1)
    red.muted = True
    bus.restart()
    assert bus.play_out().result == blue.view.result


def test_a_deserted_match_does_not_play_on_after_a_restart_and_is_cleared_with_no_grace_set():
    bus, red, blue = seated(clock=1, grace=0, abandon=20)
    red.muted = blue.muted = True
    bus.restart()
    bus.run(25)
    assert (bus.replays[0].turns, bus.server.tables) == (0, {})


def test_a_lobby_whose_map_has_gone_says_so():
    bus = Bus(map=field())
    red = bus.join(create=True)
    bus.ask(red, AddBot("easy"))
    bus._settings = settings(map=load_map("hills"))
    bus.restart()
    bus.run(3)
    assert "no such map" in bus.ask(red, Begin())


def test_choices_in_a_lobby_that_was_not_stored_are_made_again():
    bus = Bus()
    red = bus.join()
    bus.ask(red, Choose(2, (load_blueprint("raider"),)))
    bus.restart()
    bus.run(5)
    assert [(player.team, player.design) for player in red.roster.players] == [(2, "Raider")]
    assert red.roster.match in bus.server.tables


def test_a_reconnection_in_a_quiet_lobby_is_news():
    bus = Bus()
    red = bus.join()
    heard = len(red.news)
    red.redial()
    bus.run(1)
    assert len(red.news) == heard + 1
