import asyncio
import time

import pytest
from msgspec.structs import replace

from brg_auto.auto import Auto
from brg_engine.geometry import cell_of
from brg_engine.types.events import Fired
from brg_engine.types.maps import Start
from brg_engine.types.orders import HOLD, Order, Orders, Turn
from brg_engine.types.views import Phase
from brg_maps.catalog import load_blueprint
from brg_protocol.commands import Say
from brg_protocol.messages import Update
from brg_tui.look.palette import Ink
from tests.support.client import duel, piloted
from tests.support.live import live_server, next_of, until
from tests.support.scenario import RULES, SURE_HITS, blueprint, field, wall


def arena(enemy_x, terrain=None):
    """Both start on the middle row, facing its center at x = 24; the player is at (10, 12)."""
    ground = field(terrain, size=(49, 25))
    return replace(ground, starts=(Start(1, 10, 12), Start(2, enemy_x, 12)))


LANCER = blueprint("lancer")
LETHAL = replace(
    SURE_HITS,
    weapons=RULES.weapons | {"heavy-laser": replace(RULES.weapons["heavy-laser"], damage=500)},
)


async def test_a_plain_turn_takes_two_key_presses_and_the_preview_is_what_happens(tmp_path):
    async with duel(tmp_path, LANCER, LANCER, map=arena(18), rules=SURE_HITS) as player:
        player.animate()
        await player.press("right", "right", "up", "]")
        planned = player.plan.moved_unit
        await player.sees("Danger 36: A on your front (96)")
        await player.press("enter")
        await player.reaches(1, Phase.FIRE)
        unit = player.battle.unit
        assert (unit.at, unit.heading, unit.energy) == (planned.at, planned.heading, planned.energy)
        assert cell_of(unit.at) == (12, 11)
        await player.sees("up to 36 on its rear (64)")
        await player.sees("90 accuracy -18 range")
        await player.press("enter")
        await player.reaches(2)
        await player.sees("you hit A for 36")
        await player.press("enter", "enter")
        await player.reaches(3)


async def test_undo_leaves_no_trace_of_the_plan(tmp_path):
    async with duel(tmp_path, map=arena(24, wall(14, rows=range(5, 11)))) as player:
        before = player.text, player.screen.map.picture.lit()
        for keys in (("up", "up", "right", "]"), ("j", "shift+up"), ("a",)):
            await player.press(*keys)
            assert player.text != before[0]
            assert player.screen.map.picture.lit() != before[1]
            await player.press("u")
            assert (player.text, player.screen.map.picture.lit()) == before
            assert player.plan.order.legs == ()


async def test_a_plan_and_the_connection_survive_any_resizing(tmp_path):
    async with duel(tmp_path, map=arena(40), size=(120, 40)) as player:
        await player.press("right", "right", "]")
        plan = player.plan
        for size in ((80, 24), (20, 5), (1, 1), (80, 24), (120, 40)):
            await player.pilot.resize_terminal(*size)
            await player.pilot.pause()
            if size == (20, 5):
                await player.sees("Too small")
                await player.press("left", "enter")
            if size != (1, 1):
                await player.sees("Too small" if size == (20, 5) else "Drive 2.0, facing 120°")
        assert player.plan == plan
        await player.press("enter")
        await player.reaches(2)
        assert (cell_of(player.battle.unit.at), player.battle.unit.heading) == ((12, 12), 120)


async def test_the_screen_works_after_the_clock_runs_out(tmp_path):
    async with duel(tmp_path, map=arena(46), clock=2) as player:
        await player.sees("0:0")
        await player.sees("out of time")
        assert cell_of(player.battle.unit.at) == (10, 12)
        await until(lambda: player.battle.view.phase is Phase.MOTION)
        await player.press("down", "enter")
        await until(lambda: cell_of(player.battle.unit.at) == (10, 13))


