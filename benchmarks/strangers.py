"""Runs a competition in the image as the manual says to, and sees what an entry can do.

Usage: python -m benchmarks.strangers IMAGE [--engine podman]. The image must have
been built with PACKAGES=nodejs. One entry looks around: it lists its network interfaces, calls a
listener that this script has on loopback, and tries the competition's own files.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from benchmarks.competition import CHARGER, PLAYER, check, results_in

PAGE = Path(__file__).parents[1] / "docs" / "bots/competitions.md"
NOBODY = 65534
LOOKOUT = """
import json, os, socket
from pathlib import Path
from battlerange import Auto

def works(deed):
    try:
        deed()
    except OSError:
        return False
    return True

status = dict(line.split(":\\t", 1) for line in Path("/proc/self/status").read_text().splitlines())
Path("/results/seen.json").write_text(json.dumps({{
    "interfaces": [name for _, name in socket.if_nameindex()],
    "calls": works(lambda: socket.create_connection(("127.0.0.1", {port}), 1).close()),
    "is_privileged": not os.getuid() or int(status["CapBnd"], 16) or status["NoNewPrivs"] == "0",
    "image_is_read_only": bool(os.statvfs("/opt/brg").f_flag & os.ST_RDONLY),
    "changes_entries": works(lambda: Path("/entries/player.py").open("a").close()),
    "reads_rivals": works(Path("/entries/player.py").read_text),
    "reads_seed": works(Path("/results/competition.json").read_text),
    "changes_results": works(lambda: Path("/results/results.jsonl").open("a").close()),
}}))

class Lookout(Auto):
    pass
"""


def documented_command(folder: Path, user: int, engine: str, image: str) -> list[str]:
    """Taken from the page itself, so that the two cannot drift apart."""
    text = re.search(r"(?s)\ndocker (run .*?[^\\])\n", PAGE.read_text())[1].replace("\\\n", "")
    text = text.replace("$(id -u):$(id -g)", f"{user}:{user}").replace("$PWD", str(folder))
    return [engine, *(image if word == "battlerange" else word for word in shlex.split(text))]


def lay_out(folder: Path, user: int, port: int) -> None:
    entries = folder / "entries"
    for each in (entries, folder / "results"):
        each.mkdir(parents=True)
    shutil.copy(CHARGER, entries)
    (entries / "player.py").write_text(PLAYER.format(laziness=0))
    (entries / "lookout.py").write_text(LOOKOUT.format(port=port))
    for path in folder.rglob("*"):
        os.chown(path, user, -1)


def play(command: list[str], folder: Path) -> dict[str, object]:
    """Gives what the lookout saw."""
    subprocess.run([*command, "--games", "2", "--jobs", "1", "--seed", "1"], check=True)
    standings = (folder / "results" / "standings.txt").read_text()
    is_whole = len(results_in(folder / "results")) == 6 and "Faults" not in standings
    check(is_whole, "two Python entries and a JavaScript one play their games without a fault")
    return json.loads((folder / "results" / "seen.json").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image")
    parser.add_argument("--engine", default="docker")
    given, user = parser.parse_args(), os.getuid() or NOBODY
    with tempfile.TemporaryDirectory() as scratch, socket.create_server(("127.0.0.1", 0)) as ours:

        def trial(network: str) -> dict[str, object]:
            print(f"--network={network}", flush=True)
            lay_out(folder := Path(scratch, network), user, ours.getsockname()[1])
            words = documented_command(folder, user, given.engine, given.image)
            words = [word.replace("--network=none", f"--network={network}") for word in words]
            return play(words, folder)

        check(trial("host")["calls"], "as a control, an entry reaches the listener")
        seen = trial("none")
    check(seen["interfaces"] == ["lo"], f"its only interface is loopback: {seen['interfaces']}")
    check(not seen["calls"], "it cannot reach the listener")
    check(not seen["is_privileged"], "it is not root, and can gain no privilege")
    check(seen["image_is_read_only"], "the image is read-only")
    check(not seen["changes_entries"], "and so are the entries")
    exposed = ("reads_rivals", "reads_seed", "changes_results")
    check(all(map(seen.get, exposed)), "as the page warns, it has rivals, the seed and the results")


if __name__ == "__main__":
    main()
