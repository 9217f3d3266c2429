"""Seats players for the next match."""

from collections import Counter
from dataclasses import dataclass

from brg_engine.designs import build
from brg_engine.errors import InputError
from brg_engine.types.setup import Seat, Setup
from brg_engine.types.units import Design
from brg_maps.rosters import check_pool, deal, repeat, stock_designs
from brg_protocol.messages import Hello, Lobby, Player, Sit
from brg_server.settings import Settings

_IDLE_SECONDS = 10


@dataclass
class Guest:
    token: bytes
    player: Player
    designs: tuple[Design, ...]  # none means stock ones, dealt at random
    heard: float


class WaitingRoom:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.guests: dict[bytes, Guest] = {}
        self._stock = stock_designs(settings.rules, settings.budget)

    @property
    def is_full(self) -> bool:
        return len(self.guests) == self.settings.seats

    def sit(self, hello: Hello, request: Sit, now: float) -> bool:
        """Whether this is a newcomer. Raises InputError for a team or design that will not do."""
        if guest := self.guests.get(hello.token):
            guest.heard = now
            return False
        settings = self.settings
        designs = tuple(build(b, settings.rules, settings.budget) for b in request.blueprints)
        if not designs:
            check_pool(self._stock)
        player = Player(hello.name, self._team_for(request.team), hello.bot)
        self.guests[hello.token] = Guest(hello.token, player, designs, now)
        return True

    def expire(self, now: float) -> None:
        self.guests = {t: g for t, g in self.guests.items() if now - g.heard <= _IDLE_SECONDS}

    def listing(self) -> Lobby:
        players = tuple(guest.player for guest in self._seated())
        return Lobby(self.settings.map.name, self.settings.seats, players)

    def empty(self, seed: int) -> tuple[Setup, list[Guest]]:
        """Takes everyone out of the room, in seat order, with the setup of their match."""
        settings, guests = self.settings, self._seated()
        self.guests = {}
        seats = []
        slots: Counter[int] = Counter()
        for guest in guests:
            team = guest.player.team
            if guest.designs:
                designs = repeat(guest.designs, settings.units)
            else:
                designs = deal(self._stock, seed, range(slots[team], slots[team] + settings.units))
            slots[team] += settings.units
            seats.append(Seat(guest.player.name, team, designs))
        return Setup(settings.rules, settings.map, tuple(seats), settings.mode), guests

    def _seated(self) -> list[Guest]:
        """The order of arrival plays no part, so that a seed gives the same match each time."""
        return sorted(
            self.guests.values(), key=lambda g: (g.player.team, g.player.bot, g.player.name)
        )

    def _team_for(self, wanted: int | None) -> int:
        teams = range(1, self.settings.team_count + 1)
        sizes = Counter(guest.player.team for guest in self.guests.values())
        if wanted is None:
            return min(teams, key=sizes.__getitem__)
        if wanted not in teams:
            raise InputError(f"there is no team {wanted} here; choose from 1 to {teams[-1]}")
        if sizes[wanted] == self.settings.seats - 1:
            raise InputError(f"team {wanted} is full, since it needs an enemy; choose another")
        return wanted
