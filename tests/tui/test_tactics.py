"""Choosing a tactic, and seeing tactics, supply drops and the driven field."""

import json

import pytest
from msgspec.structs import replace

from brg_engine.geometry import cell_of
from brg_engine.rulebook.ground import ground_of
from brg_engine.types.events import Burned
from brg_engine.types.maps import Start
from brg_engine.types.orders import Order, Orders
from brg_engine.types.rules import Tactic
from brg_engine.types.views import Phase
from brg_tui.look.palette import Ink, Wash
from brg_tui.map.animation import playback_picture
from brg_tui.map.picture import is_outside
from brg_tui.map.scenes import planning_picture
from brg_tui.model.danger import danger_of
from brg_tui.model.hints import Hints
from brg_tui.model.words import tactic_gain
from brg_tui.panels.danger_advice import shield_advice
from tests.support.client import profile
from tests.support.scenario import (
    BARE,
    SURE_HITS,
    battle,
    events,
    field,
    fire,
    forward,
    order,
    own,
    unit,
    wait,
    wall,
)
from tests.tui.staged import TACTICAL, answer, client_of, log_of, retuned, staged, update

SURE = replace(TACTICAL, fire=SURE_HITS.fire)


def face_off(rules=TACTICAL, turn=1, **changes):
    ours, theirs = unit(1, "lancer", (10, 10), **changes), unit(2, "lancer", (20, 10), 270)
    return battle(ours, theirs, rules=rules, turn=turn)


async def test_a_key_or_a_click_chooses_a_tactic_and_the_panel_gives_the_rules_numbers():
    async with staged(face_off()) as player:
        await player.press("b")
        await player.sees("you can only turn · +12 aim")
        await player.sees("Shield: A on it (-50%)")
        await player.click_on("Sprint")
        await player.sees("-25 to their chance if far · Price: no shot this turn")
        await player.press("right", "right")
        await player.sees("150% move, -12 to their chance (-25 if far) · Price: no shot this turn")
        await player.press("right", "right", "right")
        await player.sees("150% move, -25 to their chance · Price")
        await player.press("u")
        await player.press("w")
        await player.sees("±20°, +7 aim · Price: 50% move")
        assert player.plan.order.tactic is Tactic.OVERWATCH
        await player.press("j")
        assert (player.plan.jump, player.plan.order.tactic) == (True, None)
        await player.press("f", "f")
        assert (player.plan.jump, player.plan.order) == (False, Order("1"))
        await player.click_on("Help")
        await player.sees("you get ammunition, but no repair")
        await player.press("pagedown")
        await player.sees("b  Brace")


@pytest.mark.parametrize(
    ("numbers", "gain"),
    [
        ({"shield": 60, "side_shield": 60}, "60% shield on all 3 front facings"),
        ({"shield": 60, "side_shield": 20}, "60% shield on the front, 20% beside it"),
        ({"shield": 60, "side_shield": 0}, "60% shield on the front facing only"),
        ({"shield": 0, "side_shield": 20}, "20% shield on the front left and right"),
        ({"shield": 0, "side_shield": 0, "power": 30}, "+30% damage"),
        ({"shield": 0, "side_shield": 0}, "nothing"),
    ],
)
def test_a_gain_is_told_from_the_numbers(numbers, gain):
    assert tactic_gain(Tactic.BRACE, retuned(Tactic.BRACE, aim=0, **numbers)) == gain


async def test_a_bracing_player_is_told_whose_fire_the_shield_meets():
    ours, rules = unit(1, "lancer", (10, 10)), retuned(Tactic.BRACE, shield=60, side_shield=20)
    async with staged(battle(ours, unit(2, "gunner", (24, 10), 270), rules=rules)) as player:
        await player.press("b")
        await player.sees("Shield: A on it (-60%)  ")
        await player.press("]", "]")
        await player.sees("Shield: A beside it (-20%)")
        await player.press("]", "]")
        await player.sees("Shield: A past it")


