"""Finding, checking and loading a user's Python bot."""

import gzip
import shlex
import subprocess
import sys

import pytest

import battlerange as br
from brg_auto.decider import dismiss
from brg_auto.outside.checks import check_script, entry_of
from brg_auto.outside.groups import own_group
from brg_auto.outside.user_bot import command_words, script_bot
from brg_auto.registry import find_bot, portable, short_name
from brg_lab.entrants import entrant, maker_for
from tests.support.scenario import battle, unit

HEAD = "from battlerange import *\n"


def bot_class(name, base="Bot", method="plan_motion"):
    plan = f"def {method}(s, u, v): return Order(u.id, reason={name!r})"
    return f"{HEAD}class {name}({base}):\n {plan}\n"


def function(name, reason="'function'"):
    return f"{HEAD}def {name}(bot, u, v): return Order(u.id, reason={reason})\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def first_order(make):
    """Of a match that then ends."""
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (12, 9)))
    bot = make(match.briefing(0))
    try:
        return next(iter(bot.decide(match.view(0)).units), None)
    finally:
        dismiss(bot)


LAYOUTS = {
    "an imported class": {
        "entry.py": "from brain import Mine\nfrom base import Base\nfrom battlerange import *",
        "brain.py": "from base import Base\n" + bot_class("Mine", "Base"),
        "base.py": bot_class("Base"),
    },
    "imported functions": {
        "main.py": "from .parts.moves import plan_motion",
        "parts/moves.py": "from .. import NAME\n" + function("plan_motion", "NAME"),
        "__init__.py": "NAME = 'Mine'",
    },
    "a package": {"__init__.py": "from Duelist.brain import Mine", "brain.py": bot_class("Mine")},
    "no usual name": {
        "hunter.py": "from . import base\n" + bot_class("Mine", "base.Base"),
        "base.py": bot_class("Base"),
        "train.py": "from hunter import Mine\nraise SystemExit",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_folder_plays_the_bot_that_it_holds(tmp_path, layout):
    folder = write(tmp_path / "Duelist", LAYOUTS[layout])
    assert first_order(find_bot(str(folder))).reason == "Mine"
    assert short_name(f"{folder}/") == "Duelist"


@pytest.mark.parametrize("named", ["", "entry.py"])
def test_a_bot_travels_to_a_cluster_with_its_helpers(tmp_path, named):
    folder = write(tmp_path / "bot", LAYOUTS["an imported class"])
    sent = entrant(str(folder / named), remote=True)
    folder.rename(tmp_path / "out of reach")
    assert first_order(maker_for(sent)).reason == "Mine"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.py": bot_class("A"), "b.py": bot_class("B")}, r"cannot tell.*\(a.py, b.py\)"),
        ({"notes.py": "from battlerange import Veteran"}, "no .py file in the folder"),
        ({"brain.py": "def ("}, "brain.py, line 1"),
    ],
)
def test_a_folder_without_one_clear_bot_is_refused(tmp_path, files, message):
    with pytest.raises(br.InputError, match=message):
        entry_of(write(tmp_path, files))


def test_a_folder_does_not_hide_a_stock_bot(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"veteran/bot.py": bot_class("Mine")}))
    assert (find_bot("veteran"), portable("veteran")) == (br.Veteran, "veteran")
    assert portable("./veteran") == str(tmp_path / "veteran")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (bot_class("Mine", method="plan_move"), "plan_move .* did you mean plan_motion"),
        (bot_class("Mine", method="PlanFire"), "PlanFire .* did you mean plan_fire"),
        (bot_class("Mine", method="decied"), "decied .* did you mean decide"),
        (function("plan_fier"), "plan_fier .* did you mean plan_fire"),
    ],
)
@pytest.mark.parametrize("entry", ["brain.py", "entry.py"])
def test_a_slip_that_leaves_a_bot_no_plan_is_refused(tmp_path, code, message, entry):
    write(tmp_path, {"brain.py": code, "entry.py": "from brain import *"})
    with pytest.raises(br.InputError, match=message):
        find_bot(str(tmp_path / entry))


@pytest.mark.parametrize(
    ("code", "warnings"),
    [
        (bot_class("Mine") + " def plan_fier(s, u, v): pass", 1),
        (bot_class("Mine", "Veteran", "plan_fier"), 1),
        (bot_class("Mine") + " def plan_move(s, u, v): pass", 0),
        (bot_class("Mine", method="plan_move") + " def decide(s, v): s.plan_move(0, v)", 0),
        (bot_class("Mine", method="plan_move") + "Mine.plan_motion = Mine.plan_move", 0),
    ],
)
def test_a_bot_with_a_real_plan_is_at_most_warned(tmp_path, code, warnings):
    assert len(check_script(write(tmp_path, {"mine.py": code}) / "mine.py")) == warnings


def test_a_plan_that_was_left_outside_its_class_is_refused(tmp_path):
    write(tmp_path, {"mine.py": function("plan_fire") + "class Mine(Bot): pass"})
    with pytest.raises(br.InputError, match="indent it to be part of Mine"):
        check_script(tmp_path / "mine.py")


