"""Runs the compose file as docs/hosting/docker.md says to, and checks what that page promises.

Usage: python -m benchmarks.compose [TRIAL...] [--build-arg NAME=VALUE]. It needs Docker Compose,
git and OpenSSH. Each trial has its own copy of the checkout, its own project and its own volumes,
and publishes on loopback only.
"""

import argparse
import asyncio
import io
import json
import os
import secrets
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import urllib.request
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from brg_auto.auto import Auto
from brg_engine.types.views import View
from brg_lab.verify import first_difference
from brg_maps.catalog import load_blueprint, locate
from brg_protocol.address import Address
from brg_protocol.client.finder import find_server
from brg_protocol.client.session import Session, as_error
from brg_protocol.commands import Choose, Ready
from brg_protocol.messages import Hello, Roster, Sit, Start, Update
from brg_protocol.replay import read_replay
from tests.ssh.visitors import WELCOME, new_key, openssh_flags
from tests.support.brokers import free_port
from tests.support.processes import Terminal, brg_json

ROOT = Path(__file__).parents[1]
RELEASE = "36cfecf"  # 0.1.0
COMPOSE = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
PATIENCE = 240  # seconds
QUIET = 20  # seconds in which a restart that must not happen would have shown
RESTORE = "mkdir /data/server && tar -xzf - -C /data/server"
# The container's first process starts service.py, which starts the server.
CRASH = "child() { cat /proc/$1/task/$1/children; }; kill -9 $(child $(child 1))"


def check(holds: object, claim: str) -> None:
    print(f"  {'ok' if holds else 'FAILED'}: {claim}", flush=True)
    if not holds:
        raise AssertionError(claim)


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE):
        while not await asyncio.to_thread(condition):
            await asyncio.sleep(0.5)


class Stack:
    """A checkout, and the project that Compose runs from it."""

    def __init__(self, folder: Path, build_flags: list[str]) -> None:
        self.folder, self.checkout, self._build_flags = folder, folder / "checkout", build_flags
        self.address = Address("127.0.0.1", free_port())
        self._command = [*COMPOSE, "--project-name", f"brg-trial-{secrets.token_hex(3)}"]

    def check_out(self, commit: str | None = None) -> None:
        """Without a commit, the files as they are now."""
        shutil.rmtree(self.checkout, ignore_errors=True)
        if commit:
            archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extractall(self.checkout)
            return
        for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.checkout / name)

    def set(self, **settings: object) -> None:
        usual = {"bind": self.address.host, "port": self.address.port, "clock": 0}
        lines = (f"BRG_{key.upper()}={value}\n" for key, value in (usual | settings).items())
        (self.checkout / ".env").write_text("".join(lines))

    def call(self, *words: str, feed: bytes = b"", must: bool = True) -> bytes | None:
        """Compose's output, or None if it failed and need not have worked."""
        clean = {name: value for name, value in os.environ.items() if not name.startswith("BRG_")}
        command = [*self._command, *words]
        done = subprocess.run(
            command, input=feed, capture_output=True, cwd=self.checkout, env=clean
        )
        if done.returncode and must:
            raise AssertionError(f"{' '.join(words)}: {(done.stdout + done.stderr).decode()}")
        return None if done.returncode else done.stdout

    async def run(self, *words: str, feed: bytes = b"", must: bool = True) -> bytes | None:
        return await asyncio.to_thread(self.call, *words, feed=feed, must=must)

    async def build(self, *words: str) -> None:
        began = time.monotonic()
        await self.run("build", *self._build_flags, *words)
        print(f"  built in {time.monotonic() - began:.0f} s", flush=True)

    async def up(self) -> str:
        """Gives the server's id, once it is healthy."""
        await self.run("up", "--detach", "--wait")
        return (await find_server(self.address)).id

    def log(self, service: str = "server") -> str:
        return self.call("logs", "--no-log-prefix", service).decode()

    async def inside(self, *command: str, must: bool = True) -> bytes | None:
        return await self.run("exec", "-T", "server", *command, must=must)

    async def replays(self) -> dict[str, bytes]:
        """Those in the volume, by match."""
        archive = await self.inside("tar", "-cf", "-", "-C", "/data/server", "replays")
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            return {
                Path(f.name).stem[-8:]: files.extractfile(f).read() for f in files if f.isfile()
            }

    async def check_finished(self, match: str) -> None:
        await until(lambda: any(f"{match}: {how}" in self.log() for how in ("won", "a draw")))
        path = self.folder / f"{match}.brg"
        path.write_bytes((await self.replays())[match])
        replay = read_replay(path)
        holds = replay.result and not first_difference(replay)
        check(holds, f"match {match} is played to its end, and its replay verifies")


