"""What a lesson is, and the checks that its steps are made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Cell, center_of, distance
from brg_engine.types.events import Fired
from brg_engine.types.maps import Map
from brg_engine.types.setup import Seat, Setup
from brg_engine.types.units import Design
from brg_engine.types.views import View
from brg_maps.catalog import load_rules

_NO_LIMIT = 1000  # turns


@dataclass(frozen=True)
class Step:
    text: str  # with `{commit}` and the like for keys
    is_done: Callable[[View], bool]
    flag: Cell | None = None


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    field: Map
    ours: Sequence[Design]
    theirs: Sequence[Design]
    bot: str
    steps: Sequence[Step]
    moral: str

    def setup(self, player: str) -> Setup:
        """The standard rules, but nothing hurries a learner, and no repair undoes a hit."""
        rules = load_rules()
        rules = replace(
            rules,
            turn_limit=_NO_LIMIT,
            closing=replace(rules.closing, start=2 * _NO_LIMIT),
            resupply=replace(rules.resupply, stock=0),
            flight=replace(rules.flight, endurance=_NO_LIMIT),
        )
        seats = (
            Seat(name, team, tuple(side))
            for name, team, side in ((player, 1, self.ours), ("Coach", 2, self.theirs))
        )
        return Setup(rules, self.field, tuple(seats))


def drive_to(flag: Cell, text: str) -> Step:
    def is_there(view: View) -> bool:
        return any(distance(unit.at, center_of(flag)) <= RANGE for unit in view.units)

    return Step(text, is_there, flag)


def our_shots(view: View) -> Iterator[Fired]:
    return (e for e in view.events if isinstance(e, Fired) and (e.attacker or "").isdigit())


def has_hit(view: View) -> bool:
    return any(shot.damage for shot in our_shots(view))


def has_won(view: View) -> bool:
    return view.result is not None and view.result.winner == 1
