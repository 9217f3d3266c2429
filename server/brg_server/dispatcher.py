"""Stands between the core and the bus, and lets nothing out before its records are on disk."""

import asyncio
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from brg_protocol.transport.topics import Packet
from brg_server.core.outputs import Batch, Report
from brg_server.core.server import Server
from brg_server.storage.journal import Damaged, Journal, StorageError

_RETRY = 1.0  # seconds


class Dispatcher:
    """While one batch is committed the next gathers, so a busy server commits in groups."""

    def __init__(
        self,
        server: Server,
        journal: Journal,
        report: Callable[[Report], None],
        complain: Callable[[str], None],
        wake: Callable[[], None],
    ) -> None:
        self.damage: Damaged | None = None  # once found, nothing more is stored
        self._server = server
        self._journal = journal
        self._report = report
        self._complain = complain
        self._wake = wake
        self._thread = ThreadPoolExecutor(1, "journal")
        self._waiting = Batch()
        self._committing: tuple[Batch, asyncio.Future[None]] | None = None
        self._retry_at = 0.0

    def subscriptions(self) -> list[str]:
        return self._server.subscriptions()

    def receive(self, packet: Packet, now: float) -> None:
        self._server.receive(packet, now)

    def poll(self, now: float) -> list[Packet]:
        packets = self._collect(now)
        new = self._server.poll(now)
        if self._server.paused:  # a paused server only refuses, which needs nothing stored
            packets, new.packets = packets + new.packets, []
        self._waiting.extend(new)
        if self._committing or now < self._retry_at:
            return packets
        batch = self._waiting.take()
        if not batch.records:
            return packets + self._release(batch)
        loop = asyncio.get_running_loop()
        commit = loop.run_in_executor(self._thread, self._journal.commit, batch.records)
        commit.add_done_callback(lambda _: self._wake())
        self._committing = (batch, commit)
        return packets

    async def drain(self, now: float) -> None:
        """Stores what is left, if it can."""
        self.poll(now)
        while self._committing:
            await asyncio.wait([self._committing[1]])
            self.poll(now)

    def _collect(self, now: float) -> list[Packet]:
        if self._committing is None or not self._committing[1].done():
            return []
        (batch, commit), self._committing = self._committing, None
        try:
            commit.result()
        except StorageError as error:
            self._pause(batch, error, now)
            return []
        except Damaged as error:
            self.damage, self._retry_at = error, math.inf
            self._waiting.extend(self._server.poll(now))  # none of it may leave
            self._server.paused = "the server cannot save, since its journal is damaged"
            return []
        if self._server.paused:
            self._server.paused = None
            self._complain("the journal can be written again, and play goes on")
        return self._release(batch)

    def _pause(self, failed: Batch, error: StorageError, now: float) -> None:
        """The records are kept to try again. The packets are dropped: clients ask again."""
        failed.extend(self._waiting)
        if not self._server.paused:
            self._complain(f"cannot write {self._journal.path}: {error}; play is paused")
            failed.extend(self._server.poll(now))
        self._server.paused = f"the server cannot save ({error}), so play is paused until it can"
        self._waiting, self._retry_at = Batch(failed.records, [], failed.reports), now + _RETRY

    def _release(self, batch: Batch) -> list[Packet]:
        for report in batch.reports:
            self._report(report)
        return batch.packets