@pytest.mark.parametrize(
    ("design", "told"), [("raider", "A on it (-60%) · A can flank it"), ("mortar", "A over it")]
)
def test_a_flank_and_a_mortar_beat_the_shield(design, told):
    units = unit(1, "lancer", (10, 10)), unit(2, design, (15, 10), 270)
    client = client_of(battle(*units, rules=retuned(Tactic.BRACE, shield=60, side_shield=0)))
    plan = client.planner.plan.using(Tactic.BRACE)
    assert shield_advice(plan, danger_of(plan, client.enemies)).plain == f"Shield: {told}"


async def test_the_fire_phase_tells_of_added_damage_and_of_a_shot_past_the_shield():
    rules = retuned(Tactic.BRACE, power=50, side_shield=0)
    match = battle(unit(1, "lancer", (10, 10)), unit(2, "lancer", (20, 10), 210), rules=rules)
    match.resolve(order(match, 0, tactic=Tactic.BRACE) | order(match, 1, tactic=Tactic.BRACE))
    async with staged(match) as player:
        await player.sees("for 27, brace adds 9, past its shield")


async def test_the_help_explains_shake():
    laser = replace(TACTICAL.weapons["heavy-laser"], shake=7)
    rules = replace(TACTICAL, weapons=TACTICAL.weapons | {"heavy-laser": laser})
    async with staged(face_off(rules), size=(80, 60)) as player:
        await player.press("?")
        await player.sees("Some weapons lose 7 of their chance")


def test_fire_is_not_put_down_to_overwatch_when_a_view_was_missed():
    match = face_off(SURE)
    client = client_of(match)
    match.resolve({})
    match.resolve(fire(match, 1))
    client.hear(update(match))
    assert any(line.startswith("A hit you for") for line in log_of(client))


async def test_rules_without_tactics_offer_none():
    async with staged(face_off(SURE_HITS)) as player:
        await player.press("b", "f", "w")
        assert player.plan.order == Order("1")
        assert "Brace" not in player.text and "resupply in 9" in player.text


async def test_a_key_remapped_before_there_were_tactics_keeps_its_meaning(home):
    home.mkdir()
    keys = {"up": "w", "right": "d", "propose": "b"}
    (home / "settings.json").write_text(json.dumps({"format": 1, "keys": keys}))
    async with staged(face_off()) as player:
        await player.press("w", "d")
        assert (player.plan.goal, player.plan.tactic) == ((11, 9), None)
        await player.sees("a Brace  f Sprint  ↑ Overwatch")
        await player.press("a")
        assert player.plan.tactic is Tactic.BRACE


@pytest.mark.parametrize("tactic", [Tactic.SPRINT, Tactic.OVERWATCH])
def test_the_reach_and_the_preview_follow_the_tactic(tactic):
    usual = client_of(face_off()).planner.plan
    plan = usual.using(tactic)
    assert plan.reach > usual.reach if tactic is Tactic.SPRINT else plan.reach < usual.reach
    for cell in sorted(plan.reach)[::5]:
        match, move = face_off(), plan.going_to(cell)
        match.resolve({0: Orders((move.order,))})
        assert cell_of(own(match, 0).at) == cell
        assert own(match, 0) == replace(move.moved_unit, mobility=own(match, 0).mobility)


def test_a_braced_unit_turns_toward_the_cursor_and_stays():
    planner = client_of(face_off()).planner
    planner.point_at((12, 10))
    planner.toggle_tactic(Tactic.BRACE)
    planner.point_at((10, 14))
    assert (cell_of(planner.plan.track.at), planner.plan.track.heading) == ((10, 10), 180)
    assert not planner.plan.reach


@pytest.mark.parametrize(("heading", "braced"), [(30, 30), (150, 150), (0, 90)])
def test_bracing_keeps_a_front_facing_that_is_turned_to_the_enemy(heading, braced):
    units = unit(1, "lancer", (10, 10), heading), unit(2, "lancer", (20, 10), 270)
    plan = client_of(battle(*units, rules=TACTICAL)).planner.plan
    assert plan.using(Tactic.BRACE).track.heading == braced
    assert plan.using(Tactic.OVERWATCH).track.heading == 90


def test_bracing_turns_the_nose_to_the_enemy_where_it_has_the_better_shield():
    units = unit(1, "lancer", (10, 10), 30), unit(2, "lancer", (20, 10), 270)
    plan = client_of(battle(*units, rules=retuned(Tactic.BRACE, side_shield=10))).planner.plan
    assert plan.using(Tactic.BRACE).track.heading == 90


