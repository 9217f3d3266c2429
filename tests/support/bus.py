"""The real server, journal and clients, joined in memory, on a clock that the test turns."""

import secrets
import tempfile
from pathlib import Path

from msgspec.structs import replace
from nacl.signing import SigningKey

from brg_auto.registry import usual_bot
from brg_engine.types.orders import HOLD
from brg_engine.types.setup import Mode
from brg_maps.catalog import load_blueprint, load_map, load_rules
from brg_maps.generator import RANDOM
from brg_protocol.client.seat import SeatClient
from brg_protocol.commands import Options
from brg_protocol.errors import LinkError
from brg_protocol.messages import Hello, Refused, Remark, Sit, Update
from brg_protocol.replay import pack_replay
from brg_protocol.transport import topics
from brg_server.core.outputs import BotsWanted, MatchFailed, MatchRecord
from brg_server.core.server import Server
from brg_server.core.settings import HouseBot, Settings, usual_teams
from brg_server.storage.catalog import load_catalog
from brg_server.storage.data import make_replay
from brg_server.storage.gene_pool import NAME, GenePool
from brg_server.storage.journal import Journal

HILLS = load_map("hills")


def settings(rules=None, map=HILLS, seats=2, teams=None, clock=0, bots=(), **changes):
    """Takes the fields of Options and of Settings alike, and the clock in seconds."""
    rules = rules or load_rules()
    chosen = {
        "units": 1,
        "budget": 1000,
        "reveal": False,
        "mode": Mode.ELIMINATION,
        "rules": rules.name,
    }
    chosen |= {name: changes.pop(name) for name in Options.__struct_fields__ if name in changes}
    teams = teams or usual_teams(chosen["mode"], seats)
    options = Options(
        map.name if map else RANDOM, seats, teams, clock=round(clock * 1000), **chosen
    )
    house = tuple(HouseBot(team, bot, f"{bot.capitalize()} bot") for team, bot in bots)
    catalog = load_catalog(rules, [map])
    return Settings(catalog, options, bots=house, **{"seed": 1} | changes)


def new_hello(name, password="", bot=False, key=b""):
    return Hello(name, secrets.token_bytes(16), password.encode(), bot, key=key)


class Seat(SeatClient):
    """An `old` one says in its hello what release 0.1.0 does, which is that it knows nothing."""

    def __init__(self, server, hello, sit, old=False):
        self.news = []
        self.muted = False
        self.hello = hello
        self._bot = self._answered = None
        super().__init__(server, hello, sit, self.news.append)
        if old:
            self._hello = replace(self._hello, knows=())
            self.redial()

    def heard(self, kind):
        return [news for news in self.news if isinstance(news, kind)]

    @property
    def refusals(self):
        return [(refusal.fault, refusal.reason) for refusal in self.heard(Refused)]

    @property
    def views(self):
        return [update.view for update in self.heard(Update)]

    @property
    def talk(self):
        return [(remark.name, remark.text) for remark in self.heard(Remark)]

    def play(self):
        """Answers its view as the usual bot would, once."""
        view = self.view
        if view and view.units and not view.result and self._answered is not view:
            self._bot = self._bot or usual_bot(self.start.briefing)
            self._answered = view
            self.submit(view, self._bot.decide(view))


class Bus:
    """Plays the shell's part too: it stores records, makes replays, and seats the bots wanted."""

    def __init__(self, **changes):
        self.now = 0.0
        self.reports, self.replays, self.packets, self.seats, self.stand_ins = [], [], [], [], []
        self.copies = lambda packet: 1  # how many times each packet is delivered
        self.launches_bots = True
        self.expects_faults = False  # if not, a match that is set aside fails the test
        self._folder = tempfile.TemporaryDirectory()
        self.journal = Journal(Path(self._folder.name) / "journal")
        self.journal._db.execute("PRAGMA synchronous = OFF")
        self._settings, self._key = settings(**changes), SigningKey.generate()
        self.restart()

    def __del__(self):
        self.journal.close()
        self._folder.cleanup()

    @property
    def table(self):
        return list(self.server.tables.values())[-1]

    def restart(self, **changes):
        """All that the server knows is lost but its journal, and its bots die with it."""
        self._settings = settings(**changes) if changes else self._settings
        pool = GenePool(Path(self._folder.name) / NAME, None)
        self.server = Server(self._settings, self._key, lambda: "20260101-000000", pool.generation)
        for match in self.journal.matches():
            self.server.resume(self.journal.load(match), self.now)
        for bot in self.stand_ins:
            bot.muted = True

    def join(
        self, name="Red", team=None, design="lancer", password="", hello=None, old=False, **request
    ):
        designs = design.split(",") if isinstance(design, str) else [design] * bool(design)
        blueprints = tuple(load_blueprint(d) if isinstance(d, str) else d for d in designs)
        sit = Sit(team, blueprints, **request)
        seat = Seat(self.server.id, hello or new_hello(name, password), sit, old)
        self.seats.append(seat)
        self.run(0.2)
        return seat

    def ask(self, seat, *actions):
        """Sends commands, and returns the reason for the last refusal among them."""
        before = len(seat.refusals)
        for action in actions:
            seat.command(action)
        self.run()
        return seat.refusals[-1][1] if len(seat.refusals) > before else None

    def hold_until(self, turn, *seats):
        while self.table.play.match.turn < turn:
            for seat in seats or self.seats:
                if seat.view and seat.view.units:
                    seat.submit(seat.view, HOLD)
            self.run()

    def play_out(self):
        replays = len(self.replays)
        while len(self.replays) == replays:
            for seat in self.seats:
                seat.play()
            self.run(0.1)
        self.run(2)
        return self.replays[-1]

    def run(self, seconds=0.0):
        until = self.now + seconds
        while True:
            while self._exchange():
                pass
            if self.now >= until:
                return
            self.now = min(until, self.now + 0.1)

    def send(self, seat, message):
        self.deliver(seat.dialer.seal(message))
        self.run()

    def deliver(self, packet):
        self.packets.append(packet)
        for _ in range(self.copies(packet)):
            if packet.topic == topics.WHO or topics.client_of(packet.topic, "up"):
                self.server.receive(packet, self.now)
            for seat in self.seats:
                if packet.topic in seat.subscriptions() and not seat.muted:
                    seat.receive(packet, self.now)

    def _exchange(self):
        batch = self.server.poll(self.now)
        self.journal.commit(batch.records)
        for report in batch.reports:
            self._act_on(report)
        for seat in [seat for seat in self.seats if not seat.muted]:
            try:
                batch.packets += seat.poll(self.now)
            except LinkError:
                seat.redial()
        for packet in batch.packets:
            self.deliver(packet)
        return bool(batch.packets or batch.reports)

    def _act_on(self, report):
        self.reports.append(report)
        if isinstance(report, MatchFailed) and not self.expects_faults:
            raise report.error
        if isinstance(report, MatchRecord):
            self.replays.append(make_replay(report))
            self.server.filed(report, pack_replay(self.replays[-1]), saved=True)
        elif isinstance(report, BotsWanted) and self.launches_bots:
            for ticket in report.tickets:
                bot = Seat(self.server.id, Hello("Bot", ticket, bot=True), Sit(match=report.match))
                self.seats.append(bot)
                self.stand_ins.append(bot)


def seated(count=2, **changes):
    bus = Bus(seats=count, **changes)
    return bus, *(bus.join(f"Player {n}") for n in range(count))
