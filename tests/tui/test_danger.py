"""The danger of a planned move, the map that is shaded by it, and trying out an enemy's move."""

import pytest
from msgspec.structs import replace

from brg_engine.geometry import RANGE, cell_of, center_of
from brg_engine.rulebook.gunnery import line_to, odds
from brg_engine.rulebook.sight import can_see
from brg_engine.types.events import Fired
from brg_engine.types.orders import Jump, Orders
from brg_engine.types.rules import Tactic
from brg_tui.look.palette import PALETTES, Wash
from brg_tui.map.camera import Camera
from brg_tui.map.rows import lay_out
from brg_tui.map.scenes import planning_picture
from brg_tui.model.danger import danger_of, worst_jump
from brg_tui.model.shading import shading_for
from tests.support.scenario import (
    SURE_HITS,
    battle,
    design,
    events,
    field,
    fire,
    order,
    own,
    unit,
    wall,
)
from tests.tui.staged import TACTICAL, answer, client_of, retuned, staged

COVER = field(wall(13, rows=range(4, 9)))


def standoff(*others, rules=TACTICAL, **changes):
    ours, theirs = unit(1, "lancer", (10, 10), **changes), unit(2, "gunner", (20, 10), 270)
    return battle(ours, theirs, *others, on=COVER, rules=rules)


def danger(client):
    return danger_of(client.planner.plan, client.enemies)


def shaded(client, palette=PALETTES["no color"]):
    client.shows_danger = True
    rows = lay_out(planning_picture(client), palette, Camera(96, 24, False), blocks=True)
    return ["".join(look.text for look in row) for row in rows]


def test_the_danger_from_an_enemy_that_holds_is_what_then_happens():
    match = standoff(rules=SURE_HITS)
    client = client_of(match)
    client.planner.change(client.planner.plan.going_to((11, 12)).facing(20))
    (risk,) = danger(client).risks
    answer(match, client)
    match.resolve(fire(match, 1, mounts=(0, 1)))
    shots = events(match, 0, Fired)
    assert {shot.facing for shot in shots} == {risk.held.facing}
    assert 100 * sum(shot.damage for shot in shots) == risk.held.expected


async def test_a_worn_facing_is_a_fatal_warning_until_it_is_turned_away():
    async with staged(standoff(armor=(0, 90, 90, 90, 90, 90))) as player:
        await player.sees("COULD BE FATAL")
        await player.sees("on your front (0)")
        await player.press("]", "]", "]")
        await player.sees("on your front left (90)")
        assert "be fatal" not in player.text.lower()
        await player.sees("% if A jumps")


@pytest.mark.parametrize("packs", [0, 1])
def test_an_enemy_that_is_too_far_to_drive_is_a_danger_if_it_can_jump(packs):
    raider = design("raider", hardpoints=("jump-pack",) * packs)
    client = client_of(battle(unit(1, "lancer", (10, 10)), unit(2, raider, (24, 10), 270)))
    jump = worst_jump(client.planner.plan, danger(client), client.enemies)
    assert danger(client).worst == 0
    assert (jump and (jump[0], jump[1].worst > 0)) == (("A", True) if packs else None)


def test_an_enemy_that_jumps_shakes_by_the_length_of_its_jump():
    cannon = replace(TACTICAL.weapons["autocannon"], shake=5)
    rules = replace(TACTICAL, weapons=TACTICAL.weapons | {"autocannon": cannon})
    match = standoff(rules=rules)
    client = client_of(match)
    match.resolve(order(match, 1, Jump(270, rules.motion.jump * RANGE)))
    landed = own(match, 1)
    (supposed,) = (way for way in client.enemies.known["A"].jumps if way.at == landed.at)
    line = line_to(landed, match.view(1).contacts[0])
    assert odds(rules, supposed, cannon, line).shake == odds(rules, landed, cannon, line).shake > 0


async def test_the_danger_says_when_the_worst_is_overwatch():
    async with staged(standoff(rules=retuned(Tactic.OVERWATCH, power=100))) as player:
        await player.sees("Danger ")
        assert "by overwatch" not in player.text
        await player.press("down", "down")
        await player.sees("by overwatch: A on your")


async def test_the_legend_stays_while_a_tactic_is_chosen():
    async with staged(standoff()) as player:
        await player.press("w", "d")
        await player.sees("± hidden in reach")


