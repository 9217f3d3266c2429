"""Connects the core to a bus, to its data folder, and to whatever starts its bots."""

import asyncio
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from pathlib import Path

from brg_engine.errors import InputError
from brg_engine.types.views import Result
from brg_protocol import topics
from brg_protocol.address import Address
from brg_protocol.errors import Forbidden, LinkError
from brg_protocol.link import Link
from brg_protocol.replay import pack_replay
from brg_protocol.storage import write_atomically
from brg_server import notices
from brg_server.core.outputs import (
    BotsWanted,
    MatchFailed,
    MatchStarted,
    ReplayDue,
    Report,
    TurnResolved,
)
from brg_server.core.server import Server
from brg_server.core.settings import Settings
from brg_server.data import DataFolder, open_data
from brg_server.dispatcher import Dispatcher
from brg_server.gene_pool import GenePool
from brg_server.probe import find_obstacle
from brg_server.recording import make_replay

Notify = Callable[[notices.Notice], None]
Launcher = Callable[[Address, str, BotsWanted], None]  # given the broker and the server's id

_LAST_WORDS = 2.0  # seconds for the players of a failed match to dial in and be told


async def serve(
    settings: Settings,
    broker: AbstractAsyncContextManager[Address],
    folder: Path,
    notify: Notify,
    launch: Launcher,
    pool: GenePool,
    stop: asyncio.Event,
    *,
    is_embedded: bool = False,
) -> None:
    """Serves until `stop` is set or, with `settings.once`, until the match is over.

    The embedded broker's access list is known, so no time is spent on trying it.
    """
    async with broker as address:
        with open_data(folder) as data:
            await _Shell(settings, address, data, notify, launch, pool, is_embedded).run(stop)


