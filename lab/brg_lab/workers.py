"""Where games are played: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
)
from concurrent.futures import wait as wait_for
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.util import Finalize
from typing import TypeVar

from brg_auto.outside.pipe import close_all, starting
from brg_engine.errors import InputWarning
from brg_protocol.errors import LinkError

A = TypeVar("A")
T = TypeVar("T")

_MOST_DEATHS = 3  # in a row, with no result between them
_MOST_ON_WINDOWS = 61  # workers, beyond which ProcessPoolExecutor refuses
_AHEAD = 4096  # tasks handed out before their results are wanted


class Workers:
    """Runs tasks on an Executor, which it builds again when a worker dies. None is this process."""

    def __init__(
        self, build: Callable[[], Executor] | None = None, size: int = 1, *, remote: bool = False
    ) -> None:
        self.size = size
        self.remote = remote
        self._build = build
        self._executor: Executor | None = None

    def map(self, task: Callable[[A], T], jobs: Iterable[A]) -> Iterator[T]:
        """The results, in order. A task must give the same one if it is run again."""
        if self._build is None:
            yield from map(task, jobs)
            return
        waiting, deaths = deque(jobs), 0
        running: deque[Future[T]] = deque()  # for the first of those waiting
        while waiting:
            try:
                self._executor = self._executor or self._build()
                while len(running) < min(len(waiting), _AHEAD):
                    running.append(self._executor.submit(task, waiting[len(running)]))
                result = running[0].result()
            except BrokenExecutor as error:
                deaths = self._discard_pool(error, deaths + 1)
                running.clear()
                continue
            deaths = 0
            waiting.popleft()
            running.popleft()
            yield result

    def as_they_come(self, task: Callable[[A], T], jobs: Iterable[A]) -> Iterator[tuple[A, T]]:
        """Each job with its result, so that no slow one holds up the rest."""
        if self._build is None:
            yield from ((job, task(job)) for job in jobs)
            return
        waiting, deaths = deque(jobs), 0
        running: dict[Future[T], A] = {}
        while waiting or running:
            try:
                self._executor = self._executor or self._build()
                while waiting and len(running) < 4 * self.size:
                    running[self._executor.submit(task, waiting[0])] = waiting[0]
                    waiting.popleft()
                future = wait_for(running, return_when=FIRST_COMPLETED).done.pop()
                result = future.result()
            except BrokenExecutor as error:
                deaths = self._discard_pool(error, deaths + 1)
                waiting.extendleft(running.values())
                running.clear()
                continue
            deaths = 0
            yield running.pop(future), result

    def _discard_pool(self, error: BrokenExecutor, deaths: int) -> int:
        if deaths > _MOST_DEATHS:
            raise LinkError(f"the workers keep dying ({error})") from None
        self.close()
        return deaths

    def close(self) -> None:
        executor, self._executor = self._executor, None
        if executor:
            executor.shutdown(cancel_futures=True)


@contextmanager
def workers(jobs: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """By default, a process for each core. None of them outlives this one."""
    if scheduler is not None:
        from brg_lab.cluster import cluster

        with cluster(scheduler) as (executor, size):
            yield Workers(lambda: executor, size, remote=True)
        return
    size, context = pool_size(jobs, sys.platform), multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    pool = partial(ProcessPoolExecutor, size, context, partial(_follow_parent, lifeline))
    with lifeline, held, closing(Workers(pool if size > 1 else None, size)) as local:
        try:
            yield local
        except BaseException:
            held.close()  # or closing the pool would wait for games that nobody wants
            raise


def pool_size(jobs: int | None, platform: str) -> int:
    size = jobs or os.cpu_count() or 1
    return min(size, _MOST_ON_WINDOWS) if platform == "win32" else size


def _follow_parent(lifeline: Connection) -> None:
    """The worker ends its bots and leaves when the parent lets go of the lifeline, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # and so is the terminal's closing

    warnings.simplefilter("ignore", InputWarning)  # the parent has given it

    def leave() -> None:
        with starting:
            close_all()
            os._exit(1)

    def watch() -> None:
        wait([lifeline])
        leave()

    # A pool sends this to every worker as soon as one has left.
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=leave).start())
    Finalize(None, close_all, exitpriority=0)  # a worker skips `atexit`
    threading.Thread(target=watch, daemon=True).start()
