"""A process pool whose workers never outlive their parent."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.util import Finalize

from brg_auto.outside.pipe import close_all


@contextmanager
def worker_pool(jobs: int) -> Iterator[Executor]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            close_all()
            os._exit(1)

    Finalize(None, close_all, exitpriority=0)  # a worker skips `atexit`
    threading.Thread(target=watch, daemon=True).start()
