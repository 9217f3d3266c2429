"""The ready check, the offer of a bot's seat, the list of matches and the standings."""

import shutil

from msgspec.structs import replace

from brg_protocol.commands import Begin, Call, Control, Ready
from brg_protocol.messages import Remark, Roster, Update
from brg_tui.map.map_picture import MapPicture
from tests.support.client import duel, piloted
from tests.support.live import live_server, next_of, until


async def test_start_waits_for_the_others_and_a_second_start_offers_not_to(tmp_path):
    async with (
        live_server(tmp_path, seats=4, teams=2) as live,
        piloted(live.session("Red", create=True)) as player,
    ):
        await player.sees("start when ready")
        async with live.session("Blue") as blue, live.session("Rose"):
            await player.choose("Shuffle", "enter")
            await player.sees("Red has shuffled the teams")
            await player.choose("Latecomers", "right")
            await next_of(blue, Roster, lambda roster: roster.options.takeover)
            blue.command(Ready())
            await player.sees("✓ Blue")
            await player.press("s")
            await player.sees("waiting for Rose to be ready")
            await player.press("s")
            await player.sees("without waiting for Rose?")
            await player.press("y")
            await player.sees("Turn 1")


async def test_a_guest_sees_the_map_and_is_asked_to_get_ready(tmp_path):
    async with (
        live_server(tmp_path, seats=3, teams=2) as live,
        live.session("Boss", create=True) as boss,
    ):
        await next_of(boss, Roster)
        async with piloted(live.session("Red")) as player:
            await player.sees("m Map")
            picture = player.app.screen.query_one(MapPicture)
            small = picture.size.height
            await player.press("m")
            await until(lambda: picture.size.height > small)
            await until(lambda: any("You" in line[42:] for line in player.text.split("\n")))
            boss.command(Begin(when_ready=True))
            await player.click_on("press r when you are ready")
            await player.sees("Turn 1")


async def test_a_table_that_starts_by_itself_waits_for_its_creator_to_be_ready_too(tmp_path):
    async with (
        live_server(tmp_path, ready_check=True, bots=[(2, "easy")]) as live,
        piloted(live.session("Red")) as player,
    ):
        await player.sees("press r when you are ready")
        await player.press("r")
        await player.sees("Turn 1")


async def test_a_design_from_the_lobbys_hangar_can_be_chosen_at_once(tmp_path):
    async with (
        live_server(tmp_path, seats=3, teams=2, units=2) as live,
        piloted(live.session("Red")) as player,
    ):
        await player.choose("Unit 2", "h")
        await player.press("c", "s", "ctrl+u", *"Zed", "enter")
        await player.sees("yours")
        await player.press("q")
        stock = player.app.profile.shelf.names("design")
        player.send("\x1b[C" * (len(stock) - 1 - stock.index("lancer")))
        await until(lambda: player.visit.players.me.squad == ("Lancer", "Zed"))
        await player.press("up", "h", "down", "p")
        await until(lambda: player.visit.players.me.squad == ("Mortar", "Zed"))


async def test_a_rematch_waits_for_its_creator(tmp_path):
    async with live_server(tmp_path) as live, live.session("Boss", create=True) as boss:
        await next_of(boss, Roster)
        async with piloted(live.session("Red")) as player:
            await player.sees("waiting for its creator")
            boss.command(Begin())
            await next_of(boss, Update)
            boss.command(Call(Control.SURRENDER))
            await player.sees("Your team won by surrender")
            await player.press("r")
            await player.sees("waiting for Boss")
            assert "s Start" not in player.text
            await player.press("r")
            boss.sit_again()
            await next_of(
                boss, Roster, lambda roster: len(roster.players) == 2 and not roster.begun
            )
            boss.command(Begin(when_ready=True))
            await player.sees("Turn 1")


async def test_a_latecomer_is_offered_the_running_match_and_survives_a_refusal(tmp_path):
    async with (
        live_server(tmp_path, seats=4, teams=2, bots=[(2, "easy")] * 2, takeover=True) as live,
        live.session("Ann") as ann,
        live.session("Bob"),
    ):
        await next_of(ann, Update)
        async with piloted(live.session("Late")) as player:
            await player.sees("t takes a bot's seat")
            players, offer = player.visit.players, player.visit.players.roster.offer
            players.roster = replace(players.roster, offer=replace(offer, id="0123abcd"))
            await player.visit.action_take_over()  # as if that match had ended meanwhile
            (note,) = await until(lambda: list(player.app._notifications))
            assert note.message == "You could not take over: there is no match 0123abcd here."
            await player.click_on("takes a bot's seat")
            await until(lambda: player.screen)
            assert player.battle.briefing.team == 2


async def test_the_list_has_the_greeting_and_every_name_and_enter_takes_over_a_bot(tmp_path):
    table = {"seats": 9, "teams": 2, "bots": [(2, "normal")] * 8, "takeover": True}
    async with (
        live_server(tmp_path, greeting="Club night x[/]", **table) as live,
        live.session("Ann") as ann,
    ):
        names = [one.name for one in (await next_of(ann, Roster, lambda r: r.begun)).players]
        async with piloted(live.session("Late", browse=True), browse=True) as player:
            await player.sees("take over a bot")
            await player.sees("Club night x[/]")
            await until(lambda: all(name in " ".join(player.text.split()) for name in names))
            await player.press("enter")
            await next_of(ann, Remark, lambda remark: "Late has taken over" in remark.text)
            await player.sees("Turn 1")


async def test_a_spectator_chooses_the_team_to_ask(tmp_path):
    async with (
        live_server(tmp_path) as live,
        live.session("Red", 1),
        live.session("Blue", 2) as blue,
    ):
        await next_of(blue, Update)
        async with piloted(live.session("Guest", browse=True), browse=True) as player:
            await player.sees("Red v Blue")
            await player.press("enter")
            await player.choose("Team 2", "enter")
            await player.sees("waiting for team 2 to let you watch")
            await next_of(blue, Roster, lambda roster: roster.asking_you)


async def test_a_server_that_sets_its_own_tables_can_be_joined_from_the_list(tmp_path):
    async with (
        live_server(tmp_path, fixed=True) as live,
        piloted(live.session("Red", browse=True), browse=True) as player,
    ):
        await player.click_on("Wait for the next match")
        await player.sees("waiting for 1 more")


async def test_the_standings_mark_the_player_and_fetch_a_replay(tmp_path):
    async with duel(tmp_path) as player:
        player.visit.players.command(Call(Control.SURRENDER))
        await player.sees("DEFEAT")
        replay = await until(lambda: player.visit.replay)
        shutil.rmtree(replay.parent)
        await player.press("s")
        await player.sees("Red (you)")
        await player.sees("Bot beat Red, by surrender")
        await player.press("enter")
        await player.sees("team 2 wins by surrender")
        assert replay.exists()
        replay.unlink()
        for kept in tmp_path.glob("replays/*"):
            kept.unlink()
        await player.press("q", "enter")
        await player.sees("The replay could not be fetched")
