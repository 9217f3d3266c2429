"""How a cell looks. Fog drops the glyph of open ground, and height changes its hue."""

from typing import NamedTuple

from brg_engine.geometry import Cell
from brg_engine.types.maps import Terrain
from brg_tui.map.marks import Ink, Mark
from brg_tui.map.palette import Color, Palette
from brg_tui.map.picture import Picture, is_outside

_GLYPHS = {
    Terrain.OPEN: "· ",
    Terrain.ROUGH: ":.",
    Terrain.WOODS: "↟ ",
    Terrain.WATER: "~ ",
    Terrain.ROAD: "= ",
    Terrain.BUILDING: "##",
}
_HEIGHTS = ("· ", ", ", ",,", "^ ", "^^")  # open ground, where there is no color to show height

GROUND, TRAIL, UNIT = range(3)
_TRAILS = {Ink.PATH, Ink.AIM, Ink.OUR_FIRE, Ink.THEIR_FIRE, Ink.WRECK}


class Look(NamedTuple):
    text: str  # two columns
    color: Color
    paper: Color
    weight: int = GROUND  # which of two cells shows, where they share a character


def look_of(picture: Picture, palette: Palette, cell: Cell, *, lit: bool) -> Look:
    if picture.ground.holds(cell):
        look = _ground(picture, palette, cell, fog=not lit)
    else:
        look = Look("  ", None, palette.void)
    mark = picture.mark_at(cell)
    if cell == picture.cursor and (mark is None or mark.ink in _TRAILS):
        mark = Mark("[]", Ink.CURSOR)
    return marked(look, mark, palette) if mark else look


def marked(look: Look, mark: Mark, palette: Palette) -> Look:
    color, paper = palette.inks[mark.ink]
    return Look(
        mark.text.ljust(2), color, paper or look.paper, TRAIL if mark.ink in _TRAILS else UNIT
    )


def _ground(picture: Picture, palette: Palette, cell: Cell, *, fog: bool) -> Look:
    terrain, level = picture.ground.terrain_at(cell), picture.ground.level_at(cell)
    text, color, paper = _GLYPHS[terrain], palette.glyphs[terrain][fog], None
    if palette.levels:
        paper = palette.paper.get(terrain, palette.levels[level])[fog]
    if terrain is Terrain.OPEN:
        text = "  " if fog else text if palette.levels else _HEIGHTS[min(level, len(_HEIGHTS) - 1)]
    if cell in picture.reach:
        text = "+" + ("" if terrain in (Terrain.OPEN, Terrain.ROAD) else text[0]).ljust(1)
        color, paper = palette.inks[Ink.OUR_FIRE][0], palette.reach
    if is_outside(picture.closing, cell):
        return Look(text[0] + "/", palette.inks[Ink.THEIR_FIRE][0], palette.outside)
    if is_outside(picture.closing, cell, soon=True):
        return Look(text[0] + "!", palette.inks[Ink.AIM][0], paper)
    return Look(text, color, paper)
