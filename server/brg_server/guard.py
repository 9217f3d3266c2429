"""Wraps a client's socket for amqtt, which has no packet cap, keep-alive expiry or write limit."""

import asyncio
from contextlib import suppress

from amqtt.adapters import ReaderAdapter, WriterAdapter

from brg_protocol.channel import MAX_PACKET

MAX_UNSENT = 4 * 2**20  # bytes waiting for a client that does not read

_CONNECT, _PUBLISH = 1, 3
_MOST_UNDELIVERED = 16
_MOST_CONTROL_BYTES = 4096  # of connecting and subscribing, in all
_CONNECT_SECONDS = 10.0
_CHECK_SECONDS = 0.5  # for whether a client that is being held back has gone
_LONGEST_KEEPALIVE = 60


class GuardedReader(ReaderAdapter):
    """Hands over only whole packets that have passed. Anything else ends the connection."""

    def __init__(self, reader: asyncio.StreamReader, transport: asyncio.WriteTransport) -> None:
        self._reader = reader
        self._transport = transport
        self._buffer = bytearray()
        self._passed = 0  # bytes of the current packet, at the buffer's head
        self._undelivered = 0
        self._has_delivered = asyncio.Event()
        self._control_bytes = 0
        self._silence = _CONNECT_SECONDS
        self._expiry = asyncio.get_running_loop().call_later(self._silence, transport.abort)

    async def read(self, n: int = -1) -> bytes:
        if n and not self._passed:
            await asyncio.sleep(0)  # a flood must not keep the loop to itself
        while n and not self._passed:
            if self._undelivered >= _MOST_UNDELIVERED and not self._transport.is_closing():
                await self._await_delivery()  # the socket fills meanwhile, which slows the sender
                continue
            if self._pass_packet():
                break
            chunk = b""
            with suppress(OSError):
                chunk = b"" if self._transport.is_closing() else await self._reader.read(2**16)
            if not chunk:
                raise asyncio.IncompleteReadError(b"", n)
            self._buffer += chunk
        if not 0 <= n <= self._passed:
            raise self._refuse()
        data = bytes(self._buffer[:n])
        del self._buffer[:n]
        self._passed -= n
        return data

    def delivered(self) -> None:
        """The broker has dealt with one of this client's messages."""
        self._undelivered -= 1
        self._has_delivered.set()

    def feed_eof(self) -> None:
        self._expiry.cancel()

    async def _await_delivery(self) -> None:
        """Hundreds of clients that polled would starve the broker that they were waiting for."""
        self._has_delivered.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CHECK_SECONDS):
                await self._has_delivered.wait()

    def _pass_packet(self) -> bool:
        """Whether a whole packet has arrived. Its size is judged as soon as its header has."""
        buffer, size = self._buffer, 0
        for header, byte in enumerate(buffer[1:6], start=2):
            size |= (byte & 0x7F) << 7 * (header - 2)
            if header + size > MAX_PACKET or header > 5:
                raise self._refuse()
            if byte < 0x80:
                break
        else:
            return False
        if len(buffer) < header + size:
            return False
        if buffer[0] >> 4 == _PUBLISH:
            if buffer[0] & 0x0F:  # retained, or above QoS 0
                raise self._refuse()
            self._undelivered += 1
        elif size:
            self._control_bytes += size
            if self._control_bytes > _MOST_CONTROL_BYTES:
                raise self._refuse()
        if buffer[0] >> 4 == _CONNECT:
            keepalive = int.from_bytes(buffer[header + 8 : header + 10], "big")
            self._silence = 1.5 * min(keepalive or _LONGEST_KEEPALIVE, _LONGEST_KEEPALIVE)
        self._passed = header + size
        self._expiry.cancel()
        self._expiry = asyncio.get_running_loop().call_later(self._silence, self._transport.abort)
        return True

    def _refuse(self) -> Exception:
        self._transport.abort()
        self._buffer.clear()
        self._passed = 0
        return asyncio.IncompleteReadError(b"", None)


class GuardedWriter(WriterAdapter):
    """Never waits for a slow client, and drops one that falls too far behind."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._transport = writer.transport

    def write(self, data: bytes) -> None:
        if self._transport.is_closing():
            return
        if self._transport.get_write_buffer_size() > MAX_UNSENT:
            self._transport.abort()
        else:
            self._transport.write(data)

    async def drain(self) -> None:
        pass

    def get_peer_info(self) -> tuple[str, int] | None:
        peer = self._transport.get_extra_info("peername")
        return (peer[0], peer[1]) if peer else None

    def get_ssl_info(self) -> None:
        return None

    async def close(self) -> None:
        self._transport.close()
