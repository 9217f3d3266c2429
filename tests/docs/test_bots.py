"""The pages for bot authors: their code runs, and their commands do what the pages say."""

import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
import typer

import battlerange as br
from battlerange.cli import app
from brg_protocol.replay import read_replay
from tests.docs.examples import blocks, commands, read

BRG = typer.main.get_command(app)
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Runs `brg` in an empty folder and in this process, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(words, more="", progress=""):
        assert not BRG.main([*words, *shlex.split(more)], "brg", standalone_mode=False)
        printed = capfd.readouterr()
        assert re.fullmatch(progress, printed.err), printed.err
        return printed.out

    return run


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def test_a_bot_is_written_played_watched_improved_and_rated(run):
    page = "bots/README.md"
    charger, weaver = blocks(page, "python")
    _, rematch, standings = blocks(page, "text")
    check, match, replay, again, measure, rate, _ = commands(page)

    save("mine.py", charger)
    assert run(check).startswith("mine.py: ok")
    assert "0 won, 1 lost" in run(match, "--games 1 --jobs 1")
    assert "won by team 2" in run(replay)
    assert read_replay(Path(replay[1])).frames[0].orders[0].units[0].reason == "charge"

    save("mine.py", weaver)
    assert run(again) == rematch
    assert "1 won, 0 lost" in run(measure, "--games 1 --jobs 1")
    table = run(rate, "--games 1 --units 1 --jobs 1").splitlines()
    assert table[0].split() == standings.splitlines()[0].split()
    assert {row.split()[1] for row in table[1:5]} == {"mine.py", "easy", "normal", "hard"}


def test_the_api_page_names_the_whole_api():
    methods = [name for name, member in vars(br.Bot).items() if name[0] != "_" and callable(member)]
    page = read("bots/api.md")
    assert [name for name in (*br.__all__, *methods) if f"`{name}" not in page] == []


@pytest.mark.parametrize(
    "code",
    [*blocks("bots/api.md", "python")[:-1], *blocks("bots/running.md", "python")],
    ids=["bully", "dasher", "functions"],
)
def test_each_small_bot_beats_one_that_does_nothing(run, code):
    save("mine.py", code)
    flags = "mine.py idle --rules blitz --designs lancer --map arena --seed 1 --jobs 1"
    assert "scores 100.0%" in run(["match"], flags)


def test_a_game_is_played_from_python(capsys):
    names = {}
    exec(blocks("bots/api.md", "python")[-1], names)
    result = names["result"]
    assert len(result.fates) == 4
    assert capsys.readouterr().out.startswith(f"{result.winner} {result.turns} [")


def test_the_bot_that_looks_ahead_plays_without_a_fault(run):
    page = "bots/looking-ahead.md"
    save("thinker.py", *blocks(page, "python"))
    report = json.loads(run(*commands(page), "--games 1 --seed 1 --jobs 1 --bot-timeout 60 --json"))
    assert report["games"] == 1 and not any(report["faults"][0].values())


def test_the_bot_file_is_checked_and_played(run):
    page = "bots/bot-files.md"
    check, match = commands(page)
    save("duelist.toml", *blocks(page, "toml"))
    assert run(check).startswith("duelist.toml: ok")
    assert "against easy" in run(match, "--games 1 --units 1 --seed 1 --jobs 1")


@needs_node
def test_the_javascript_bot_hits_its_enemy_without_a_fault(run):
    page = "bots/other-languages.md"
    match, *schemas = commands(page)
    save("turret.js", *blocks(page, "js"))
    report = json.loads(run(match, "--games 1 --jobs 1 --replay game.brg --json"))
    assert not any(report["faults"][0].values())
    assert read_replay(Path("game.brg")).result.fates[0].hits > 0
    assert all("$defs" in json.loads(run(schema)) for schema in schemas)


@needs_node
def test_a_competition_is_played_and_one_of_its_games_is_played_again(run):
    page = "bots/competitions.md"
    compete, replay, again = commands(page)
    charger, weaver = blocks("bots/README.md", "python")
    (entry,) = blocks(page, "toml")
    save("entries/ann.py", charger)
    save("entries/bob.toml", *blocks("bots/bot-files.md", "toml"))
    save("entries/cy/entry.toml", entry)
    save(
        f"entries/cy/{tomllib.loads(entry)['command'].split()[-1]}",
        *blocks("bots/other-languages.md", "js"),
    )
    save("new.py", weaver)

    report = json.loads(run(compete, "--games 1 --units 1 --seed 1 --jobs 1 --json"))
    assert not report["broken"]
    assert {each["bot"] for each in report["standings"]} == {"ann", "bob", "cy"}
    saved = [path.name for path in Path("results").glob("[!.]*.*")]
    assert saved and [name for name in saved if f"`{name}`" not in read(page)] == []
    assert "2 seats" in run(replay)
    assert "first differ on turn" in run(again)


def test_a_bot_is_evolved_watched_and_played(run):
    evolve, replay, match, *_ = commands("bots/evolution.md")
    small = "--population 4 --generations 1 --units 1 --opponent idle --seed 1 --jobs 1"
    run(evolve, small, progress=r"generation 1: .*\n")
    assert "2 seats" in run(replay)
    assert "against auto" in run(match, "--units 1 --seed 1 --jobs 1")
