"""`brg serve --config`, `brg admin`, `brg standings` and `brg key`, as real processes."""

import json
import os
import re
import signal
from datetime import datetime
from urllib.request import ProxyHandler, build_opener

from tests.support.processes import PATIENCE, brg, brg_json, brief, one_line_error, serving


def events_until(server, kind):
    events = []
    while not events or events[-1]["event"] != kind:
        events.append(json.loads(server.stdout.readline()))
    return events


def test_a_server_is_configured_reloaded_measured_backed_up_and_drained(tmp_path):
    brief(tmp_path)
    file, data = tmp_path / "club.toml", tmp_path / "data"
    kept = 'data = "data"\nrules = "brief.toml"\nmetrics = 0\nseats = 9\nname = "File"\n'
    file.write_text(f'{kept}password = "old"')
    variables = os.environ | {"BRG_SEATS": "5", "BRG_NAME": "Variable"}
    with serving("--config", file, "--seats", 2, env=variables) as (server, address):
        where = ("--host", address, "--data", data)
        metrics = re.search(r"http://127\.0\.0\.1\S+", events_until(server, "note")[-1]["message"])
        assert brg_json("status", address)["name"] == "Variable"

        file.write_text("seats = ")
        server.send_signal(signal.SIGHUP)
        assert "the old settings stay" in events_until(server, "admin")[-1]["message"]
        file.write_text(f'{kept}password = "new"\nssh = 0')
        assert "ssh needs a restart" in brg_json("admin", "reload", *where)["message"]
        assert "wrong" in one_line_error(brg("standings", address, "--password", "old"))

        assert brg("auto", address, "--count", 2, "--password", "new").returncode == 0
        events = events_until(server, "result")
        kinds = [event["event"] for event in events if event["event"] != "turn"]
        assert kinds == ["admin", "wrong_password", "joined", "joined", "started", "result"]
        assert all(datetime.fromisoformat(event["time"]).tzinfo for event in events)
        standings = brg_json("standings", address, "--password", "new")["standings"]
        assert {(row["name"], row["games"]) for row in standings} == {("Auto 1", 1), ("Auto 2", 1)}
        assert standings[0]["rating"] >= standings[1]["rating"]
        figures = build_opener(ProxyHandler({})).open(metrics[0]).read()
        assert b"brg_matches_finished_total 1.0" in figures

        assert brg_json("admin", "backup", tmp_path / "b.tar.gz", *where)["ok"]
        assert (tmp_path / "b.tar.gz").stat().st_mode & 0o077 == 0
        assert "nobody" in one_line_error(brg("admin", "kick", "Nemo", *where))
        assert brg_json("admin", "drain", *where)["ok"]
        assert server.wait(PATIENCE) == 0


def test_check_reads_a_configuration_and_does_not_show_its_password(tmp_path):
    (file := tmp_path / "club.toml").write_text('password = "sesame"\nrotation = "hills, arena"')
    checked = brg_json("check", file)
    assert checked["kind"] == "configuration" and "sesame" not in str(checked)


def test_a_key_is_carried_to_another_machine_and_the_one_there_is_kept(tmp_path, home):
    (other := tmp_path / "other").mkdir()
    (other / "client.json").write_text(theirs := '{"format": 1, "secret": "theirs"}')
    assert brg("key", "--export", tmp_path / "key").returncode == 0
    done = brg("key", "--import", tmp_path / "key", env=os.environ | {"BRG_HOME": str(other)})
    assert (other / "client.json").read_text() == (home / "client.json").read_text()
    assert "client-old-1.json" in done.stdout
    assert (other / "client-old-1.json").read_text() == theirs
