"""Things that the battle screen must not hide, cut or confuse."""

import pytest
from msgspec.structs import replace

from brg_engine.geometry import RANGE, cell_of, center_of
from brg_engine.rulebook.gunnery import line_between, odds
from brg_engine.rulebook.tactics import with_tactic
from brg_engine.types.events import Destroyed, Fired, Outcome
from brg_engine.types.gauntlet import Origin
from brg_engine.types.rules import Tactic
from brg_engine.types.views import Phase
from brg_tui.look.palette import PALETTES
from brg_tui.map.looks import look_of
from brg_tui.map.scenes import planning_picture
from brg_tui.model.history import History
from brg_tui.model.kills import kill_chance
from tests.support.scenario import BARE, RULES, SURE_HITS, battle, design, field, fire, unit
from tests.tui.staged import TACTICAL, answer, client_of, staged


async def test_the_move_preview_tells_of_dust():
    match = battle(unit(1, "lancer", (10, 10)), unit(2, "lancer", (18, 10), dust=1))
    async with staged(match) as player:
        await player.sees(f"-{TACTICAL.fire.dust} dust")


@pytest.mark.parametrize(("rules", "verb"), [(TACTICAL, "sprints"), (RULES, "runs")])
async def test_the_move_preview_gives_the_chance_against_the_enemys_own_best_dash(rules, verb):
    match = battle(unit(1, "sentry", (10, 10)), unit(2, "gunner", (20, 10)), rules=rules)
    (ours,), (theirs,) = match.view(0).units, match.view(1).units
    runner = with_tactic(rules, theirs, Tactic.SPRINT if rules.tactics else None)
    line = line_between(rules, ours, replace(runner, moved=runner.mobility), in_sight=True)
    chance = odds(rules, ours, rules.weapons[ours.mounts[0].weapon], line).chance
    async with staged(match) as player:
        await player.sees(f"· {chance}% if it {verb}")


async def test_a_long_shot_that_is_passed_over_for_a_better_one_says_why():
    dusty = unit(2, "lancer", (18, 10), dust=4)
    match = battle(
        unit(1, "gunner", (10, 10)), dusty, unit(2, "lancer", (18, 12)), phase=Phase.FIRE
    )
    async with staged(match) as player:
        await player.press("tab")
        await player.sees("A: only 5%. Fire at B")


@pytest.mark.parametrize("palette", PALETTES.values(), ids=list(PALETTES))
def test_height_and_roads_show_within_reach(palette):
    ground = field({(11, 11): "="}, {(11, 10): 1})
    match = battle(unit(1, "lancer", (10, 10)), unit(2, "lancer", (40, 20)), on=ground)
    picture, cells = planning_picture(client_of(match)), {(11, 9), (11, 10), (11, 11)}
    assert cells <= picture.reach
    assert len({look_of(picture, palette, cell, lit=True) for cell in cells}) == 3


@pytest.mark.parametrize("name", ["true color", "256 colors", "color-blind"])
def test_no_shading_or_terrain_has_the_color_of_open_ground(name):
    palette = PALETTES[name]
    heights = [lit for lit, _ in palette.levels]
    terrains = [lit for lit, _ in palette.paper.values()]
    assert len({*heights, *terrains}) == len(heights) + len(terrains)
    assert not {paper for _, papers in palette.washes.values() for paper in papers} & {*heights}


async def test_ammunition_is_not_spent_on_a_long_shot_unless_the_player_says_so():
    units = unit(1, "sentry", (10, 10)), unit(2, "lancer", (20, 10), moved=4 * RANGE, dust=2)
    async with staged(battle(*units, phase=Phase.FIRE)) as player:
        await player.sees("saves its ammunition at 11% · h fires anyway")
        assert not player.plan.shots
        await player.press("h")
        assert len(player.plan.shots) == 2
    assert client_of(battle(*units, phase=Phase.FIRE, turn=10)).planner.plan.shots  # resupply


async def test_a_laser_does_not_spend_the_next_move_on_a_long_shot():
    units = unit(1, "lancer", (10, 10)), unit(2, "lancer", (20, 10), moved=4 * RANGE, dust=2)
    async with staged(battle(*units, phase=Phase.FIRE, turn=10)) as player:
        await player.sees("saves its energy at 5% · h fires anyway")
        assert not player.plan.shots
        await player.press("h")
        assert len(player.plan.shots) == 2


async def test_the_chance_of_a_kill_is_told_and_no_fire_line_is_cut():
    worn = unit(2, "raider", (20, 10), 270, armor=BARE, moved=RANGE, dust=1, tactic=Tactic.BRACE)
    ours = unit(1, "archer", (10, 10), tactic=Tactic.BRACE)
    match = battle(ours, worn, rules=TACTICAL, phase=Phase.FIRE)
    async with staged(match) as player:
        await player.sees("%+")
        assert "kill " in player.text and "shot down" in player.text and "dust" in player.text
        await player.press("tab")
        await player.sees("A Raider: ")
        assert "…" not in player.text
        await player.press("h")
        await player.sees("Hold fire on A")
        assert "kill " not in player.text


