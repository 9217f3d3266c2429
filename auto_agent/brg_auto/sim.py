"""A game of a bot's own making, in which it can try orders out. Its members are public."""

from collections.abc import Iterable, Mapping
from typing import Any, Self, get_type_hints

import msgspec
from msgspec.structs import replace

from brg_auto.rounding import as_table, placed, whole
from brg_engine.errors import IllegalOrder, InputError, suggest
from brg_engine.geometry import cell_of
from brg_engine.guesses import likely_unit, state_from_view
from brg_engine.labels import is_friend, letters, number_of
from brg_engine.modes import MODES
from brg_engine.referee.disclosure import view_for
from brg_engine.referee.state import State
from brg_engine.referee.turn import resolve
from brg_engine.rulebook.ground import ground_of
from brg_engine.rulebook.legality import check_orders
from brg_engine.rulebook.power import rated
from brg_engine.seeds import derive
from brg_engine.types.bounds import MAX_UNITS, THOUSANDTHS
from brg_engine.types.events import Fired
from brg_engine.types.orders import HOLD, Orders
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Briefing, Contact, Phase, Result, View

Guess = Mapping[str, Any]  # fields of a Unit

_FIELDS = get_type_hints(Unit, include_extras=True)
_READER = msgspec.msgpack.Decoder(Orders)


class Sim:
    """It is made from one seat's briefing and view, so it holds no secret of the real match."""

    def __init__(self, briefing: Briefing, state: State) -> None:
        self._briefing, self._state = briefing, state
        self._mode = MODES[briefing.mode]
        self._views: dict[int, View] = {}

    @classmethod
    def from_view(
        cls,
        briefing: Briefing,
        view: View,
        *,
        guesses: Mapping[str, Guess | None] | None = None,
        hidden: Iterable[Guess] = (),
        dice: int = 0,
    ) -> Self:
        """`guesses` corrects contacts by id, or leaves them out, and `hidden` adds enemies.

        Raises InputError. What is not seen or guessed is as new, and of the seat's own design.
        """
        guesses, ids = guesses or {}, [contact.id for contact in view.contacts]
        if view.result:
            raise InputError("the match is over, so there is nothing to try")
        if odd := next((name for name in guesses if name not in ids), None):
            raise InputError(f"{odd!r:.40} is not a contact in this view")
        contacts = {}
        for contact in view.contacts:
            is_unseen_aero = contact.altitude and not contact.sighting  # its course is unknown
            guess = guesses.get(contact.id, None if is_unseen_aero else {})
            if guess is not None:
                contacts[contact.id] = _guessed(briefing, view, contact, guess)
        others = [_guessed(briefing, view, None, guess) for guess in hidden]
        if len(contacts) + len(others) > MAX_UNITS:
            raise InputError(f"a Sim holds at most {MAX_UNITS} enemies")
        sim = cls(briefing, state_from_view(briefing, view, contacts, others, whole(dice, "dice")))
        for seat in sim.seats:
            events = view.events if sim._team_of(seat) == briefing.team else _mirrored(view)
            sim._views[seat] = replace(sim.view(seat), events=events)
        return sim

    def copy(self, dice: int | None = None) -> Self:
        """Nothing that is played on the copy changes this one. New `dice` give it other luck."""
        twin = type(self)(self._briefing, self._state.copy())
        twin._views = dict(self._views)
        if dice is not None:
            twin._state.dice = str(whole(dice, "dice"))
        return twin

    @property
    def turn(self) -> int:
        return self._state.turn

    @property
    def phase(self) -> Phase:
        return self._state.phase

    @property
    def result(self) -> Result | None:
        return self._state.result

    @property
    def units(self) -> tuple[Unit, ...]:
        """Of every team. An enemy's id is the number of its letter: contact B is its unit 2."""
        return tuple(self._state.units.values())

    @property
    def seats(self) -> list[int]:
        """Those that have a unit to command. Your team's keep their numbers."""
        return self._state.active_seats()

    def strength(self, team: int) -> float:
        """The cost of the team's units, each scaled by its armor and internals that are left."""
        units = [u for u in (*self.units, *self._state.carried.values()) if u.team == team]
        return sum(u.design.cost * _points(u) / _points(u.design) for u in units) / THOUSANDTHS

    def briefing(self, seat: int) -> Briefing:
        """For a bot that is to play this seat."""
        seed = derive(self._briefing.bot_seed, "sim", self._state.dice, seat) % 2**53
        return replace(self._briefing, seat=seat, team=self._team_of(seat), bot_seed=seed)

    def view(self, seat: int) -> View:
        if seat not in self._views:
            self._views[seat] = view_for(self._state, self._mode, self._team_of(seat), seat)
        return self._views[seat]

    def step(self, orders: Mapping[int, Orders | None]) -> None:
        """Resolves a phase. A seat with no orders holds. Raises InputError for an illegal one."""
        if self.result:
            raise InputError("this Sim's game is over")
        legal = {}
        for seat, given in orders.items():
            try:
                legal[seat] = _rounded(given or HOLD)
                check_orders(self._state.rules, self.view(seat), legal[seat])
            except (IllegalOrder, msgspec.ValidationError) as error:
                raise InputError(f"seat {seat}'s orders in a Sim: {error}") from None
        resolve(self._state, self._mode.stages, legal)
        self._views = {}

    def _team_of(self, seat: int) -> int:
        seats = self._state.setup.seats
        if seat not in range(len(seats)):
            raise InputError(f"this Sim has seats 0 to {len(seats) - 1}, and not {seat!r:.40}")
        return seats[seat].team


