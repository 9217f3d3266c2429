"""A scripted evening at a club: eight real clients in terminals, one of them over OpenSSH.

Run it as `python -m benchmarks.evening`. It needs the `test` extra and `ssh`. One player is idle,
one is late and one is kicked. There is a pause, a surrender, and a rematch on the host's own map,
and the server is killed twice. It exits with 0 if the standings then count each match once.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from benchmarks.rig import BRG, Rig
from brg_lab.verify import first_difference
from brg_maps.catalog import locate
from brg_protocol.replay import read_replay
from tests.ssh.visitors import new_key, openssh_flags
from tests.support.brokers import free_port
from tests.support.processes import Terminal

TEAMS = {"Ann": 1, "Bob": 1, "Cy": 1, "Ida": 1, "Dee": 2, "Kit": 2}
HOST, IDLE, KICKED, LATE, VISITOR = "Ann", "Ida", "Kit", "Lou", "Sam"
PASSWORD, OWN_MAP = "treads", "Back Yard"
CLOCK = 15  # seconds
PATIENCE = 90
DOWN, RIGHT = "\x1b[B", "\x1b[C"


class Evening:
    def __init__(self, rig: Rig, held: ExitStack) -> None:
        self.rig, self.held, self.folder = rig, held, rig.folder
        self.port, self.ssh_port, self.key = free_port(), free_port(), new_key()
        self.screens: dict[str, Terminal] = {}
        self.began = time.monotonic()

    def open_the_club(self) -> None:
        (maps := self.folder / "library" / "maps").mkdir(parents=True)
        text = locate("map", "hills").read_text()
        (maps / "yard.toml").write_text(re.sub(r'(?m)^name = ".*"', f'name = "{OWN_MAP}"', text))
        (config := self.folder / "club.toml").write_text(
            f'bind = "127.0.0.1"\nport = {self.port}\nssh = {self.ssh_port}\njson = true\n'
            f'data = "data"\nlibrary = "library"\npassword = "{PASSWORD}"\nrules = "blitz"\n'
            f'seats = 8\nteams = 2\nclock = {CLOCK}\nbots = ["2:easy"]\n'
        )
        self.rig.start("server", [*BRG, "serve", "--config", str(config)])
        self.logged("listening")

    def gather(self) -> None:
        for name, team in TEAMS.items():
            self.join(name, "--team", team)
            self.logged("joined", name=name)
        self.press_until(HOST, DOWN, "> Spectators")
        self.screens[HOST].press(RIGHT)  # so that the table waits for her
        self.come_by_ssh("Welcome, ", HOST)
        self.start(1)

    def start(self, number: int) -> None:
        for name in self.screens.keys() - {HOST}:
            self.see(name, "r Ready")
        self.screens[HOST].press("s")
        for name in self.screens.keys() - {HOST}:
            self.screens[name].press("r")
        self.logged("started", number)
        self.all_see("Turn 1")

    def first_match(self) -> None:
        self.play_until(lambda: self.events("left", name=IDLE, how="is idle"), apart_from=IDLE)
        self.tell(f"{IDLE} is idle, and a bot plays for her")
        self.say(HOST, "/pause")
        self.all_see("PAUSED")
        self.screens[IDLE].press("z")
        self.logged("joined", 2, name=IDLE)
        self.join(LATE)
        self.see(LATE, "bot's seat")
        self.screens[LATE].press("t")
        self.see(LATE, "PAUSED")
        self.tell(f"{IDLE} is back, and {LATE} has taken over the bot's seat")

        self.kill_the_server()
        self.come_by_ssh("your seat is waiting")
        self.see(VISITOR, "PAUSED")
        self.wait(lambda: self.doing() == dict.fromkeys(self.screens, "playing"))
        self.all_see("PAUSED")
        self.brg("admin", "kick", KICKED)
        self.see(KICKED, "admin has removed you")
        del self.screens[KICKED]
        self.say(HOST, "/resume")
        turns = len(self.events("turn"))
        self.play_until(lambda: len(self.events("turn")) > turns)
        self.tell(f"The match came back paused, {KICKED} is kicked, and play goes on")

        for name in ("Dee", LATE):
            self.say(name, "/surrender")
        self.logged("result", winner=1, stoppage="surrender")
        self.see(HOST, "VICTORY")
        self.all_see("Rematch")

    def rematch(self) -> None:
        guests = [name for name in self.screens if name != HOST]
        for name in guests:
            self.screens[name].press("r")
            self.see(name, "Still at the last result")
        self.see(LATE, HOST)
        self.screens[HOST].press("r")
        self.see(HOST, "Spectators")
        self.press_until(HOST, DOWN, "> Map")
        self.press_until(HOST, RIGHT, OWN_MAP)
        self.all_see(OWN_MAP)
        self.start(2)
        turns = len(self.events("turn"))
        self.play_until(lambda: len(self.events("turn")) > turns + 1)
        self.tell(f"The party is playing on {OWN_MAP}")
        for name in self.screens:
            self.say(name, "/draw")
        self.logged("result", stoppage="agreement")
        self.kill_the_server()  # with the match still in its journal
        time.sleep(3)

    def count(self) -> bool:
        """The latecomer's first match counts for nobody, and the kicked player's for him."""
        found = self.brg("standings")
        games = {row["name"]: row["games"] for row in found["standings"]}
        replays = [read_replay(path) for path in sorted(self.rig.data.glob("replays/*.brg"))]
        maps = [match["map"] for match in found["matches"]]
        print(f"Games: {games}\nMaps: {maps}")
        expected = dict.fromkeys((*TEAMS, VISITOR), 2) | {KICKED: 1, LATE: 1}
        is_verified = len(replays) == 2 and not any(map(first_difference, replays))
        return games == expected and maps == [OWN_MAP, "Rolling Hills"] and is_verified

    def join(self, name: str, *flags: object) -> None:
        home = f"BRG_HOME={self.folder / name}"
        place = (f"127.0.0.1:{self.port}", "--name", name, "--password", PASSWORD)
        self.screens[name] = self.held.enter_context(
            Terminal("env", home, *BRG, "join", *place, *flags)
        )

    def come_by_ssh(self, *screens: str) -> None:
        """After the password, Enter is pressed on each screen that shows one of these."""
        flags = openssh_flags(self.folder, self.ssh_port, self.key)
        ssh = self.held.enter_context(Terminal("ssh", *flags, f"{VISITOR}@127.0.0.1"))
        self.screens[VISITOR] = ssh
        for text, keys in (("assword", f"{PASSWORD}\r"), *((text, "\r") for text in screens)):
            self.see(VISITOR, text)
            ssh.press(keys)

    def kill_the_server(self) -> None:
        starts = len(self.events("listening"))
        self.rig.kill("server")
        self.rig.start("server")
        self.logged("listening", starts + 1)
        self.tell("The server was killed, and is back")

    def play_until(self, condition: Callable[[], object], apart_from: str = "") -> None:
        for _ in range(PATIENCE):
            for name in self.screens.keys() - {apart_from}:
                self.screens[name].press("\r")
            if self.wait(condition, 1.5):
                return
        raise SystemExit(f"play is stuck:\n{self.screens[HOST].text}")

    def press_until(self, name: str, key: str, text: str) -> None:
        for _ in range(40):
            if self.wait(lambda: text in self.screens[name].text, 0.7):
                return
            self.screens[name].press(key)
        raise SystemExit(f"{name} never came to {text!r}:\n{self.screens[name].text}")

    def say(self, name: str, line: str) -> None:
        self.screens[name].press("c")
        self.see(name, "Enter sends")
        self.screens[name].press(f"{line}\r")

    def see(self, name: str, text: str) -> None:
        if not self.wait(lambda: text in self.screens[name].text, PATIENCE):
            raise SystemExit(f"{name} does not see {text!r}:\n{self.screens[name].text}")

    def all_see(self, text: str) -> None:
        for name in self.screens:
            self.see(name, text)

    def logged(self, kind: str, times: int = 1, **fields: object) -> None:
        if not self.wait(lambda: len(self.events(kind, **fields)) >= times, PATIENCE):
            errors = (self.folder / "server.err").read_text()
            raise SystemExit(f"no {kind} {fields} after {self.rig.events()[-9:]}\n{errors}")

    def events(self, kind: str, **fields: object) -> list[dict[str, object]]:
        return [event for event in self.rig.events(kind) if fields.items() <= event.items()]

    def doing(self) -> dict[str, str]:
        return {each["name"]: each["doing"] for each in self.brg("admin", "who")["players"]}

    def brg(self, command: str, *arguments: str) -> dict[str, list[dict[str, str]]]:
        where = f"127.0.0.1:{self.port}"
        flags = ["--host", where, "--data", str(self.rig.data)]
        flags = flags if command == "admin" else [where, "--password", PASSWORD]
        line = ["env", f"BRG_HOME={self.folder / HOST}", *BRG, command, *arguments, *flags]
        return json.loads(subprocess.check_output([*line, "--json"]))

    def wait(self, condition: Callable[[], object], seconds: float = PATIENCE) -> bool:
        """Every terminal is read meanwhile, or its program would stop."""
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.1)
            for terminal in self.screens.values():
                terminal.read(0)
        return True

    def tell(self, news: str) -> None:
        print(f"{time.monotonic() - self.began:4.0f} s  {news}", flush=True)


def main() -> bool:
    with tempfile.TemporaryDirectory() as name, Rig(Path(name)) as rig, ExitStack() as held:
        evening = Evening(rig, held)
        evening.open_the_club()
        evening.gather()
        evening.first_match()
        evening.rematch()
        return evening.count()


if __name__ == "__main__":
    sys.exit(not main())