class _Shell:
    def __init__(
        self,
        settings: Settings,
        address: Address,
        data: DataFolder,
        notify: Notify,
        launch: Launcher,
        pool: GenePool,
        is_embedded: bool,
    ) -> None:
        self.server = Server(settings, data.key, lambda: f"{datetime.now():%Y%m%d-%H%M%S}")
        self.link = Link(address)
        self.data = data
        self.notify = notify
        self.launch = launch
        self.pool = pool
        self.is_embedded = is_embedded
        self.server.directory.nursery.gauntlet = pool.read()
        self.dispatcher = Dispatcher(
            self.server, data.journal, self.act_on, self.complain, self.link.wake
        )
        self.replay_thread = ThreadPoolExecutor(1, "replays")
        self.saving: set[asyncio.Task[None]] = set()
        self.connections = 0
        self.connected = asyncio.Event()
        self.held: list[notices.Notice] | None = []  # until `Listening`, which comes first

    async def run(self, stop: asyncio.Event) -> None:
        directory = self.server.directory
        self.resume()
        running = asyncio.create_task(self.stay_connected())
        checking = asyncio.create_task(self.check_reach())
        try:
            while not (
                stop.is_set() or running.done() or checking.done() or self.dispatcher.damage
            ):
                await asyncio.sleep(0.05)
                if directory.is_done:
                    await asyncio.sleep(_LAST_WORDS if directory.has_set_aside else 0)
                    break
        finally:
            checking.cancel()
            self.server.close()
            self.link.wake()
            await asyncio.sleep(0.1)  # for the last words to be stored and sent
            self.link.stop()
            await asyncio.wait([running, checking])
            await self.dispatcher.drain(time.monotonic())
            await asyncio.gather(*self.saving)
            await self.dispatcher.drain(time.monotonic())
            self.release_notices()
        await running
        if not checking.cancelled():
            await checking
        if self.dispatcher.damage:
            raise self.dispatcher.damage

    def resume(self) -> None:
        directory = self.server.directory
        for match in self.data.journal.matches():
            try:
                directory.resume(self.data.journal.load(match), time.monotonic())
            except InputError as error:  # this one must not keep --once from hosting for ever
                directory.shelve(match)
                self.tell(notices.SetAside(match))
                path = self.data.journal.path
                self.complain(
                    f"match {match} stays in the journal, and is not resumed: {error} ({path})"
                )
            except Exception as error:
                directory.set_aside(match, error)

    async def stay_connected(self) -> None:
        """A broker that was never reached is an error. One that goes away is waited for."""
        failed_after = None
        while not self.link.stopped.is_set():
            try:
                await self.link.run(self.dispatcher, topics.new_client_id(), self.on_connect)
            except LinkError as error:
                if not self.connections and isinstance(error, Forbidden):
                    raise LinkError(f"this server can hear nobody: {error}") from None
                if not self.connections:
                    raise LinkError(f"{error}; check --broker") from None
                if failed_after != self.connections:
                    failed_after = self.connections
                    self.complain(f"{error}; trying again")
                await self.link.pause(0.25)

    def on_connect(self) -> None:
        self.connections += 1
        self.connected.set()

    async def check_reach(self) -> None:
        """Tries each new connection's broker, which may have come back with another ACL."""
        broker = self.link.address
        while await self.connected.wait():
            self.connected.clear()
            found = None if self.is_embedded else await find_obstacle(self.server, broker)
            if self.connected.is_set():
                continue  # the broker dropped out meanwhile, so that showed nothing
            if found and found.is_certain and self.held is not None:
                raise LinkError(found.message)
            if found:
                self.complain(found.message)
                while not (self.server.has_clients or self.connected.is_set()):
                    await asyncio.sleep(0.05)
            if self.held is not None and not self.connected.is_set():
                self.say_listening()

    def say_listening(self) -> None:
        self.notify(notices.Listening(self.link.address.port, self.server.id))
        for room in self.server.rooms.values():
            if room.host and not room.is_over:
                self.notify(notices.Resumed(room.table.id, room.host.match.turn))
        self.release_notices()

    def release_notices(self) -> None:
        held, self.held = self.held or [], None
        for notice in held:
            self.notify(notice)

    def tell(self, notice: notices.Notice) -> None:
        if self.held is None:
            self.notify(notice)
        else:
            self.held.append(notice)

    def complain(self, message: str) -> None:
        self.notify(notices.Trouble(message))

    def act_on(self, report: Report) -> None:
        match report:
            case MatchStarted():
                self.tell(notices.Started(*report))
            case TurnResolved():
                self.tell(notices.Turned(*report))
            case MatchFailed():
                self.report_failure(report.match, "is set aside", report.error)
            case BotsWanted() if not self.link.stopped.is_set():
                self.launch(self.link.address, self.server.id, report)
            case ReplayDue():
                task = asyncio.create_task(self.file_match(report))
                self.saving.add(task)
                task.add_done_callback(self.saving.discard)

    async def file_match(self, due: ReplayDue) -> None:
        """A match stays in the journal, for the next start, until all of this has worked."""
        packed, path = await self.save_replay(due)
        bred = await self.breed(due, due.result) if due.result and due.setup.gauntlet else True
        is_news = self.server.replay_made(due.match, packed, saved=bred and path is not None)
        turns = (len(due.history) + 1) // 2
        if due.result is None:
            self.tell(notices.Unfinished(due.match, turns, path, due.match in self.server.rooms))
        elif is_news:
            self.tell(notices.Finished(due.match, due.result.winner, turns, path))

    async def save_replay(self, due: ReplayDue) -> tuple[bytes, str | None]:
        """The replay if it could be made, and its path if it could be saved."""
        run, thread = asyncio.get_running_loop().run_in_executor, self.replay_thread
        path, packed = self.data.replay_path(due.name), b""
        try:
            packed = await run(thread, pack_replay, await run(thread, make_replay, due))
            await run(thread, write_atomically, path, packed)
        except OSError as error:
            self.complain(f"cannot save {path}: {error.strerror}")
        except Exception as error:
            self.report_failure(due.match, "has no replay", error)
        else:
            return packed, str(path)
        return packed, None

    async def breed(self, due: ReplayDue, result: Result) -> bool:
        """If the pool cannot be updated, the same generation is played again."""
        try:
            bred = await asyncio.to_thread(self.pool.breed, due.match, due.setup, due.seed, result)
        except Exception as error:
            self.report_failure(due.match, "cannot update the gene pool", error)
            return False
        self.server.directory.nursery.gauntlet = bred
        return True

    def report_failure(self, match: str, outcome: str, error: Exception) -> None:
        cause = str(error)
        if not isinstance(error, InputError | OSError):  # a fault of ours, to be reported
            frame = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{error!r:.200} at {Path(frame.filename).name}:{frame.lineno}"
        message = f"match {match} {outcome} ({cause}); it stays in {self.data.journal.path}"
        self.notify(notices.Trouble(f"{message}, and the next start tries again", match))
        self.tell(notices.SetAside(match))
