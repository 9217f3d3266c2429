"""A server and some witnesses as real processes, any of which can be killed and started again."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import brg_maps
from benchmarks.audit import audit, filed

BRG = (sys.executable, "-m", "battlerange")


def altered_rules(folder: Path, stock: str, **changes: object) -> Path:
    """A copy of a stock ruleset, with other values for these keys."""
    text = (Path(brg_maps.__file__).parent / "stock" / "rulesets" / f"{stock}.toml").read_text()
    for key, value in changes.items():
        text = re.sub(rf"(?m)^{key} = \S+", f"{key} = {value}", text)
    path = folder / "rules.toml"
    path.write_text(text)
    return path


class Rig:
    def __init__(self, folder: Path, data: Path | None = None) -> None:
        self.folder = folder
        self.data = data or folder / "data"
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        self._commands: dict[str, list[str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in self.processes:
            self.kill(name)

    def serve(self, *flags: object, inside: Sequence[str] = ()) -> None:
        """No clock and no stand-ins, so that every order in a replay is a witness's own."""
        fixed = ("--data", self.data, "--json", "--clock", 0, "--grace", 0)
        self.start("server", [*inside, *BRG, "serve", *map(str, (*fixed, *flags))])
        self.wait(lambda: any(event["event"] == "listening" for event in self.events()))

    def witness(
        self, name: str, address: str, inside: Sequence[str] = (), role: str = "bot"
    ) -> None:
        log = str(self.folder / f"{name}.log")
        program = (sys.executable, "-m", "benchmarks.witness")
        self.start(name, [*inside, *program, address, name, log, role])

    def start(self, name: str, command: list[str] | None = None) -> None:
        self._commands[name] = command or self._commands[name]
        environment = os.environ | {"BRG_HOME": str(self.folder / "home")}
        with (
            (self.folder / f"{name}.out").open("ab") as out,
            (self.folder / f"{name}.err").open("ab") as err,
        ):
            self.processes[name] = subprocess.Popen(
                self._commands[name], stdout=out, stderr=err, env=environment
            )

    def kill(self, name: str) -> None:
        self.processes[name].kill()
        self.processes[name].wait()

    def events(self, kind: str | None = None) -> list[dict[str, object]]:
        lines = (self.folder / "server.out").read_text().split("\n")[:-1]
        return [event for event in map(json.loads, lines) if kind in (None, event["event"])]

    def progress(self) -> int:
        """Grows whenever a witness sees or does anything."""
        return sum(log.stat().st_size for log in self.folder.glob("*.log"))

    def wait(self, condition: Callable[[], object], seconds: float = 120) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            ended = [name for name, process in self.processes.items() if process.poll() is not None]
            if ended or time.monotonic() > deadline:
                errors = "".join(path.read_text()[-2000:] for path in self.folder.glob("*.err"))
                raise SystemExit(f"stuck; ended by themselves: {ended}\n{errors}")
            time.sleep(0.02)

    def finish(self, seconds: float = 120) -> dict[str, int]:
        """Lets every match so far end, and audits those. The ones that begin meanwhile are cut."""
        logs = list(self.folder.glob("*.log"))
        begun = {json.loads(line)[1] for log in logs for line in log.read_text().split("\n")[:-1]}
        self.wait(lambda: begun <= filed(self.data).keys(), seconds)
        self.__exit__()
        for log in logs:
            kept = [
                line for line in log.read_text().split("\n")[:-1] if json.loads(line)[1] in begun
            ]
            log.write_text("\n".join(kept))
        return audit(logs, self.data, self.events())