class Player:
    """Auto at a seat. It gives no orders from turn `halt` on."""

    def __init__(self, session: Session, halt: int | None) -> None:
        self.session, self._halt = session, halt
        self.roster: Roster | None = None
        self.view: View | None = None

    async def play(self) -> None:
        while True:
            match news := await self.session.next():
                case Roster():
                    self.roster = news
                case Start():
                    self.bot = Auto(news.briefing)
                case Update():
                    self.view = news.view
                    self._answer()
                case _ if error := as_error(news):
                    raise error

    def is_halted(self) -> bool:
        return bool(self.view and self._halt and self.view.turn >= self._halt)

    def go_on(self) -> None:
        self._halt = None
        self._answer()

    def _answer(self) -> None:
        if self.view.units and not (self.view.result or self.is_halted()):
            self.session.submit(self.view, self.bot.decide(self.view))


@asynccontextmanager
async def seated(
    stack: Stack, server: str, *names: str, halt: int | None = None, bot: bool = True
) -> AsyncIterator[list[Player]]:
    async with AsyncExitStack() as held:
        players, group = [], await held.enter_async_context(asyncio.TaskGroup())
        for name in names:
            hello = Hello(name, secrets.token_bytes(16), bot=bot)
            session = await held.enter_async_context(Session(stack.address, server, hello, Sit()))
            players.append(Player(session, halt))
            held.callback(group.create_task(players[-1].play()).cancel)
        await until(lambda: all(player.roster for player in players))
        yield players


@asynccontextmanager
async def in_mid_match(stack: Stack, server: str) -> AsyncIterator[str]:
    """Gives a match that waits at turn 2. On leaving, the same two clients play it out."""
    async with seated(stack, server, "Cy", "Di", halt=2) as players:
        await until(lambda: all(player.is_halted() for player in players))
        yield (match := players[0].roster.match)
        for player in players:
            player.go_on()
        await stack.check_finished(match)


async def play_one(stack: Stack, server: str) -> str:
    async with seated(stack, server, "Ada", "Bo") as players:
        await stack.check_finished(match := players[0].roster.match)
        return match


def standings(stack: Stack) -> dict[str, list[dict[str, object]]]:
    os.environ["BRG_HOME"] = str(stack.folder / "home")
    return brg_json("standings", stack.address)


async def recovery(stack: Stack) -> None:
    """A match, a kill, a crash, a backup and a drain."""
    stack.check_out()
    stack.set(rules="blitz", units=3)
    await stack.build()
    began = time.monotonic()
    server = await stack.up()
    print(f"  healthy in {time.monotonic() - began:.0f} s")
    invitation = f"no password. To play: brg join HOST:{stack.address.port}, where"
    check(invitation in stack.log(), "the invitation has the published port, and no address")
    check("Warning" not in stack.log("mosquitto"), "Mosquitto warns of nothing")
    await play_one(stack, server)

    async with in_mid_match(stack, server) as match:
        resumed = f"{match}: resumed at turn 2"
        await stack.run("kill", "server")
        await stack.up()
        check(stack.log().count(resumed) == 1, "after `kill server` and `up`, the match resumes")
        await stack.inside("sh", "-c", CRASH, must=False)
        await until(lambda: stack.log().count(resumed) == 2)
        check(True, "after SIGKILL inside the container, the server comes back by itself")
        await stack.run("kill", "mosquitto")
        await stack.up()

    before = standings(stack), await stack.replays()
    check([each["games"] for each in before[0]["standings"]] == [1] * 4, "each match counts once")
    async with in_mid_match(stack, server) as match:
        backup = await stack.inside("brg", "admin", "backup", "-")
        restore = ("--no-deps", "-T", "--entrypoint", "sh", "server", "-c", RESTORE)
        # Without --rm, under which Podman loses the exit status.
        refused = await stack.run("run", *restore, feed=backup, must=False) is None
        check(refused, "a backup is not restored over a server's data")
        await stack.run("down", "--volumes", "--remove-orphans")
        await stack.run("run", "--rm", *restore, feed=backup)
        check(await stack.up() == server, "restored into empty volumes, the server has its id")
        check((standings(stack), await stack.replays()) == before, "and its standings and replays")
        check(f"{match}: resumed at turn 2" in stack.log(), "and its unfinished match")
        await stack.inside("brg", "admin", "drain")

    await until(lambda: "has stopped" in stack.log())
    await asyncio.sleep(QUIET)
    check(stack.log().count("is listening") == 1, "a drained server is not brought back")
    await stack.run("restart", "server")
    await until(lambda: stack.log().count("is listening") == 2)
    check(await stack.up() == server, "`restart server` starts it again")