@pytest.mark.parametrize(("row", "caught"), [(12, True), (16, False)])
def test_the_cone_that_is_drawn_is_where_overwatch_fires(row, caught):
    match = battle(unit(1, "lancer", (10, 10)), unit(2, "lancer", (20, row), 270), rules=SURE)
    client = client_of(match)
    client.planner.change(client.planner.plan.using(Tactic.OVERWATCH).facing(90))
    assert (planning_picture(client).washes.get((18, row)) is Wash.WATCH) == caught
    answer(match, client, order(match, 1, forward(2)))
    assert any("You hit A from overwatch for 36" in line for line in log_of(client)) == caught
    assert client.sealed == Orders((Order("1"),))  # the fire phase needs no key
    assert not any("No shot" in line for line in log_of(client))


def test_a_kill_on_the_move_is_told_and_shown():
    match = face_off(SURE, armor=BARE, chassis=1, control=1, life_support=1, reactor=1, battery=0)
    client = client_of(match)
    client.planner.point_at((13, 10))
    answer(match, client, order(match, 1, tactic=Tactic.OVERWATCH))
    assert client.view.phase is Phase.OVER
    assert "from overwatch" in log_of(client)[1] and "You were destroyed!" in log_of(client)
    frames = [playback_picture(client, client.playback.clip, step / 20) for step in range(20)]
    assert all(any(mark.text[0] == "1" for mark in frame.units.values()) for frame in frames)
    assert any(mark.ink is Ink.THEIR_FIRE for mark in frames[10].marks.values())
    assert [mark.text for mark in frames[-1].flashes.values()] == ["**"]


def test_an_ambush_gives_a_hint():
    match = face_off(SURE)
    client, hints = client_of(match), Hints(profile(), SURE)
    client.planner.point_at((13, 10))
    answer(match, client, order(match, 1, tactic=Tactic.OVERWATCH))
    hints.follow(client.view)
    assert hints.text.startswith("Overwatch caught you")


@pytest.mark.parametrize(
    ("theirs", "shown"),
    [
        (Tactic.BRACE, ("A (braced)", "for 9, its shield stops 9")),
        (Tactic.SPRINT, ("sprint", " dodge")),
    ],
)
async def test_the_fire_phase_shows_both_sides_tactics(theirs, shown):
    match = face_off()
    match.resolve(order(match, 0, tactic=Tactic.BRACE) | order(match, 1, forward(1), tactic=theirs))
    async with staged(match) as player:
        for text in (*shown, "+12 aim"):
            await player.sees(text)


def test_a_proposal_keeps_its_tactic_even_when_it_is_adjusted():
    proposal = Order("1", legs=(forward(5),), tactic=Tactic.SPRINT)
    plan = client_of(face_off()).planner.plan.following(proposal)
    assert (plan.order, cell_of(plan.track.at)) == (proposal, (15, 10))
    assert plan.facing(100).order.tactic is Tactic.SPRINT


async def test_a_drop_is_counted_down_on_the_map_and_in_the_header():
    async with staged(face_off(turn=18), size=(140, 42)) as player:
        await player.sees("▼ drop in 2: repairs 33 · ammo in 2")
        assert "▼2" in player.text and "repair 0" not in player.text


def test_the_field_is_drawn_where_it_burns_when_it_is_measured_along_the_ground():
    rules = replace(
        TACTICAL,
        mechanics=replace(TACTICAL.mechanics, driven_field=True),
        closing=replace(TACTICAL.closing, start=1, turns=1, radius=8, top_speed=0),
    )
    ground = replace(field(wall(21)), starts=(Start(1, 1, 22), Start(2, 46, 22)))
    for cell, burns in (((20, 11), True), ((28, 11), False)):
        match = battle(unit(1, "lancer", cell), unit(2, "lancer", (24, 12)), on=ground, rules=rules)
        drawn = is_outside(ground_of(match.briefing(0)), match.view(0).field, cell)
        wait(match)
        assert drawn == bool(events(match, 0, Burned)) == burns
