"""The end of one generation of the Gauntlet, and the family tree of its waves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_auto.hive.breeding import fitness, ranked
from brg_engine.types.gauntlet import PLAYERS, Gauntlet, Origin, Record, Wave
from brg_engine.types.views import Result, Stoppage
from brg_tui.battle.results import ResultsScreen
from brg_tui.look.colors import BAD, FAINT, GOOD, ORIGIN_COLORS, STRONG
from brg_tui.map.picture import DRONE_MARKS
from brg_tui.model.battle import Battle
from brg_tui.widgets.key_bar import KeyBar

_MARGIN, _COLUMN = 5, 7  # characters
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = " │││─╯╮┤─╰╭├─┴┬┼"  # by the sum of the ways that a line leaves
_SHOWN_DRONES = 10


class GenerationScreen(ResultsScreen):
    BINDINGS = [
        Binding("r", "app.visit('rematch')", "Next"),
        Binding("g", "genealogy", "Genealogy"),
    ]

    def __init__(self, battle: Battle, result: Result, gauntlet: Gauntlet) -> None:
        super().__init__(battle, result)
        self._gauntlet = gauntlet

    def story(self) -> ComposeResult:
        result, number = self._result, self._gauntlet.generation
        survived = result.winner == PLAYERS
        title, color = (" SURVIVED ", GOOD) if survived else (" OVERRUN ", BAD)
        if result.stoppage:
            title = " ABORTED " if result.stoppage is Stoppage.ABORT else " SURRENDERED "
        down, lost = sum(w.shot_down for w in result.waves), sum(w.kills for w in result.waves)
        summary = f"  Generation {number}: {down} drones shot down, {lost} of your lives lost."
        yield Static(Text.assemble((title, f"bold reverse {color}"), summary))
        yield self.turning_point
        table = Table(box=None, padding=(0, 2), pad_edge=False, header_style=FAINT)
        for heading in ("Wave", "Kind", "Shot down", "Damage", "Lives taken", "Mean turns alive"):
            table.add_column(heading, justify="left" if heading == "Kind" else "right")
        for n, (wave, outing) in enumerate(zip(self._gauntlet.waves, result.waves, strict=True)):
            figures = [f"{outing.shot_down} of {outing.drones}", outing.damage, outing.kills]
            figures.append(f"{outing.survival / max(1, outing.drones):.1f}")
            cells = map(str, figures) if outing.drones else ["never came"]
            table.add_row(str(n + 1), origin_text(wave.origin, f" {wave.origin}"), *cells)
        yield Static(table, id="fates")
        onward = "The three deadliest come back, with their offspring."
        if result.stoppage:
            onward = "Nothing is bred from a match that was stopped."
        yield Static(Text(f"\n{onward}", FAINT))

    def action_genealogy(self) -> None:
        self.app.push_screen(GenealogyScreen(self._gauntlet, self._result.waves))


class GenealogyScreen(ModalScreen[None]):
    """A row for each generation, with its best in the middle."""

    BINDINGS = [Binding("escape,g,q,enter", "dismiss", "Close", key_display="Esc")]

    def __init__(self, gauntlet: Gauntlet, outings: Sequence[Record]) -> None:
        super().__init__()
        self._rows = [*gauntlet.ancestry, ranked(gauntlet.waves, outings)]
        self._first = gauntlet.generation - len(gauntlet.ancestry)

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="sheet", id="genealogy") as sheet:
            sheet.border_title, sheet.border_subtitle = "Genealogy", "↑↓ scroll"
            yield Static(Text("\n").join(family_tree(self._rows, self._first)))
            key = (origin_text(origin, f" {origin}   ") for origin in Origin)
            meaning = (
                f"\nThe best is in the middle. A figure is lives taken by {_SHOWN_DRONES} drones."
            )
            yield Static(Text.assemble(*key, (meaning, FAINT)), id="key")
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(VerticalScroll).scroll_end(animate=False)


def origin_text(origin: Origin, words: str) -> Text:
    return Text(DRONE_MARKS[origin].text + words, ORIGIN_COLORS[origin])


def family_tree(rows: Sequence[Sequence[Wave]], first: int) -> Iterator[Text]:
    """Each row comes with its best first."""
    placed = [[*row[1::2][::-1], *row[::2]] for row in rows]
    yield _row(placed[0], first, rows[0][0])
    for number, (parents, children) in enumerate(pairwise(placed), start=1):
        yield from _descent(parents, children)
        yield _row(children, first + number, rows[number][0])


def _row(waves: Sequence[Wave], generation: int, best: Wave) -> Text:
    line = Text(f"{generation:>{_MARGIN - 2}}  ", STRONG)
    for wave in waves:
        lives = _SHOWN_DRONES * fitness(wave.record)[0] / 1000
        node = origin_text(wave.origin, f"{lives:4.1f}" if wave.record.drones else "   -")
        node.stylize("reverse" if wave is best else "not bold")
        line += node + " " * (_COLUMN - len(node))
    return line


def _descent(parents: Sequence[Wave], children: Sequence[Wave]) -> Iterator[Text]:
    """Each parent has a level of its own, along which a line runs to its children."""
    families = []
    for place, parent in enumerate(parents):
        ends = [
            _MARGIN + _COLUMN * n + 2 * child.parents.index(parent.id)
            for n, child in enumerate(children)
            if parent.id in child.parents
        ]
        if ends:
            families.append((_MARGIN + _COLUMN * place + 3, ends, ORIGIN_COLORS[parent.origin]))
    canvas: dict[tuple[int, int], tuple[str, str]] = {}
    for level, (start, ends, color) in enumerate(families):
        ways: defaultdict[tuple[int, int], int] = defaultdict(int)
        for x in range(min(start, *ends), max(start, *ends)):
            ways[x, level] |= _RIGHT
            ways[x + 1, level] |= _LEFT
        for y in range(level + 1):
            ways[start, y] |= _UP | _DOWN * (y < level)
        for x in ends:
            for y in range(level, len(families)):
                ways[x, y] |= _DOWN | _UP * (y > level)
        for spot, way in ways.items():
            if spot not in canvas or way & (_UP | _DOWN):  # a line down crosses over one across
                canvas[spot] = (_JOINTS[way], color)
    width = _MARGIN + _COLUMN * len(children)
    for y in range(len(families)):
        yield Text.assemble(*(canvas.get((x, y), " ") for x in range(width)))
