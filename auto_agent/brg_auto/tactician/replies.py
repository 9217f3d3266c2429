"""What the other seats may do with this move. Stand-ins play them, and earn trust when right."""

from math import exp
from typing import NamedTuple

from msgspec.structs import replace

from battlerange import (
    RANGE,
    Auto,
    Bot,
    Briefing,
    Commander,
    Contact,
    Jump,
    Order,
    Orders,
    Phase,
    Sim,
    Tactic,
    Turn,
    Unit,
    View,
    bearing,
    distance,
)

from .dossier import id_of, spent_pack

# The ways in which an enemy may play, and the trust that each begins with.
HUNCHES = {"well": 1.0, "like Auto": 0.2, "like Auto, mirrored": 0.2, "standing": 0.1}
MEMORY = 0.85  # the share of that trust that is left a turn later
MOST_REPLIES = 3
LEAST_LIKELY = 0.12  # the chance below which a reply is not planned for


class Reply(NamedTuple):
    chance: float
    orders: dict[int, Orders]  # of every other seat


class StandIn:
    """Plays one other seat in each turn's Sim. It is kept, since the real player remembers too."""

    def __init__(self, briefing: Briefing) -> None:
        self.expert, self.auto = Commander(briefing), Auto(briefing)
        self.sighted: dict[str, tuple[Contact, int]] = {}  # and the first turn it could be lost on

    def recalling(self, view: View, living: set[str]) -> View:
        """A Sim has no past, so this adds those of our units that the seat has lost sight of."""
        seen = {contact.id: contact for contact in view.contacts}
        turn = view.turn + (view.phase is Phase.FIRE)
        self.sighted |= {id: (contact, turn) for id, contact in seen.items()}
        lost = [
            replace(contact, age=max(1, view.turn - lost_on + 1), sighting=None)
            for id, (contact, lost_on) in self.sighted.items()
            if id not in seen and id_of(id) in living
        ]
        return replace(view, contacts=(*view.contacts, *lost))

    def ways(self, view: View) -> tuple[Orders, ...]:
        """In the order of HUNCHES."""
        plain = self.auto.decide(view)
        tactic = Tactic.BRACE if Tactic.BRACE in self.auto.rules.tactics else None
        tanks = [unit for unit in view.units if unit.is_tank]
        standing = [Order(unit.id, (Turn(_front(unit, view)),), tactic=tactic) for unit in tanks]
        return self.expert.decide(view), plain, _mirrored(plain, view), Orders(tuple(standing))


class Replies:
    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.stand_ins: dict[tuple[int, int], StandIn] = {}  # by team and seat
        self.trust = dict(HUNCHES)
        self.foreseen: dict[str, dict[str, Unit]] = {}  # for each way, each enemy after its move

    def foresee(self, sim: Sim) -> list[Reply]:
        """The likely replies, likeliest first. Allies are expected to play well."""
        every: dict[str, dict[int, Orders]] = {way: {} for way in HUNCHES}
        self.foreseen = {way: {} for way in HUNCHES}
        for seat, stand_in, view in self._others(sim):
            is_ally = view.units[0].team == self.bot.briefing.team
            ways = (stand_in.expert.decide(view),) * 4 if is_ally else stand_in.ways(view)
            for way, orders in zip(HUNCHES, ways, strict=True):
                every[way][seat] = Orders(orders.units)
                if not is_ally:
                    self.foreseen[way] |= self._after(view, orders)
        likely = [way for way in self._ranked()[:MOST_REPLIES] if self._share(way) >= LEAST_LIKELY]
        total = sum(self.trust[way] for way in likely)
        return [Reply(self.trust[way] / total, every[way]) for way in likely]

    def expected(self) -> dict[str, list[Unit]]:
        """Each enemy as each way would leave it, likeliest first."""
        ranked = [self.foreseen[way] for way in self._ranked()] if self.foreseen else [{}]
        return {enemy: [units[enemy] for units in ranked] for enemy in ranked[0]}

    def learn(self, view: View) -> None:
        """After the move. Each enemy in sight adds to the trust in the ways that came nearest."""
        expected, earned = self.expected(), dict.fromkeys(self.trust, 0.0)
        seen = [(c, c.sighting) for c in view.contacts if c.sighting and id_of(c.id) in expected]
        for contact, sighting in seen:
            fits = {}
            for way, units in self.foreseen.items():
                unit = units[id_of(contact.id)]
                miss = distance(unit.at, contact.at) / RANGE + (unit.tactic != sighting.tactic)
                fits[way] = (self._share(way) + 0.05) * exp(-3 * min(miss, 5))
            for way, fit in fits.items():
                earned[way] += fit / sum(fits.values()) / len(seen) ** 0.5
        if seen:
            self.trust = {way: MEMORY * old + earned[way] for way, old in self.trust.items()}
        self.foreseen = {}

    def show_fire(self, sim: Sim) -> None:
        """A good player learns our habits from the fire phase, so its stand-in must see that."""
        for _, stand_in, view in self._others(sim):
            stand_in.expert.decide(view)

    def _others(self, sim: Sim) -> list[tuple[int, StandIn, View]]:
        team, found = self.bot.briefing.team, []
        living = {unit.id for unit in sim.units if unit.team == team}
        for seat in sim.seats:
            if seat != self.bot.briefing.seat:
                briefing, view = sim.briefing(seat), sim.view(seat)
                if (briefing.team, seat) not in self.stand_ins:
                    self.stand_ins[briefing.team, seat] = StandIn(briefing)
                stand_in = self.stand_ins[briefing.team, seat]
                view = view if briefing.team == team else stand_in.recalling(view, living)
                found.append((seat, stand_in, view))
        return found

    def _ranked(self) -> list[str]:
        return sorted(self.trust, key=lambda way: -self.trust[way])

    def _share(self, way: str) -> float:
        return self.trust[way] / sum(self.trust.values())

    def _after(self, view: View, orders: Orders) -> dict[str, Unit]:
        given, found = {order.unit: order for order in orders.units}, {}
        for unit in view.units:
            order = given.get(unit.id, Order(unit.id))
            moved = self.bot.after(self.bot.using(unit, order.tactic), order.legs)
            has_jumped = any(isinstance(leg, Jump) for leg in order.legs)
            found[unit.id] = spent_pack(moved) if has_jumped else moved
        return found


def _front(unit: Unit, view: View) -> int:
    nearest = min(view.contacts, key=lambda contact: distance(unit.at, contact.at), default=None)
    return bearing(unit.at, nearest.at) if nearest else unit.heading


def _mirrored(orders: Orders, view: View) -> Orders:
    """The same moves, but circling the other way."""
    fronts, mirrored = {unit.id: _front(unit, view) for unit in view.units}, []
    for order in orders.units:
        legs = [
            replace(leg, heading=(2 * fronts[order.unit] - leg.heading) % 360)
            if isinstance(leg, Turn | Jump)
            else leg
            for leg in order.legs
        ]
        mirrored.append(replace(order, legs=tuple(legs)))
    return Orders(tuple(mirrored))
