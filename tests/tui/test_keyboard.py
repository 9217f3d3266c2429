"""What real keyboards and terminals send: held keys, capitals, other layouts and the keypad."""

import pytest
from textual.events import Key, Paste

from brg_engine.geometry import cell_of
from brg_tui.dialogs.prompt import Confirm
from brg_tui.keyboard.driver import KeyParser
from brg_tui.keyboard.repeats import MarkedRepeat, Repeats
from brg_tui.keyboard.twins import twin_of
from brg_tui.profile.commands import COMMANDS, key_of
from brg_tui.tutorial.screens import TutorialScreen
from tests.support.client import hangar, in_lesson, menu, preferences, remember
from tests.support.live import until

SHIFT, CAPS_LOCK = "\x1b[57441;2u", "\x1b[57358;65u"


@pytest.mark.parametrize(
    ("gaps", "presses"),
    [
        pytest.param([0.25, *[0.03] * 30], 1, id="held on a quick keyboard"),
        pytest.param([0.66, *[0.09] * 30], 1, id="held on a slow keyboard"),
        pytest.param([0.5, *[0.03] * 9, 0.2, 0, 0, 0.4, 0, 0, 0.03], 1, id="held on a poor link"),
        pytest.param([0.5, *[0.03] * 9, 0.3], 2, id="held, and pressed again"),
        pytest.param([0.13] * 9, 10, id="tapped fast"),
        pytest.param([0, 0.4, 0, 0.4, 0], 6, id="sent in pairs by a script"),
    ],
)
async def test_each_deliberate_press_counts_once(gaps, presses):
    repeats, keys = Repeats(), [Key("enter", None) for _ in range(1 + len(gaps))]
    for number, key in enumerate(keys):
        key.time = sum(gaps[:number])
        repeats.arrive(key)
    assert [await repeats.is_repeat(key, matters=True) for key in keys].count(False) == presses


async def test_a_script_that_waits_for_each_effect_may_be_as_quick_as_it_likes():
    repeats = Repeats()
    for _ in range(4):
        repeats.arrive(key := Key("enter", None))
        assert not await repeats.is_repeat(key, matters=True)


async def test_a_held_key_acts_once_unless_it_steers():
    remember(animation=0, keys={"face_right": "r", "loads": "right_square_bracket"})
    async with menu() as player:
        await player.choose("Tutorial")
        await player.hold("\r")
        assert isinstance(player.app.screen, TutorialScreen)
        await player.press("down", "up", "enter")
        await player.sees("1/4 You are 1.")
        await player.hold("\r")
        player.send("\x1b[13;1:2u\x1b[13;1:3u")  # a repeat and a release, marked as such
        await player.reaches(2)
        x, y = cell_of(player.battle.unit.at)
        await player.hold("\x1b[A", repeats=3)
        await player.hold("r", repeats=3)
        assert (player.plan.goal, player.battle.view.turn) == ((x, y - 4), 2)
        assert player.plan.face == 4 * 30
        await player.hold("l", repeats=5)
        await player.sees("↑↓ scroll")
        await player.hold("q")
        assert player.app.screen is player.screen
        await player.press("u", "q")
        assert isinstance(player.app.screen, Confirm)


@pytest.mark.parametrize(
    ("sent", "name", "typed"),
    [
        ("Q", "q", "Q"),
        ("\x1b[113;65;81u", "q", "Q"),
        ("\x1b[113;65u", "q", "q"),
        ("й", "q", "й"),
        ("Ъ", "right_square_bracket", "Ъ"),
        ("\x1b[1092::97;1;1092u", "a", "ф"),
        ("\x1b[1089;5u", "ctrl+c", None),
        ("\x1b[47:63;2u", "question_mark", "?"),
        ("\x1b[57413u", "plus", "+"),
        ("\x1b[57412;129;45u", "minus", "-"),
        ("\x1b[57409;129;44u", "full_stop", ","),
        ("\x1b[57400;129u", "1", "1"),
        ("\x1b[57414;129u", "enter", None),
        ("\x1b[57417;2u", "shift+left", None),
        ("\x1b[1;65:1A", "up", None),
        ("\x1bOk", "plus", "+"),
        ("\x1bOX", "equals_sign", "="),
    ],
)
def test_a_key_is_known_by_its_twins_name_and_types_its_own_character(sent, name, typed):
    (key,) = KeyParser().feed(sent)
    assert twin_of(key) == (name, typed)


def test_only_keys_come_out_of_the_parser_as_keys():
    sent = "\x1b[99999999u\x1b[13;1:3u\x1b[200~\x1b[31mred\rq\x1b[201~\x1b[13;1:2u"
    assert [type(event) for event in KeyParser().feed(sent)] == [Paste, MarkedRepeat]


async def test_commands_work_in_capitals_in_russian_and_on_the_keypad_but_text_is_left_alone():
    async with hangar() as player:
        await player.sees("Hangar")
        for sent, shown in (("\x1b[57413u", "1250"), ("C", "Reactor"), ("й", "Copy")):
            player.send(sent)
            await player.sees(shown)
        player.send("Й")
        await player.choose("Name", "enter", "ctrl+u")
        player.send(f"{SHIFT}QЙйα\x1b[57413u\r")
        await until(lambda: preferences().name == "QЙйα+")
        assert not player.app._notifications
        player.send("αβ")
        await player.pilot.pause()
        (note,) = player.app._notifications
        assert "Latin" in note.message


async def test_a_modifier_on_the_way_to_a_key_is_not_taken_for_it():
    async with menu() as player:
        await player.choose("Settings", "enter")
        await player.choose("Commit", "enter")
        await player.sees("Press the new key")
        player.send(f"{CAPS_LOCK}{SHIFT}\x1b[47;2;63u")
        keys = await until(lambda: preferences().keys)
    assert keys == {"commit": "question_mark", "help": "enter"}


def test_a_saved_modifier_leaves_no_command_without_a_key():
    remember(keys={"jump": "left_shift", "hold": "j", "zoom": "shift+caps_lock"})
    keys = preferences().keys
    assert [key_of(name, keys) for name in ("jump", "hold", "zoom")] == ["h", "j", "z"]
    assert len({key_of(name, keys) for name in COMMANDS}) == len(COMMANDS)


async def test_a_capital_that_was_saved_as_a_key_still_works():
    remember(keys={"log": "Z"})
    async with in_lesson(0) as player:
        await player.sees("1/4 You are 1.")
        await player.press("Z")
        await player.sees("Nothing has happened yet")
