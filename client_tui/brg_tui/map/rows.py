"""Lays a picture out as rows of characters, close up or in half blocks.

Fog drops the glyph of open ground, and height changes its hue.
"""

from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from brg_engine.geometry import Cell
from brg_engine.rulebook.ground import Ground
from brg_engine.types.maps import Terrain
from brg_engine.types.views import Field
from brg_tui.look.palette import Color, Ink, Palette, Wash
from brg_tui.map.camera import Camera
from brg_tui.map.picture import Mark, Picture, is_outside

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

GROUND, TRAIL, UNIT = range(3)
_TRAILS = {Ink.PATH, Ink.AIM, Ink.OUR_FIRE, Ink.THEIR_FIRE, Ink.WRECK, Ink.SUPPLY}


class Look(NamedTuple):
    text: str  # two columns
    color: Color
    paper: Color
    weight: int = GROUND  # which of two cells shows, where they share a character


Row = tuple[Look, ...]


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
    wash = picture.washes.get(cell)
    if cell in picture.reach:
        text, wash = "+" + (_WASH_SIGNS.get(wash) or text[0].replace("·", " ")), Wash.REACH
    elif wash is Wash.THEIR_REACH:
        text = "-" + text[0].replace("·", " ")
    elif wash:
        text = text[0].replace("·", " ") + _WASH_SIGNS[wash]
    if wash:
        color, papers = palette.washes[wash]
        paper = papers[min(level, len(papers) - 1)] if papers else None
    if is_outside(picture.ground, picture.closing, cell):
        return Look(text[0] + "/", palette.inks[Ink.THEIR_FIRE][0], palette.outside)
    if is_outside(picture.ground, picture.closing, cell, soon=True):
        return Look(text[0] + "!", palette.inks[Ink.AIM][0], paper)
    return Look(text, color, paper)


def lay_out(picture: Picture, palette: Palette, camera: Camera, *, blocks: bool) -> list[Row]:
    """Without `blocks`, the overview shows the ground by its glyphs."""
    lit, scale = picture.lit(), camera.scale
    xs = range(camera.left, camera.left + camera.width, scale)
    grid = [
        [
            looks[cell in lit]
            for cell, looks in _bare_row(picture.ground, palette, picture.closing, xs, y)
        ]
        for y in range(camera.top, camera.top + camera.height, scale)
    ]

    def put(cell: Cell, look: Look) -> None:
        x, y = (cell[0] - camera.left) // scale, (cell[1] - camera.top) // scale
        if camera.shows(cell) and look.weight >= grid[y][x].weight:
            grid[y][x] = look

    cursor = [picture.cursor] if picture.cursor else []
    marked_cells = (
        *picture.washes,
        *picture.reach,
        *picture.marks,
        *cursor,
        *reversed(picture.units),
    )
    for cell in (*marked_cells, *picture.flashes):
        if camera.shows(cell):
            put(cell, look_of(picture, palette, cell, lit=cell in lit))
    for cell, pointer in _edge_pointers(picture, camera).items():
        put(cell, marked(look_of(picture, palette, cell, lit=cell in lit), pointer, palette))
    if not camera.overview:
        return [tuple(row) for row in grid]
    return [
        _half_blocks(tuple(grid[y]), tuple(grid[y + 1]), blocks) for y in range(0, len(grid), 2)
    ]


@lru_cache(maxsize=512)
def _bare_row(
    ground: Ground, palette: Palette, closing: Field | None, xs: range, y: int
) -> list[tuple[Cell, list[Look]]]:
    """Each cell with nothing on it, fogged and then lit."""
    bare = Picture(ground, None, closing)
    return [
        ((x, y), [look_of(bare, palette, (x, y), lit=lit) for lit in (False, True)]) for x in xs
    ]


@lru_cache(maxsize=512)
def _half_blocks(upper: Row, lower: Row, blocks: bool) -> Row:
    """A mark takes the whole character. What it covers, or its heading, spills to the right."""
    row: list[Look] = []
    spill: Look | None = None
    for top, bottom in zip(upper, lower, strict=True):
        lesser, chief = sorted((bottom, top), key=lambda look: (look.weight, look.text != "  "))
        if chief.weight == UNIT or (chief.weight and not spill):
            row.append(chief._replace(text=chief.text[0]))
        elif spill:
            row.append(spill)
        elif blocks and top.paper and bottom.paper:
            row.append(Look("▀", top.paper, bottom.paper))
        else:
            row.append(chief._replace(text=chief.text.strip()[-1:] or " "))
        spill = None
        if lesser.weight == UNIT:
            spill = lesser._replace(text=lesser.text[0])
        elif chief.weight and chief.text[1] != " ":
            spill = chief._replace(text=chief.text[1])
    return tuple(row)


def to_strip(row: Row, base: Style) -> Strip:
    runs = groupby(row, key=lambda look: (look.color, look.paper, look.weight == UNIT))
    return Strip(
        Segment("".join([look.text for look in looks]), _style(base, *key)) for key, looks in runs
    )


@cache
def _style(base: Style, color: Color, paper: Color, bold: bool) -> Style:
    if color and paper and bold:  # a unit: reversed, so that it stands out with no color at all
        return base + Style(color=paper, bgcolor=color, bold=True, reverse=True)
    return base + Style(color=color, bgcolor=paper, bold=bold)


def _edge_pointers(picture: Picture, camera: Camera) -> dict[Cell, Mark]:
    """An off-screen unit or objective leaves its label at the edge, pointing its way."""
    pointers = {}
    for cell, mark in (*picture.beacons.items(), *picture.units.items()):
        edge = camera.nearest_shown(cell)
        if edge != cell and mark.ink is not Ink.REMEMBERED and edge not in picture.units:
            dx, dy, label = cell[0] - edge[0], cell[1] - edge[1], mark.text[0]
            left, right, up, down = "<>'," if mark.ink is Ink.RELAYED else "«»^v"
            if abs(dx) >= abs(dy):
                text = label + right if dx > 0 else left + label
            else:
                text = label + (down if dy > 0 else up)
            pointers[edge] = Mark(text, mark.ink)
    return pointers
