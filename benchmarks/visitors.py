"""Measures the memory that SSH visitors take, each in a battle against a bot through OpenSSH.

Run it as `python -m benchmarks.visitors [COUNT]`, on Linux. It needs the `test` extra and `ssh`.
A process's proportional size counts each page that it shares only in part, so those can be added.
"""

import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean
from threading import Thread

import pexpect
import psutil

from battlerange.processes.hosting import VISITORS_CLIENT
from benchmarks.rig import Rig

TURNS = 5
MB = 1e6
ALONE = ("IdentityFile=none", "IdentityAgent=none", "StrictHostKeyChecking=accept-new")


def play(name: str, port: str, folder: Path) -> "pexpect.spawn[bytes]":
    options = [f"-o{option}" for option in (*ALONE, f"UserKnownHostsFile={folder / 'known'}")]
    command = ["TERM=xterm-256color", "ssh", "-F", "/dev/null", *options, "-p", port]
    ssh = pexpect.spawn("env", [*command, f"{name}@127.0.0.1"], dimensions=(42, 140), timeout=120)
    ssh.expect_exact("You are a guest")
    ssh.send("\r")
    ssh.expect_exact("New match")
    ssh.send("\x1b[F\r")  # the last row
    ssh.expect_exact("Spectators")
    ssh.send("s")
    ssh.expect_exact("Turn 1")
    while ssh.expect_exact([f"Turn {TURNS}", pexpect.TIMEOUT], timeout=1):
        ssh.send("a\r")
    Thread(target=read_on, args=[ssh], daemon=True).start()
    return ssh


def read_on(ssh: "pexpect.spawn[bytes]") -> None:
    """An ssh whose output nobody reads stops answering, and the server takes its line for dead."""
    with suppress(pexpect.EOF, OSError, ValueError):
        while True:
            ssh.read_nonblocking(65536, timeout=None)


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        rig.serve("--bind=127.0.0.1", "--port=0", "--ssh=0", "--units=3", "--bots=2:easy")
        rig.wait(lambda: rig.events("note"))
        (port,) = re.findall(r"port (\d+)", str(rig.events("note")[0]["message"]))
        server = psutil.Process(rig.processes["server"].pid)
        before = server.memory_info().rss
        terminals = [play(f"Visitor{number}", port, Path(folder)) for number in range(count)]
        time.sleep(1)
        clients = [one for one in server.children() if VISITORS_CLIENT in one.cmdline()]
        if len(clients) < count:
            raise SystemExit(f"some visitors have left: {rig.events('note')}")
        sizes = [[one.memory_full_info() for one in (c, *c.children())] for c in clients]
        resident = mean(sum(one.rss for one in visitor) for visitor in sizes)
        proportional = mean(sum(one.pss for one in visitor) for visitor in sizes)
        print(
            f"{len(clients)} visitors on turn {TURNS}: each {resident / MB:.0f} MB resident, "
            f"{proportional / MB:.0f} MB proportional"
        )
        print(f"the server: from {before / MB:.0f} to {server.memory_info().rss / MB:.0f} MB")
        for terminal in terminals:
            terminal.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 8)
