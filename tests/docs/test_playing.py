"""The README's bot and the pages for players do what they say."""

import json
import re
import subprocess
import sys
import tomllib

from brg_maps.catalog import locate
from brg_tui.profile.commands import COMMANDS
from docs.pictures.walkthrough import first_battle, steps
from tests.docs.examples import ROOT, blocks, commands, read

README = ROOT / "README.md"


async def test_the_first_battle_goes_as_its_page_says_and_is_won():
    assert len(steps()) == read("playing/first-battle.md").count(". **Press ")
    async with first_battle() as player:
        for step in steps():
            for key in step.keys:
                await player.press(key)
            for quote in step.quotes:
                await player.sees(quote)
        await player.finish()
        assert "VICTORY" in player.text


def test_the_readmes_bot_is_scored_and_rated(tmp_path):
    (tmp_path / "mine.py").write_text(blocks(README, "python")[0])

    def run(words):
        quickly = ["--games", "2", "--jobs", "1", "--seed", "1", "--json"]
        command = [sys.executable, "-m", "battlerange", *words, *quickly]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))

    match, tournament = (run(words) for words in commands(README) if "mine.py" in words)
    mine = next(row for row in tournament["standings"] if row["bot"] == "mine.py")
    assert match["kills"][0] > 0
    assert not any(match["faults"][0].values())
    assert mine["games"] == 4
    assert mine["rating"] > 0


def test_the_page_of_the_battle_screen_has_every_letter_key():
    letters = {key for command in COMMANDS.values() if len(key := command.keys.split(",")[0]) == 1}
    listed = set(re.findall(r"`(\w)`", read("playing/battle.md")))
    assert set(filter(str.isalpha, letters)) <= listed


def test_the_table_of_blitz_weapons_has_the_rulesets_numbers():
    weapons = tomllib.loads(locate("ruleset", "blitz").read_text())["weapons"]
    rows = re.findall(r"^\| `(\S+)` \|(.*)\|$", read("playing/blitz.md"), re.M)
    table = {name: [cell.strip() for cell in row.split("|")] for name, row in rows}

    def row_of(weapon):
        reach = f"{weapon.get('min_range', 0)}–{weapon['max_range']}"
        best = f", best at {weapon['best_range']}" if "best_range" in weapon else ""
        evasion = "–" if weapon.get("delivery") == "anti-air" else weapon["evasion"]
        aim = [weapon["accuracy"], weapon.get("falloff", 0), evasion, weapon["air_evasion"]]
        rest = [weapon.get(field) or "" for field in ("shake", "energy", "mass", "cost")]
        return [str(cell) for cell in (weapon["damage"], reach + best, *aim, *rest)]

    assert {name: table[name] for name in weapons} == {n: row_of(w) for n, w in weapons.items()}
