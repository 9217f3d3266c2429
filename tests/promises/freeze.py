"""Writes down what a release offers: `python -m tests.promises.freeze`, once, when it is made."""

import json
import tempfile
from pathlib import Path

import battlerange
from tests.promises import surface
from tests.promises.outputs import OUTPUTS

RELEASES = Path(__file__).parent / "releases"
PARTS = {"python": surface.python_api, "commands": surface.commands, "wire": surface.wire}


def main():
    folder = RELEASES / battlerange.__version__
    folder.mkdir(parents=True)  # a release's record is never written again
    described = {name: describe() for name, describe in PARTS.items()}
    for name, run in OUTPUTS.items():
        with tempfile.TemporaryDirectory() as scratch:
            described[f"json-{name}"] = surface.json_keys(name, run(Path(scratch)))
    for name, things in described.items():
        lines = (f"{json.dumps(thing)}: {json.dumps(entry)}" for thing, entry in things.items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
