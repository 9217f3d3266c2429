"""Chat, pings and spectators."""

from random import Random

import pytest

from brg_engine.types.orders import HOLD
from brg_protocol.commands import Answer, Ping, Say
from brg_protocol.messages import Fault, Presence, Remark, Sit, Submit
from tests.support.bus import Bus, new_hello, seated


@pytest.fixture
def teams():
    bus = Bus(seats=3, teams=2)
    return bus, bus.join("Red", 1), bus.join("Rose", 1), bus.join("Blue", 2)


def test_team_chat_and_pings_reach_only_the_team(teams):
    bus, red, rose, blue = teams
    before = len(blue.news)
    bus.ask(red, Say("left flank", team_only=True), Ping((300, 400)))
    assert len(blue.news) == before
    bus.ask(red, Say(" good luck "))
    assert rose.talk == red.talk == [("Red", "left flank"), ("Red", ""), ("Red", "good luck")]
    assert rose.heard(Remark)[1].at == (300, 400)
    assert blue.talk == [("Red", "good luck")]


def test_chat_arrives_once_and_in_order_over_a_bad_link(teams):
    bus, red, _, blue = teams
    rng = Random(1)
    bus.copies = lambda packet: rng.choice([0, 1, 1, 2])
    bus.ask(red, *(Say(str(n)) for n in range(20)))
    bus.run(20)
    assert [text for _, text in blue.talk] == [str(n) for n in range(20)]


@pytest.mark.parametrize("text", ["\x1b[2J", "x" * 301, " "])
def test_a_line_that_cannot_be_shown_is_refused(teams, text):
    bus, red, rose, _ = teams
    assert bus.ask(red, Say(text))
    assert not rose.talk


def test_a_spectator_sees_nothing_until_the_team_agrees_and_then_only_its_view(teams):
    bus, red, rose, blue = teams
    guest = bus.join("Guest", 1, watch=True)
    bus.ask(red, Say("secret", team_only=True))
    bus.hold_until(2)
    bus.run(2)
    assert (guest.start, guest.views, guest.talk) == (None, [], [])
    assert guest.roster.spectators[0].presence is Presence.ASKING
    assert (red.roster.asking_you, blue.roster.asking_you) == ((guest.roster.you,), ())
    assert "for team 1 to say" in bus.ask(blue, Answer(guest.roster.you, True))
    bus.ask(rose, Answer(guest.roster.you, True))
    assert [unit.team for unit in guest.view.allies] == [1, 1]
    assert (guest.view.units, guest.view.contacts, guest.start.briefing.bot_seed) == ((), (), 0)
    assert blue.talk == [(None, "Guest is watching team 1")]


def test_a_team_can_say_no(teams):
    bus, red, *_ = teams
    guest = bus.join("Guest", 1, watch=True)
    bus.ask(red, Answer(guest.roster.you, False))
    assert guest.refusals == [(Fault.REMOVED, "team 1 would rather not be watched")]
    assert not guest.views and not red.roster.spectators


def test_a_player_cannot_let_a_friend_see_through_an_enemy_bots_eyes():
    bus = Bus()
    bus.join("Red", 2)
    bus.join(team=1, hello=new_hello("Bot", bot=True))
    assert "team 1 is all bots" in bus.join("Guest", 1, watch=True).refusals[0][1]
    assert bus.join("Guest", watch=True).roster.spectators[0].team == 2


def test_where_the_creator_allows_it_a_spectator_sees_everything_and_all_are_told():
    bus, red, blue = seated(reveal=True)
    guest = bus.join("Guest", watch=True)
    assert [(unit.id, unit.team) for unit in guest.view.allies] == [("1", 1), ("A", 2)]
    for player in (red, blue):
        assert [text for _, text in player.talk] == [
            "Spectators may see everything in this match",
            "Guest is watching everything",
        ]


def test_a_spectator_can_neither_order_nor_tip_off_a_player():
    bus, red, _ = seated(reveal=True)
    guest, other = bus.join("Guest", watch=True), bus.join("Other", watch=True)
    bus.ask(guest, Say("behind you"))
    assert "only players" in bus.ask(guest, Ping((0, 0)))
    bus.send(guest, Submit(guest.start.match, 1, guest.view.phase, 1, HOLD))
    bus.run(1.5)
    assert ("Guest", "behind you") in other.talk
    assert all(name is None for name, _ in red.talk)
    assert not bus.table.play.sealed
    assert bus.play_out().result == guest.view.result


def test_people_can_talk_after_the_result_and_hear_of_a_rematch():
    bus, red, blue = seated()
    bus.play_out()
    bus.run(10)
    bus.ask(red, Say("gg"))
    red.sit(Sit(after=red.roster.match))
    bus.run(1)
    assert blue.talk == [("Player 0", "gg"), (None, "Player 0 is waiting for a rematch")]
