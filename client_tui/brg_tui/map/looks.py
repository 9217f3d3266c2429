"""How one cell looks: two columns of text, and their colors.

Fog drops the glyph of open ground, and height changes its hue.
"""

from typing import NamedTuple

from brg_engine.geometry import Cell
from brg_engine.types.maps import Terrain
from brg_tui.look.palette import Color, Ink, Palette, Wash
from brg_tui.map.picture import Mark, Picture, is_outside
from brg_tui.model.shading import Shade

_GLYPHS = {
    Terrain.OPEN: "· ",
    Terrain.ROUGH: ":.",
    Terrain.WOODS: "↟ ",
    Terrain.WATER: "~ ",
    Terrain.ROAD: "= ",
    Terrain.BUILDING: "##",
}
_HEIGHTS = ("· ", ", ", ",,", "^ ", "^^")  # open ground, where there is no color to show height
_WASH_SIGNS: dict[Wash | None, str] = {Wash.WATCH: '"', Wash.THEIR_ARC: "'"}
_DANGERS = (Wash.RISKY, Wash.DANGEROUS, Wash.DEADLY)

GROUND, TRAIL, UNIT = range(3)
_TRAILS = {Ink.PATH, Ink.AIM, Ink.OUR_FIRE, Ink.THEIR_FIRE, Ink.WRECK, Ink.SUPPLY}


class Look(NamedTuple):
    text: str  # two columns
    color: Color
    paper: Color
    weight: int = GROUND  # which of two cells shows, where they share a character


Row = tuple[Look, ...]


def look_of(picture: Picture, palette: Palette, cell: Cell, *, lit: bool) -> Look:
    look = ground_look(picture, palette, cell, fog=not lit)
    mark = picture.mark_at(cell)
    if cell == picture.cursor and (mark is None or mark.ink in _TRAILS):
        mark = Mark("[]", Ink.CURSOR)
    if mark and mark.ink is Ink.SUPPLY and (cell in picture.reach or cell in picture.washes):
        rim = mark.text[0]  # a drop's rim takes one column, and leaves the other its news
        mark = mark._replace(text=rim + look.text[1] if picture.shading else look.text[0] + rim)
    return marked(look, mark, palette) if mark else look


def marked(look: Look, mark: Mark, palette: Palette) -> Look:
    color, paper = palette.inks[mark.ink]
    return Look(
        mark.text.ljust(2), color, paper or look.paper, TRAIL if mark.ink in _TRAILS else UNIT
    )


def ground_look(picture: Picture, palette: Palette, cell: Cell, *, fog: bool) -> Look:
    ground = picture.ground
    if not ground.holds(cell):
        return Look("  ", None, palette.void)
    terrain, level = ground.terrain_at(cell), ground.level_at(cell)
    shade = picture.shading.at(cell) if picture.shading and ground.cost_at(cell) else None
    fog = shade.hidden if shade else fog
    text, color, paper = _GLYPHS[terrain], palette.glyphs[terrain][fog], None
    if palette.levels:
        paper = palette.paper.get(terrain, palette.levels[level])[fog]
    if terrain is Terrain.OPEN:
        text = "  " if fog else text if palette.levels else _HEIGHTS[min(level, len(_HEIGHTS) - 1)]
    wash, sign = picture.washes.get(cell), text[0].replace("·", " ")
    if cell in picture.reach:
        text, wash = "+" + (_WASH_SIGNS.get(wash) or sign), Wash.REACH
    elif wash:
        text = "+" + sign if wash is Wash.THEIR_REACH else sign + _WASH_SIGNS[wash]
    if shade:
        text, wash = _shaded(text, wash, shade)
        color = color or palette.glyphs[Terrain.ROUGH][fog]
    if wash:
        color, papers = palette.washes[wash]
        paper = papers[min(level, len(papers) - 1)] if papers else None
        color = palette.washes[Wash.REACH][0] if cell in picture.reach and papers else color
    if is_outside(ground, picture.closing, cell):
        return Look(text[0] + "/", palette.inks[Ink.THEIR_FIRE][0], palette.outside)
    if is_outside(ground, picture.closing, cell, soon=True):
        return Look(text[0] + "!", palette.inks[Ink.AIM][0], paper)
    return Look(text, color, paper)


def _shaded(text: str, wash: Wash | None, shade: Shade) -> tuple[str, Wash | None]:
    """The first column says whether the cell is hidden, and the second gives its danger."""
    first = ("±" if wash is Wash.REACH else "_") if shade.hidden else text[0]
    if not shade.damage:
        return first + text[1], wash
    second = text[1] if wash is Wash.WATCH else str(shade.level)
    return first.replace("·", " ") + second, _DANGERS[(shade.level - 1) // 3]
