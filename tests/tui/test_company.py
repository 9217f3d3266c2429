"""The lobby, the list of matches, chat, pings and spectators, in the real client."""

import asyncio

from brg_auto.auto import Auto
from brg_auto.registry import find_bot
from brg_protocol.commands import Ping, Say
from brg_protocol.messages import Remark, Update
from tests.support.client import piloted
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
        await player.choose("Add a bot", "left", "enter")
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
