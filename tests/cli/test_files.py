"""Files as editors, disks and shells really leave them."""

import errno
import os

import pytest

from battlerange.commands.windows import with_files_expanded
from brg_protocol.client.tokens import held_token
from brg_protocol.errors import LinkError
from tests.maps.test_files import SAMPLES
from tests.support.client import preferences
from tests.support.processes import BRG, Terminal, brg, one_line_error, serving


def saved_as(tmp_path, name, encoding):
    text = (SAMPLES / "design.toml").read_text().replace("Skirmisher", name)
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    return brg("check", tmp_path / "mine.toml", "--budget=2000")


def test_a_design_in_another_code_page_opens_and_is_said_not_to_be_utf_8(tmp_path):
    done = saved_as(tmp_path, "Лучник", "cp1251")
    assert (done.returncode, "Ëó÷íèê" in done.stdout) == (0, True)
    (warning,) = done.stderr.splitlines()
    assert "mine.toml: it is not UTF-8, and was read as Windows-1252" in warning


@pytest.mark.parametrize(("name", "encoding"), [("弓箭手", "gbk"), ("「弓」", "shift_jis")])
def test_a_design_that_its_encoding_spoils_is_refused_for_that(tmp_path, name, encoding):
    assert "save it as UTF-8" in one_line_error(saved_as(tmp_path, name, encoding))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_settings_load_however_an_editor_saved_them(home, encoding):
    home.mkdir()
    text = (SAMPLES / "settings.json").read_text().replace("Red", "Zoë").replace("\n", "\r\n")
    (home / "settings.json").write_bytes(text.encode(encoding))
    assert (preferences().name, preferences().map) == ("Zoë", "river")


def test_a_full_disk_is_reported_with_the_folder_and_a_remedy(home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    words = rf"cannot write in {home} \(No space left on device\); make room.*BRG_HOME"
    with pytest.raises(LinkError, match=words), held_token("server", "Red", "player"):
        pass


def test_a_home_that_cannot_be_written_is_reported_by_each_command_that_needs_it(home, tmp_path):
    home.write_text("a file, in which not even root can make another")
    with serving("--data", tmp_path / "data") as (_, address):
        assert "BRG_HOME" in one_line_error(brg("auto", address), status=1)
        for command in (("join", address), ("play",)):
            with Terminal(*BRG, *command) as terminal:
                terminal.wait_for("exit status 1")
                assert b"BRG_HOME" in terminal.output and b"Errno" not in terminal.output


def test_on_windows_names_of_files_are_expanded_and_text_arrives_as_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("X", "b")
    for name in ("a.toml", "b.toml"):
        (tmp_path / name).touch()

    def expanded(line):
        return " ".join(with_files_expanded(line.split()))

    for typed in (
        "join mqtt://me:%X%@host --name * --password ~%X%*",
        "serve --password=%X% --name ~",
        "match exec:bot%X%* auto",
    ):
        assert expanded(typed) == typed
    assert expanded("check *.toml") == "check a.toml b.toml"
    assert expanded("join host --design %X%.toml") == "join host --design b.toml"