def test_a_class_with_only_a_misspelled_plan_is_refused():
    with pytest.raises(br.InputError, match="did you mean plan_motion"):
        br.play_match(type("Mine", (br.Bot,), {"plan_move": lambda *_: None}), "idle")


FORGETFUL = """
import atexit, builtins, gzip, logging, pathlib, random
import helper
from battlerange import *
here = pathlib.Path(__file__).parent
logging.basicConfig(filename=here / "logging", format="%(message)s", level="INFO")
atexit.register(logging.info, "bye")
helper.count += 1
builtins.count = Bot.count = getattr(builtins, "count", 0) + getattr(Bot, "count", 0) + 1
log, zipped = open(here / "plain", "a"), gzip.open(here / "zipped", "at")

def plan_motion(bot, unit, view):
    import numpy
    log.write("x"), zipped.write("x")
    chance = random.random(), numpy.random.random(), hash("a"), hash(view.contacts[0])
    return Order(unit.id, reason=f"{helper.count} {Bot.count} {chance}")
"""


def test_on_any_platform_each_match_starts_fresh_and_seeded_and_ends_in_a_normal_exit(tmp_path):
    write(tmp_path, {"mine.py": FORGETFUL, "helper.py": "count = 0"})
    write(tmp_path, {"eager.py": "import numpy\n" + FORGETFUL})
    plays = [("mine.py", sys.platform)] * 2 + [("eager.py", sys.platform), ("mine.py", "win32")]
    reasons = set()
    for played, (name, platform) in enumerate(plays, start=1):
        reasons.add(first_order(script_bot(name, tmp_path / name, platform)).reason)
        assert (tmp_path / "plain").read_text() == "x" * played
        assert (tmp_path / "logging").read_text() == "bye\n" * played
        assert gzip.decompress((tmp_path / "zipped").read_bytes()) == b"x" * played
    assert len(reasons) == 1 and reasons.pop().startswith("1 1 ")


def test_a_bot_that_is_ended_in_a_loop_keeps_its_log(tmp_path):
    code = f"log = open({str(tmp_path / 'log')!r}, 'w')\ndef plan_motion(bot, unit, view):\n"
    code += " if hasattr(bot, 'began'):\n  log.write('stuck')\n  while True: pass\n bot.began = 1"
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (12, 9)))
    bot = find_bot(str(write(tmp_path, {"mine.py": code}) / "mine.py"))(match.briefing(0))
    bot.decide(match.view(0))
    bot.most_seconds = 0.3
    bot.decide(match.view(0))
    assert (tmp_path / "log").read_text() == "stuck"


def program(code):
    return find_bot("exec:" + shlex.join([sys.executable, "-c", f"import json, sys\n{code}"]))


def answering(order, before="", after=""):
    answer = f"print(json.dumps(dict(units=[dict(unit='1', {order})])), flush=True)"
    return program(f"{before}\nfor _ in sys.stdin: {answer}\n{after}")


def test_a_programs_orders_are_tidied_and_its_sets_keep_their_order():
    make = answering("legs=[dict(type='turn', heading=-9.6)], reason=f'{hash(\"a\")}\\n' * 50")
    one, two = first_order(make), first_order(make)
    assert one == two and one.legs == (br.Turn(350),)
    assert len(one.reason) == 120 and one.reason.isprintable()


def test_a_programs_nan_is_named(capfd):
    assert first_order(answering("legs=[dict(type='forward', length=float('nan'))]")) is None
    assert "length must be a finite number, not nan" in capfd.readouterr().err


def test_a_program_may_print_and_save_after_its_match(tmp_path):
    save = f"print('.\\n' * 10**5); open({str(tmp_path / 'log')!r}, 'w').write('saved')"
    first_order(answering("", after=save))
    assert (tmp_path / "log").read_text() == "saved"


def test_a_program_that_never_answers_gets_one_try_in_each_match(monkeypatch):
    monkeypatch.setenv("BRG_BOT_TIMEOUT", "0.02")
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda c, **k: started.append(c) or start(c, **k))
    for tries in (1, 2, 2):
        assert br.play_match("exec:sleep 600", "auto", map="arena", seed=1).winner == 2
        assert sum(command[-1] == "600" for command in started) == tries


def test_a_windows_command_loses_its_quotes_and_keeps_its_backslashes(tmp_path, monkeypatch):
    node = write(tmp_path, {"Program Files/node.exe": ""}) / "Program Files" / "node.exe"
    node.chmod(0o755)
    words = command_words(rf'''"{node}" C:\O'Hara\bot.js --log="a b"''', "win32")
    assert words == [str(node), r"C:\O'Hara\bot.js", "--log=a b"]
    monkeypatch.setenv("PATH", str(node.parent))
    assert command_words("node.exe", "win32") == [str(node)], "started as the search found it"


def test_a_child_is_kept_from_ctrl_c_in_each_platforms_own_way():
    assert own_group("win32") == {"creationflags": 0x200}
    assert own_group("darwin") == own_group("linux") == {"start_new_session": True}
