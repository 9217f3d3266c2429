"""Runs each command that prints JSON, and gives what it printed."""

import csv
import json
import subprocess
import sys
from pathlib import Path

from tests.support.processes import brg, brg_json, brief, running, serving

SAMPLES = Path(__file__).parents[1] / "samples" / "v1"
# Discovery needs a LAN, so one game is put in its place.
_ONE_GAME_ON_THE_LAN = """
import contextlib, battlerange.cli, brg_protocol.discovery as discovery
from brg_protocol.address import Address

@contextlib.asynccontextmanager
async def browsing(bind, changed):
    changed([discovery.LanGame("Club", "0" * 16, Address("127.0.0.1"))])
    yield

discovery.browsing = browsing
battlerange.cli.main()
"""
_DAWDLER = """
import time

def plan_motion(bot, unit, view):
    time.sleep(60 * (view.turn - 1))
"""


def match(folder):
    return brg_json("match", "auto", "idle", "--seed=1", "--replay", folder / "played.brg")


def tournament(folder):
    files = "--csv", folder / "table.csv", "--replay", folder / "played.brg"
    printed = brg_json("tournament", "auto", "idle", "--games=2", "--seed=1", *files)
    return printed | {"csv": _columns(folder / "table.csv")}


def evolve(folder):
    sizes = "--population=4", "--generations=1", "--units=1", "--opponent=idle", "--jobs=1"
    printed = brg_json("evolve", "--out", folder, *sizes, "--seed=1")
    return printed | {"csv": _columns(folder / "front.csv")}


def serve(folder):
    """And `brg status`. The server plays one match out, and is stopped in a second."""
    flags = "--bind=127.0.0.1", "--port=0", "--json", "--data", folder, "--map=arena", "--seed=1"
    events = {}
    (folder / "dawdler.py").write_text(_DAWDLER)
    with running("serve", *flags, "--bots=2:idle") as server:
        _read_until("listening", server, events)
        address = f"127.0.0.1:{events['listening']['port']}"
        events["status"] = brg_json("status", address)
        assert brg("auto", address, "--design=gunner").returncode == 0
        _read_until("result", server, events)
        with running("auto", address, "--bot", folder / "dawdler.py", "--bot-timeout=60"):
            _read_until("turn", server, events)
            server.terminate()
            _read_until("unfinished", server, events)
    return events


def files(folder):
    """`brg check` of each kind of file, and `brg replay`."""
    (folder / "mine.py").write_text("def plan_motion(bot, unit, view):\n    pass\n")
    names = "design.toml", "map.toml", "objectives.toml", "ruleset.toml", "bot.toml", "replay.brg"
    paths = [*(SAMPLES / name for name in names), folder / "mine.py"]
    lines = brg("check", "--json", "--rules", SAMPLES / "ruleset.toml", *paths).stdout.splitlines()
    checked = {path.name: json.loads(line) for path, line in zip(paths, lines, strict=True)}
    return checked | {"replay": brg_json("replay", "--verify", SAMPLES / "replay.brg")}


def join(folder):
    command = [sys.executable, "-c", _ONE_GAME_ON_THE_LAN, "join", "--json", "--bind=127.0.0.1"]
    return json.loads(subprocess.check_output(command))


def schema(folder):
    """What an `exec:` bot reads and writes: the names of each record's fields."""
    return {
        line: {
            name: dict.fromkeys(record.get("properties") or map(str, record["enum"]))
            for name, record in json.loads(brg("schema", line).stdout)["$defs"].items()
        }
        for line in ("view", "orders")
    }


def club(folder):
    """`brg standings` after one match, and `brg admin` while a bot waits for the next."""
    events = {}
    with serving("--data", folder, *brief(folder, turns=1)) as (server, address):
        where = "--host", address, "--data", folder
        assert brg("auto", address, "--count=2").returncode == 0
        _read_until("result", server, events)
        with running("auto", address):
            _read_until("joined", server, events)
            return {
                "joined": events["joined"],
                "started": events["started"],
                "standings": brg_json("standings", address),
                "who": brg_json("admin", "who", *where),
                "backup": brg_json("admin", "backup", folder / "backup.tar.gz", *where),
            }


def campaign(folder):
    """And `brg check` of a mission and of a server's configuration."""
    return brg_json("campaign", "--bot=idle", "--runs=1", "--seed=1") | {
        "mission": brg_json("check", SAMPLES.parent / "mission-1" / "mission.toml"),
        "configuration": brg_json("check", SAMPLES.parent / "club-1" / "club.toml"),
    }


OUTPUTS = {
    run.__name__: run
    for run in (match, tournament, evolve, serve, files, join, schema, club, campaign)
}


def _columns(path):
    with path.open(newline="") as file:
        return dict.fromkeys(next(csv.reader(file)))


def _read_until(wanted, server, events):
    event = {}
    while event.get("event") != wanted:
        event = json.loads(server.stdout.readline())
        events[event["event"]] = event
