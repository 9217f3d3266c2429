"""Questions about a board, which the referee, the bots and the client all ask."""

from collections.abc import Iterable

from brg_engine.geometry import Cell, Point, cell_of, distance
from brg_engine.rulebook.ground import Ground
from brg_engine.types.board import Site
from brg_engine.types.features import Kind

HELD = (Kind.ZONE, Kind.SPAWN, Kind.PANEL, Kind.BOMB)  # the kinds that are taken by standing there
MOST_HAULERS = 4  # that speed a statue up


def is_within(site: Site, at: Point) -> bool:
    return distance(site.at, at) <= site.radius


def gate_cells(site: Site) -> list[Cell]:
    """A line with no diagonal gaps."""
    (x, y), (to_x, to_y) = cell_of(site.at), cell_of(site.to or site.at)
    cells, wide, tall = [(x, y)], abs(to_x - x), abs(to_y - y)
    while (x, y) != (to_x, to_y):
        if abs(to_x - x) * tall >= abs(to_y - y) * wide and x != to_x:
            x += 1 if to_x > x else -1
        else:
            y += 1 if to_y > y else -1
        cells.append((x, y))
    return cells


def behind_gates(ground: Ground, sites: Iterable[Site]) -> Ground:
    """The ground as it can be driven now."""
    shut = [site for site in sites if site.kind is Kind.GATE and site.locked]
    return ground.fenced(frozenset([cell for site in shut for cell in gate_cells(site)]))
