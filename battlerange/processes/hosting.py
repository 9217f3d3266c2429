"""Runs a server in this process, starts its bots as children, and prints its log."""

import asyncio
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import datetime
from pathlib import Path

from msgspec import to_builtins
from msgspec.structs import replace

from battlerange.output import complain, say, say_json
from battlerange.processes.lifetime import Children, on_shutdown
from brg_engine.errors import InputError
from brg_lab.screening import screen_for
from brg_protocol.address import Address
from brg_protocol.client.tokens import BROKER_VARIABLE, TICKETS_VARIABLE
from brg_protocol.club import Act
from brg_server.config import FIXED_AT_START, Config, endpoint_from, settings_from
from brg_server.core import notices
from brg_server.core.outputs import BotsWanted, Notice
from brg_server.core.settings import MAX_BOT_PROCESSES, Settings
from brg_server.desk import Desk
from brg_server.shell import serve
from brg_server.storage import gene_pool
from brg_server.storage.data import write_whereabouts

VISITORS_CLIENT = "battlerange.interactive.visitor"  # the module that each SSH visitor runs


class Host:
    def __init__(self, read: Callable[[], Config], file: Path | None, *, hosted: bool) -> None:
        """`read` gives the flags, on top of what the `file` now says. Raises InputError."""
        self.has_failed = False  # a replay was lost, or the one match of --once failed
        self._read, self._file, self._config = read, file, read()
        self._settings = self._settings_from(self._config, hosted)
        self._endpoint = endpoint_from(self._config)
        self._children = Children()
        self._count: Callable[[Notice], None] = lambda notice: None

    async def run(self, *, child: bool) -> None:
        folder, stop = self._config.folder, asyncio.Event()
        pool = gene_pool.GenePool(
            Path(self._config.gene_pool or folder / gene_pool.NAME), screen_for
        )
        on_shutdown(stop.set, child=child)
        with self._children:
            reaping = asyncio.create_task(self._reap())
            try:
                hooks = (self._say, self._launch, stop, self._beside)
                await serve(self._settings, self._endpoint, folder, pool, *hooks)
            finally:
                reaping.cancel()

    @asynccontextmanager
    async def _beside(self, desk: Desk, broker: Address) -> AsyncIterator[None]:
        """Without a file to reload, SIGHUP stops the server, as when its terminal is closed."""
        config, loop = self._config, asyncio.get_running_loop()

        def note(text: str) -> None:
            desk.tell(notices.Noted(text))

        with suppress(OSError):  # only `brg status` misses it, and a full disk is told of elsewhere
            write_whereabouts(config.folder, desk.server.id, broker)
        if self._file:
            desk.reread = self._reread
            if number := getattr(signal, "SIGHUP", None):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(desk.start_reload))
        async with AsyncExitStack() as held:
            if config.metrics is not None:
                from brg_server.metrics import serving_metrics

                metrics = serving_metrics(desk.server, config.metrics_bind, config.metrics)
                port, self._count = held.enter_context(metrics)
                note(f"Metrics are at http://{config.metrics_bind}:{port}/metrics")
            if config.ssh is not None:
                from brg_server.ssh.door import open_door

                place = (config.bind, config.ssh, config.folder, broker, desk.server.id)
                await held.enter_async_context(open_door(*place, VISITORS_CLIENT, note))
            yield

    def _reread(self) -> tuple[Settings, str]:
        new, old = self._read(), self._config
        kept = {key: getattr(old, key) for key in FIXED_AT_START}
        self._settings = self._settings_from(replace(new, **kept), self._settings.hosted)
        waiting = [key for key, value in kept.items() if getattr(new, key) != value]
        rest = f", but a change of {', '.join(waiting)} needs a restart" * bool(waiting)
        return self._settings, f"{self._file} is in force for new tables{rest}"

    def _settings_from(self, config: Config, hosted: bool) -> Settings:
        try:
            return settings_from(config, hosted=hosted)
        except InputError as error:
            raise InputError(f"{self._file}: {error}") if self._file else error from None

    def _launch(self, broker: Address, server: str, wanted: BotsWanted) -> None:
        if self._children.reap() >= MAX_BOT_PROCESSES:
            problem = f"{MAX_BOT_PROCESSES} are running already"
            self._say(notices.Trouble(f"match {wanted.match} gets no bot: {problem}"))
            return
        secrets = {
            TICKETS_VARIABLE: " ".join(ticket.hex() for ticket in wanted.tickets),
            BROKER_VARIABLE: broker.url,
            "BRG_PASSWORD": self._settings.password.decode(errors="surrogateescape"),
        }
        flags = (f"--server={server}", f"--match={wanted.match}", f"--bot={wanted.bot}")
        try:
            self._children.start("auto", str(broker), *flags, secrets=secrets)
        except OSError as error:
            self._say(notices.Trouble(f"match {wanted.match} gets no bot: {error.strerror}"))

    async def _reap(self) -> None:
        while True:
            await asyncio.sleep(5)
            self._children.reap()

    def _say(self, notice: Notice) -> None:
        self._count(notice)
        self.has_failed |= isinstance(notice, notices.Finished) and notice.replay is None
        if isinstance(notice, notices.Trouble) and notice.match:
            self.has_failed |= self._settings.once
        now = datetime.now().astimezone()
        with suppress(OSError):  # the matches go on, whoever stops reading
            if isinstance(notice, notices.Trouble):
                complain(f"{notice.message} (at {now:%Y-%m-%d %H:%M:%S})")
            elif self._config.json:
                say_json(to_builtins(notice) | {"time": now.isoformat(timespec="seconds")})
            elif sentence := self._in_words(notice):
                say(f"{now:%Y-%m-%d %H:%M:%S} {sentence}")
            if (
                isinstance(notice, notices.AdminActed)
                and notice.act == Act.RELOAD
                and not notice.ok
            ):
                complain(notice.message)

    def _in_words(self, notice: Notice) -> str | None:
        if not isinstance(notice, notices.Listening):
            return notices.in_words(notice)
        from brg_protocol.discovery import invitation, invitation_from_container

        if self._endpoint.contained and not self._endpoint.advertise:
            line = invitation_from_container(notice.port)
        else:
            line = invitation(self._endpoint.public(notice.port))
        door = "a password" if self._settings.password else "no password"
        return f"Server {notice.server} is listening, with {door}. To play: {line}"
