"""A bot that takes its time, and writes down what it sent, what was acknowledged and what it saw.

Usage: python -m benchmarks.witness ADDRESS NAME LOG. It plays match after match until it is killed.
"""

import asyncio
import json
import random
import sys
from hashlib import sha256
from pathlib import Path
from typing import TextIO

import msgspec

from brg_auto.auto import Auto
from brg_engine.types.orders import Orders
from brg_engine.types.views import View
from brg_protocol.address import Address
from brg_protocol.client.finder import find_server
from brg_protocol.client.session import Session, as_error
from brg_protocol.client.tokens import held_token
from brg_protocol.errors import LinkError
from brg_protocol.loop import run_loop
from brg_protocol.messages import Hello, Sit, Start, Status, Update

THINKING = 0.08  # seconds at most


def digest(value: Orders | View) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()[:16]


async def play(session: Session, log: TextIO) -> None:
    def note(kind: str, status: Status, value: object) -> None:
        entry = [kind, status.match, start.briefing.seat, status.turn, status.phase, value]
        print(json.dumps(entry), file=log, flush=True)

    while True:
        news = await session.next()
        if isinstance(news, Start):
            start, bot = news, Auto(news.briefing)
        elif isinstance(news, Update):
            view, status = news.view, news.status
            note("saw", status, digest(view))
            if view.result:
                session.sit_again()
            elif view.units:
                await asyncio.sleep(random.uniform(0, THINKING))
                orders = bot.decide(view)
                note("sent", status, [status.revision + 1, digest(orders)])
                session.submit(view, orders)
        elif isinstance(news, Status) and news.revision:
            note("acknowledged", news, news.revision)
        elif error := as_error(news):
            raise error


async def main(address: Address, name: str, log: TextIO) -> None:
    server = None
    while server is None:
        try:
            server = (await find_server(address)).id
        except LinkError:
            await asyncio.sleep(0.2)
    with held_token(server, name, "witness") as token:
        async with Session(address, server, Hello(name, token, bot=True), Sit()) as session:
            await play(session, log)


if __name__ == "__main__":
    with Path(sys.argv[3]).open("a") as file:
        run_loop(main(Address.parse(sys.argv[1]), sys.argv[2], file))
