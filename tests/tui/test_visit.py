"""The lobby, the list of matches, chat, pings and spectators, in the real client."""

import asyncio

from textual.events import Key

from brg_auto.auto import Auto
from brg_auto.registry import find_bot
from brg_engine.types.setup import Mode
from brg_protocol.commands import Ping, Remove, Say
from brg_protocol.messages import Remark, Roster, Update
from brg_tui.dialogs.chat import ChatScreen
from tests.support.client import duel, piloted
from tests.support.live import live_server, next_of, until
from tests.tui.test_battle import LANCER, LETHAL, arena


async def test_a_creator_sets_up_a_match_from_the_list_and_plays_it(tmp_path):
    async with (
        live_server(tmp_path, seats=3, teams=2) as live,
        piloted(live.session("Red", browse=True), browse=True) as player,
    ):
        await player.sees("New match")
        await player.press("enter")
        await player.sees("start when ready")
        async with live.session("Pest"):
            await player.choose("Remove", "enter", "y")
            await until(lambda: "Pest" not in player.text)
        await player.choose("Start", "enter")
        await player.sees("at least two teams")
        await player.choose("Design", "right")
        await player.sees("Red  Mortar, you, creator")
        await player.choose("Map", "right")
        await player.sees("Mesas: start")
        await player.choose("Clock", "right")
        await player.sees("10 seconds")
        await player.choose("Add a bot", "left", "left", "enter")
        await player.sees("Hard bot")
        await player.click_on("Start")
        await player.sees("1→ Mortar")
        await player.press("enter")
        await player.sees("Turn 2")
        await player.press("q", "y")
        await player.sees("your seat is waiting")
        await player.press("enter")
        await player.sees("Mortar")


