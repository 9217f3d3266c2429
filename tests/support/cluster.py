"""A real Dask scheduler and workers, on loopback."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

from tests.support.processes import PATIENCE


@contextmanager
def dask_cluster(folder):
    """The scheduler's address, and the two workers. They run in a folder of their own."""
    folder.mkdir()
    with ExitStack() as stack:

        def start(role, *flags):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *flags]
            command += ["--scheduler-file=scheduler.json", "--host=127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address=127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=log))
            stack.callback(process.kill)
            return process

        log = stack.enter_context((folder / "log").open("w"))
        start("scheduler", "--port=0")
        workers = [start("worker", "--no-nanny", "--nthreads=2") for _ in range(2)]
        deadline = time.monotonic() + PATIENCE
        while (folder / "log").read_text().count("Registered to") < 2:
            assert time.monotonic() < deadline, (folder / "log").read_text()
            time.sleep(0.05)
        yield json.loads((folder / "scheduler.json").read_text())["address"], workers
