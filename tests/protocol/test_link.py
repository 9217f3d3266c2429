import asyncio
import socket

import pytest

from brg_protocol.address import Address
from brg_protocol.errors import LinkError
from brg_protocol.loop import run_loop
from brg_protocol.transport.link import Link
from brg_protocol.transport.topics import Packet
from brg_server.bus.broker import embedded_broker
from tests.support.live import PATIENCE


@pytest.mark.parametrize("textual", [False, True])
def test_watching_a_socket_that_has_just_closed_is_silent_and_other_faults_are_not(textual, caplog):
    async def main():
        loop = asyncio.get_running_loop()
        with socket.socket() as closing:
            loop.call_soon(loop.add_writer, closing.fileno(), print)
        loop.call_soon(int, "not a number")
        await asyncio.sleep(0)

    run_loop(main(), textual=textual)
    assert [type(record.exc_info[1]) for record in caplog.records] == [ValueError]


class Talker:
    """Sends its packets all at once, to a topic that it listens to."""

    def __init__(self, link, payloads):
        self.link, self.payloads = link, payloads
        self.unsent = [Packet("echo", payload) for payload in payloads]
        self.heard, self.polls = [], 0

    def subscriptions(self):
        return ["echo"]

    def receive(self, packet, now):
        self.heard.append(packet.payload)

    def poll(self, now):
        self.polls += 1
        if len(self.heard) == len(self.payloads):
            self.link.stop()
        unsent, self.unsent = self.unsent, []
        return unsent


async def test_a_burst_arrives_in_order_and_in_few_polls():
    async with embedded_broker("127.0.0.1", 0) as address, asyncio.timeout(PATIENCE):
        talker = Talker(Link(address), [number.to_bytes(8) for number in range(1500)])
        await talker.link.run(talker, "talker")
    assert talker.heard == talker.payloads
    assert talker.polls < 150


async def test_a_broker_that_stops_reading_ends_the_connection(monkeypatch):
    async def accept(reader, writer):
        await reader.read(1024)
        writer.write(b"\x20\2\0\0")
        writer.write(b"\x90\3" + (await reader.read(1024))[2:4] + b"\0")
        monkeypatch.setattr("brg_protocol.transport.link._TIMEOUT", 0.1)
        writers.append(writer)

    writers = []
    async with await asyncio.start_server(accept, "127.0.0.1", 0) as broker:
        link = Link(Address("127.0.0.1", broker.sockets[0].getsockname()[1]))
        with pytest.raises(LinkError, match="timed out"):
            await link.run(Talker(link, [bytes(2**17)] * 400), "talker")
        writers[0].close()
