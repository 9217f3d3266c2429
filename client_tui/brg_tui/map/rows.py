"""Lays a picture out as rows of characters, close up or in half blocks."""

from functools import cache
from itertools import groupby

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from brg_engine.geometry import Cell
from brg_tui.map.camera import Camera
from brg_tui.map.cells import UNIT, Look, look_of, marked
from brg_tui.map.palette import Color, Palette
from brg_tui.map.picture import Ink, Mark, Picture

Row = tuple[Look, ...]


def lay_out(picture: Picture, palette: Palette, camera: Camera) -> list[Row]:
    lit, pointers = picture.lit(), _edge_pointers(picture, camera)

    def look(cell: Cell) -> Look:
        plain = look_of(picture, palette, lit, cell)
        return marked(plain, pointers[cell], palette) if cell in pointers else plain

    xs = range(camera.left, camera.left + camera.width)
    grid = [[look((x, camera.top + y)) for x in xs] for y in range(camera.height)]
    if not camera.overview:
        return [tuple(row) for row in grid]
    return [half_blocks(grid[y], grid[y + 1]) for y in range(0, camera.height, 2)]


def half_blocks(upper: list[Look], lower: list[Look]) -> Row:
    """A mark takes the whole character. What it covers, or its heading, spills to the right."""
    row: list[Look] = []
    spill: Look | None = None
    for top, bottom in zip(upper, lower, strict=True):
        lesser, chief = sorted((bottom, top), key=lambda look: (look.weight, look.text != "  "))
        if chief.weight == UNIT or (chief.weight and not spill):
            row.append(chief._replace(text=chief.text[0]))
        elif spill:
            row.append(spill)
        elif top.paper and bottom.paper:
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
        Segment("".join(look.text for look in looks), base + _style(*key)) for key, looks in runs
    )


@cache
def _style(color: Color, paper: Color, bold: bool) -> Style:
    if color and paper and bold:  # a unit: reversed, so that it stands out with no color at all
        return Style(color=paper, bgcolor=color, bold=True, reverse=True)
    return Style(color=color, bgcolor=paper, bold=bold)


def _edge_pointers(picture: Picture, camera: Camera) -> dict[Cell, Mark]:
    """A unit that is off the screen leaves its label at the edge, pointing its way."""
    pointers = {}
    for cell, mark in picture.units.items():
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
