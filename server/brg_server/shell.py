"""Connects the core to a bus, to its data folder, and to whatever starts its bots."""

import asyncio
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from brg_engine.errors import InputError
from brg_protocol.address import Address
from brg_protocol.errors import Forbidden, LinkError
from brg_protocol.replay import pack_replay
from brg_protocol.storage import write_atomically
from brg_protocol.transport import topics
from brg_protocol.transport.link import Link
from brg_server.bus.endpoint import Endpoint
from brg_server.bus.probe import find_obstacle
from brg_server.core import notices, pacing
from brg_server.core.identity import token_key
from brg_server.core.outputs import Asked, BotsWanted, MatchFailed, MatchRecord, Notice, Report
from brg_server.core.server import Server
from brg_server.core.settings import Settings
from brg_server.core.table import State
from brg_server.desk import Desk
from brg_server.dispatcher import Dispatcher
from brg_server.storage.data import DataFolder, make_replay, open_data
from brg_server.storage.gene_pool import GenePool

Notify = Callable[[Notice], None]
Launcher = Callable[[Address, str, BotsWanted], None]  # given the broker and the server's id
# Opens what runs beside the server for as long as it serves, such as metrics and SSH.
Beside = Callable[[Desk, Address], AbstractAsyncContextManager[object]]

_LOAD_EVERY = 0.25  # seconds
_LAST_WORDS = 2.0  # seconds for the players of a failed match to dial in and be told


async def serve(
    settings: Settings,
    endpoint: Endpoint,
    folder: Path,
    pool: GenePool,
    notify: Notify,
    launch: Launcher,
    stop: asyncio.Event,
    beside: Beside = lambda desk, broker: nullcontext(),
) -> None:
    """Serves until `stop` is set, a drain is done or, with `settings.once`, the match is over."""
    async with endpoint.open() as address:
        with open_data(folder) as data:
            pool.read()
            server = Server(settings, data.key, _stamp, pool.generation)
            shell = _Shell(server, endpoint, Link(address), data, pool, notify, launch)
            async with beside(shell.desk, address):
                await shell.run(stop)


def _stamp() -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S}"


