"""One server's memory while it keeps 50 matches of 8 seats going, until 500 have ended.

Usage: python -m benchmarks.capacity [MATCHES] [embedded]. It runs on Mosquitto unless told; the
embedded broker shares the server's process, and gets 12 matches at once.
"""

import asyncio
import resource
import secrets
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

import psutil

from benchmarks.rig import Rig
from brg_auto.auto import Auto
from brg_protocol.address import Address
from brg_protocol.client.session import Session, as_error
from brg_protocol.loop import run_loop
from brg_protocol.messages import Hello, Sit, Start, Update
from tests.support.brokers import Embedded, Mosquitto

AT_ONCE, AT_ONCE_EMBEDDED, SEATS = 50, 12, 8
_ARRIVALS = 0.05  # seconds between seats: this one process cannot dial for all of them at once


async def play_on(session: Session, playing: dict[Session, str]) -> None:
    async with session:
        while True:
            news = await session.next()
            if isinstance(news, Start):
                bot, playing[session] = Auto(news.briefing), news.match
            elif isinstance(news, Update) and news.view.result:
                del playing[session]
                session.sit_again()
            elif isinstance(news, Update) and news.view.units:
                session.submit(news.view, bot.decide(news.view))
            elif error := as_error(news):
                raise error


async def watch(rig: Rig, address: Address, matches: int, at_once: int) -> None:
    server, playing, seats = psutil.Process(rig.processes["server"].pid), {}, []
    for _ in range(at_once * SEATS):
        hello = Hello("Bot", secrets.token_bytes(16), bot=True)
        session = Session(address, str(rig.events("listening")[0]["server"]), hello, Sit())
        seats.append(asyncio.create_task(play_on(session, playing)))
        await asyncio.sleep(_ARRIVALS)
    started, step, peak, most = time.monotonic(), max(1, matches // 10), 0, 0
    print("| Matches ended | Seconds | Most at once | Peak MB |\n|---|---|---|---|")
    for mark in range(step, matches + 1, step):
        while len(list(rig.data.glob("replays/*.brg"))) < mark:
            await asyncio.sleep(0.5)
            peak, most = max(peak, server.memory_info().rss), max(most, len(set(playing.values())))
            for seat in seats:
                if seat.done():
                    seat.result()
        print(
            f"| {mark} | {time.monotonic() - started:.0f} | {most} | {peak / 1e6:.0f} |", flush=True
        )
        peak = most = 0
    print((rig.folder / "server.err").read_text(), end="")
    rig.kill("server")  # or it would start a bot for each seat as that leaves
    for seat in seats:
        seat.cancel()
    await asyncio.gather(*seats, return_exceptions=True)


def main(matches: int, *, embedded: bool) -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    with (
        tempfile.TemporaryDirectory() as folder,
        nullcontext(Embedded()) if embedded else Mosquitto(Path(folder) / "secrets") as broker,
        Rig(Path(folder)) as rig,
    ):
        rig.serve("--bind", "127.0.0.1", "--seats", SEATS, "--teams", 2, *broker.flags)
        at_once = AT_ONCE_EMBEDDED if embedded else AT_ONCE
        run_loop(watch(rig, Address("127.0.0.1", broker.port), matches, at_once))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500, embedded="embedded" in sys.argv)
