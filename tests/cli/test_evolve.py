import csv
import json
import shutil
from pathlib import Path

import psutil
import pytest

from brg_auto.registry import find_bot
from brg_lab.evolution import checkpoint
from brg_lab.verify import first_difference
from brg_protocol.replay import read_replay
from tests.support.cluster import dask_cluster
from tests.support.processes import PATIENCE, brg, brg_json, one_line_error, running

RUN = ("evolve", "--population=4", "--units=1", "--opponent=auto", "--seed=3", "--generations=4")
HUNTER = Path(__file__).parents[2] / "examples" / "hunter.py"


def test_the_front_is_the_same_after_a_kill_for_any_jobs_and_on_a_cluster(tmp_path):
    plain, killed, clustered = (tmp_path / name for name in ("plain", "killed", "clustered"))
    figures = brg_json(*RUN, "--jobs=1", "--out", plain)
    assert figures["generations"] == len(figures["hypervolume"]) == 4
    with (plain / "front.csv").open() as file:
        names = [row["bot"] for row in csv.DictReader(file)]
    assert names[:4] == ["attack.toml", "balanced.toml", "evasive.toml", "front-01.toml"]
    assert all(find_bot(str(plain / name)) for name in names)
    assert (plain / "front.png").read_bytes().startswith(b"\x89PNG")
    assert first_difference(read_replay(plain / "attack.brg")) is None

    with running(*RUN, "--jobs=2", "--out", killed) as run:
        assert "generation 1" in run.stderr.readline()
        workers = [
            c for c in psutil.Process(run.pid).children() if "spawn_main" in str(c.cmdline())
        ]
        workers[0].kill()
        assert "generation 2" in run.stderr.readline()
    assert brg_json(*RUN, "--jobs=1", "--out", killed) == figures

    with dask_cluster(tmp_path / "cluster") as (address, workers):
        with running(*RUN, "--json", "--scheduler", address, "--out", clustered) as run:
            assert "generation 1" in run.stderr.readline()
            workers[0].kill()
            assert json.loads(run.communicate(timeout=PATIENCE)[0]) == figures

        # By these paths the worker, in its own folder, would find nothing.
        shutil.copy(HUNTER, plain)
        tournament = ("tournament", "hunter.py", "attack.toml", "--games=4", "--seed=1", "--json")
        here, there = (brg(*tournament, *f, cwd=plain) for f in ((), ("--scheduler", address)))
        assert json.loads(there.stdout) == json.loads(here.stdout)

    for folder in (killed, clustered):
        assert checkpoint.load(folder) == checkpoint.load(plain)
        assert (folder / "attack.toml").read_text() == (plain / "attack.toml").read_text()
    assert "different --units" in one_line_error(brg(*RUN, "--units=3", "--out", plain))


def test_a_bot_of_the_users_in_the_folder_is_not_overwritten(tmp_path):
    (tmp_path / "attack.toml").write_text("mine")
    assert "would be overwritten" in one_line_error(brg(*RUN, "--out", tmp_path))
    assert (tmp_path / "attack.toml").read_text() == "mine"


def test_a_missing_extra_gives_the_command_that_installs_it(monkeypatch):
    from brg_engine.errors import InputError
    from brg_lab import extras

    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install "\.\[evolve\]"'):
        extras.require("evolve")
