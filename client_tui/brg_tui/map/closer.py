"""The closer zoom, in which a cell is four columns by two rows and a unit wears its armor.

Each piece of the box round a unit stands for the facing that looks that way. It is heavy while
that facing is sound, light once it is worn, and a cross once it is nearly gone.
"""

from functools import lru_cache
from itertools import chain

from brg_engine.geometry import Cell
from brg_engine.rulebook.gunnery import facing_toward
from brg_tui.look.palette import Ink, Palette
from brg_tui.map.looks import TRAIL, UNIT, Look, Row
from brg_tui.map.picture import Hull

_TEXTURES = {
    "↟ ": ("↟ ↟ ", " ↟ ↟"),
    "~ ": ("~ ~ ", " ~ ~"),
    ":.": (":. .", " .: "),
    "= ": ("= = ", "= = "),
    "##": ("####", "####"),
    "░░": ("░░░░", "░░░░"),
    "XX": ("XXXX", "XXXX"),
    "──": ("────", "    "),
    "[]": ("[  ]", "[  ]"),
}
# A compass bearing, and the heavy and light piece that is drawn toward it.
_TOP = ((315, "┏┌"), (350, "━─"), (10, "━─"), (45, "┓┐"))
_SIDES = ((270, "┃│"), (90, "┃│"))
_BOTTOM = ((225, "┗└"), (190, "━─"), (170, "━─"), (135, "┛┘"))


def enlarged(
    grid: list[list[Look]], sprites: dict[Cell, tuple[Look, Hull]], palette: Palette
) -> list[Row]:
    """`sprites` has the ground under each unit, and its hull, by its place in the grid.

    A box reaches up into the lower row of the cell above, which holds no mark.
    """
    halves = [[_halves(look) for look in row] for row in grid]
    rows = [[cell[half] for cell in row] for row in halves for half in (0, 1)]
    for (x, y), (under, hull) in sprites.items():
        left, right = _pieces(_SIDES, hull, under, palette)
        rows[2 * y][x] = (left, grid[y][x], right)
        rows[2 * y + 1][x] = _pieces(_BOTTOM, hull, under, palette)
        if y and grid[y - 1][x].weight != UNIT:
            rows[2 * y - 1][x] = _pieces(_TOP, hull, grid[y - 1][x], palette)
    return [tuple(chain.from_iterable(row)) for row in rows]


@lru_cache(maxsize=2048)
def _halves(look: Look) -> tuple[Row, Row]:
    upper, lower = _TEXTURES.get(look.text) or (f" {look.text} ", "    ")
    return (look._replace(text=upper),), (look._replace(text=lower),)


def _pieces(places: tuple[tuple[int, str], ...], hull: Hull, under: Look, palette: Palette) -> Row:
    looks = []
    for compass, glyphs in places:
        facing = facing_toward(hull.heading, compass)
        left, full = hull.armor[facing], hull.full[facing]
        if 3 * left > 2 * full:
            glyph, ink = glyphs[0], Ink.SOUND
        else:
            glyph, ink = (glyphs[1], Ink.AIM) if 3 * left > full else ("×", Ink.THEIR_FIRE)
        looks.append(Look(glyph, palette.inks[ink][0], under.paper, TRAIL))
    return tuple(looks)
