"""The real 0.1.0, taken from the repository's history, plays with today's program."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.processes import PATIENCE

ROOT = Path(__file__).parents[2]
RELEASE = "36cfecf"
FOLDERS = (".", "engine", "maps", "protocol", "server", "auto_agent", "client_tui", "lab")
PYTHON = (sys.executable, "-P")


@pytest.fixture(scope="session")
def old_path(tmp_path_factory):
    """The PYTHONPATH that makes this Python, and its children, run the release."""
    if not shutil.which("git"):
        pytest.skip("git is not installed, so release 0.1.0 cannot be taken from the history")
    command = ["git", "archive", "--format=zip", RELEASE]
    archive = subprocess.run(command, cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this copy has no commit {RELEASE} (release 0.1.0); clone the whole history")
    folder = tmp_path_factory.mktemp("release")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    path = os.pathsep.join(str(folder / name) for name in FOLDERS)
    where = "import battlerange, brg_server; print(battlerange.__file__, brg_server.__file__)"
    found = subprocess.check_output([*PYTHON, "-c", where], env=os.environ | {"PYTHONPATH": path})
    assert found.decode().count(str(folder)) == 2
    return path


@contextmanager
def running(path, *arguments):
    command = [*PYTHON, "-m", "battlerange", *arguments]
    environment = os.environ | {"PYTHONPATH": path}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("old", ["client", "server"])
@pytest.mark.parametrize("flags", [(), ("--mode=rocket", "--units=2")], ids=["default", "rocket"])
def test_brg_auto_finishes_a_match_on_the_other_releases_server(old_path, old, flags):
    client_path, server_path = (old_path, "") if old == "client" else ("", old_path)
    serve = "serve", "--bind=127.0.0.1", "--port=0", "--json", *flags
    with running(server_path, *serve) as server:
        address = f"127.0.0.1:{json.loads(server.stdout.readline())['port']}"
        with running(client_path, "auto", address, "--count=2") as bots:
            said, complaints = bots.communicate(timeout=2 * PATIENCE)
        assert (bots.returncode, complaints) == (0, "")
        result = next(e for e in map(json.loads, server.stdout) if e["event"] == "result")
    assert said.count(f"on turn {result['turns']}\n") == 2
    # Each release opens the replay that the other's server hands to its players.
    with running(client_path, "replay", "--json", result["replay"]) as reader:
        assert json.loads(reader.communicate()[0])["turns"] == result["turns"]
