"""Real `brg` processes, with and without a terminal."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pexpect
import psutil
import pyte

from brg_maps.catalog import locate

BRG = (sys.executable, "-m", "battlerange")
PATIENCE = 60


def brief(folder, turns=3):
    """The flags for a match that is over in a few turns."""
    text = locate("ruleset", "standard").read_text()
    (folder / "brief.toml").write_text(
        re.sub(
            r"(?m)^(turn_limit = 100|turns = 50)", lambda m: f"{m[0].split()[0]} = {turns}", text
        )
    )
    return "--rules", folder / "brief.toml"


def brg(*arguments, **options):
    command = [*BRG, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


def brg_json(*arguments):
    done = brg(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def one_line_error(done, status=2):
    assert done.returncode == status, done.stderr
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


@contextmanager
def running(*arguments, **options):
    command = [*BRG, *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(*arguments, port=0, **options):
    """A `brg serve` process that is listening, and its address."""
    flags = ("--bind", "127.0.0.1", "--port", port, "--json", *arguments)
    with running("serve", *flags, **options) as server:
        listening = json.loads(server.stdout.readline() or server.stderr.read())
        assert listening["event"] == "listening"
        yield server, f"127.0.0.1:{listening['port']}"


def _heed_signals():
    """As at a real terminal, even if the tests were started in the background or under nohup."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class Terminal:
    """A program in an 80x24 pseudo-terminal, under a shell that outlives it and repairs nothing."""

    def __init__(self, *command, **options):
        script = '"$@"; echo "exit status $?"; read -r _'
        environment = os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8"}
        arguments = ["-c", script, "sh", *map(str, command)]
        self.shell = pexpect.spawn(
            "sh",
            arguments,
            env=environment,
            preexec_fn=_heed_signals,
            dimensions=(24, 80),
            **options,
        )
        self.screen = pyte.Screen(80, 24)
        self.output = b""
        self._stream = pyte.ByteStream(self.screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.shell.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def processes(self):
        return psutil.Process(self.shell.pid).children(recursive=True)

    def press(self, keys):
        self.shell.send(keys)

    def choose(self, label, keys="\r"):
        """Steps down a form to the row with this label, and presses keys there."""
        self.wait_until(lambda: f" {label} " in self.text and self._chosen())
        while not f"{(before := self._chosen())} ".startswith(f"{label} "):
            self.press("\x1b[B")
            self.wait_until(lambda: self._chosen() not in ("", before))
        self.press(keys)

    def _chosen(self):
        """The label of the row with the pointer, or nothing while the pointer is being drawn."""
        labels = re.findall(r"(?m)^[ │]*> +(\S+(?: \S+)*)  ", self.text)
        return labels[0] if len(labels) == 1 else ""

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.text
            self.read(0.05)

    def read(self, seconds):
        with suppress(pexpect.TIMEOUT):
            data = self.shell.read_nonblocking(65536, timeout=seconds)
            self.output += data
            # ESC \ draws nothing. It ends a sequence that a dying program cut off, as pyte needs.
            self._stream.feed(data.replace(b"exit status", b"\x1b\\exit status"))


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
