"""The places that are worth driving to in a mode with objectives."""

from brg_engine.geometry import Cell, Point, cell_of, distance
from brg_engine.rulebook.sites import HELD
from brg_engine.types.features import Kind
from brg_engine.types.units import Unit
from brg_engine.types.views import View

_WANTED = (*HELD, Kind.STATUE, Kind.CRATE, Kind.FERRY)


def objectives(view: View, unit: Unit) -> list[Cell]:
    """The nearest that is still to take comes first. In elimination there is only the drop."""
    board = view.board
    if board is None:
        return [cell_of(view.drop.at)] if view.drop else []
    places = [(marker.done, marker.at) for marker in board.goals] + [
        (site.kind in HELD and site.team == unit.team, site.at)
        for site in board.sites
        if not site.locked and (site.kind in _WANTED or site.crew or site.countdown)
    ]
    places.sort(key=lambda place: (place[0], distance(unit.at, place[1])))
    return list(dict.fromkeys(cell_of(at) for _, at in places))


def spawns(view: View, team: int) -> list[Point]:
    sites = view.board.sites if view.board else ()
    return [site.at for site in sites if site.kind is Kind.SPAWN and site.team == team]
