"""A bot that takes its time, and writes down what it sent, what was acknowledged and what it saw.

Usage: python -m benchmarks.witness ADDRESS NAME LOG [ROLE]. It plays until it is killed.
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
from brg_protocol.commands import Call, Control, Say
from brg_protocol.errors import LinkError
from brg_protocol.loop import run_loop
from brg_protocol.messages import Hello, Listing, Roster, Sit, Start, Status, Update

THINKING = 0.08  # seconds at most
PAUSING, SURRENDERING = 0.1, 0.02  # the chance in each phase


def digest(value: Orders | View) -> str:
    return sha256(msgspec.json.encode(value)).hexdigest()[:16]


class Witness:
    """A `player` also votes and now and then surrenders, a `pauser` pauses too, and a `latecomer`
    takes over a bot's seat. Only one may be the pauser, so that it knows who resumed."""

    def __init__(self, session: Session, role: str, log: TextIO) -> None:
        self.session, self.role, self.log = session, role, log
        self.start: Start | None = None
        self.resuming: asyncio.TimerHandle | None = None

    def note(self, kind: str, status: Status | None = None, value: object = None) -> None:
        if self.start:
            moment = [status.turn, status.phase] if status else [0, ""]
            entry = [kind, self.start.match, self.start.briefing.seat, *moment, value]
            print(json.dumps(entry), file=self.log, flush=True)

    async def play(self) -> None:
        while True:
            match news := await self.session.next():
                case Start():
                    self.start, self.bot = news, Auto(news.briefing)
                    self.note(self.role)
                case Update():
                    await self.answer(news)
                case Status() if news.revision:
                    self.note("acknowledged", news, news.revision)
                case Roster():
                    self.attend(news)
                case Listing():
                    for match in (m for m in news.matches if m.yours or m.can_take_over):
                        self.session.take_over(match.id)
                case _ if (error := as_error(news)) and self.role != "latecomer":
                    raise error
                case _ if error:
                    self.session.sit(None)

    async def answer(self, update: Update) -> None:
        view, status = update.view, update.status
        self.note("saw", status, digest(view))
        if view.result:
            self.start = None
            self.session.sit(None) if self.role == "latecomer" else self.session.sit_again()
        elif view.units:
            await asyncio.sleep(random.uniform(0, THINKING))
            orders = self.bot.decide(view)
            self.note("sent", status, [status.revision + 1, digest(orders)])
            self.session.submit(view, orders)
            if self.role == "pauser" and random.random() < PAUSING:
                self.session.command(Call(Control.PAUSE))
            elif self.role == "player" and random.random() < SURRENDERING:
                self.session.command(Call(Control.SURRENDER))

    def attend(self, roster: Roster) -> None:
        if any(vote.asks_you for vote in roster.votes):
            self.session.command(Say("/yes"))  # which, unlike a call, never opens a vote
        if self.role != "pauser":
            return
        if not roster.paused:
            self.note("unpaused")
            if self.resuming:
                self.resuming.cancel()
            self.resuming = None
        elif self.resuming is None:
            if not roster.votes:
                self.note("paused")
            self.resuming = asyncio.get_running_loop().call_later(random.uniform(0, 2), self.resume)

    def resume(self) -> None:
        """Again and again, since a second pause may follow before the first is seen to end."""
        self.note("resuming")
        self.session.command(Call(Control.RESUME))
        self.resuming = asyncio.get_running_loop().call_later(5, self.resume)


async def main(address: Address, name: str, log: TextIO, role: str = "bot") -> None:
    server = None
    while server is None:
        try:
            server = (await find_server(address)).id
        except LinkError:
            await asyncio.sleep(0.2)
    with held_token(server, name, "witness") as token:
        hello, sit = Hello(name, token, bot=role == "bot"), None if role == "latecomer" else Sit()
        async with Session(address, server, hello, sit) as session:
            await Witness(session, role, log).play()


if __name__ == "__main__":
    with Path(sys.argv[3]).open("a") as file:
        run_loop(main(Address.parse(sys.argv[1]), sys.argv[2], file, *sys.argv[4:]))
