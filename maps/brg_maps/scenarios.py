"""Turns a scenario into the setup of one match: the seed fills in what the scenario leaves open."""

from collections import Counter
from collections.abc import Sequence

from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.rulebook.drones import gauntlet_setup
from brg_engine.seeds import derive
from brg_engine.types.bounds import MAX_UNITS
from brg_engine.types.gauntlet import Gauntlet
from brg_engine.types.scenario import Scenario
from brg_engine.types.setup import Placement, Seat, Setup
from brg_engine.types.units import Design
from brg_maps.generator import map_for_match


def setup_for(scenario: Scenario, seed: int, waves: Gauntlet | None = None) -> Setup:
    """A mode that has waves needs them given, and adds their seat. Raises InputError."""
    teams = max(2, *(side.team for side in scenario.sides))
    battle_map, mode = map_for_match(scenario.map, seed, teams), MODES[scenario.mode]
    aeros = 0 if mode.waves else battle_map.aeros
    limit = MAX_UNITS if scenario.rules.aero_limit is None else scenario.rules.aero_limit
    slots: Counter[int] = Counter()
    flying = Counter(s.team for s in scenario.sides for p in s.units if p.design and p.design.flies)
    seats = []
    for side in scenario.sides:
        designs = []
        for slot, piece in enumerate(side.units, start=slots[side.team]):
            every = aeros if flying[side.team] < limit else 0
            designs.append(piece.design or dealt(scenario.pool, seed, slot, every))
            flying[side.team] += designs[-1].flies and not piece.design
        slots[side.team] += len(designs)
        placed = tuple(Placement(piece.at, piece.heading, piece.damage) for piece in side.units)
        seats.append(
            Seat(side.name, side.team, tuple(designs), (), placed * (set(placed) != {Placement()}))
        )
    if mode.waves:
        assert waves is not None
        return gauntlet_setup(scenario.rules, battle_map, seats, waves, scenario.difficulty)
    return Setup(scenario.rules, battle_map, tuple(seats), scenario.mode)


def dealt(pool: Sequence[Design], seed: int, slot: int, aeros: int = 0) -> Design:
    """A random design for this deployment slot. Every team is dealt the same roster.

    Every `aeros`th slot gets an Aero and the rest ground units, as far as the pool has them.
    """
    check_pool(pool)
    flies = aeros > 0 and (slot + 1) % aeros == 0
    choices = [design for design in pool if design.flies == flies] or pool
    return choices[derive(seed, "roster", slot) % len(choices)]


def check_pool(pool: Sequence[Design]) -> None:
    if not pool:
        raise InputError("no stock design fits these rules and this budget; name a design")
