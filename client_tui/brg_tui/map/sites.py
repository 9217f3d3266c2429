"""Draws what a mode puts on the map."""

from brg_engine.geometry import cell_of
from brg_engine.types.views import View
from brg_tui.map.picture import Ink, Mark, Picture


def draw_sites(picture: Picture, view: View, team: int) -> None:
    for site in view.board.sites if view.board else ():
        picture.marks[cell_of(site.at)] = Mark("??", Ink.PRIZE)