@dataclass
class _Shell:
    server: Server
    endpoint: Endpoint
    link: Link
    data: DataFolder
    pool: GenePool
    notify: Notify
    launch: Launcher

    def __post_init__(self) -> None:
        self.dispatcher = Dispatcher(
            self.server, self.data.journal, self.act_on, self.complain, self.link.wake
        )
        self.replay_thread = ThreadPoolExecutor(1, "replays")
        self.filing: set[asyncio.Task[None]] = set()
        self.connections = 0
        self.connected, self.listening = asyncio.Event(), asyncio.Event()
        self.held: list[Notice] | None = []  # until `Listening`, which comes first
        self.desk = Desk(self.server, self.data, self.tell, self.link.wake)

    async def run(self, stop: asyncio.Event) -> None:
        self.resume()
        running = asyncio.create_task(self.stay_connected())
        checking = asyncio.create_task(self.check_reach())
        advertising = asyncio.create_task(self.be_found())
        sweeping = asyncio.create_task(self.desk.sweep())
        watching = asyncio.create_task(self.watch_load())
        try:
            while not (
                stop.is_set() or running.done() or checking.done() or self.dispatcher.damage
            ):
                await asyncio.sleep(0.05)
                if self.server.is_done:
                    await asyncio.sleep(_LAST_WORDS if self.server.set_aside else 0)
                    break
        finally:
            checking.cancel()
            advertising.cancel()
            sweeping.cancel()
            watching.cancel()
            self.server.close()
            self.link.wake()
            await asyncio.sleep(0.1)  # for the last words to be stored and sent
            self.link.stop()
            await asyncio.wait([running, checking])
            await self.dispatcher.drain(time.monotonic())
            await asyncio.gather(*self.filing)
            await self.dispatcher.drain(time.monotonic())
            self.release_notices()
            await asyncio.gather(advertising, return_exceptions=True)
        await running
        if not checking.cancelled():
            await checking
        if self.dispatcher.damage:
            raise self.dispatcher.damage

    def resume(self) -> None:
        for match in self.data.journal.matches():
            try:
                self.server.resume(self.data.journal.load(match), time.monotonic())
            except InputError as error:  # this one must not keep --once from hosting for ever
                self.server.shelve(match)
                self.tell(notices.SetAside(match))
                path = self.data.journal.path
                self.complain(
                    f"match {match} stays in the journal, and is not resumed: {error} ({path})"
                )
            except Exception as error:
                self.server.fail(match, error)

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

    async def watch_load(self) -> None:
        while True:
            began, worked = time.monotonic(), self.link.worked
            await asyncio.sleep(_LOAD_EVERY)
            load = (self.link.worked - worked) / (time.monotonic() - began)
            pacing.adjust(self.server.shared, load)

    def on_connect(self) -> None:
        self.connections += 1
        self.connected.set()

    async def check_reach(self) -> None:
        """Tries each new connection's broker, unless it is embedded: its ACL may have changed."""
        broker = self.link.address
        while await self.connected.wait():
            self.connected.clear()
            found = await find_obstacle(self.server, broker) if self.endpoint.broker else None
            if self.connected.is_set():
                continue  # the broker dropped out meanwhile, so that showed nothing
            if found and found.is_certain and self.held is not None:
                raise LinkError(found.message)
            if found:
                self.complain(found.message)
                while not (self.server.gate.has_clients or self.connected.is_set()):
                    await asyncio.sleep(0.05)
            if self.held is not None and not self.connected.is_set():
                self.say_listening()

    def say_listening(self) -> None:
        self.notify(notices.Listening(self.link.address.port, self.server.id))
        for table in self.server.tables.values():
            if table.state is State.RUNNING:
                self.notify(notices.Resumed(table.id, table.play.match.turn))
        self.release_notices()
        self.listening.set()

    async def be_found(self) -> None:
        await self.listening.wait()
        name, port = self.server.settings.name, self.link.address.port
        try:
            await self.endpoint.be_found(name, self.server.id, port)
        except OSError as error:
            self.complain(
                f"players must type the address, since discovery failed: {error.strerror}"
            )

    def release_notices(self) -> None:
        held, self.held = self.held or [], None
        for notice in held:
            self.notify(notice)

    def tell(self, notice: Notice) -> None:
        if self.held is None:
            self.notify(notice)
        else:
            self.held.append(notice)

    def complain(self, message: str) -> None:
        self.notify(notices.Trouble(message))

    def act_on(self, report: Report) -> None:
        match report:
            case Notice():
                self.tell(report)
            case MatchFailed():
                self.report_failure(report.match, "is set aside", report.error)
            case BotsWanted() if not self.link.stopped.is_set():
                for ticket in report.tickets:
                    self.server.gate.guesses.trust(token_key(ticket))
                self.launch(self.link.address, self.server.id, report)
            case Asked():
                self.desk.take(report)
            case MatchRecord():
                task = asyncio.create_task(self.file_match(report))
                self.filing.add(task)
                task.add_done_callback(self.filing.discard)

    async def file_match(self, record: MatchRecord) -> None:
        """Feeds all that outlasts a match. It stays in the journal until all of this has worked."""
        match, result = record.match, record.result
        packed, path = await self.save_replay(record)
        saved = path is not None
        try:
            await asyncio.to_thread(self.pool.breed, record)
        except Exception as error:  # and the same generation is played again
            self.report_failure(match, "cannot update the gene pool", error)
            saved = False
        try:
            run, ended = asyncio.get_running_loop().run_in_executor, int(time.time())
            await run(self.replay_thread, self.data.history.add, record, ended)
        except Exception as error:
            self.report_failure(match, "cannot be added to the standings", error)
            saved = False
        self.desk.forget_standings()
        is_news = self.server.filed(record, packed, saved=saved)
        if result is None:
            self.tell(notices.Unfinished(match, record.turns, path, not record.is_abandoned))
        elif is_news:
            self.tell(notices.Finished(match, result.winner, record.turns, path, result.stoppage))

    async def save_replay(self, record: MatchRecord) -> tuple[bytes, str | None]:
        """The replay if it could be made, and its path if it could be saved."""
        run, thread = asyncio.get_running_loop().run_in_executor, self.replay_thread
        path, packed = self.data.replay_path(record.name), b""
        try:
            packed = await run(thread, pack_replay, await run(thread, make_replay, record))
            await run(thread, write_atomically, path, packed)
        except OSError as error:
            self.complain(f"cannot save {path}: {error.strerror}")
        except Exception as error:
            self.report_failure(record.match, "has no replay", error)
        else:
            return packed, str(path)
        return packed, None

    def report_failure(self, match: str, outcome: str, error: Exception) -> None:
        cause = str(error)
        if not isinstance(error, InputError | OSError):  # a fault of ours, to be reported
            frame = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{error!r:.200} at {Path(frame.filename).name}:{frame.lineno}"
        message = f"match {match} {outcome} ({cause}); it stays in {self.data.journal.path}"
        self.notify(notices.Trouble(f"{message}, and the next start tries again", match))
        self.tell(notices.SetAside(match))