def test_an_enemy_that_the_seat_has_not_seen_changes_nothing():
    alone, hidden = client_of(standoff()), client_of(standoff(unit(2, "raider", (14, 6))))
    assert [contact.id for contact in hidden.view.contacts] == ["A"]
    assert danger(alone).worst == danger(hidden).worst > 0
    assert shaded(alone) == shaded(hidden)


@pytest.mark.parametrize("tactic", [None, Tactic.SPRINT])
@pytest.mark.parametrize("power", [0, 100])
def test_a_cells_shade_is_the_danger_of_driving_there(tactic, power):
    client = client_of(standoff(rules=retuned(Tactic.OVERWATCH, power=power)))
    plan = client.planner.plan.using(tactic)
    shading = shading_for(plan, client.enemies)
    for cell in sorted(plan.reach)[::3]:
        move = plan.going_to(cell)
        risks = danger_of(move, client.enemies).risks
        assert abs(shading.at(cell).damage - sum(r.worst.expected for r in risks) / 100) <= 3


def test_the_shading_marks_hidden_cells_and_danger_without_color():
    client = client_of(standoff())
    rows, enemy = shaded(client), client.view.contacts[0].at
    cells = [(x, y) for x in range(5, 13) for y in range(2, 9)]
    hidden = {(x, y) for x, y in cells if rows[y][2 * x] in "_±"}
    assert hidden == {cell for cell in cells if not can_see(client.ground, enemy, center_of(cell))}
    assert "±" in "".join(rows) and {len(row) for row in rows} == {96}
    assert int(rows[10][2 * 8 + 1]) > 0 and rows[20][1] == " "


async def test_one_key_shades_the_map_and_clears_it():
    async with staged(standoff()) as player:
        before = player.text
        await player.press("d")
        await player.sees("hidden from them")
        await player.click_on("d Danger")
        await player.pilot.pause()
        assert player.text == before


async def test_an_enemy_is_tried_in_another_place_and_no_order_changes():
    match = battle(unit(1, "lancer", (10, 10)), unit(2, "raider", (19, 10), 270), rules=TACTICAL)
    async with staged(match) as player:
        orders = player.battle.planner.orders
        await player.press("tab")
        await player.sees("Its shot at you: none")
        washes = player.screen.map.picture.washes
        assert (washes[16, 10], washes[14, 10]) == (Wash.THEIR_REACH, Wash.THEIR_ARC)
        assert (24, 10) not in washes  # behind it
        await player.press("left", "left", "left", "left")
        await player.sees("What if A moves 4.0")
        guess, shown = player.battle.enemies.plan, player.text
        await player.press("enter")
        await player.sees("Your shot at A as supposed")
        assert (player.battle.planner.orders, player.battle.sealed) == (orders, None)
        await player.press("u")
        await player.sees("Your shot at A, range 9.0")
    match.resolve({1: Orders((replace(guess.order, unit="1"),))})
    for seat, label in ((0, "range 5.0: "), (1, "Its shot at you: ")):
        shooter, (target,) = own(match, seat), match.view(seat).contacts
        weapon = TACTICAL.weapons[shooter.mounts[0].weapon]
        assert (
            f"{label}{odds(TACTICAL, shooter, weapon, line_to(shooter, target)).chance}%" in shown
        )


async def test_the_mouse_selects_an_enemy_and_overwatch_is_tried_on_its_move():
    async with staged(standoff()) as player:
        await player.press("w")
        await player.click((20, 10))
        await player.click((18, 10))
        await player.sees("Your overwatch catches A")
        await player.press("b")
        await player.sees("would not catch A")
        await player.click((10, 10))
        assert player.battle.enemies.selected is None
        assert (player.plan.tactic, cell_of(player.plan.track.at)) == (Tactic.OVERWATCH, (10, 10))


async def test_an_enemy_that_must_move_to_fire_is_a_danger_from_zero_up():
    match = battle(unit(1, "lancer", (10, 10)), unit(2, "raider", (19, 10), 270))
    async with staged(match) as player:
        await player.sees("Danger 0 to ")


async def test_tab_says_so_when_there_is_no_enemy_to_try():
    async with staged(battle(unit(1, "lancer", (2, 2)), unit(2, "lancer", (45, 20)))) as player:
        await player.press("tab")
        await player.sees("No enemy is known")
