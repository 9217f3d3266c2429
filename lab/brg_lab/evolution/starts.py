"""The paper's skirmishes: two like sides on open ground, as clumps and clouds of units."""

from collections.abc import Sequence
from math import cos, sin, sqrt, tau
from random import Random

from msgspec.structs import replace

from brg_engine.geometry import Cell
from brg_engine.types.bounds import MAX_BUDGET
from brg_engine.types.maps import Map, Start
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Piece, Scenario, Side
from brg_engine.types.setup import Setup
from brg_engine.types.units import Design
from brg_maps.catalog import load_design, stock_files
from brg_maps.scenarios import setup_for

TURNS = 30

_SIDE = 64
_MIDDLE = _SIDE // 2
_FIELD = Map(
    "Open field",
    ("." * _SIDE,) * _SIDE,
    ("0" * _SIDE,) * _SIDE,
    (Start(1, _MIDDLE - 12, _MIDDLE), Start(2, _MIDDLE + 12, _MIDDLE)),
)


def trainers(rules: Rules) -> tuple[Design, ...]:
    """A fast ranged design, and a tough short-range one."""
    paths = (str(stock_files("trainer")[name]) for name in ("skirmisher", "bruiser"))
    return tuple(load_design(path, rules, MAX_BUDGET) for path in paths)


def training_starts(rules: Rules, roster: Sequence[Design], seed: int) -> list[Setup]:
    """Clump against clump, each side surrounded in turn, and a close start from both sides."""
    scatter = Scatter(Random(seed), len(roster))
    close = scatter.facing_clumps(10)
    layouts = [
        scatter.facing_clumps(24),
        scatter.surrounded(),
        scatter.surrounded()[::-1],
        close,
        close[::-1],
    ]
    return [skirmish(rules, roster, layout) for layout in layouts]


class Scatter:
    def __init__(self, rng: Random, count: int) -> None:
        self._rng = rng
        self._count = count
        self._radius = 1.5 + sqrt(count)

    def facing_clumps(self, apart: int) -> list[list[Cell]]:
        taken: set[Cell] = set()
        half = max(apart / 2, self._radius + 1)
        return [self._ring(_MIDDLE + x, 0, self._radius, taken) for x in (-half, half)]

    def surrounded(self) -> list[list[Cell]]:
        taken: set[Cell] = set()
        clump = self._ring(_MIDDLE, 0, self._radius, taken)
        return [clump, self._ring(_MIDDLE, self._radius + 11, self._radius + 13, taken)]

    def _ring(self, x: float, inner: float, outer: float, taken: set[Cell]) -> list[Cell]:
        cells: list[Cell] = []
        while len(cells) < self._count:
            angle, far = self._rng.uniform(0, tau), sqrt(self._rng.uniform(inner**2, outer**2))
            cell = (int(x + far * cos(angle)), int(_MIDDLE + far * sin(angle)))
            if cell not in taken:
                taken.add(cell)
                cells.append(cell)
        return cells


def skirmish(rules: Rules, roster: Sequence[Design], layout: list[list[Cell]]) -> Setup:
    sides = tuple(
        Side(name, team, tuple(Piece(at, design=d) for d, at in zip(roster, cells, strict=True)))
        for name, team, cells in zip(("Evolved", "Opponent"), (1, 2), layout, strict=True)
    )
    return setup_for(Scenario(replace(rules, turn_limit=TURNS), _FIELD, sides), 0)
