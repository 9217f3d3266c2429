"""Lays a picture out as rows of characters, at any zoom."""

from functools import cache, lru_cache
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from brg_engine.geometry import Cell
from brg_engine.rulebook.ground import Ground
from brg_engine.types.views import Field
from brg_tui.look.palette import Color, Ink, Palette
from brg_tui.map.camera import Camera
from brg_tui.map.closer import enlarged
from brg_tui.map.looks import UNIT, Look, Row, ground_look, look_of, marked
from brg_tui.map.picture import Mark, Picture
from brg_tui.model.shading import Shading


def lay_out(picture: Picture, palette: Palette, camera: Camera, *, blocks: bool) -> list[Row]:
    """Without `blocks`, the overview shows the ground by its glyphs."""
    lit, scale = picture.lit(), camera.scale
    xs = range(camera.left, camera.left + camera.width, scale)
    ys = range(camera.top, camera.top + camera.height, scale)
    ground, closing, shading = picture.ground, picture.closing, picture.shading
    if shading:
        grid = [list(_shaded_row(ground, palette, closing, shading, xs, y)) for y in ys]
    else:
        grid = [
            [looks[cell in lit] for cell, looks in _bare_row(ground, palette, closing, xs, y)]
            for y in ys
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
    if camera.closer:
        units = {cell for cell in (*picture.units, *picture.flashes) if camera.shows(cell)}
        sprites = {
            (x - camera.left, y - camera.top): (
                ground_look(picture, palette, (x, y), fog=(x, y) not in lit),
                picture.hulls[x, y],
            )
            for x, y in units & picture.hulls.keys()
        }
        return enlarged(grid, sprites, palette)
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
def _shaded_row(
    ground: Ground, palette: Palette, closing: Field | None, shading: Shading, xs: range, y: int
) -> Row:
    bare = Picture(ground, None, closing, shading=shading)
    return tuple(look_of(bare, palette, (x, y), lit=False) for x in xs)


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
