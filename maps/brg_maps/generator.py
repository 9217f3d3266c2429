"""Makes a map from a number. Symmetry makes it fair, and a paved way to the center connects it."""

from brg_engine.geometry import Cell
from brg_engine.seeds import derive
from brg_engine.types.maps import Map, Terrain
from brg_maps.canvas import Canvas

RANDOM = "Random"
NUMBERS = 1_000_000


class _Dice:
    """Unlike `random`, it is sure to give the same numbers on every Python."""

    def __init__(self, number: int) -> None:
        self._number = number
        self._rolls = 0

    def roll(self, least: int, most: int) -> int:
        self._rolls += 1
        return least + derive(self._number, "terrain", self._rolls) % (most - least + 1)

    def cell(self, canvas: Canvas) -> Cell:
        return self.roll(canvas.xs[0], canvas.xs[-1]), self.roll(canvas.ys[0], canvas.ys[-1])


def map_for_match(chosen: Map | None, seed: int, teams: int) -> Map:
    """None stands for `--map random`. The map's number does not give the match's seed away."""
    return chosen or generate(derive(seed, "map") % NUMBERS, teams)


def generate(number: int, teams: int = 2) -> Map:
    dice = _Dice(number)
    canvas, start = _frame(dice, teams)
    scale = len(canvas.xs) * len(canvas.ys) // canvas.folds  # the cells that a stroke has to itself

    def times(least: int, most: int) -> range:
        return range(round(dice.roll(least, most) * scale / 900))

    for _ in times(4, 8):
        canvas.hill(dice.cell(canvas), dice.roll(4, 9), dice.roll(2, 4))
    for kind, least, most in ((Terrain.ROUGH, 2, 5), (Terrain.WOODS, 4, 14)):
        for _ in times(least, most):
            x, y = dice.cell(canvas)
            canvas.stroke([(x, y), (x + dice.roll(-3, 3), y + dice.roll(-3, 3))], 1.5, kind)
    for _ in times(0, 2):
        canvas.patch(dice.cell(canvas), dice.roll(2, 3) + 0.5, Terrain.WATER)
    if canvas.folds == 2 and not dice.roll(0, 2):
        _river(canvas, dice)
    for _ in times(0, 2):
        _hamlet(canvas, dice)
    canvas.patch(start, 3.5, Terrain.OPEN)
    canvas.pave([start, (0, 0)], 1.5)
    canvas.smooth()
    return canvas.finish(f"{RANDOM} {number}", start)


def _frame(dice: _Dice, teams: int) -> tuple[Canvas, Cell]:
    if teams <= 2:
        across, down = dice.roll(21, 27), dice.roll(14, 19)
        return Canvas(across, down, 2), (5 - across, dice.roll(5 - down, down - 5))
    if teams <= 4:
        half = dice.roll(21, 25)
        return Canvas(half, half, 4), (4 - half, dice.roll(-8, 8))
    half = dice.roll(28, 32)
    return Canvas(half, half, 8), (4 - half, (half - 4) * 5 // 12)


def _river(canvas: Canvas, dice: _Dice) -> None:
    """It runs through the center, with a bridge there and one on each side."""
    bend = (dice.roll(-4, 4), canvas.ys[0] * 3 // 5)
    canvas.stroke([(0, 0), bend, (bend[0] + dice.roll(-4, 4), canvas.ys[0])], 1.2, Terrain.WATER)
    canvas.pave([(bend[0] - 4, bend[1]), (bend[0] + 4, bend[1])], 1)


def _hamlet(canvas: Canvas, dice: _Dice) -> None:
    x, y = dice.cell(canvas)
    for _ in range(dice.roll(3, 6)):
        corner = (x + 5 * dice.roll(-1, 1), y + 5 * dice.roll(-1, 1))
        canvas.block(corner, dice.roll(2, 3), dice.roll(2, 3), Terrain.BUILDING)
