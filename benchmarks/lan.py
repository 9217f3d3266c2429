"""Discovery, packet loss and a partition, between two network namespaces that it makes itself.

It needs Linux, root, iproute2 and nftables. Nothing leaves the namespaces.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.audit import report
from benchmarks.rig import BRG, Rig
from tests.support.brokers import START

HOST, GUEST = (f"brg-{role}-{os.getpid()}" for role in ("host", "guest"))
HOST_IP, GUEST_IP = "10.99.0.1", "10.99.0.2"


def inside(namespace: str) -> list[str]:
    return ["ip", "netns", "exec", namespace]


@contextmanager
def two_machines() -> Iterator[None]:
    def ip(words: str) -> None:
        subprocess.run(["ip", *words.split()], check=True)

    ip(f"netns add {HOST}")
    ip(f"netns add {GUEST}")
    try:
        machines = ((HOST, HOST_IP), (GUEST, GUEST_IP))
        for namespace, address in machines:
            # Both have Docker's address, and each is on a VPN of its own with the same numbers.
            for name, own in (
                ("docker0", "172.17.0.1/16"),
                ("office", f"10.8.0.1{address[-1]}/24"),
            ):
                ip(f"-n {namespace} link add {name} type veth peer name {name}-end")
                ip(f"-n {namespace} address add {own} dev {name}")
                ip(f"-n {namespace} link set {name} up")
                ip(f"-n {namespace} link set {name}-end up")
        ip(f"-n {HOST} link add lan type veth peer name lan netns {GUEST}")
        for namespace, address in machines:
            ip(f"-n {namespace} address add {address}/24 dev lan")
            ip(f"-n {namespace} link set lan up")
            ip(f"-n {namespace} link set lo up")
            ip(f"-n {namespace} route add default dev lan")
        yield
    finally:
        ip(f"netns delete {HOST}")
        ip(f"netns delete {GUEST}")


def lose(percent: int) -> None:
    """Drops this share of the packets that arrive, at both ends."""
    share = ">= 0" if percent == 100 else f"< {percent}"
    rules = f"""flush ruleset
    table inet faults {{ chain input {{
        type filter hook input priority 0
        iifname lan numgen random mod 100 {share} counter drop
    }}; }}
    """
    for namespace in (HOST, GUEST):
        subprocess.run([*inside(namespace), "nft", "-f", "-"], input=rules, text=True, check=True)


def discover() -> list[dict[str, str]]:
    found = subprocess.check_output([*inside(GUEST), *BRG, "join", "--json"], text=True)
    return [json.loads(line) for line in found.splitlines()]


def play_through_faults(folder: Path) -> bool:
    with Rig(folder) as rig:
        rig.serve("--bind", HOST_IP, "--name", "Den", "--units", 2, inside=inside(HOST))
        games = discover()
        print(f"Discovered: {games}")
        lose(10)
        rig.witness("Ash", f"{HOST_IP}", inside(HOST))
        rig.witness("Birch", games[0]["address"], inside(GUEST))
        rig.wait(lambda: len(rig.events("turn")) >= 3)
        lose(100)
        time.sleep(20)
        lose(10)
        healed, turns = time.monotonic(), len(rig.events("turn"))
        rig.wait(lambda: len(rig.events("turn")) > turns)
        print(
            f"With 10% loss, a turn came {time.monotonic() - healed:.1f} s after a 20 s partition"
        )
        return report(rig.finish(600)) and games[0]["name"] == "Den"


def discover_among_bridges(folder: Path, times: int = 10) -> bool:
    with Rig(folder) as rig:
        rig.start("server", [*inside(HOST), *BRG, "serve", "--data", str(folder / "data")])
        rig.wait((folder / "server.out").read_text)
        invitation = (folder / "server.out").read_text().split()[-1]
        offered = Counter(game["address"] for _ in range(times) for game in discover())
    print(f"Among bridges, the invitation names {invitation}, and discovery {dict(offered)}")
    return offered == {invitation: times} and invitation == f"{HOST_IP}:1883"


def discover_through_a_beacon(folder: Path) -> bool:
    """As the compose file's `lan` profile does it: Mosquitto, a server that is silent, a beacon."""
    lose(0)
    with Rig(folder) as rig:
        settings = [f"SECRETS={folder}", "LISTENER=1883", "BROKER_USER=root", "SERVER_USER=root"]
        rig.start("mosquitto", [*inside(HOST), "env", *settings, "sh", str(START)])
        time.sleep(1)
        login = (
            "--broker",
            "mqtt://server@127.0.0.1",
            "--broker-password-file",
            folder / "server.password",
        )
        rig.serve("--bind", "127.0.0.1", "--name", "Dock", *login, inside=inside(HOST))
        before = discover()
        rig.start("beacon", [*inside(HOST), *BRG, "beacon"])
        rig.wait((folder / "beacon.out").read_text)
        games = discover()
    print(f"Without a beacon: {before}. With one: {games}")
    return not before and games[0]["address"] == f"{HOST_IP}:1883"


if __name__ == "__main__":
    trials = (discover_among_bridges, play_through_faults, discover_through_a_beacon)
    with two_machines(), tempfile.TemporaryDirectory() as folder:
        passed = [trial(Path(tempfile.mkdtemp(dir=folder))) for trial in trials]
    sys.exit(not all(passed))
