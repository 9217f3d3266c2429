"""Connects the core to a bus, to its data folder, and to whatever starts its bots."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from datetime import datetime
from pathlib import Path

from brg_engine.errors import InputError
from brg_engine.types.views import Result
from brg_protocol import topics
from brg_protocol.address import Address
from brg_protocol.errors import LinkError
from brg_protocol.link import Link
from brg_protocol.replay import pack_replay
from brg_protocol.storage import write_atomically
from brg_server import notices
from brg_server.core.outputs import BotsWanted, MatchStarted, ReplayDue, Report, TurnResolved
from brg_server.core.server import Server
from brg_server.core.settings import Settings
from brg_server.data import DataFolder, open_data
from brg_server.dispatcher import Dispatcher
from brg_server.gene_pool import GenePool
from brg_server.recording import make_replay

Notify = Callable[[notices.Notice], None]
Launcher = Callable[[Address, str, BotsWanted], None]  # given the broker and the server's id


async def serve(
    settings: Settings,
    broker: AbstractAsyncContextManager[Address],
    folder: Path,
    notify: Notify,
    launch: Launcher,
    pool: GenePool,
    stop: asyncio.Event,
) -> None:
    """Serves until `stop` is set or, with `settings.once`, until the match is over."""
    async with broker as address:
        with open_data(folder) as data:
            await _Shell(settings, address, data, notify, launch, pool).run(stop)


class _Shell:
    def __init__(
        self,
        settings: Settings,
        address: Address,
        data: DataFolder,
        notify: Notify,
        launch: Launcher,
        pool: GenePool,
    ) -> None:
        self.server = Server(settings, data.key, lambda: f"{datetime.now():%Y%m%d-%H%M%S}")
        self.link = Link(address)
        self.data = data
        self.notify = notify
        self.launch = launch
        self.pool = pool
        self.server.directory.nursery.gauntlet = pool.read()
        self.dispatcher = Dispatcher(
            self.server, data.journal, self.act_on, self.complain, self.link.wake
        )
        self.replay_thread = ThreadPoolExecutor(1, "replays")
        self.saving: set[asyncio.Task[None]] = set()
        self.connections = 0

    async def run(self, stop: asyncio.Event) -> None:
        for match in self.data.journal.matches():
            try:
                self.server.directory.resume(self.data.journal.load(match), time.monotonic())
            except InputError as error:
                self.complain(f"match {match} stays in the journal, and is not resumed: {error}")
        running = asyncio.create_task(self.stay_connected())
        try:
            while not (stop.is_set() or self.server.directory.is_done or running.done()):
                await asyncio.sleep(0.05)
        finally:
            self.server.close()
            self.link.wake()
            await asyncio.sleep(0.1)  # for the last words to be stored and sent
            self.link.stop()
            await asyncio.wait([running])
            await self.dispatcher.drain(time.monotonic())
            await asyncio.gather(*self.saving)
            await self.dispatcher.drain(time.monotonic())
        await running

    async def stay_connected(self) -> None:
        """A broker that was never reached is an error. One that goes away is waited for."""
        failed_after = None
        while not self.link.stopped.is_set():
            try:
                await self.link.run(self.dispatcher, topics.new_client_id(), self.on_connect)
            except LinkError as error:
                if not self.connections:
                    raise LinkError(f"{error}; check --broker") from None
                if failed_after != self.connections:
                    failed_after = self.connections
                    self.complain(f"{error}; trying again")
                await self.link.pause(0.25)

    def on_connect(self) -> None:
        self.connections += 1
        if self.connections == 1:
            self.notify(notices.Listening(self.link.address.port, self.server.id))
            for room in self.server.rooms.values():
                if room.host and not room.is_over:
                    self.notify(notices.Resumed(room.table.id, room.host.match.turn))

    def complain(self, message: str) -> None:
        self.notify(notices.Trouble(message))

    def act_on(self, report: Report) -> None:
        match report:
            case MatchStarted():
                self.notify(notices.Started(*report))
            case TurnResolved():
                self.notify(notices.Turned(*report))
            case BotsWanted() if not self.link.stopped.is_set():
                self.launch(self.link.address, self.server.id, report)
            case ReplayDue():
                task = asyncio.create_task(self.save_replay(report))
                self.saving.add(task)
                task.add_done_callback(self.saving.discard)

    async def save_replay(self, due: ReplayDue) -> None:
        run, thread = asyncio.get_running_loop().run_in_executor, self.replay_thread
        replay = await run(thread, make_replay, due)
        packed = await run(thread, pack_replay, replay)
        path, saved = self.data.replay_path(due.name), None
        try:
            await run(thread, write_atomically, path, packed)
            saved = str(path)
        except OSError as error:
            self.complain(f"cannot save {path}: {error.strerror}")
        if replay.result and due.setup.gauntlet:
            await self.breed(due, replay.result)
        if replay.result is None:
            resumes = due.match in self.server.rooms
            self.server.directory.nursery.breeding.discard(due.match)
            self.notify(notices.Unfinished(due.match, replay.turns, saved, resumes))
        elif self.server.replay_made(due.match, packed, saved=saved is not None):
            self.notify(notices.Finished(due.match, replay.result.winner, replay.turns, saved))

    async def breed(self, due: ReplayDue, result: Result) -> None:
        """If the pool cannot be stored, the same generation is played again."""
        try:
            bred = await asyncio.to_thread(self.pool.breed, due.match, due.setup, due.seed, result)
            self.server.directory.nursery.gauntlet = bred
        except (InputError, OSError) as error:
            self.complain(f"cannot update the gene pool: {error}")
