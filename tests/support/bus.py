"""The real server and real seat clients, joined in memory, on a clock that the test turns."""

from nacl.signing import SigningKey

from brg_maps.catalog import load_blueprint, load_map
from brg_protocol import topics
from brg_protocol.messages import Refused, Sit, Update
from brg_protocol.seat import SeatClient
from brg_protocol.session import new_hello
from brg_server.server import Server
from brg_server.settings import Settings
from tests.support.scenario import RULES


def settings(**changes):
    return Settings(
        **{"rules": RULES, "map": load_map("hills"), "budget": 1000, "seed": 1} | changes
    )


class Seat(SeatClient):
    def __init__(self, server, hello, sit):
        self.news = []
        self.muted = False
        super().__init__(server, hello, sit, self.news.append)

    def heard(self, kind):
        return [news for news in self.news if isinstance(news, kind)]

    @property
    def refusals(self):
        return [(refusal.fault, refusal.reason) for refusal in self.heard(Refused)]

    @property
    def views(self):
        return [update.view for update in self.heard(Update)]


class Bus:
    def __init__(self, **changes):
        self.now = 0.0
        self.reports = []
        self.packets = []
        self.seats = []
        self.copies = lambda packet: 1  # how many times each packet is delivered
        self.server = Server(settings(**changes), SigningKey.generate(), self.reports.append)

    @property
    def host(self):
        return list(self.server.hosts.values())[-1]

    def join(self, name="Red", team=None, design="lancer", password="", hello=None):
        blueprint = load_blueprint(design) if isinstance(design, str) else design
        sit = Sit(team, (blueprint,) if blueprint else ())
        self.seats.append(Seat(self.server.id, hello or new_hello(name, password), sit))
        self.run(0.2)
        return self.seats[-1]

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
        peers = [self.server, *(seat for seat in self.seats if not seat.muted)]
        packets = [packet for peer in peers for packet in peer.poll(self.now)]
        for packet in packets:
            self.deliver(packet)
        return bool(packets)
