"""Each lesson is finished by doing what its coach says, with the keys that it names."""

from itertools import product
from textwrap import wrap

import pytest
from msgspec.structs import replace

from brg_engine.geometry import RANGE, cell_of, distance, swing
from brg_engine.types.orders import Orders
from brg_engine.types.rules import Tactic
from brg_engine.types.views import Phase
from brg_lab.practice import Practice
from brg_maps.catalog import load_rules
from brg_tui.keyboard.bindings import key_names
from brg_tui.model.battle import Battle
from brg_tui.model.words import rule_words
from brg_tui.profile.commands import ARROWS
from brg_tui.tutorial.lessons import COURSES, lessons, lessons_under
from brg_tui.tutorial.screens import Debrief
from tests.support.client import in_lesson, menu, preferences, remember
from tests.support.live import until
from tests.support.processes import brg, one_line_error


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
        if battle.view.phase is Phase.FIRE:
            await player.press(*aiming(battle, player.screen.goals[player.screen.step]))
        await player.press("enter")
        await until(is_waiting)


def to(battle, cell):
    (x, y), (to_x, to_y) = battle.planner.cursor, cell
    across = ["right" if to_x > x else "left"] * abs(to_x - x)
    return across + ["down" if to_y > y else "up"] * abs(to_y - y)


def to_flag(battle):
    return to(battle, battle.flag)


def face_down(battle):
    return ["]"] * round(swing(battle.unit.heading, 180) % 360 / 30)


def up_and_down(battle):
    return ["up" if battle.view.turn % 2 else "down"] * 2


def keep_away(battle):
    beam = battle.rules.weapons["particle-beam"]
    apart = distance(battle.unit.at, battle.view.contacts[0].at)
    return ["left"] * (apart < (beam.max_range - 1) * RANGE)


def both_to_flag(battle):
    return ["e"] * (not battle.planner.group) + to_flag(battle)


def keys(*pressed):
    return lambda _: pressed


HOLD = keys()
SCRIPTS = {  # each goal's keys for a move
    "moving": [to_flag, to_flag, face_down, lambda battle: ["j", *to_flag(battle)]],
    "firing": [HOLD, keys("]", "]"), to_flag, HOLD],
    "range": [HOLD, keep_away, keep_away],
    "spotting": [to_flag, HOLD, HOLD],
    "flying": [keys(*"[[[["), keys("a"), keys("a")],
    "brace": [keys("b"), HOLD, to_flag],
    "overwatch": [keys("w"), up_and_down, keys("b")],
    "sprint": [lambda battle: ["f", *to_flag(battle)], HOLD, keys("w")],
    "danger": [keys("]", "]"), lambda battle: to(battle, (11, 12)), to_flag],
    "dust": [HOLD, HOLD, both_to_flag],
    "drop": [lambda battle: to(battle, cell_of(battle.view.drop.at)), HOLD],
}


def aiming(battle, goal):
    """The keys for a fire phase: all at one enemy, or an enemy each."""
    targets = {shot.target for order in battle.planner.orders.units for shot in order.shots}
    return ["t"] * goal.dust + ["tab"] * (goal.targets > len(targets) > 0)


@pytest.mark.parametrize("name", [*list(SCRIPTS)[:5], "overwatch", "danger", "dust"])
async def test_a_lesson_can_be_finished(name):
    """On the screen. Every lesson is played below, with none."""
    index = list(SCRIPTS).index(name)
    lesson, visited = lessons()[index], []
    async with in_lesson(index) as player:
        await player.sees(f"1/{len(lesson.scenario.goals)} ")
        assert ("fatal" in player.text.lower()) == (name == "danger")
        while not is_over(player):
            assert player.battle.view.turn < 30
            visited.append(player.screen.step)
            await turn(player, *SCRIPTS[lesson.name][player.screen.step](player.battle))
        await player.sees(f"Lesson finished: {lesson.title}")
        await player.press("q")
        await player.sees("✓ done")
    assert visited[-1] == len(lesson.scenario.goals) - 1
    assert preferences().lessons == [lesson.name]


def press(battle, key):
    """What the battle screen does with it."""
    planner, plan = battle.planner, battle.planner.plan
    if key in ARROWS:
        planner.point_at(tuple(map(sum, zip(planner.cursor, ARROWS[key], strict=True))))
    elif key in "bfw":
        planner.toggle_tactic(dict(zip("bfw", Tactic, strict=True))[key])
    elif key == "]":
        planner.change(plan.facing((plan.track.heading if plan.face is None else plan.face) + 30))
    elif key == "a":
        planner.propose(battle.adviser)
    elif key == "t":
        battle.name_target()
    elif key == "e":
        planner.toggle_group(list(planner.plans))
    else:
        changes = {"j": "jumping", "[": "steered", "tab": "cycled"}
        arguments = {"[": {"climb": -1}, "tab": {"step": 1}}
        planner.change(getattr(plan, changes[key])(**arguments.get(key, {})))