async def test_a_plan_that_was_not_committed_is_sent_as_the_clock_runs_out(tmp_path):
    async with duel(tmp_path, map=arena(46), clock=1000) as player:
        await player.press("down")
        player.battle.deadline = time.monotonic()
        player.battle.tick(0)
        await player.reaches(2)
        assert cell_of(player.battle.unit.at) == (10, 13)


async def test_a_far_place_is_a_standing_order_that_runs_round_a_wall_until_contact(tmp_path):
    async with duel(tmp_path, map=arena(34, wall(14, rows=range(6, 19)))) as player:
        await player.press("shift+right", "shift+right")
        await player.sees("standing order")
        await player.press("enter")
        await until(
            lambda: player.battle.view.contacts and player.battle.view.phase is Phase.MOTION
        )
        assert player.battle.view.turn > 2
        assert (player.battle.is_cruising, player.plan.goal) == (False, None)


async def test_an_impossible_shot_says_why_and_passes_by_itself(tmp_path):
    async with duel(tmp_path, map=arena(18)) as player:
        await player.press(*"]]]]", "enter")
        await player.reaches(2)
        await player.sees("No shot at A: outside the firing arc")


async def test_weapons_can_be_held_and_mortars_aimed_at_any_place(tmp_path):
    async with duel(tmp_path, design="mortar", map=arena(20)) as player:
        await player.press("enter")
        await player.reaches(1, Phase.FIRE)
        await player.sees("minigun too far (reaches 8)")
        await player.press("h")
        assert player.plan.shots == ()
        await player.press("h", "2", "up", "up", "m", "t", "enter")
        await player.reaches(2)
        (shot,) = [event for event in player.battle.view.events if isinstance(event, Fired)]
        assert (cell_of(shot.aim), player.battle.view.team_target) == ((20, 10), "A")


async def test_the_mouse_moves_faces_holds_and_commits(tmp_path):
    async with duel(tmp_path, map=arena(18)) as player:
        await player.click((12, 13))
        await player.sees("(12, 13) open, height 0")
        await player.click((15, 16), button=3)
        for key, heading in (("[ ] Face", 105), ("] Face", 135)):
            await player.click_on(key)
            await player.sees(f"facing {heading}°")
        await player.click_on("Commit")
        await player.reaches(1, Phase.FIRE)
        assert (cell_of(player.battle.unit.at), player.battle.unit.heading) == ((12, 13), 135)
        await player.click_on("[1][2] heavy laser")
        await player.sees("holds its fire")


async def test_a_squad_is_planned_unit_by_unit_and_committed_together(tmp_path):
    async with duel(tmp_path, map=arena(46), units=2) as player:
        homes = [cell_of(unit.at) for unit in player.battle.view.units]
        await player.press("right", "enter", "left", "enter")
        await player.reaches(2)
        moved = [
            cell_of(u.at)[0] - x for u, (x, _) in zip(player.battle.view.units, homes, strict=True)
        ]
        assert moved == [1, -1]


async def test_an_off_screen_enemy_has_an_edge_marker_and_shows_in_the_overview(tmp_path):
    async with duel(tmp_path, map=arena(38)) as player:
        assert "A»" in player.text
        await player.press("z")
        assert "A»" not in player.text and "▀A←▀" in player.text


async def test_playback_can_be_seen_again_and_any_key_cuts_it_short(tmp_path):
    async with duel(tmp_path, LANCER, LANCER, map=arena(18), rules=SURE_HITS) as player:
        await player.press("enter")
        await player.reaches(1, Phase.FIRE)
        await player.press("enter")
        await player.reaches(2)
        player.animate()
        player.screen.action_playback()
        await until(
            lambda: Ink.BLAST in {m.ink for m in player.screen.map.picture.flashes.values()}
        )
        player.screen.action_nudge(1, 0)
        assert (player.battle.playback.clip, player.plan.goal) == (None, (11, 12))


