"""Users' bots, good and bad, as real processes."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import jsonschema
import psutil
import pytest

from brg_protocol.replay import read_replay
from tests.support.processes import brg, brg_json, brief, one_line_error, running

ROOT = Path(__file__).parents[2]
HEAD = "import os, sys, time\nfrom battlerange import *\n"
PYTHON_FAULTS = {
    "raises": ("    1 / 0", r"raised ZeroDivisionError.*bad\.py\", line 5.*1 / 0"),
    "stalls": ("    while True: pass", "gave no answer in 1.5 s"),
    "dies": ("    os._exit(3)", "exited with status 3"),
    "exits": ("    sys.exit()", "raised SystemExit"),
    "nonsense": ("    return 'north'", "not an order"),
    "illegal": ("    return Order('99')", "illegal order: unit '99' is not yours"),
}
PROGRAM_FAULTS = {
    "chatters": (
        "for _ in sys.stdin: print('thinking', '{}', sep='\\n', flush=True)",
        "printed 'thinking'",
    ),
    "floods": ("while True: print('y')", "printed 'y'"),
    "misspells": ("for _ in sys.stdin: print('{\"unit\": []}', flush=True)", "did you mean units"),
    "misspells a leg": (
        "for _ in sys.stdin: print(__import__('json').dumps({'units': [{'unit': '1', 'legs': "
        "[{'type': 'fly', 'speed': 9, 'trun': 30}]}]}), flush=True)",
        "did you mean turn",
    ),
    "never reads": ("import time; time.sleep(999)", "given up on"),
    "quits": ("sys.exit(7)", "exited with status 7"),
}


def faulty(tmp_path, fault):
    """It fails on turn 2 only, and otherwise turns on the spot."""
    path = tmp_path / "bad.py"
    body = (
        f"  if view.turn == 2:\n{fault}\n  return Order(unit.id, (Turn(view.turn),), reason='fine')"
    )
    path.write_text(f"{HEAD}def plan_motion(bot, unit, view):\n{body}\n")
    return path


def program(tmp_path, code):
    (tmp_path / "program.py").write_text(f"import sys\n{code}\n")
    return f"exec:{shlex.join([sys.executable, str(tmp_path / 'program.py')])}"


def left_running(tmp_path):
    return [
        p
        for p in psutil.process_iter(["cmdline"])
        if str(tmp_path) in " ".join(p.info["cmdline"] or ())
    ]


def reasons(replay):
    motion = read_replay(replay).frames[:6:2]
    return ["".join(order.reason for order in frame.orders[0].units) for frame in motion]


@pytest.mark.parametrize("fault", PYTHON_FAULTS)
def test_a_python_bot_that_fails_holds_for_that_phase_and_its_author_sees_why(tmp_path, fault):
    code, message = PYTHON_FAULTS[fault]
    replay = tmp_path / "game.brg"
    done = brg(
        "match", faulty(tmp_path, code), "auto", "--bot-timeout=1.5", "--json", "--replay", replay
    )
    assert (done.returncode, json.loads(done.stdout)["games"]) == (0, 1)
    assert re.search(f"bad.py, turn 2, motion phase: it .*?{message}", done.stderr, re.S), (
        done.stderr
    )
    assert reasons(replay) == ["fine", "", "fine"]
    assert not left_running(tmp_path)


@pytest.mark.parametrize("fault", PROGRAM_FAULTS)
def test_a_program_that_keeps_failing_is_given_up_on_and_the_game_goes_on(tmp_path, fault):
    code, message = PROGRAM_FAULTS[fault]
    done = brg(
        "match",
        program(tmp_path, code),
        "auto",
        f"--bot-timeout={0.1 if fault == 'never reads' else 5}",
        "--seed=1",
        "--json",
    )
    assert (done.returncode, json.loads(done.stdout)["wins"]) == (0, [0, 1])
    assert message in done.stderr and "given up on" in done.stderr
    assert done.stderr.count("brg: ") <= 4
    assert not left_running(tmp_path)


def test_a_tournament_goes_on_past_failing_bots(tmp_path):
    bots = (
        faulty(tmp_path, PYTHON_FAULTS["raises"][0]),
        program(tmp_path, "import time; time.sleep(999)"),
        "auto",
    )
    done = brg(
        "tournament",
        *bots,
        "--games=4",
        "--jobs=2",
        "--bot-timeout=.15",
        "--json",
        *brief(tmp_path, 12),
        "--map=arena",
        "--designs=gunner",
        "--seed=1",
    )
    assert json.loads(done.stdout)["standings"][0]["bot"] == "auto"
    assert "gave no answer" in done.stderr and "given up on" in done.stderr
    assert not left_running(tmp_path)


@pytest.mark.parametrize("fault", ["raises", "stalls"])
def test_a_failing_bot_keeps_its_seat_on_a_server(tmp_path, fault):
    code, message = PYTHON_FAULTS[fault]
    flags = "--bind=127.0.0.1", "--port=0", "--once", "--json", "--bots=2:auto", "--map=arena"
    with running("serve", *flags, *brief(tmp_path, 4)) as server:
        address = f"127.0.0.1:{json.loads(server.stdout.readline())['port']}"
        done = brg(
            "auto", address, "--bot", faulty(tmp_path, code), "--bot-timeout=1.5", "--team=1"
        )
        result = json.loads(server.stdout.readlines()[-1])
    assert done.returncode == 0 and re.search(message, done.stderr, re.S), done.stderr
    assert reasons(Path(result["replay"])) == ["fine", "", "fine"]


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        ("gone.py", "cannot be read"),
        ("broken.py", "broken.py, line 2"),
        ("exec:no-such-program", "no program"),
        ("exec:", "needs a command"),
        ("bot.js", "exec:COMMAND"),
    ],
)
def test_a_bot_that_cannot_be_run_is_refused_in_one_line(tmp_path, bot, message):
    (tmp_path / "broken.py").write_text("x = 1\ndef (")
    assert message in one_line_error(brg("match", bot, "auto", cwd=tmp_path))


def test_the_python_example_beats_easy_bots_and_plays_the_same_on_any_number_of_cores():
    flags = ROOT / "examples" / "hunter.py", "auto:original", "--games=6", "--units=3", "--seed=1"
    one, two = (brg("match", *flags, "--json", f"--jobs={jobs}") for jobs in (1, 2))
    assert one.stderr == two.stderr == ""
    one, two = (json.loads(done.stdout) | {"cpu_seconds": 0} for done in (one, two))
    assert one == two and one["score"] > 0.5


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_the_javascript_example_fights():
    bot = f"exec:node {shlex.quote(str(ROOT / 'examples' / 'charger.js'))}"
    done = brg("match", bot, "idle", "--games=2", "--map=crater", "--designs=gunner", "--json")
    assert (json.loads(done.stdout)["wins"], done.stderr) == ([2, 0], "")


def test_the_published_schemas_are_current_and_fit_what_a_program_reads(tmp_path):
    schemas = {name: json.loads(brg("schema", name).stdout) for name in ("view", "orders")}
    for name, schema in schemas.items():
        assert json.loads((ROOT / "docs" / "schemas" / f"{name}.json").read_text()) == schema
    log = tmp_path / "views"
    code = f"log = open({str(log)!r}, 'w', 1)\n"
    code += "for line in sys.stdin: log.write(line); print('{}', flush=True)"
    brg_json("match", program(tmp_path, code), "auto", "--designs=hawk,mortar", "--seed=1")
    views = [json.loads(line) for line in log.read_text().splitlines()]
    assert ["briefing" in view for view in views[:2]] == [True, False]
    checker = jsonschema.Draft202012Validator(schemas["view"])
    for view in views[:8]:
        checker.validate(view)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            {"units": [{"unit": "1", "legs": [{"type": "turn", "heading": 400}]}]},
            schemas["orders"],
        )


def test_check_and_match_both_name_the_plan_that_was_meant(tmp_path):
    (tmp_path / "mine").mkdir()
    code = f"{HEAD}class Mine(Bot):\n  def plan_fier(self, unit, view): pass\n"
    (tmp_path / "mine" / "bot.py").write_text(code)
    for command in (("check", "mine"), ("match", "mine", "auto")):
        assert "did you mean plan_fire?" in one_line_error(brg(*command, cwd=tmp_path))
    (tmp_path / "mine" / "bot.py").write_text(code.replace("(Bot)", "(Auto)"))
    done = brg("check", "mine", cwd=tmp_path)
    assert "ok, a bot: mine" in done.stdout and "did you mean plan_fire?" in done.stderr
