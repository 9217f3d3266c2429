"""Speaks SSH: learns who a visitor is, gives them a terminal, and refuses everything else."""

import asyncio
import hashlib
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import asyncssh

from brg_engine.errors import InputError
from brg_engine.text import check_name, printable
from brg_protocol.errors import LinkError
from brg_protocol.storage import write_atomically
from brg_server.ssh.terminal import check_terminal
from brg_server.ssh.visits import Visit, Visits, check_room

_ONLY_THE_GAME = "this server offers only the game, with no commands, files or forwarding"
_SPARE = 2  # connections for each visitor, so that one whose line has died can come back
_KEEPALIVE_SECONDS = 15  # a line is dead after three go unanswered
_LINGER_SECONDS = 2  # for the last words to arrive


def host_key(path: Path) -> asyncssh.SSHKey:
    """Made once, so that visitors' machines go on knowing the server. Raises InputError."""
    if not path.exists():
        key = asyncssh.generate_private_key("ssh-ed25519")
        write_atomically(path, key.export_private_key(), private=True)
    try:
        return asyncssh.read_private_key(path)
    except asyncssh.KeyImportError:
        raise InputError(f"{path}: damaged; restore it, or delete it to get a new key") from None


@asynccontextmanager
async def accepting(
    listener: socket.socket, key: asyncssh.SSHKey, visits: Visits
) -> AsyncIterator[None]:
    callers: set[_Caller] = set()
    acceptor = await asyncssh.listen(
        sock=listener,
        server_factory=lambda: _Caller(visits, callers),
        server_host_keys=[key],
        server_version="BattleRange",
        config=None,
        gss_host=None,
        encoding=None,
        line_editor=False,
        accept_env=None,
        agent_forwarding=False,
        x11_forwarding=False,
        login_timeout=0,  # a caller has its own, which says why
        max_startups=_SPARE * visits.limits.visitors,
        per_source_max_startups=_SPARE * visits.limits.visitors_per_address,
        keepalive_interval=_KEEPALIVE_SECONDS,
    )
    try:
        yield
    finally:
        acceptor.close()
        await visits.close()
        await asyncio.gather(*(caller.part() for caller in callers))