async def test_help_the_log_and_quitting_open_and_close(tmp_path):
    async with duel(tmp_path, map=arena(18)) as player:
        for key, text in (("?", "How to play"), ("l", "Contact: A (Lancer)"), ("q", "Leave this")):
            await player.press(key)
            await player.sees(text)
            await player.press("escape")
            assert text not in player.text


async def test_a_mutual_kill_is_a_draw_on_the_results_screen(tmp_path):
    async with duel(tmp_path, LANCER, LANCER, bot="auto", map=arena(36), rules=LETHAL) as player:
        await player.play_to_the_end()
        await player.sees("DRAW")
        await player.sees("Your Lancer fell to an enemy Lancer, through the front armor")


async def test_a_destroyed_player_watches_and_can_skip_to_the_result_and_a_rematch(tmp_path):
    mortal = replace(load_blueprint("raider"), weapons=())
    async with live_server(tmp_path, seats=3, map=arena(16), rules=LETHAL) as live:

        def seat_bots():
            live.seat(live.session("Ally", 1, (mortal,), bot=True), Auto)
            live.seat(live.session("Enemy", 2, (LANCER,), bot=True), Executioner)

        class Executioner(Auto):
            """Shoots the player on turn 1, and then lets the match run on for a while."""

            def decide(self, view):
                if view.turn == 1 and view.phase is Phase.FIRE:
                    player_only = [c for c in view.contacts if c.sighting.design.name == "Gunner"]
                    view = replace(view, contacts=tuple(player_only))
                    return super().decide(view)
                if view.turn == 1:
                    return Orders((Order("1", legs=(Turn(270),)),))
                return super().decide(view) if view.turn > 3 else HOLD

        seat_bots()
        async with piloted(
            live.session("Red", 1, (replace(blueprint("gunner"), reactor=50),))
        ) as player:
            await player.sees("Turn 1")
            await player.press("enter")
            await player.reaches(1, Phase.FIRE)
            player.animate(0.001)  # so that the bots get ahead of the watcher on any machine
            await player.press("h", "enter")
            await player.sees("Watching through your team")
            results = await asyncio.gather(*live.bots)
            assert player.battle.view.turn == 2 < results[0].turns
            await player.play_to_the_end()
            await player.sees("DEFEAT")
            await until(lambda: player.visit.replay)
            await player.press("w")
            await player.sees("everything · playing")
            await player.press("q", "r")
            await player.sees("waiting for 2 more")
            seat_bots()
            await player.sees("Turn 1")


@pytest.mark.parametrize("name", ["x[/]", "[bold]x[/", "[@click=app.quit]x", "戦車"])
async def test_names_show_as_typed_on_every_screen(tmp_path, name):
    """As a player's name, a design's, a map's and a line of chat."""
    named = replace(LANCER, name=name)
    ground = replace(arena(18), name=name)
    async with (
        live_server(tmp_path, map=ground, rules=LETHAL) as live,
        piloted(live.session(name, 1, (named,)), size=(140, 42)) as player,
    ):
        await player.sees(f"{name}: waiting for 1 more")
        await player.sees(f"  {name}  {name}, you")
        player.visit.players.command(Say(name))
        await player.sees(f"{name}: {name}")
        async with live.session(name, 2, (named,)) as other:
            await player.sees(f"1→ {name[:10]}")
            await player.sees(f"A {name}")
            await player.sees(f"Contact: A ({name})")
            await player.press("enter")
            await player.sees(f"waiting for {name}")
            other.command(Say(f"{name}!"))
            await player.sees(f"{name} 2: {name}!")
            await player.press("c")
            await player.sees(f"│{name} 2: {name}!")
            await player.press("escape", "l")
            await player.sees(f"  Contact: A ({name})")
            await player.press("escape")
            for _ in range(2):
                other.submit((await next_of(other, Update)).view, HOLD)
            await player.play_to_the_end()
        await player.sees("VICTORY")
        rows = [row for row in player.text.split("\n") if "survived" in row or "lost on" in row]
        assert [row.split("│")[1].count(name) for row in rows] == [2, 2]
