"""What the Gauntlet builds: drones, the edge that they enter by, and refitted players."""

from collections.abc import Sequence

from msgspec.structs import replace

from brg_engine.geometry import Cell
from brg_engine.rulebook.designs import price
from brg_engine.types.gauntlet import DRONES, HIVE_NAME, MAX_DRONES, Difficulty, Gauntlet, Origin
from brg_engine.types.maps import Map
from brg_engine.types.rules import Kit, Rules
from brg_engine.types.setup import Mode, Seat, Setup
from brg_engine.types.units import Blueprint, Design, Plating


def gauntlet_setup(
    rules: Rules,
    battle_map: Map,
    players: Sequence[Seat],
    gauntlet: Gauntlet,
    difficulty: Difficulty,
) -> Setup:
    """The drones' seat comes last. Difficulty changes nothing but their number."""
    each = rules.gauntlet.drones * (list(Difficulty).index(difficulty) + 1)
    drones = min(MAX_DRONES, each * sum([len(seat.designs) for seat in players]))
    seats = (*players, Seat(HIVE_NAME, DRONES, ()))
    return Setup(rules, battle_map, seats, Mode.GAUNTLET, replace(gauntlet, drones=drones))


def drone_design(rules: Rules, origin: Origin) -> Design:
    """Drones differ only in their marking."""
    numbers = rules.gauntlet
    name = origin.value.capitalize()
    blueprint = Blueprint(
        name=name, reactor=numbers.reactor, weapons=numbers.weapons, armor=Plating()
    )
    return replace(price(blueprint, rules), drone=origin)


def entry_edge(battle_map: Map) -> tuple[list[Cell], int]:
    """The cells of the edge nearest to the drones' start, and the heading away from it."""
    width, height = len(battle_map.terrain[0]), len(battle_map.terrain)
    start = next((start for start in battle_map.starts if start.team == DRONES), None)
    x, y = (start.x, start.y) if start else (width // 2, 0)
    edges = [
        (y, [(n, 0) for n in range(width)], 180),
        (height - 1 - y, [(n, height - 1) for n in range(width)], 0),
        (x, [(0, n) for n in range(height)], 90),
        (width - 1 - x, [(width - 1, n) for n in range(height)], 270),
    ]
    _, cells, heading = min(edges, key=lambda edge: edge[0])
    return cells, heading


def refitted(rules: Rules, design: Design, kit: Kit) -> Design:
    weapons = kit.weapons or design.weapons
    fitted = price(Blueprint(name=design.name, reactor=1, weapons=weapons, armor=Plating()), rules)
    return replace(
        design,
        weapons=weapons,
        rounds=fitted.rounds if kit.weapons else design.rounds,
        armor=tuple([min(10_000, points * kit.armor // 100) for points in design.armor]),
        reactor=max(1, min(10_000, design.reactor * kit.reactor // 100)),
    )
