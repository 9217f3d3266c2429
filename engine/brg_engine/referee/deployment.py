"""Puts each team's units on free ground around its start."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from msgspec.structs import astuple, replace

from brg_engine.errors import InputError
from brg_engine.geometry import Cell, Point, bearing, center_of, distance, seen_from
from brg_engine.referee.damage import is_destroyed
from brg_engine.referee.state import State, key_for
from brg_engine.rulebook.designs import check_aeros, new_unit
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.power import rated
from brg_engine.types.bounds import MAX_UNITS
from brg_engine.types.setup import Damage, Placement
from brg_engine.types.units import CORE, Unit

_CROWDED = 6  # steps that a unit will go farther to stand apart


def deploy(state: State) -> None:
    setup, ground = state.setup, state.ground
    sizes = Counter([seat.team for seat in setup.seats for _ in seat.designs])
    if len(state.teams) < 2:
        raise InputError("a match needs at least two teams")
    if sizes.total() > MAX_UNITS:
        raise InputError(f"a match holds at most {MAX_UNITS} units, not {sizes.total()}")
    for team in sizes:
        squads = [seat.designs for seat in setup.seats if seat.team == team]
        check_aeros(setup.rules, [design for squad in squads for design in squad])
    spots = places(ground, tuple(sorted(sizes.items())))
    filled: Counter[int] = Counter()
    placed = [seat.placements or tuple(map(Placement, seat.cells)) for seat in setup.seats]
    for number, seat in enumerate(setup.seats):
        rivals = [
            p for n, each in enumerate(placed) if setup.seats[n].team != seat.team for p in each
        ]
        enemies = [center_of(rival.at) for rival in rivals if rival.at]
        for index, design in enumerate(seat.designs):
            team, slot = seat.team, filled[seat.team]
            filled[team] += 1
            how = placed[number][index] if index < len(placed[number]) else Placement()
            at, heading = spots[team, slot], bearing(spots[team, 0], ground.middle)
            if how.at:
                at, heading = _placed(ground, how.at, enemies)
            heading = heading if how.heading is None else how.heading
            unit = new_unit(setup.rules, design, str(slot + 1), team, number, at, heading)
            state.enlist(key_for(team, slot), unit)
            if how.damage:
                state.units[key_for(team, slot)] = rated(_damaged(unit, how.damage), setup.rules)


def _placed(ground: Ground, cell: Cell, enemies: list[Point]) -> tuple[Point, int]:
    """A unit that the setup places faces the nearest enemy that it places."""
    at = center_of(cell)
    if not ground.can_stand(at):
        raise InputError(f"no unit can stand at {cell}")
    return at, bearing(at, min(enemies, key=lambda e: distance(at, e), default=ground.middle))


def _damaged(unit: Unit, damage: Damage) -> Unit:
    armor = [max(0, a - lost) for a, lost in zip(unit.armor, astuple(damage.armor), strict=True)]
    left = {name: max(0, getattr(unit, name) - getattr(damage, name)) for name in CORE}
    unit = replace(unit, armor=tuple(armor), energy=left["reactor"] + left["battery"], **left)
    if is_destroyed(unit):
        raise InputError(f"that much damage would destroy the {unit.design.name}; give it less")
    return unit


@lru_cache(maxsize=32)
def places(ground: Ground, sizes: tuple[tuple[int, int], ...]) -> dict[tuple[int, int], Point]:
    """Where teams of these sizes stand. They pick by turns, so that none is crowded out."""
    starts = _starts(ground, [team for team, _ in sizes])
    choices = {team: _formation(ground, starts[team]) for team, _ in sizes}
    spots: dict[tuple[int, int], Point] = {}
    taken: set[Cell] = set()
    for slot in range(max([0, *[size for _, size in sizes]])):
        for team, size in sizes:
            if slot < size:
                cell = next((cell for cell in choices[team] if cell not in taken), None)
                if cell is None:
                    raise InputError(
                        f"{ground.map.name} has no room for {size} units around team {team}'s "
                        "start; use fewer units or a larger map"
                    )
                taken.add(cell)
                spots[team, slot] = center_of(cell)
    return spots


def _starts(ground: Ground, teams: list[int]) -> dict[int, Cell]:
    """A team that the map gives no start gets the ground farthest from all the others."""
    starts = {start.team: (start.x, start.y) for start in ground.map.starts if start.team in teams}
    for team in teams:
        if team not in starts:
            others = [center_of(cell) for cell in starts.values()] or [ground.middle]
            room = {c: min(distance(center_of(c), o) for o in others) for c in ground.mainland}
            most = max(room.values())
            best = [cell for cell in room if room[cell] == most]
            if ground.fair_ties:
                best.sort(key=lambda cell: seen_from(others[0], ground.middle, center_of(cell)))
            starts[team] = best[0]
    return starts


def _formation(ground: Ground, start: Cell) -> Iterator[Cell]:
    """Cells in the order they fill: spaced out, nearest first, and abreast before behind."""
    here = center_of(start)

    def rank(cell: Cell) -> tuple[int, int, int]:
        forward, right = seen_from(here, ground.middle, center_of(cell))
        return abs(forward), forward, right

    waiting: list[list[Cell]] = [[] for _ in range(_CROWDED)]
    for ring in chain(ground.rings(start), list(waiting)):  # which are empty, to see out the wait
        spaced = [(x, y) for x, y in ring if not ((x - start[0]) % 2 or (y - start[1]) % 2)]
        waiting.append([cell for cell in ring if cell not in spaced])
        yield from sorted(waiting.pop(0) + spaced, key=rank)
