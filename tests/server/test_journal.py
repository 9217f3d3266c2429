"""A journal whose files are damaged."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from battlerange.processes.local_server import local_server
from brg_engine.errors import InputError
from brg_protocol.commands import Options
from brg_protocol.errors import LinkError
from brg_server.core.outputs import TableSaved
from brg_server.storage.journal import Journal
from tests.support.bus import seated
from tests.support.live import live_server, until

PAGE, NAME = 4096, "journal.sqlite"
WAL, INDEX = f"{NAME}-wal", f"{NAME}-shm"


@pytest.fixture(scope="module")
def stored():
    """A match in play, and its journal's files as a kill leaves them and as a stop does."""
    bus, red, _ = seated()
    bus.hold_until(3)
    path = bus.journal.path
    killed = {NAME + end: Path(f"{path}{end}").read_bytes() for end in ("", "-wal", "-shm")}
    match = bus.journal.load(red.start.match)
    bus.journal.close()
    return match, killed, {NAME: path.read_bytes()}


def lay_out(folder, files):
    shutil.rmtree(folder)
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob(f"{NAME}*")}


def is_refused(folder, files, match):
    """If it is, nothing may have changed. If it is not, nothing may be missing."""
    lay_out(folder, files)
    try:
        with closing(Journal(folder / NAME)) as journal:
            assert [journal.load(each) for each in journal.matches()] == [match]
    except InputError as error:
        assert f"{folder / NAME} is damaged" in str(error) and contents(folder) == files
        return True
    return False


def zeroed(data, start):
    return data[:start] + bytes(len(data[start : start + PAGE])) + data[start + PAGE :]


def test_any_blank_page_or_cut_in_the_file_is_found(stored, tmp_path):
    match, _, stopped = stored
    data = stopped[NAME]
    assert not is_refused(tmp_path, stopped, match)
    for start in range(0, len(data), PAGE):
        for damaged in (zeroed(data, start), data[: start + 1], data[: start + PAGE - 9]):
            assert is_refused(tmp_path, {NAME: damaged}, match), start


def test_any_blank_page_or_cut_in_the_log_is_found(stored, tmp_path):
    match, killed, _ = stored
    log = killed[WAL]
    assert not is_refused(tmp_path, killed, match)
    for start in range(0, len(log), PAGE):
        if (damaged := zeroed(log, start)) != log:
            assert is_refused(tmp_path, killed | {WAL: damaged}, match), start
    assert is_refused(tmp_path, killed | {WAL: log[: len(log) // 2]}, match)
    assert is_refused(tmp_path, killed | {WAL: b""}, match)
    assert is_refused(tmp_path, killed | {NAME: b""}, match)
    assert is_refused(tmp_path, {NAME: killed[NAME], WAL: zeroed(log, 9 * PAGE)}, match)


def test_a_commit_that_a_crash_tore_or_a_lost_index_is_no_damage(stored, tmp_path):
    match, killed, _ = stored
    torn = killed[WAL] + killed[WAL][-(PAGE + 24) :][:-100] + bytes(100)
    assert not is_refused(tmp_path, killed | {WAL: torn}, match)
    assert not is_refused(tmp_path, killed | {INDEX: bytes(len(killed[INDEX]))}, match)


def test_a_file_that_is_no_journal_is_left_alone(tmp_path):
    with closing(sqlite3.connect(":memory:")) as other:
        other.execute("CREATE TABLE recipes (name)")
        for data in (other.serialize(), b"not a database\n" * 500):
            assert is_refused(tmp_path, {NAME: data}, None)


async def test_a_solo_or_hosted_game_shows_the_line_and_its_way_out_works(stored, tmp_path):
    lay_out(tmp_path, stored[1] | {WAL: zeroed(stored[1][WAL], 9 * PAGE)})
    options = Options("hills", 2, 2, 1, 1000, 0, False)
    line = f"{NAME} is damaged.*move it and any -wal and -shm files"
    with pytest.raises(LinkError, match=line):
        async with local_server(tmp_path, options, bind="127.0.0.1", port=0):
            pass
    (tmp_path / "aside").mkdir()
    for name in contents(tmp_path):
        (tmp_path / name).rename(tmp_path / "aside" / name)
    with closing(Journal(tmp_path / NAME)) as journal:
        assert journal.matches() == []


async def test_damage_found_in_play_stops_the_server_and_changes_nothing(tmp_path, monkeypatch):
    commit, spoiled = Journal.commit, []

    def commit_on_a_failing_disk(journal, records):
        journal._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        commit(journal, [TableSaved("0123abcd", b"{}")])
        with journal.path.open("r+b") as file:
            file.seek(PAGE)
            file.write(bytes(journal.path.stat().st_size - PAGE))
        journal._db.execute("PRAGMA shrink_memory")  # or it would go on reading its cache
        spoiled.append(contents(tmp_path))
        commit(journal, records)

    with pytest.raises(InputError, match=f"{NAME} is damaged"):
        async with live_server(tmp_path) as live:
            monkeypatch.setattr(Journal, "commit", commit_on_a_failing_disk)
            async with live.session("Red"), live.session("Blue"):
                await until(lambda: spoiled)
    assert all(contents(tmp_path)[name] == spoiled[0][name] for name in (NAME, WAL))


@pytest.mark.parametrize("pragma", ["fullfsync", "checkpoint_fullfsync"])
def test_commits_and_checkpoints_ask_macos_to_reach_the_disk(tmp_path, pragma):
    with closing(Journal(tmp_path / NAME)) as journal:
        assert journal._db.execute(f"PRAGMA {pragma}").fetchone() == (1,)
