"""Missions through the real screen, by keys."""

from functools import partial

import pytest
from msgspec.structs import replace
from textual import work
from textual.screen import Screen

from brg_engine.geometry import swing
from brg_engine.types.views import Phase
from brg_lab.mission import Medal
from brg_lab.verify import first_difference
from brg_maps.document import read_document
from brg_maps.mission_file import Flag, parse_mission, stock_missions
from brg_protocol.replay import read_replay
from brg_tui.app import GameApp
from brg_tui.battle.replay import ReplayScreen
from brg_tui.missions.bests import mission_id
from brg_tui.missions.listing import MissionsScreen
from brg_tui.missions.play import Briefing, Debrief, play_mission
from brg_tui.profile.commands import key_of
from tests.maps.test_mission_file import SAMPLE, TEXT
from tests.support.client import Player, menu, profile, remember
from tests.support.live import until

CAFE = parse_mission(read_document(SAMPLE))
ALREADY_THERE = replace(CAFE, flag=Flag(2, 3))


@pytest.fixture(autouse=True)
def no_animation():
    remember(animation=0)


def listing(first=None):
    return GameApp(profile(), partial(MissionsScreen, first)).run_test(size=(80, 24))


async def shows(player, kind):
    await until(lambda: isinstance(player.app.screen, kind))
    await player.pilot.pause()
    return player.app.screen


def steps(count, forward, back):
    """With the keys that go five cells at a time."""
    key, (far, near) = forward if count > 0 else back, divmod(abs(count), 5)
    return [f"shift+{key}"] * far + [key] * near


async def make(player, move):
    await player.press(*[key_of(move.tactic, {})] if move.tactic else "j" * move.jump)
    if move.x is not None:
        x, y = player.battle.planner.cursor
        await player.press(*steps(move.x - x, "right", "left"), *steps(move.y - y, "down", "up"))
    if move.face is not None:
        turns = round(swing(player.plan.track.heading, move.face) / 30)
        await player.press(*("]" if turns > 0 else "[") * abs(turns))


async def solve(player, solution):
    """Returns the outcome that the debrief shows."""
    await shows(player, Briefing)
    await player.press("enter")
    battle, attempt = player.battle, player.screen.attempt
    moves = {(move.turn, str(move.unit)): move for move in solution}
    while not attempt.outcome:
        move = moves.get((battle.view.turn, battle.planner.selected))
        if move and battle.view.phase is Phase.MOTION:
            await make(player, move)
        elif move and move.holds_fire:
            await player.press("h")
        await player.press("enter")
        await until(lambda: attempt.outcome or not (battle.sealed or battle.is_cruising))
    return (await shows(player, Debrief)).outcome


async def test_the_first_mission_is_solved_from_the_menu_and_leads_to_the_second():
    first, second, *_ = stock_missions().values()
    async with menu() as player:
        await player.choose("Missions", "enter")
        await shows(player, MissionsScreen)
        await player.press("enter")
        assert (await solve(player, first.solution)).medal is Medal.GOLD
        await player.press("space")
        await shows(player, Briefing)
        assert player.screen.attempt.mission == second
        await player.press("enter", "q")
        await player.sees("★ 3 of 36")
    assert profile().record.mission_bests()["flank"].medal == Medal.GOLD


async def test_the_best_try_is_kept_with_its_replay_and_a_worse_one_does_not_replace_it():
    async with listing(CAFE) as pilot:
        player = Player(pilot)
        assert (await solve(player, CAFE.solution)).medal is Medal.GOLD
        await player.sees("your best")
        await player.press("r")
        await player.sees("Turn 1")
        await player.press("i")
        late = [replace(move, turn=move.turn + 2) for move in CAFE.solution]
        assert (await solve(player, late)).medal is Medal.BRONZE
    record = profile().record
    best = record.mission_bests()[mission_id(CAFE)]
    replay = read_replay(record.replay_of(best))
    assert (best.medal, best.turns, replay.turns, replay.result.winner) == (3, 2, 2, 1)
    assert first_difference(replay) is None


async def test_one_key_starts_again_and_the_hint_and_the_solution_come_only_on_request():
    async with listing(CAFE) as pilot:
        player = Player(pilot)
        await shows(player, Briefing)
        await player.press("s")
        assert isinstance(player.app.screen, Briefing)
        assert CAFE.hint not in player.text
        await player.press("h")
        await player.sees(CAFE.hint)
        await player.press("s")
        await shows(player, ReplayScreen)
        await player.press("q")
        await shows(player, Briefing)
        await player.press("enter", "right", "enter")
        await player.reaches(2)
        await player.press("r")
        await player.sees("Turn 1")
        assert player.screen.attempt.replay.frames == []
    assert profile().record.mission_bests() == {}


async def test_a_trial_from_another_screen_stays_out_of_the_record():
    class Trial(Screen):
        @work
        async def on_mount(self):
            await play_mission(self, ALREADY_THERE, counts=False)

    async with GameApp(profile(), Trial).run_test(size=(80, 24)) as pilot:
        assert (await solve(Player(pilot), ())).medal is Medal.GOLD
    assert profile().record.mission_bests() == {}


async def test_the_players_own_missions_are_listed_and_a_broken_one_says_why(home):
    (home / "missions").mkdir()
    (home / "missions" / "mine.toml").write_text(TEXT.replace("Café Run", "[b]x[/]"), "utf-8")
    (home / "missions" / "bad.toml").write_text(TEXT.replace("par = 3", "par = 9"), "utf-8")
    async with listing() as pilot:
        player = Player(pilot)
        await player.sees("[b]x[/]")
        await player.press("up")
        await player.sees("bad.toml, line 11: par is 9")


async def test_a_damaged_record_is_left_alone_and_the_mission_still_plays(home):
    (home / "record.json").write_text("{")
    async with listing(ALREADY_THERE) as pilot:
        assert (await solve(Player(pilot), ())).medal is Medal.GOLD
    assert (home / "record.json").read_text() == "{"


async def test_the_help_tells_of_a_missions_own_keys_and_of_no_resupply():
    async with listing(CAFE) as pilot:
        player = Player(pilot)
        await shows(player, Briefing)
        await player.press("enter", "question_mark")
        await player.sees("r              Start the mission again")
        await player.sees("i              Show the briefing")
        sheet, read = player.app.screen.query_one(".sheet"), player.text
        while sheet.scroll_y < sheet.max_scroll_y:
            sheet.scroll_relative(y=sheet.size.height, animate=False, immediate=True)
            await pilot.pause()
            read += player.text
    assert "The Gauntlet" in read
    assert not [text for text in ("resupply", "get ammunition", "crate's repair") if text in read]