def steps_taken(lesson, seed):
    """Plays it with no screen, and gives the goal that was worked on in each turn."""
    match, steps = Practice(lesson.scenario, seed), []
    battle = Battle(match.start, match.update())
    while goal := match.goal:
        assert len(steps) < 30 and not battle.view.result, (lesson.name, seed, steps)
        battle.flag, planner = goal.flag or goal.reach, battle.planner
        if battle.view.phase is Phase.MOTION:
            steps.append(match.step)
            for key in SCRIPTS[lesson.name][match.step](battle):
                press(battle, key)
        else:
            for key in aiming(battle, goal):
                press(battle, key)
        match.resolve(planner.orders)
        battle.hear(match.update())
    return steps


@pytest.mark.parametrize(("damage", "speed"), [(70, -1), (100, 0), (150, 1)])
def test_the_lessons_have_room_for_other_dice_and_other_numbers(damage, speed):
    blitz = load_rules("stock:blitz")
    motion = blitz.motion
    rules = replace(
        blitz,
        weapons={n: replace(w, damage=w.damage * damage // 100) for n, w in blitz.weapons.items()},
        motion=replace(motion, power_ratio=motion.power_ratio + speed),
    )
    for lesson, seed in product(lessons_under(rules), range(1, 3)):
        assert steps_taken(lesson, seed)[-1] == len(lesson.scenario.goals) - 1


@pytest.mark.parametrize(
    ("brace", "overwatch"),
    [
        ({"shield": 0, "side_shield": 0, "aim": 0}, {"power": 0, "aim": 0, "cone": 20}),
        ({"shield": 100, "side_shield": 30, "power": 100}, {"power": 100, "mobility": 0}),
    ],
)
def test_the_lessons_have_room_for_other_tactics(brace, overwatch):
    blitz = load_rules("stock:blitz")
    changes = {Tactic.BRACE: brace, Tactic.OVERWATCH: overwatch}
    tactics = {n: replace(terms, **changes.get(n, {})) for n, terms in blitz.tactics.items()}
    rules = replace(blitz, tactics=tactics)
    for lesson in (make(rules) for make in COURSES["Tactics"]):
        assert steps_taken(lesson, 1)[-1] == len(lesson.scenario.goals) - 1
        assert_goals_fit(lesson)


@pytest.mark.parametrize("index", range(5, len(SCRIPTS)), ids=list(SCRIPTS)[5:])
def test_doing_nothing_finishes_no_lesson(index):
    match = Practice(lessons()[index].scenario, 1)
    for _ in range(16):
        match.resolve(Orders())
    assert match.step == 0


def test_a_partner_that_is_kept_from_its_post_does_its_drill_where_it_stands():
    scenario = lessons()[list(SCRIPTS).index("overwatch")].scenario
    (learner, coach), watched = scenario.sides, scenario.goals[1]
    in_the_way = replace(learner, units=(replace(learner.units[0], at=watched.drill.posts[0]),))
    goal = replace(watched, under_fire=False)
    match = Practice(replace(scenario, sides=(in_the_way, coach), goals=(goal,)), 1)
    for _ in range(10):
        match.resolve(Orders())
    assert match.goal is None


def test_the_lessons_take_their_numbers_from_the_rules():
    blitz = load_rules("stock:blitz")
    beam = replace(blitz.weapons["particle-beam"], min_range=3, battle_range=11, max_range=13)
    rules = replace(
        blitz,
        weapons=blitz.weapons | {"particle-beam": beam},
        fire=replace(blitz.fire, dust=37),
    )
    goals = {lesson.name: lesson.scenario.goals for lesson in lessons_under(rules)}
    assert "from 7 to 13" in goals["range"][0].text and goals["range"][0].fire_from == (7, 13)
    assert "takes 37 off" in goals["dust"][1].text


def assert_goals_fit(lesson):
    words = key_names((), False) | rule_words(lesson.scenario.rules)
    for goal in lesson.scenario.goals:
        assert len(wrap(f"1/3 {goal.text.format_map(words)}", 78)) <= 3


def test_every_blank_is_filled_and_no_goal_takes_over_three_lines():
    for lesson in lessons():
        assert_goals_fit(lesson)


def test_the_command_offers_every_lesson():
    assert f"1<=x<={len(lessons())}" in one_line_error(brg("tutorial", len(lessons()) + 1))


async def test_finished_lessons_stay_finished_and_the_coach_names_remapped_keys():
    remember(lessons=["firing", "flying", "moving", "range", "spotting"], keys={"brace": "k"})
    async with in_lesson(None) as player:
        await player.sees(">  6  Brace")
        assert player.text.count("✓ done") == 5
        await player.press("enter")
        await player.sees("Press k to brace")


async def test_a_first_run_offers_the_tutorial_and_a_later_one_offers_a_battle():
    async with menu() as player:
        await player.sees("Tutorial      new here?")
        await player.choose("Tutorial", "enter", "enter")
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
