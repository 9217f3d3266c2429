"""The pages on the campaign, the missions and the editor do what they say.

The example mission's gold is checked in tests/cli/test_mission.py.
"""

import re

from battlerange.commands.edit import work_on
from brg_maps.shelf import Shelf
from brg_tui.editor.library import LibraryScreen
from tests.docs.examples import commands, read
from tests.support.processes import brg_json
from tests.tui.test_editor import DOWN, UP, showing


def test_the_campaigns_bot_command_prints_the_keys_that_the_page_lists():
    (words,) = (words for words in commands("playing/campaign.md") if "--bot" in words)
    told = brg_json(*words, "--bot", "easy", "--runs", "1", "--seed", "1")
    table = read("playing/campaign.md").partition("The JSON has these keys:")[2].split("\n\n")[1]
    assert set(told) == set(re.findall(r"`(\w+)`", table))
    assert told["won"] + sum(told["lost_at"]) == told["runs"] == 1


def test_each_thing_that_the_editors_commands_name_opens(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    named = [words[1:] for words in commands("playing/editor.md") if words[1:]]
    opened = [work_on(name, Shelf(home), "--mission" in flags) for name, *flags in named]
    assert [bool(work.sketch.terms) for work in opened] == [False, False, False, True]


async def test_the_editors_first_map_is_a_river_with_two_bridges(home):
    async with showing(LibraryScreen) as author:
        await author.sees("> New map")
        await author.press("enter")
        await author.sees("No problems")
        await author.type(f"4d{UP * 9}d")
        await author.sees("cut off")
        await author.type(f"5{DOWN * 3}\r")
        await author.sees("No problems")
        await author.press("s")
        await author.sees("under what name?")
        await author.type("Ford\r")
        await author.sees("Saved as")
    ground = "".join(work_on("ford", Shelf(home), False).sketch.map.terrain)
    assert (ground.count("~"), ground.count("=")) == (17, 2)
