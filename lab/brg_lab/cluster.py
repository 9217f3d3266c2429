"""A Dask cluster as an Executor. Dask itself gives a dead worker's tasks to another."""

import asyncio
import logging
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from typing import Any

from brg_engine.errors import InputError
from brg_lab.extras import require
from brg_protocol.errors import LinkError

_CONNECT = 5  # seconds
_ONE_AT_A_TIME = threading.Lock()


class _Cluster(Executor):
    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._executor.submit(_run, _release(), fn, *args)


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Also gives the number of workers. Raises InputError or LinkError."""
    require("cluster")
    from distributed import Client, KilledWorker
    from distributed.versions import VersionMismatchWarning

    warnings.simplefilter("ignore", VersionMismatchWarning)  # a table; `_check_dask` gives a line
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        _check_scheduler(address.strip() or "?")
        client = Client(address.strip() or "?", timeout=_CONNECT, set_as_default=False)
    except (ValueError, ImportError):
        raise InputError(f"{address!r:.60} is not a scheduler's address; use HOST:PORT") from None
    except OSError:
        raise LinkError(f"no Dask scheduler answers at {address:.60}; check --scheduler") from None
    try:
        if not client.nthreads():
            print(f"Waiting for a worker to join {address}", file=sys.stderr)
            client.wait_for_workers(1)
        _check_workers(client)
        yield _Cluster(client.get_executor(pure=False)), len(client.nthreads())
    except KilledWorker:
        raise LinkError("the cluster's workers keep dying; see their logs") from None
    except (CancelledError, OSError, RuntimeError):
        if client.status == "running":
            raise
        raise LinkError(f"lost the scheduler at {address:.60}; start it again") from None
    finally:
        client.close(timeout=_CONNECT)


@cache
def _release() -> str:
    return version("battlerange")


def _check_scheduler(address: str) -> None:
    """Asks before a Client is made, because making one is what fails between two versions."""
    from distributed.core import rpc

    async def ask() -> Any:
        async with rpc(address, timeout=_CONNECT) as scheduler:
            return await asyncio.wait_for(scheduler.versions(), 2 * _CONNECT)

    _check_dask(f"the scheduler at {address:.60}", asyncio.run(ask()))


def _check_dask(who: str, versions: Any) -> None:
    if (found := versions["packages"]["distributed"]) != (own := version("distributed")):
        raise LinkError(f"{who} has Dask {found}, and this machine has {own}; install one on both")


def _check_workers(client: Any) -> None:
    for worker, versions in client.get_versions()["workers"].items():
        _check_dask(f"the worker at {worker}", versions)
    for worker, found in client.run(version, "battlerange", on_error="return").items():
        if isinstance(found, ImportError):
            raise LinkError(f"the worker at {worker} does not have Battle Range; install it there")


def _run(wanted: str, task: Callable[..., Any], *args: Any) -> Any:
    """Games in one process share their users' bots' children, so a worker's threads take turns."""
    if (found := _release()) != wanted:
        raise LinkError(f"a worker has Battle Range {found}; install {wanted} there")
    with _ONE_AT_A_TIME:
        return task(*args)
