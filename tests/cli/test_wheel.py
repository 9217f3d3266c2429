import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from tests.support.processes import Terminal

ROOT = Path(__file__).parents[2]


def test_the_wheel_alone_plays_outside_the_checkout(tmp_path, monkeypatch):
    """A new environment gets the wheel's files and this one's libraries, but not the checkout."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.chdir(tmp_path)
    python = tmp_path / "env" / "bin" / "python"
    paths = subprocess.check_output([python, "-c", "import sys; print(*sys.path)"], text=True)
    assert os.fspath(ROOT) not in paths.split()

    played = subprocess.check_output(
        [python, "-m", "battlerange", "match", "auto", "idle", "--seed=1", "--json"]
    )
    assert json.loads(played)["wins"] == [1, 0]
    with Terminal(python, "-m", "battlerange", "play") as terminal:
        terminal.wait_for("Turn 1")