class _Caller(asyncssh.SSHServer):
    """One connection. Any key is welcome, and so is none."""

    def __init__(self, visits: Visits, callers: "set[_Caller]") -> None:
        self.visits, self._callers = visits, callers
        self.address = ""
        self.key: str | None = None
        self.is_logged_in = False
        self._claimed: str | None = None
        self._has_session = False
        self._timer: asyncio.TimerHandle | None = None

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        self.address = (conn.get_extra_info("peername") or ["an unknown address"])[0]
        self._callers.add(self)
        seconds = self.visits.limits.login_seconds
        self.hang_up_in(seconds, f"the game was not started within {_span(seconds)}")

    def connection_lost(self, exc: Exception | None) -> None:
        self._callers.discard(self)
        self.stay()

    def hang_up_in(self, seconds: float, reason: str = "") -> None:
        self.stay()
        if self in self._callers:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._hang_up, reason)

    def stay(self) -> None:
        if self._timer:
            self._timer.cancel()

    async def part(self) -> None:
        """A visitor's own end closes first if it can, so that it shows all that it was sent."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_SECONDS if self._has_session else 0):
                await self._connection.wait_closed()
        self._connection.abort()

    def _hang_up(self, reason: str) -> None:
        code = asyncssh.DISC_SERVICE_NOT_AVAILABLE if reason else asyncssh.DISC_BY_APPLICATION
        self._connection.disconnect(code, reason or "the visit is over")

    def public_key_auth_supported(self) -> bool:
        return True

    def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """This comes before any signature, so the key is only a claim until the login succeeds."""
        self._claimed = hashlib.sha256(key.public_data).hexdigest()
        return True

    def kbdint_auth_supported(self) -> bool:
        return True

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool:
        """Clients try this after their keys. It asks nothing, and proves no key."""
        self._claimed = None
        return True

    def auth_completed(self) -> None:
        self.key = self._claimed
        others = [other.address for other in self._callers if other.is_logged_in]
        try:
            check_room(others, self.address, self.visits.limits, _SPARE)
            self.is_logged_in = True
        except LinkError as error:
            self.note_refusal(str(error))
            self.hang_up_in(0, str(error))

    def session_requested(self) -> asyncssh.SSHServerSession[bytes]:
        if self._has_session or not self.is_logged_in:
            raise _prohibited("a connection carries one game")
        self._has_session = True
        return _Session(self)

    # asyncssh refuses every kind of forwarding unless told otherwise. These two can carry a reason.
    def connection_requested(
        self, dest_host: str, dest_port: int, orig_host: str, orig_port: int
    ) -> bool:
        raise _prohibited(_ONLY_THE_GAME)

    def unix_connection_requested(self, dest_path: str) -> bool:
        raise _prohibited(_ONLY_THE_GAME)

    def note_refusal(self, reason: str) -> None:
        self.visits.log(f"SSH: {self.address} was refused: {printable(reason)}")


class _Session(asyncssh.SSHServerSession[bytes]):
    """A request for a command or for files is answered with a sentence. Nothing is run."""

    def __init__(self, caller: _Caller) -> None:
        self._caller = caller
        self._visit: Visit | None = None
        self._idle: asyncio.TimerHandle | None = None

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel = chan

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        return True

    def subsystem_requested(self, subsystem: str) -> bool:
        return True

    def session_started(self) -> None:
        try:
            visit = self._checked_visit()
            self._caller.visits.begin(visit, self._say_farewell)
        except (InputError, LinkError) as error:
            self._caller.note_refusal(str(error))
            self._say_farewell(str(error))
            return
        self._visit = visit
        self._caller.stay()
        self._restart_idle_clock(visit)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        if self._visit and self._visit.terminal:
            self._restart_idle_clock(self._visit)
            self._visit.terminal.press(data)

    def eof_received(self) -> bool:
        """The channel stays open for the client's last output, which restores the terminal."""
        if self._visit:
            self._visit.end("the terminal's input has ended")
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        if self._visit:
            self._visit.resize((width, height))

    def pause_writing(self) -> None:
        if self._visit and self._visit.terminal:
            self._visit.terminal.pause()

    def resume_writing(self) -> None:
        if self._visit and self._visit.terminal:
            self._visit.terminal.resume()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._visit:
            self._visit.end("the connection was lost")

    def _checked_visit(self) -> Visit:
        channel, caller = self._channel, self._caller
        if channel.get_command() is not None or channel.get_subsystem() is not None:
            raise InputError(_ONLY_THE_GAME)
        try:
            name = check_name(channel.get_extra_info("username"))
        except InputError as error:
            raise InputError(f"the name before the @ is your name in the game: {error}") from None
        kind, size = check_terminal(channel.get_terminal_type()), channel.get_terminal_size()[:2]
        return Visit(name, caller.key, caller.address, kind, size, self._show)

    def _restart_idle_clock(self, visit: Visit) -> None:
        if self._idle:
            self._idle.cancel()
        seconds = self._caller.visits.limits.idle_seconds
        reason = f"no key was pressed for {_span(seconds)}"
        self._idle = asyncio.get_running_loop().call_later(seconds, visit.end, reason)

    def _show(self, data: bytes) -> None:
        with suppress(OSError):  # the channel has closed, and the client is on its way out
            self._channel.write(data)

    def _say_farewell(self, reason: str | None) -> None:
        if self._idle:
            self._idle.cancel()
        with suppress(OSError):
            if reason:
                self._channel.write_stderr(f"Battle Range: {printable(reason)}.\r\n".encode())
            self._channel.exit(1 if reason else 0)
        self._caller.hang_up_in(_LINGER_SECONDS)


def _prohibited(reason: str) -> asyncssh.ChannelOpenError:
    return asyncssh.ChannelOpenError(asyncssh.OPEN_ADMINISTRATIVELY_PROHIBITED, reason)


def _span(seconds: float) -> str:
    return f"{seconds / 60:g} minutes" if seconds > 60 else f"{seconds:g} seconds"