async def test_chat_and_pings_go_both_ways(tmp_path):
    async with (
        live_server(tmp_path, seats=3, teams=2) as live,
        live.session("Rose", 1) as rose,
        live.session("Blue", 2),
        piloted(live.session("Red", 1)) as player,
    ):
        await player.sees("Turn 1")
        await player.press("c", "tab", *"go", "enter", "right", "p")
        said, pinged = await next_of(rose, Remark), await next_of(rose, Remark)
        assert (said.name, said.text, said.team_only) == ("Red", "go", True)
        assert (pinged.at[0] // 256, pinged.at[1] // 256) == player.battle.planner.cursor
        await player.press("shift+right", "shift+right", "p")
        assert player.plan.order.legs == ()
        await next_of(rose, Remark)
        rose.command(Say("after you"))
        rose.command(Ping((14 * 256, 20 * 256)))
        for text in ("Rose: after you", "Rose pings (14, 20)", "!!"):
            await player.sees(text)


async def test_a_player_lets_a_spectator_in(tmp_path):
    async with (
        live_server(tmp_path) as live,
        live.session("Blue", 2),
        piloted(live.session("Red", 1)) as player,
    ):
        await player.sees("Turn 1")
        async with live.session("Guest", 1, watch=True) as guest:
            await player.sees("Guest asks to watch team 1")
            await player.press("y")
            assert (await next_of(guest, Update)).view.allies == player.battle.view.units
            await player.sees("1 watching")


async def test_a_spectator_follows_a_match_of_bots_to_its_result(tmp_path):
    async with (
        live_server(tmp_path, map=arena(18), rules=LETHAL) as live,
        piloted(live.session("Guest", watch=True)) as player,
    ):
        await player.sees("Watching")
        sides = {"One": Auto, "Two": find_bot("idle")}
        player.animate(0.001)  # or the match could be over before it is looked at
        bots = [live.seat(live.session(n, None, (LANCER,), bot=True), sides[n]) for n in sides]
        await player.sees("Watching everything")
        await player.press("n")
        assert player.battle.unit.team == 2
        result, _ = await asyncio.gather(*bots)
        await player.play_to_the_end()
        await player.sees(f"Team {result.winner} was the last standing")


async def test_naming_the_team_target_tells_the_team_at_once(tmp_path):
    async with (
        live_server(tmp_path, seats=3, teams=2, map=arena(20)) as live,
        live.session("Rose", 1) as rose,
        live.session("Blue", 2),
        piloted(live.session("Red", 1)) as player,
    ):
        await player.sees("Turn 1")
        await player.press("t", "u")
        assert (await next_of(rose, Remark)).text == "Team target: A"
        assert player.battle.planner.orders.team_target == "A"


async def test_a_host_is_warned_before_pausing_everyone(tmp_path):
    async with (
        live_server(tmp_path) as live,
        live.session("Blue"),
        piloted(live.session("Red"), browse=True, invitation="brg join here") as player,
    ):
        await player.sees("Turn 1")
        await player.press("q", "y")
        await player.sees("your seat is waiting")
        await player.press("q")
        await player.sees("You are the host")


async def test_a_line_of_chat_survives_the_start_of_the_match_and_gives_no_order(tmp_path):
    line = "Queue up here, and just hold"
    async with live_server(tmp_path) as live, piloted(live.session("Red", 1)) as player:
        await player.sees("waiting for 1 more")
        player.send("c\tGo: ")
        await player.sees("Go:")
        async with live.session("Blue", 2) as blue:
            letters = iter(line)
            while not player.screen:  # the screens change between any two of these
                player.send(next(letters, "") or "\x00")
                await asyncio.sleep(0.02)
            player.send("".join(letters) + "\r")
            await until(lambda: player.visit.players.remarks)
            _, said = player.visit.players.remarks[-1]
            assert (said.text, said.team_only) == (f"Go: {line}", True)
            await until(lambda: player.app.screen is player.screen)
            assert (player.battle.sealed, player.battle.planner.touched) == (None, False)
            assert (await next_of(blue, Update)).view.turn == 1


async def test_an_enter_that_was_meant_for_the_lobby_commits_nothing(tmp_path):
    late = Key("enter", "\r")
    async with duel(tmp_path) as player:
        player.app.post_message(late)
        await player.press("right")
        assert (player.battle.sealed, player.battle.view.turn) == (None, 1)
        assert player.plan.goal


async def test_the_result_waits_for_a_line_of_chat(tmp_path):
    async with duel(tmp_path, LANCER, LANCER, map=arena(18), rules=LETHAL) as player:
        await player.press("enter")
        await until(lambda: player.battle.planner.has_shot)
        player.battle.commit()
        player.send("cgood")
        await until(lambda: player.battle.is_finished)
        await player.press(*" war", "enter")
        await player.sees("VICTORY")
        await player.sees("Red: good war")


async def test_someone_who_is_removed_while_typing_is_told_and_types_no_command(tmp_path):
    async with live_server(tmp_path, seats=3) as live, live.session("Boss") as boss:
        await next_of(boss, Roster)
        async with piloted(live.session("Red"), browse=True) as player:
            await player.sees("Boss")
            player.send("cwait")
            await player.sees("To everyone")
            boss.command(Remove(player.visit.players.me.id))
            await until(lambda: player.app._notifications)
            await player.press(*" quick")
            assert isinstance(player.app.screen, ChatScreen)
            await player.sees("wait quick")
            await player.press("escape")
            await player.sees("Matches on this server")


async def test_quick_changes_in_the_lobby_all_hold(tmp_path):
    down, right, left = "\x1b[B", "\x1b[C", "\x1b[D"
    async with (
        live_server(tmp_path, seats=3, teams=2, clock=0) as live,
        piloted(live.session("Red", 1)) as player,
    ):
        await player.sees("> You")
        rows = [
            right * 3,  # watch, play, watch
            right,  # and play again, from the same row
            down + right * 3,  # team
            down + right * 2 + left,  # design
            down * 2 + right,  # mode, for which the server changes the map too
            down * 2 + right * 3,  # seats
            down * 5 + right * 2,  # clock
        ]
        player.send("".join(rows))
        await player.sees("20 seconds")
        me, options = player.visit.players.me, player.visit.players.roster.options
        assert (me.team, me.design, options.seats) == (2, "Mortar", 6)
        assert options.mode is list(Mode)[1]
