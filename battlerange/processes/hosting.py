"""Runs a server in this process, starts its bots as children, and prints its notices."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from battlerange.output import complain, say, say_json
from battlerange.processes.lifetime import Children, on_shutdown
from brg_lab.screening import screen_for
from brg_protocol.address import Address
from brg_protocol.client.tokens import BROKER_VARIABLE, TICKETS_VARIABLE
from brg_server.bus.endpoint import Endpoint
from brg_server.core import notices
from brg_server.core.outputs import BotsWanted, Notice
from brg_server.core.settings import MAX_BOT_PROCESSES, Settings
from brg_server.shell import serve
from brg_server.storage.gene_pool import GenePool


@dataclass
class Host:
    settings: Settings
    endpoint: Endpoint
    json: bool
    has_failed: bool = False  # a replay was lost, or the one match of --once failed
    _children: Children = field(default_factory=Children)

    async def run(self, folder: Path, gene_pool: Path, *, child: bool) -> None:
        stop, pool = asyncio.Event(), GenePool(gene_pool, screen_for)
        on_shutdown(stop.set, child=child)
        with self._children:
            reaping = asyncio.create_task(self._reap())
            try:
                await serve(
                    self.settings, self.endpoint, folder, pool, self._say, self._launch, stop
                )
            finally:
                reaping.cancel()

    def _launch(self, broker: Address, server: str, wanted: BotsWanted) -> None:
        if self._children.reap() >= MAX_BOT_PROCESSES:
            complain(f"match {wanted.match} gets no bot: {MAX_BOT_PROCESSES} are running already")
            return
        secrets = {
            TICKETS_VARIABLE: " ".join(ticket.hex() for ticket in wanted.tickets),
            BROKER_VARIABLE: broker.url,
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

    def _say(self, notice: Notice) -> None:
        self.has_failed |= isinstance(notice, notices.Finished) and notice.replay is None
        if isinstance(notice, notices.Trouble) and notice.match:
            self.has_failed |= self.settings.once
        with suppress(OSError):  # the matches go on, whoever stops reading
            if isinstance(notice, notices.Trouble):
                complain(notice.message)
            elif self.json:
                if not isinstance(notice, notices.Started | notices.Resumed):
                    say_json(notice)
            elif isinstance(notice, notices.Listening):
                from brg_protocol.discovery import invitation

                line = invitation(self.endpoint.public(notice.port))
                say(f"Server {notice.server} is listening. To play: {line}")
            elif sentence := notices.in_words(notice):
                say(sentence)
