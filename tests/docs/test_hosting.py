"""The pages for hosts, followed on loopback with real servers."""

import re
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.docs.examples import blocks, commands, read
from tests.support.processes import BRG, Terminal, brg, brief, running, serving


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def at(address, words):
    """The command, sent to the test's server in place of the page's."""
    return [address if word in ("HOST", "127.0.0.1") else word for word in words]


def printed(words):
    done = brg(*words)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def command(page, *start):
    return next(words for words in commands(page) if tuple(words[: len(start)]) == start)


def shape(line):
    """A line of the log, without its time, id and address."""
    return re.sub(r"\b[\da-f]*\d[\da-f]*\b", "N", line.strip())


def test_a_game_with_a_password_is_hosted_joined_and_rated(tmp_path):
    page = "hosting/README.md"
    serve, join, auto, standings, _, status = commands(page)
    quick = (*brief(tmp_path, turns=1), "--clock", 0.2, "--bind", "127.0.0.1", "--port", 0)
    with running(*serve, *quick) as server:
        line = server.stdout.readline()
        assert shape(line) == shape(*blocks(page, "text"))
        address = line.split()[-1]
        assert f"answers at {address}" in printed(at(address, status))

        stranger = brg("standings", address)
        assert "it needs a password" in stranger.stderr and "`it needs a password`" in read(page)

        with Terminal(*BRG, *at(address, join)) as ann:
            ann.wait_for("waiting for 1 more")
            with running(*at(address, auto)):
                ann.wait_for("Standings")  # a key of the result screen
                assert any(".brg" in line for line in server.stdout)  # it is stored
        assert "Ann" in printed(at(address, standings))


@contextmanager
def club(words, monkeypatch):
    """The server of that `brg serve` command, as the one that `brg admin` finds by default."""
    monkeypatch.delenv("BRG_BROKER", raising=False)
    with serving(*words[1:]) as (_, address):
        monkeypatch.setenv("BRG_BROKER", address)
        yield printed(["status"]).split()[-1]


def test_a_club_is_configured_managed_backed_up_and_restored(monkeypatch):
    page = "hosting/admin.md"
    Path("club.toml").write_text(*blocks(page, "toml"))
    assert printed(command(page, "check")).startswith("club.toml: ok")
    serve, serve_restored = (words for words in commands(page) if words[0] == "serve")

    with club(serve, monkeypatch) as server_id:
        assert printed(command(page, "admin", "who")) == "Nobody is there.\n"
        assert printed(command(page, "standings")).startswith("Nobody has finished")
        for act in ("reload", "say", "backup"):
            assert printed(command(page, "admin", act))

    (restore,) = (block for block in blocks(page, "sh") if "tar -x" in block)
    subprocess.run(["sh", "-ec", restore.partition("brg ")[0]], check=True)
    with club(serve_restored, monkeypatch) as restored_id:
        assert restored_id == server_id
