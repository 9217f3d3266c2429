"""aiomqtt's client, made to let go of its socket however a connection ends."""

import asyncio
from typing import Any

import aiomqtt


class Client(aiomqtt.Client):
    """Good for one connection, after which `hang_up` must be awaited."""

    _has_hung_up = False

    async def hang_up(self) -> None:
        """aiomqtt keeps its socket and a task when connecting or disconnecting fails."""
        self._has_hung_up = True
        await asyncio.sleep(0)  # a socket that has just opened is watched first
        self._client._sock_close()
        if self._misc_task:
            await asyncio.wait([self._misc_task])
        if self._disconnected.done() and not self._disconnected.cancelled():
            self._disconnected.exception()  # or asyncio would print it as never retrieved

    def _client_connect(self) -> None:
        """Runs in a thread, which goes on dialing after its caller is cancelled."""
        super()._client_connect()
        if self._has_hung_up:
            self._loop.call_soon_threadsafe(self._client._sock_close)

    def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
        """aiomqtt's own may watch a socket that has closed since, which ends a loop on Windows."""

        def watch() -> None:
            if client.socket() is sock:
                self._loop.add_writer(sock.fileno(), client.loop_write)

        self._loop.call_soon_threadsafe(watch)
