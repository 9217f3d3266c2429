"""From a phase's last order to its last view, for 16 seats on Mosquitto, beside a bare echo.

The echo is a process on the same broker and the same MQTT library that answers one packet with
sixteen. After every phase it is sent that phase's last order, and returns that phase's views. The
clock stops when the last packet arrives, for both. The server's journal is on a tmpfs, which leaves
out the disk's wait; that is timed by itself, on the disk that holds the checkout.
"""

import asyncio
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median

import aiomqtt
import msgpack

from benchmarks.rig import Rig
from brg_auto.auto import Auto
from brg_engine.types.orders import HOLD
from brg_engine.types.views import Phase
from brg_protocol.address import Address
from brg_protocol.client.finder import find_server
from brg_protocol.client.seat import SeatClient
from brg_protocol.loop import run_loop
from brg_protocol.messages import Hello, Sit, Submit
from brg_protocol.transport import topics
from brg_protocol.transport.link import NO_DELAY
from brg_protocol.transport.topics import Packet
from brg_server.core.outputs import OrderSealed, PhaseResolved, Sealed
from brg_server.storage.journal import Journal
from tests.support.brokers import Mosquitto

SEATS = 16
PHASES = 300
ECHO = "e" * 16  # stands in for a server's id in topics
SETTLE = 0.02  # seconds for the other packets to be done with


def connect(address: Address, client_id: str) -> aiomqtt.Client:
    login = {"username": address.username, "password": address.password}
    return aiomqtt.Client(
        address.host, address.port, identifier=client_id, socket_options=NO_DELAY, **login
    )


async def echo(address: Address) -> None:
    async with connect(address, "echo") as client:
        await client.subscribe([(topics.up(ECHO, "+"), 0), ("battlerange/load", 0)])
        print(flush=True)
        async for message in client.messages:
            if message.topic.value == "battlerange/load":
                answers = msgpack.unpackb(message.payload)
            else:
                for topic, payload in answers:
                    await client.publish(topic, payload)


class Seat:
    """Packets are stamped as they arrive, and opened only once the clock has stopped."""

    def __init__(self, address: Address, server: str, number: int) -> None:
        hello = Hello(f"Seat {number}", bytes([number]) * 16, bot=True)
        self.core = SeatClient(server, hello, Sit(), lambda news: None)
        self.id = self.core.dialer.client_id
        self.mqtt = connect(address, self.id)
        self.inbox: asyncio.Queue[tuple[float, Packet]] = asyncio.Queue()

    async def listen(self) -> None:
        await self.mqtt.subscribe(
            [(t, 0) for t in (*self.core.subscriptions(), topics.down(ECHO, self.id))]
        )
        async for message in self.mqtt.messages:
            if message.topic.value != topics.ANNOUNCE or not self.core.dialer.is_open:
                self.inbox.put_nowait(
                    (time.perf_counter(), Packet(message.topic.value, message.payload))
                )

    async def exchange(self) -> None:
        while not self.inbox.empty():
            self.core.receive(self.inbox.get_nowait()[1], time.monotonic())
        for packet in self.core.poll(time.monotonic()):
            await self.mqtt.publish(*packet)


async def settle(seats: list[Seat]) -> None:
    """Until nothing more is on its way."""
    while True:
        for seat in seats:
            await seat.exchange()
        await asyncio.sleep(SETTLE)
        if all(seat.inbox.empty() for seat in seats):
            return


async def timed(seats: list[Seat], sender: Seat, order: Packet) -> tuple[float, list[Packet]]:
    started = time.perf_counter()
    await sender.mqtt.publish(*order)
    arrivals = [await seat.inbox.get() for seat in seats]
    return max(stamp for stamp, _ in arrivals) - started, [packet for _, packet in arrivals]


async def measure(address: Address, privileged: Address) -> list[tuple[float, float]]:
    server, pairs = (await find_server(address)).id, []
    seats = [Seat(address, server, number) for number in range(SEATS)]
    async with AsyncExitStack() as stack:
        loader = await stack.enter_async_context(connect(privileged, "loader"))
        for seat in seats:
            await stack.enter_async_context(seat.mqtt)
            stack.callback(asyncio.create_task(seat.listen()).cancel)
        while len(pairs) < PHASES:
            while not all(seat.core.view for seat in seats):
                await settle(seats)
            bots = {seat: Auto(seat.core.start.briefing) for seat in seats}
            while not seats[0].core.view.result:
                *others, last = [seat for seat in seats if seat.core.view.units]
                for seat in others:
                    seat.core.submit(seat.core.view, bots[seat].decide(seat.core.view))
                await settle(seats)
                view = last.core.view
                sealed = Submit(
                    last.core.start.match, view.turn, view.phase, 1, bots[last].decide(view)
                )
                order = last.core.dialer.seal(sealed)
                ours, views = await timed(seats, last, order)
                for seat, packet in zip(seats, views, strict=True):
                    seat.core.receive(packet, time.monotonic())
                if any(seat.core.view.phase == view.phase for seat in seats):
                    while any(seat.core.view.phase == view.phase for seat in seats):
                        await settle(seats)
                    continue  # the answer to a late heartbeat was timed in place of a view
                load = [
                    (topics.down(ECHO, s.id), p.payload) for s, p in zip(seats, views, strict=True)
                ]
                await loader.publish("battlerange/load", msgpack.packb(load))
                await asyncio.sleep(SETTLE)
                bare, _ = await timed(seats, last, Packet(topics.up(ECHO, last.id), order.payload))
                pairs.append((ours, bare))
            for seat in seats:
                seat.core.sit(Sit(after=seat.core.start.match))
    return pairs


def commit_time(folder: Path) -> float:
    journal, times = Journal(folder / "journal.sqlite"), []
    for step in range(PHASES):
        order = OrderSealed(
            "0" * 8, step, 0, Sealed(Submit("0" * 8, 1, Phase.MOTION, 1, HOLD), False)
        )
        started = time.perf_counter()
        journal.commit([order, PhaseResolved("0" * 8, step, "0" * 16)])
        times.append(time.perf_counter() - started)
    journal.close()
    return median(times)


def main() -> None:
    with (
        tempfile.TemporaryDirectory(dir="/dev/shm") as memory,
        tempfile.TemporaryDirectory(dir=".") as disk,
        Mosquitto(Path(memory) / "secrets") as broker,
        Rig(Path(memory)) as rig,
    ):
        rig.serve(
            "--bind", "127.0.0.1", "--seats", SEATS, "--teams", 2, "--seed", 1225, *broker.flags
        )
        rig.start("echo", [sys.executable, "-m", "benchmarks.latency", broker.privileged.url])
        rig.wait((Path(memory) / "echo.out").read_text)
        pairs = run_loop(measure(Address("127.0.0.1", broker.port), broker.privileged))
        commit = commit_time(Path(disk))
    ours, bare = (median(times) for times in zip(*pairs, strict=True))
    print(f"{len(pairs)} phases: the server {ours * 1e3:.2f} ms, the echo {bare * 1e3:.2f} ms")
    print(f"ratio {ours / bare:.2f}; a commit to disk adds {commit * 1e3:.2f} ms")


if __name__ == "__main__":
    run_loop(echo(Address.parse(sys.argv[1]))) if sys.argv[1:] else main()