async def settings(stack: Stack) -> None:
    """Bad ones, the example's, the host's own files, and the profiles."""
    stack.check_out()
    folder, ssh, metrics = stack.checkout / "server" / "config", free_port(), free_port()
    stack.set(seats=0)
    await stack.build("server", "bots")
    check(
        await stack.run("up", "-d", "--wait", must=False) is None, "`up --wait` fails, at 0 seats"
    )
    await asyncio.sleep(QUIET)
    print(stack.log(), end="")
    check(stack.log().count("brg: ") == 1, "the bad setting gets one message")

    shutil.copy(ROOT / "examples" / "server.toml", folder)
    for kind, name in (("map", "Arena"), ("ruleset", "Blitz")):
        text = locate(kind, name.lower()).read_text().replace(f'"{name}"', f'"Our {kind}"')
        (folder / f"{kind}s" / "ours.toml").write_text(text)
    stack.set(seats=2, budget=1100, ssh=ssh, metrics=metrics, advertise="club.example:7")
    server = await stack.up()
    check("brg join club.example:7" in stack.log(), "BRG_ADVERTISE is in the invitation")
    with urllib.request.urlopen(f"http://127.0.0.1:{metrics}/metrics") as page:
        check(b"brg_tables" in page.read(), "the metrics are published")
    await asyncio.to_thread(visit_by_ssh, stack, ssh)

    await stack.run("--profile", "bots", "up", "--detach")
    for _ in range(2):
        await until(lambda: is_a_bot_waiting(stack))
        await play_the_bot(stack, server)
    rated = [each["games"] for each in standings(stack)["standings"] if each["name"] == "Normal"]
    check(rated == [2], "the bot comes back, and keeps its one place in the standings")
    maps = [each["map"] for each in standings(stack)["matches"]]
    check(len(set(maps)) == 2, f"the maps rotate: {maps}")

    (folder / "server.toml").write_text("clok = 5\n")
    await stack.run("exec", "-T", "server", "brg", "admin", "reload", must=False)
    check("old settings stay" in stack.log(), "a bad file is not reloaded")
    (folder / "server.toml").write_text('greeting = "Hello"\n')
    await stack.inside("brg", "admin", "reload")
    check("is in force" in stack.log(), "a good one is")


def is_a_bot_waiting(stack: Stack) -> bool:
    who = json.loads(stack.call("exec", "-T", "server", "brg", "admin", "who", "--json"))
    return any(each["bot"] and "lobby" in each["doing"] for each in who["players"])


async def play_the_bot(stack: Stack, server: str) -> None:
    async with seated(stack, server, "Eve", bot=False) as (eve,):
        await asyncio.sleep(5)
        roster = eve.roster
        check(len(roster.players) == 2 and not roster.begun, "a full table waits for its person")
        check(
            "Our map" in roster.maps and "Our ruleset" in roster.rulesets, "with the host's files"
        )
        options = (roster.options.rules, roster.options.units, roster.options.budget)
        check(options == ("Blitz", 2, 1100), "and the settings of both server.toml and .env")
        eve.session.command(Choose(blueprints=(load_blueprint("raider"),)))
        eve.session.command(Ready())
        await until(lambda: eve.view)
        await stack.check_finished(roster.match)


def visit_by_ssh(stack: Stack, port: int) -> None:
    flags = openssh_flags(stack.folder, port, new_key())
    with Terminal("ssh", *flags, "Flo@127.0.0.1") as terminal:
        terminal.wait_for(f"{WELCOME}Flo")
        terminal.press("\r")
        terminal.wait_for("New match")
        check(True, "OpenSSH reaches the game, and the server's list of matches")


async def upgrade(stack: Stack) -> None:
    """From release 0.1.0, with its own Dockerfile and compose file."""
    stack.check_out(RELEASE)
    stack.set(port=stack.address, advertise=stack.address)  # that file has no BRG_BIND
    await stack.build("--build-arg", "COMPILED=0")
    server = await stack.up()
    check(await stack.inside("brg", "admin", "--help", must=False) is None, "0.1.0 is running")
    finished = await play_one(stack, server)
    replay = (await stack.replays())[finished]
    async with in_mid_match(stack, server) as match:
        stack.check_out()
        stack.set()
        await stack.build()
        check(await stack.up() == server, "after the upgrade, the server has its id")
        check(await stack.inside("brg", "admin", "who"), "and takes the admin's commands")
        check(f"{match}: resumed at turn 2" in stack.log(), "the unfinished match resumes")
        check((await stack.replays())[finished] == replay, "the finished one's replay is the same")
    check("brg: " not in stack.log(), "the server complains of nothing")
    check(len(standings(stack)["matches"]) == 1, "the standings begin with the resumed match")


async def main() -> None:
    trials = {trial.__name__: trial for trial in (recovery, settings, upgrade)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=", ".join(trials))
    parser.add_argument("--build-arg", action="append", default=[], metavar="NAME=VALUE")
    given = parser.parse_args()
    if unknown := set(given.trials) - set(trials):
        parser.error(f"no trial is called {', '.join(unknown)}")
    for name in given.trials or trials:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            stack = Stack(Path(folder), [f"--build-arg={each}" for each in given.build_arg])
            try:
                await trials[name](stack)
            except Exception:
                print(stack.call("--profile", "*", "logs").decode(), file=sys.stderr)
                raise
            finally:
                stack.call(
                    "--profile", "*", "down", "--volumes", "--remove-orphans", "--rmi", "local"
                )


if __name__ == "__main__":
    asyncio.run(main())
