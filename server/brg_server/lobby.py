"""Seats players for the next match."""

from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from brg_engine.designs import build
from brg_engine.errors import InputError
from brg_engine.types.setup import Seat, Setup
from brg_engine.types.units import Design
from brg_maps.rosters import check_pool, deal, repeat, stock_designs
from brg_protocol.messages import Hello, Lobby, Player, Sit
from brg_server.settings import Settings

_IDLE_SECONDS = 10
_FRESH_SECONDS = 2.5  # a match starts only when everyone was heard from this lately


@dataclass
class Guest:
    token: bytes
    player: Player
    designs: tuple[Design, ...]  # none means stock ones, dealt at random
    wanted_team: int | None
    heard: float


class WaitingRoom:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.guests: dict[bytes, Guest] = {}
        self._stock = stock_designs(settings.rules, settings.budget)

    def is_ready(self, now: float) -> bool:
        """Whether the room is full, once those who have gone quiet have lost their seats."""
        if len(self.guests) == self.settings.seats:
            self.expire(now, _FRESH_SECONDS)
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
        self._check_team(request.team)
        player = Player(hello.name, request.team or 1, hello.bot)
        self.guests[hello.token] = Guest(hello.token, player, designs, request.team, now)
        return True

    def expire(self, now: float, after: float = _IDLE_SECONDS) -> None:
        self.guests = {token: g for token, g in self.guests.items() if now - g.heard <= after}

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
        """Teams and seats go by name, not by arrival, so that a seed gives the same match."""
        guests = sorted(
            self.guests.values(),
            key=lambda g: (g.player.bot, g.player.name, [design.name for design in g.designs]),
        )
        sizes = Counter(guest.wanted_team for guest in guests)
        for guest in guests:
            if guest.wanted_team is None:
                team = min(range(1, self.settings.team_count + 1), key=sizes.__getitem__)
                guest.player = replace(guest.player, team=team)
                sizes[team] += 1
        return sorted(guests, key=lambda guest: guest.player.team)

    def _check_team(self, wanted: int | None) -> None:
        if wanted is None:
            return
        if wanted > self.settings.team_count:
            raise InputError(f"there is no team {wanted}; choose 1 to {self.settings.team_count}")
        if sum(g.wanted_team == wanted for g in self.guests.values()) == self.settings.seats - 1:
            raise InputError(f"team {wanted} is full, since it needs an enemy; choose another")