def test_the_chance_of_a_kill_counts_every_unit_that_fires_on_the_target():
    worn = unit(2, "gunner", (16, 10), 270, armor=BARE)
    client = client_of(battle(unit(1, "lancer", (10, 10)), worn, phase=Phase.FIRE))
    plan = client.planner.plan
    one, two = (kill_chance(plan.chief, [plan] * count, client.enemies) for count in (1, 2))
    assert 0 < one < two < 100


def test_a_squads_news_says_which_unit_was_hit():
    view = battle(unit(1, "lancer", (10, 10)), unit(2, "lancer", (14, 10))).view(0)
    squad = (view.units[0], replace(view.units[0], id="2"))
    hits = (("A", "1", 20), ("A", "2", 5), ("B", "1", 7))
    shots = tuple(Fired(by, target=at, outcome=Outcome.HIT, damage=n) for by, at, n in hits)
    history = History(1, stay=9)
    history.add(replace(view, turn=2, units=squad, contacts=(), events=shots))
    briefs = [line.brief for line in history.lines[1] if line.brief]
    assert briefs == ["unit 1 took 27 from A, B", "unit 2 took 5 from A"]


async def test_the_side_panel_cuts_none_of_an_enemys_weapons():
    match = battle(unit(1, "lancer", (10, 10)), unit(2, "beamer", (20, 10)))
    async with staged(match, size=(140, 42)) as player:
        await player.sees("1× light laser 0-")
        assert "…" not in player.text


async def test_a_unit_that_cannot_turn_says_so():
    units = unit(1, "lancer", (10, 10), energy=0, mobility=0), unit(2, "lancer", (40, 20))
    async with staged(battle(*units)) as player:
        await player.press("]")
        await player.sees("too little move to turn")


async def test_no_line_of_the_log_is_cut():
    units = unit(1, "lancer", (10, 10), 30, armor=BARE), unit(2, "raider", (13, 10), 270)
    sturdy = design("lancer", chassis=99, control=99, life_support=99)
    match = battle((1, sturdy, *units[0][2:]), units[1], rules=SURE_HITS, phase=Phase.FIRE)
    async with staged(match, size=(140, 42)) as player:
        answer(match, player.battle, fire(match, 1, mounts=range(4)))
        player.screen.acted()
        (line,) = [line for line in player.battle.history.lines[1] if "damaging" in line.text]
        await player.sees("A hit you for")
        log = " ".join(word for row in player.text.split("\n")[-6:-1] for word in row[81:].split())
        assert line.short in log and "…" not in log


def test_drones_that_share_a_letter_have_different_names():
    drone = design("raider", drone=Origin.NEW)
    view = battle(unit(1, "lancer", (10, 10)), unit(2, drone, (14, 10))).view(0)
    seen = replace(view, contacts=(replace(view.contacts[0], id="I"),))
    fallen = replace(view, contacts=(), events=(Destroyed("I", center_of((14, 10))),))
    history = History(1, stay=9)
    for turn, each in enumerate((seen, fallen, seen, fallen), start=1):
        history.add(replace(each, turn=turn))
    assert [line.text for lines in history.lines.values() for line in lines] == [
        "Drone #1 (I) was destroyed!",
        "Drone #2 (I) was destroyed!",
    ]


async def test_a_big_terminal_zooms_closer_and_shows_which_side_is_damaged():
    worn = unit(2, "lancer", (18, 10), 270, armor=(0, 97, 65, 64, 64, 97))
    async with staged(battle(unit(1, "lancer", (10, 10)), worn), size=(200, 55)) as player:
        await player.sees("×A←┃")
        camera = player.screen.map.camera
        await player.pilot.click(
            player.screen.map, (4 * (12 - camera.left) + 3, 2 * (9 - camera.top) + 1)
        )
        assert cell_of(player.plan.track.at) == (12, 9)
        zooms = []
        for _ in range(3):
            await player.press("z")
            zooms.append((player.screen.map.camera.closer, player.screen.map.camera.overview))
        assert zooms == [(False, False), (False, True), (True, False)]
        player.app.change_preferences(ascii=True)
        await player.press("d")
        await player.sees("xA<#")
        assert player.text.isascii()


async def test_tab_lines_an_aero_up_on_each_enemy():
    enemies = unit(2, "lancer", (25, 4)), unit(2, "lancer", (25, 19))
    async with staged(battle(unit(1, "hawk", (10, 12)), *enemies)) as player:
        turns = []
        for name in "AB":
            await player.press("tab")
            await player.sees(f" {name}, closest")
            turns.append(player.plan.flight.leg.turn)
        assert turns[0] * turns[1] < 0
