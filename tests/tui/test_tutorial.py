"""Each lesson is finished by doing what its coach says, with the keys that it names."""

import pytest

from brg_engine.geometry import swing
from brg_engine.types.views import Phase
from brg_tui.tutorial.lessons import lessons
from brg_tui.tutorial.screens import Debrief
from tests.support.client import in_lesson, menu, preferences, remember
from tests.support.live import until


@pytest.fixture(autouse=True)
def no_animation():
    remember(animation=0)


def is_over(player):
    return player.screen.step == len(player.screen.goals) or player.battle.view.result


async def turn(player, *keys):
    """Plans with these keys, and commits until the next move is the player's to make."""
    battle, began = player.battle, player.battle.view.turn

    def is_waiting():
        return is_over(player) or not (battle.sealed or battle.is_cruising)

    await player.press(*keys)
    while not is_over(player) and (battle.view.turn == began or battle.view.phase is Phase.FIRE):
        await player.press("enter")
        await until(is_waiting)


def to_flag(player):
    (x, y), (to_x, to_y) = player.battle.planner.cursor, player.battle.flag
    across = ["right" if to_x > x else "left"] * abs(to_x - x)
    return across + ["down" if to_y > y else "up"] * abs(to_y - y)


def face_down(player):
    return ["]"] * round(swing(player.battle.unit.heading, 180) % 360 / 30)


def flag_or_hold(player):
    return to_flag(player) if player.battle.flag else []


SCRIPTS = {
    "moving": [to_flag, to_flag, face_down, lambda player: ["j", *to_flag(player)]],
    "firing": [flag_or_hold, lambda _: "]]", to_flag, flag_or_hold],
    "range": [flag_or_hold, lambda _: ["left", "left"], lambda _: "a"],
    "spotting": [to_flag, flag_or_hold, flag_or_hold],
    "flying": [lambda _: "[[[[", lambda _: "a", lambda _: "a"],
}


@pytest.mark.parametrize("index", range(5), ids=list(SCRIPTS))
async def test_a_lesson_can_be_finished(index):
    lesson, visited = lessons()[index], []
    async with in_lesson(index) as player:
        await player.sees(f"1/{len(lesson.scenario.goals)} ")
        while not is_over(player):
            assert player.battle.view.turn < 30
            visited.append(player.screen.step)
            await turn(player, *SCRIPTS[lesson.name][player.screen.step](player))
        await player.sees(f"Lesson finished: {lesson.title}")
        await player.press("q")
        await player.sees("✓ done")
    assert visited[-1] == len(lesson.scenario.goals) - 1
    assert preferences().lessons == [lesson.name]


async def test_a_first_run_offers_the_tutorial_and_a_later_one_offers_a_battle():
    async with menu() as player:
        await player.sees("> Tutorial      new here?")
        await player.press("enter", "enter")
        await player.sees("1/4 You are 1.")
    remember(has_played=True)
    async with menu() as player:
        await player.sees("> Play")


async def test_a_lost_lesson_can_be_tried_again():
    async with in_lesson(4) as player:
        await player.sees("1/3 ")
        while not is_over(player):
            await turn(player, "shift+down", "shift+down")
        await until(lambda: isinstance(player.app.screen, Debrief))
        await player.sees("Your unit was lost.")
        await player.press("space")
        await player.sees("Turn 1 ")
    assert preferences().lessons == []
