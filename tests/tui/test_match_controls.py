"""Pauses, votes, surrender, an idle player and a takeover, in the real client on a real server."""

from types import SimpleNamespace

import pytest

from brg_auto.registry import find_bot
from brg_engine.types.orders import HOLD
from brg_engine.types.views import Phase, Stoppage
from brg_protocol.commands import Call, Control
from brg_protocol.messages import Roster, Update
from brg_server.core.play import votes
from brg_tui.battle.match import IdleScreen
from brg_tui.menu.replays import ReplaysScreen
from brg_tui.model import players as players_module
from tests.support.client import duel, piloted
from tests.support.live import live_server, next_of, until


async def test_a_pause_is_shown_until_it_ends_and_a_refusal_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(votes, "MOST_ADDED_TIMES", 1)
    async with (
        live_server(tmp_path, clock=60) as live,
        live.session("Blue", 2) as blue,
        piloted(live.session("Red", 1)) as player,
    ):
        await player.sees("\n Tab What if")  # the key bar has its two rows
        await player.click_on("Match")
        await player.sees("Team 2: Blue")
        await player.press("enter")
        await player.sees("PAUSED")
        await next_of(blue, Roster, lambda roster: roster.paused)
        for shown in ("Red has added 60 seconds", "Time has been added"):
            await player.press("k")
            await player.choose("Add time", "enter")
            await player.sees(shown)
        await player.press("k")
        await player.choose("Resume", "enter")
        await until(lambda: "PAUSED" not in player.text and player.battle.deadline)


async def test_an_offer_takes_no_key_from_the_plan_and_a_yes_draws_the_match(tmp_path):
    async with (
        live_server(tmp_path) as live,
        live.session("Blue", 2) as blue,
        piloted(live.session("Red", 1)) as player,
    ):
        await next_of(blue, Update)
        blue.command(Call(Control.DRAW))
        await player.sees("Blue offers a draw (1 of 2 votes): y yes")
        await player.press("right", "enter")
        await player.sees("waiting for Blue")
        assert player.visit.players.question
        await player.press("y")
        await player.sees("The players agreed to it on turn 1")
        await until(lambda: player.visit.replay)
        await player.press("w")
        await player.sees("a draw by agreement")
        await player.press("right", "left", "end", "d", "v", "space", "q")
        player.app.push_screen(ReplaysScreen(player.app.profile.replays))
        await player.sees("ended by agreement")


async def test_a_key_meant_for_one_question_does_not_answer_the_next(tmp_path, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(players_module, "time", clock)
    async with (
        live_server(tmp_path) as live,
        live.session("Blue", 2) as blue,
        piloted(live.session("Red", 1)) as player,
    ):
        await next_of(blue, Update)
        async with live.session("Guest", 1, watch=True) as guest:
            await player.sees("Guest asks to watch")
            blue.command(Call(Control.DRAW))
            await player.sees("Blue offers a draw: 1 of 2 votes")
            await player.press("y")
            await next_of(guest, Update)
            await player.sees("votes): y yes")
            await player.press("y")
            clock.monotonic = lambda: 2
            await player.press("x")
            await player.sees("was turned down")


@pytest.mark.parametrize(
    ("row", "stoppage", "verdict"),
    [
        ("Surrender", Stoppage.SURRENDER, "Team 2 won by surrender on turn 1"),
        ("Abort", Stoppage.ABORT, "ABORTED"),
    ],
)
async def test_ending_a_match_needs_a_yes(row, stoppage, verdict, tmp_path):
    async with duel(tmp_path) as player:
        await player.press("k")
        await player.choose(row, "enter", "enter", "n")
        assert "Offer a draw" not in player.text and "Add time" not in player.text
        assert player.battle.view.result is None
        await player.press("enter", "y")
        await player.sees(verdict)
        assert player.battle.view.result.stoppage is stoppage


async def test_a_solo_game_can_only_be_surrendered_and_its_last_turn_decided_nothing(tmp_path):
    async with live_server(tmp_path) as live:
        live.seat(live.session("Bot", 2, bot=True), find_bot("idle"))
        async with piloted(live.session("Red", 1), solo=True) as player:
            await player.sees("Turn 1")
            await player.press("enter")
            await player.reaches(2)
            await player.press("k")
            await player.sees("> Surrender")
            assert "Pause" not in player.text and "Abort" not in player.text
            await player.press("enter", "y")
            await player.sees("DEFEAT")
            await until(lambda: player.visit.replay)
            assert "Standings" not in player.text
            await player.press("w", "end")
            await player.sees("team 2 wins by surrender")
            assert player.app.screen.position.turning_point is None


@pytest.mark.parametrize("how", ["key", "click"])
async def test_an_idle_player_is_noticed_and_what_wakes_them_does_nothing_else(how, tmp_path):
    async with (
        live_server(tmp_path, clock=0.4, grace=30) as live,
        live.session("Blue", 2) as blue,
        piloted(live.session("Red", 1)) as player,
    ):
        await next_of(blue, Roster)
        while not isinstance(player.app.screen, IdleScreen):
            blue.submit((await next_of(blue, Update)).view, HOLD)
        blue.command(Call(Control.PAUSE))
        await until(lambda: player.visit.players.is_paused)
        await player.sees("A bot is playing for you")
        await (player.press("enter") if how == "key" else player.pilot.click(offset=(20, 8)))
        await until(lambda: not player.visit.players.me.idle)
        battle = player.battle
        assert player.app.screen is player.screen and not battle.planner.touched
        assert battle.sealed is None or battle.view.phase is Phase.FIRE


async def test_a_spectator_takes_over_a_bot_and_sees_a_teammates_name(tmp_path):
    bots = [(1, "easy"), (2, "easy")]
    async with (
        live_server(tmp_path, seats=3, teams=2, bots=bots, takeover=True, reveal=True) as live,
        live.session("Rose", 1) as rose,
    ):
        await next_of(rose, Update)
        async with piloted(live.session("Late", 1, watch=True)) as player:
            await player.sees("watching Rose")
            await player.sees("\n c Chat")
            assert "k Match" not in player.text
            await player.click_on("Take over")
            await player.press("y")
            await player.sees("Enter Commit")
            await until(lambda: player.screen)
            assert player.battle.briefing.team == 1
            await player.press("enter")
            await player.sees("waiting for Rose")
            assert "1  Rose" in player.text


async def test_names_follow_a_seat_that_changes_hands(tmp_path):
    async with (
        live_server(tmp_path, bots=[(2, "easy")], takeover=True) as live,
        piloted(live.session("Red", 1)) as player,
    ):
        await until(lambda: player.screen)
        async with live.session("Late", match=player.visit.players.roster.match, take_over=True):
            await until(lambda: player.battle.names == ("Red", "Late"))
