"""Runs a server in this process: its broker, its bots, its place on the LAN, and what it prints."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from battlerange.commands.auto import BROKER, TICKETS
from battlerange.invitation import invitation
from battlerange.lifetime import Children, on_shutdown
from battlerange.output import complain, say, say_json
from brg_lab.screening import screen_for
from brg_protocol.address import Address
from brg_server import notices, shell
from brg_server.core.outputs import BotsWanted
from brg_server.core.settings import MAX_BOT_PROCESSES, Settings
from brg_server.gene_pool import GenePool

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass
class Host:
    settings: Settings
    folder: Path
    gene_pool: Path
    bind: str
    port: int
    broker: Address | None  # None for an embedded one
    advertise: Address | None
    json: bool
    child: bool
    has_failed: bool = False  # a replay was lost, or the one match of --once failed

    async def run(self) -> None:
        stop = asyncio.Event()
        on_shutdown(stop.set, child=self.child)
        self._listening: asyncio.Future[notices.Listening] = asyncio.Future()
        with Children() as self._children:
            chores = [asyncio.create_task(chore) for chore in (self._be_found(), self._reap())]
            try:
                pool = GenePool(self.gene_pool, screen_for)
                await shell.serve(
                    self.settings,
                    self._bus(),
                    self.folder,
                    self._notify,
                    self._launch,
                    pool,
                    stop,
                    is_embedded=self.broker is None,
                )
            finally:
                for chore in chores:
                    chore.cancel()
                await asyncio.gather(*chores, return_exceptions=True)

    def _bus(self) -> AbstractAsyncContextManager[Address]:
        if self.broker:
            return nullcontext(self.broker)
        from brg_server.broker import embedded_broker

        return embedded_broker(self.bind, self.port)

    def _launch(self, broker: Address, server: str, wanted: BotsWanted) -> None:
        if self._children.reap() >= MAX_BOT_PROCESSES:
            complain(f"match {wanted.match} gets no bot: {MAX_BOT_PROCESSES} are running already")
            return
        secrets = {
            TICKETS: " ".join(ticket.hex() for ticket in wanted.tickets),
            BROKER: broker.url,
            "BRG_PASSWORD": self.settings.password.decode(errors="surrogateescape"),
        }
        flags = (f"--server={server}", f"--match={wanted.match}", f"--bot={wanted.bot}")
        try:
            self._children.start("auto", str(broker), *flags, secrets=secrets)
        except OSError as error:
            complain(f"match {wanted.match} gets no bot: {error.strerror}")

    async def _reap(self) -> None:
        while True:
            await asyncio.sleep(5)
            self._children.reap()

    async def _be_found(self) -> None:
        listening = await self._listening
        if self.bind in _LOOPBACK:
            return  # and spares a solo game the import
        from brg_protocol.discovery import LanGame, advertised

        game = LanGame(self.settings.name, listening.server, self._public(listening.port))
        try:
            async with advertised(game, self.bind):
                await asyncio.Future()
        except OSError as error:
            complain(f"players must type the address, since discovery failed: {error.strerror}")

    def _public(self, port: int) -> Address:
        """Where players connect. The host is the bound one, unless the broker is elsewhere."""
        if self.advertise:
            return self.advertise
        elsewhere = self.broker and self.broker.host not in _LOOPBACK
        return Address(self.broker.host if self.broker and elsewhere else self.bind, port)

    def _notify(self, notice: notices.Notice) -> None:
        if isinstance(notice, notices.Listening):
            self._listening.set_result(notice)
        self.has_failed |= isinstance(notice, notices.Finished) and notice.replay is None
        if isinstance(notice, notices.Trouble) and notice.match:
            self.has_failed |= self.settings.once
        with suppress(OSError):  # the matches go on, whoever stops reading
            if isinstance(notice, notices.Trouble):
                complain(notice.message)
            elif not self.json:
                self._tell(notice)
            elif not isinstance(notice, notices.Started | notices.Resumed):
                say_json(notice)

    def _tell(self, notice: notices.Notice) -> None:
        match notice:
            case notices.Listening():
                line = invitation(self._public(notice.port))
                say(f"Server {notice.server} is listening. To play: {line}")
            case notices.Started():
                say(f"Match {notice.match}: {', '.join(notice.names)}")
            case notices.Resumed():
                say(f"Match {notice.match}: resumed at turn {notice.turn}")
            case notices.Finished():
                outcome = "a draw" if notice.winner is None else f"won by team {notice.winner}"
                say(f"Match {notice.match}: {outcome} on turn {notice.turns}: {notice.replay}")
            case notices.Unfinished():
                fate = "saved for the next start" if notice.resumes else "abandoned"
                say(f"Match {notice.match}: {fate}. Replay so far: {notice.replay}")
