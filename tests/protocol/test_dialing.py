"""However a connection fails, nothing of it is left."""

import asyncio
import selectors
import socket
import threading
from contextlib import asynccontextmanager, closing

import psutil
import pytest

from brg_protocol.address import Address
from brg_protocol.errors import LinkError
from brg_protocol.transport import link
from brg_protocol.transport.topics import Packet
from tests.support.live import until

ACCEPT, REFUSE = b"\x20\x02\x00\x00", b"\x20\x02\x00\x05"
GRANT, DENY = b"\x90\x03\x00\x01\x00", b"\x90\x03\x00\x01\x80"


class Chatter:
    def subscriptions(self):
        return ["news"]

    def receive(self, packet, now):
        pass

    def poll(self, now):
        return [Packet("news", bytes(2**20))] * 8


@asynccontextmanager
async def stalling_broker(*answers):
    """Gives these answers, and then neither reads nor closes, like one that is suspended."""
    writers = []

    async def accept(reader, writer):
        writers.append(writer)
        for answer in answers:
            await reader.read(256)
            writer.write(answer)

    async with await asyncio.start_server(accept, "127.0.0.1", 0) as server:
        yield Address(*server.sockets[0].getsockname()), writers
        for writer in writers:
            writer.transport.abort()


def sockets_to(address):
    return [c for c in psutil.Process().net_connections() if c.raddr[1:] == (address.port,)]


@pytest.mark.parametrize(
    "answers",
    [(), (REFUSE,), (b"HTTP/1.1 400",), (ACCEPT,), (ACCEPT, DENY), (ACCEPT, GRANT)],
    ids=["silent", "refused", "not mqtt", "no subscription", "denied", "stops reading"],
)
async def test_a_failed_connection_leaves_no_socket_and_no_task(answers, monkeypatch):
    monkeypatch.setattr(link, "_TIMEOUT", 0.1)
    async with stalling_broker(*answers) as (address, _):
        with pytest.raises(LinkError):
            await link.Link(address).run(Chatter(), "client")
        assert not sockets_to(address)
        assert not [task for task in asyncio.all_tasks() if "_misc_loop" in repr(task)]


async def test_a_dial_that_is_cancelled_closes_the_socket_that_it_opens_afterwards(monkeypatch):
    dialing, may_connect, connect = threading.Event(), threading.Event(), socket.create_connection

    def slow_connect(*arguments, **options):
        dialing.set()
        may_connect.wait()
        return connect(*arguments, **options)

    monkeypatch.setattr(socket, "create_connection", slow_connect)
    async with stalling_broker() as (address, accepted):
        dial = asyncio.create_task(link.Link(address).run(Chatter(), "client"))
        await until(dialing.is_set)
        dial.cancel()
        await asyncio.wait([dial])
        may_connect.set()
        await until(lambda: accepted and not sockets_to(address))


def test_a_link_that_drops_as_it_writes_can_be_retried_on_the_selector_that_windows_has(
    monkeypatch,
):
    async def dial():
        async with stalling_broker(ACCEPT, GRANT) as (address, writers):
            dropping, peer = link.Link(address), Chatter()
            polls = [[Packet("news", b"")], []]

            def drop():
                """In its next round the loop polls the peer, and then reads the end."""
                writers[0].get_extra_info("socket").shutdown(socket.SHUT_RDWR)
                dropping.wake()

            peer.poll = lambda now: polls.pop() if polls else []
            with pytest.raises(LinkError):
                await dropping.run(peer, "client", lambda: loop.call_soon(drop))

    monkeypatch.setattr(link, "_TIMEOUT", 0.2)
    with closing(asyncio.SelectorEventLoop(selectors.SelectSelector())) as loop:
        for _ in range(2):
            loop.run_until_complete(dial())