def _rounded(given: Orders) -> Orders:
    """Orders that are in whole numbers already take the first way, which is much quicker."""
    try:
        return _READER.decode(msgspec.msgpack.encode(given))
    except (TypeError, ValueError, OverflowError):
        return msgspec.convert(as_table(given), Orders)


def _mirrored(view: View) -> tuple[Fired, ...]:
    """The shots between the team and its contacts, by the labels that the enemy has for them."""

    def theirs(label: str) -> str:
        return letters(int(label) - 1) if is_friend(label) else str(number_of(label) + 1)

    return tuple(
        replace(shot, attacker=theirs(shot.attacker), target=theirs(shot.target), internals=())
        for shot in view.events
        if isinstance(shot, Fired) and shot.attacker and shot.target
        if is_friend(shot.attacker) != is_friend(shot.target)
    )


def _guessed(briefing: Briefing, view: View, contact: Contact | None, guess: Guess) -> Unit:
    if odd := next((key for key in guess if key not in _FIELDS), None):
        raise InputError(f"a unit has no {odd!r:.40}; {suggest(str(odd), _FIELDS)}")
    if contact is None and "at" not in guess:
        raise InputError("a hidden unit needs a place, as in {'at': (x, y)}")
    contact = contact or placed(Contact("", guess["at"], 0, 0, None))
    design = guess.get("design") or (contact.sighting.design if contact.sighting else _tank(view))
    if not isinstance(design, Design):
        raise InputError("a guess's design is that of a unit or a sighting, and not a name")
    if contact.sighting and design != contact.sighting.design:
        raise InputError(f"{contact.id} is in sight, so its design is known")
    unit = _corrected(likely_unit(briefing, contact, design), guess)
    if "energy" not in guess:
        unit = replace(unit, energy=unit.reactor + unit.battery)
    if "mobility" not in guess:
        unit = rated(unit, briefing.rules)
    if unit.team == briefing.team or not (unit.chassis and unit.control and unit.life_support):
        raise InputError("a guess must be of a living enemy")
    if not (unit.run or ground_of(briefing).holds(cell_of(unit.at))):
        raise InputError(f"{unit.at} is off the map")
    return unit


def _corrected(unit: Unit, guess: Guess) -> Unit:
    for key in guess.keys() - {"design"}:
        try:
            value = msgspec.convert(as_table(guess[key], key), _FIELDS[key])
        except msgspec.ValidationError as error:
            raise InputError(f"a guess's {key} will not do: {error}") from None
        unit = replace(unit, **{key: value})
    if unit.run and "at" in guess and "run" not in guess:
        unit = replace(unit, run=((*unit.at, unit.altitude),))
    return unit


def _points(unit: Unit | Design) -> int:
    inside = unit.chassis + unit.control + unit.life_support + unit.reactor + unit.battery
    return inside + sum(unit.armor)


def _tank(view: View) -> Design:
    """The likeliest design for an enemy that has not been seen: rosters are often mirrored."""
    seen = [contact.sighting.design for contact in view.contacts if contact.sighting]
    designs = [*(unit.design for unit in (*view.units, *view.allies)), *seen]
    if found := next((d for d in designs if not d.flies and d.role is None), None):
        return found
    if not designs:
        raise InputError("no design is known, so each guess must name one")
    return designs[0]
