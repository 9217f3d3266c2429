"""Entries as people hand them in, and the tables that an organizer publishes."""

import shlex
import sys

import pytest

from battlerange.headless import plan_series
from brg_engine.text import columns
from brg_engine.types.setup import Mode
from brg_lab.competition import tables
from brg_lab.competition.entries import read_entries
from brg_lab.game import Faults
from brg_lab.tournament import Standing

SCENARIO = plan_series(["idle"] * 2, [], [], 2, 1, None, Mode.ELIMINATION, None, 1000, 1).scenario
BOT = "from battlerange import Auto\nclass Mine(Auto): pass\n"
PYTHON = shlex.quote(sys.executable)


def read(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    (entry,) = read_entries(folder, SCENARIO, 1000, remote=False)
    return entry


@pytest.mark.parametrize("name", ["entry.toml", "Entry.TOML", "entry.toml.txt"])
def test_a_roster_is_found_however_its_file_was_named(tmp_path, name):
    files = {"ann/bot.py": BOT, f"ann/{name}": 'roster = ["mortar"]', "Thumbs.db": ""}
    assert [piece.design.name for piece in read(tmp_path, files).squad] == ["Mortar"] * 2


def test_a_command_may_have_been_copied_from_a_web_page(tmp_path):
    entry = read(tmp_path, {"ann/entry.toml": f"command = '''{PYTHON}\xa0run.py '''"})
    assert entry.bot.command == f"{PYTHON} run.py"


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({"ann.zip": "PK"}, "cannot tell how to run ann.zip"),
        ({"ann/bot.py": BOT, "ann/index.js": ""}, "ann has both bot.py and index.js"),
        ({"ann/entry.toml": 'bot = "easy"\ncommand = "x"'}, "ann/entry.toml: it has both"),
        ({"ann/entry.toml": 'command = "./go"', "ann/go": ""}, "'./go' is not executable"),
    ],
)
def test_an_entry_that_is_unclear_says_why_without_the_organizers_folders(tmp_path, files, problem):
    assert read(tmp_path, files).problem.startswith(problem)


def test_new_code_changes_an_entry_and_its_log_does_not(tmp_path):
    manifest = f"command = '''{PYTHON} bot.jar log.txt'''"
    first = read(tmp_path, {"ann/entry.toml": manifest, "ann/bot.jar": "1"}).digest
    assert read(tmp_path, {"ann/log.txt": "won"}).digest == first
    assert read(tmp_path, {"ann/bot.jar": "2"}).digest != first


def test_thirty_long_names_with_many_faults_stay_apart_in_80_columns():
    names = [f"{'戦車' * 9}-of-the-club-{number}" for number in range(30)]
    against, faults = dict.fromkeys(names, 1.0), Faults(1200, 3400, 56)
    table = [Standing(name, 1, (0, 1), 25, 8, 580, 580, 0, 0, against, faults) for name in names]
    lines = list(tables.standings_lines(table, {}))
    rows, notes = lines[1:31], lines[32:]
    assert max(map(columns, [*rows, *tables.cross_table_lines(table)])) <= 80
    assert len({row.split()[1] for row in rows}) == 30
    assert rows[0].endswith(" 4656")
    assert notes[0] == f"{names[0]} had 1200 errors, 3400 illegal orders, 56 timeouts"
