"""What the compose file relies on, with no container. `benchmarks.compose` runs the real thing."""

import grp
import os
import pwd
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from tests.support.brokers import HAS_MOSQUITTO, PATH, START, free_port
from tests.support.processes import PATIENCE, brg, brg_json, one_line_error, running, serving

ROOT = Path(__file__).parents[2]
HERE = ("--bind", "127.0.0.1", "--port", 0)


@contextmanager
def service(*arguments):
    command = [sys.executable, ROOT / "server" / "service.py", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def test_the_shipped_configurations_are_sound_and_wait_for_people():
    example, usual = (
        brg_json("check", ROOT / folder / "server.toml") for folder in ("examples", "server/config")
    )
    assert example["rules"] == "blitz"
    assert len(set(example["rotation"])) > 2
    assert example["ready_check"] and usual["ready_check"]


def test_a_contained_server_gives_its_port_and_no_address_unless_it_is_told_one():
    port = free_port()
    flags = ("serve", "--contained", "--bind", "127.0.0.1", "--port", port)
    with running(*flags) as server:
        line = server.stdout.readline()
    assert f"with no password. To play: brg join HOST:{port}, where HOST is" in line
    with running(*flags, "--advertise", "club.example:7", "--password", "x") as server:
        assert server.stdout.readline().endswith("a password. To play: brg join club.example:7\n")


def test_the_health_check_asks_only_its_own_server(tmp_path, mosquitto):
    own = ("--data", tmp_path / "own")
    assert "no server has started" in one_line_error(brg("status", *own), status=1)
    with serving(*mosquitto.flags, "--data", tmp_path / "other"):
        with serving(*mosquitto.flags, *own, "--name", "Own"):
            assert brg_json("status", *own)["name"] == "Own"
        assert "does not answer" in one_line_error(brg("status", *own), status=1)


def test_a_bad_setting_is_told_once_and_the_service_does_not_exit():
    with service("serve", *HERE, "--seats", 0) as process:
        assert "--seats" in process.stdout.readline()
        assert "not running" in process.stdout.readline()
        assert process.poll() is None
        process.terminate()
        assert process.wait(PATIENCE) == 2


def test_a_drained_server_stays_stopped(tmp_path):
    with service("serve", *HERE, "--data", tmp_path) as process:
        address = process.stdout.readline().split()[-1]
        assert brg("admin", "drain", "--host", address, "--data", tmp_path).returncode == 0
        assert any("stays so" in line for line in process.stdout)
        assert process.poll() is None


def test_the_service_passes_signals_on_and_exits_when_its_server_is_stopped():
    with service("serve", *HERE, "--config", ROOT / "examples" / "server.toml") as process:
        assert "listening" in process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        assert "in force" in process.stdout.readline()
        process.terminate()
        assert process.wait(PATIENCE) == 0


def test_the_service_exits_to_be_restarted_when_its_server_is_killed():
    with service("serve", *HERE) as process:
        assert "listening" in process.stdout.readline()
        psutil.Process(process.pid).children()[0].kill()
        assert process.wait(PATIENCE) == 128 + signal.SIGKILL


@pytest.mark.skipif(not HAS_MOSQUITTO or os.geteuid() != 0, reason="needs Mosquitto, and root")
def test_mosquittos_files_get_its_user_and_its_group(tmp_path):
    settings = {"SECRETS": str(tmp_path), "BROKER_USER": "nobody", "PATH": PATH}
    # A listener that Mosquitto rejects ends it, once the script has done its part.
    subprocess.run(["sh", START], env=settings | {"LISTENER": "none"}, timeout=PATIENCE)
    group = grp.getgrgid(pwd.getpwnam("nobody").pw_gid).gr_name
    owners = {(path.owner(), path.group()) for path in (tmp_path / "broker").iterdir()}
    assert owners == {("nobody", group)}
