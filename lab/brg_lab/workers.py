"""Where games are played: in this process, on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing.util import Finalize
from typing import TypeVar

from brg_auto.outside.pipe import close_all
from brg_protocol.errors import LinkError

A = TypeVar("A")
T = TypeVar("T")

_MOST_DEATHS = 3  # in a row, with no result between them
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
                if (deaths := deaths + 1) > _MOST_DEATHS:
                    raise LinkError(f"the workers keep dying ({error})") from None
                self.close()
                running.clear()
                continue
            deaths = 0
            waiting.popleft()
            running.popleft()
            yield result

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
    size = jobs or os.cpu_count() or 1
    pool = partial(ProcessPoolExecutor, size, multiprocessing.get_context("spawn"), _follow_parent)
    with closing(Workers(pool if size > 1 else None, size)) as local:
        yield local


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            close_all()
            os._exit(1)

    Finalize(None, close_all, exitpriority=0)  # a worker skips `atexit`
    threading.Thread(target=watch, daemon=True).start()
