"""The player's record on disk."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from brg_engine.errors import InputError
from brg_tui.profile.preferences import Profile
from brg_tui.profile.record import (
    BattleEntry,
    BattleKind,
    Fielded,
    MissionEntry,
    RunEntry,
    Verdict,
)

SAMPLE = Path(__file__).parents[1] / "samples" / "record-1" / "record.json"
BATTLE = BattleEntry("a", BattleKind.SKIRMISH, "Easy", Verdict.WON, (Fielded("Lancer", 2, 1),))
RUN = RunEntry("r", "4711", False, "normal", 9, 1200, True, ("Ada", "Bo", "Cy"))


@pytest.fixture
def record(tmp_path):
    return Profile(tmp_path / "home").record


def test_what_is_entered_twice_counts_once_and_gains_its_replay(record):
    replay = record.path.parent / "replays" / "a.brg"
    for link in (None, replay, None):
        record.enter_battle(BATTLE, link)
        record.enter_run(RUN)
    (battle,), (run,) = record.read().battles, record.read().runs
    assert (battle.kills, battle.losses, record.replay_of(battle)) == (2, 1, replay)
    assert (run.squad, record.replay_of(run)) == (RUN.squad, None)


def test_a_replay_is_found_after_the_folder_has_moved(record, tmp_path):
    record.enter_battle(BATTLE, record.path.parent / "replays" / "a.brg")
    moved = Profile(record.path.parent.rename(tmp_path / "moved")).record
    assert moved.replay_of(moved.read().battles[0]) == tmp_path / "moved" / "replays" / "a.brg"


def test_a_mission_keeps_its_best_by_medal_then_score_then_turns(record):
    assert record.mission_bests() == {}
    attempts = [(1, 6, 500), (1, 6, 500), (0, 2, 900), (2, 7, 100), (2, 8, 200), (2, 7, 200)]
    news = [
        record.enter_mission(MissionEntry("bridge", "The Bridge", *attempt), Path(f"{number}.brg"))
        for number, attempt in enumerate([*attempts, (2, 7, 200), (1, 1, 999)])
    ]
    best = record.mission_bests()["bridge"]
    assert news == [True, False, False, True, True, True, False, False]
    assert (best.medal, best.turns, best.score, record.replay_of(best).name) == (2, 7, 200, "5.brg")


def test_an_entry_that_could_not_be_read_back_is_not_written(record):
    with pytest.raises(ValueError, match="medal"):
        record.enter_mission(MissionEntry("bridge", "The Bridge", 4, 5, 0))
    assert record.read().missions == []


def test_two_processes_at_once_lose_nothing(record):
    script = """
import sys, pathlib
from brg_tui.profile.record import PlayerRecord, RunEntry
record = PlayerRecord(pathlib.Path(sys.argv[1]))
print(flush=True), input()
for n in range(25):
    record.enter_run(RunEntry(f"{sys.argv[2]}{n}", "1", False, "easy", 0, 0, False, ()))
"""
    command, pipe = [sys.executable, "-c", script, record.path.parent], subprocess.PIPE
    with (
        subprocess.Popen([*command, "a"], stdin=pipe, stdout=pipe) as one,
        subprocess.Popen([*command, "b"], stdin=pipe, stdout=pipe) as other,
    ):
        for child in (one, other):
            child.stdout.readline()
        for child in (one, other):
            child.stdin.write(b"\n")
            child.stdin.flush()
    assert len(record.read().runs) == 50


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "damaged; restore"),
        ('{"format": 1, "battles": [{"id": "a", "ki', "damaged; restore"),
        ('{"format": 1, "runs": [{"id": 7}]}', "damaged; restore"),
        ('{"format": 2, "battles": 0}', "format 2.*upgrade"),
    ],
)
def test_a_damaged_or_newer_file_is_named_and_left_alone(record, text, words):
    record.path.parent.mkdir()
    record.path.write_text(text)
    for use in (record.read, lambda: record.enter_battle(BATTLE)):
        with pytest.raises(InputError, match=f"record.json: .*{words}"):
            use()
    assert record.path.read_text() == text


def test_a_folder_that_cannot_be_written_gives_a_plain_error(record):
    record.path.parent.touch()
    with pytest.raises(InputError, match=r"cannot write .*record\.json"):
        record.enter_run(RUN)


def test_a_format_1_record_opens_whole_and_takes_more(record):
    shutil.copytree(SAMPLE.parent, record.path.parent)
    record.enter_run(RUN)
    entries = record.read()
    assert [battle.kind for battle in entries.battles] == list(BattleKind)
    assert (entries.battles[1].generation, entries.battles[1].kills) == (4, 31)
    assert [(run.seed, run.daily) for run in entries.runs] == [("20261229", True), ("4711", False)]
    assert record.mission_bests()["bridge"].replay == "replays/bridge.brg"
