"""The end of one generation of the Gauntlet, and the family tree of its waves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
from brg_tui.keyboard.bindings import close
from brg_tui.look.colors import BAD, FAINT, GOOD, ORIGIN_COLORS, STRONG
from brg_tui.map.picture import DRONE_MARKS
from brg_tui.model.battle import Battle
from brg_tui.model.generation import RETURNING, Generation
from brg_tui.model.words import counted
from brg_tui.widgets.key_bar import KeyBar

_MARGIN, _COLUMN = 5, 7  # characters
_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_JOINTS = " │││─╯╮┤─╰╭├─┴┬┼"  # by the sum of the ways that a line leaves
_SHOWN_DRONES = 10
_TALL = 30  # rows, with room for every wave
_FIGURES = ("Shot down", "Damage", "Lives taken")
_FUTURES = ("4 like it", "2 like it", "1 like it")  # by rank
_DROPPED = "dropped"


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
        drones = counted(down, "drone")
        summary = f"  Generation {number}: {drones} shot down, {lost} of your lives lost."
        yield Static(Text.assemble((title, f"bold reverse {color}"), summary))
        yield self.turning_point
        battle = self._battle
        generation = Generation(
            battle.rules, self._gauntlet, result.waves, battle.history.drones.hits
        )
        if result.stoppage:
            yield Static(self._waves(generation, list(generation.outings)), id="fates")
            yield Static(Text("\nNothing is bred from a match that was stopped.", FAINT))
            return
        comes = list(generation.what_comes())
        if not battle.players.solo:
            comes.append("If another table ended this generation first, its results count instead.")
        yield Static(_passage("What hurt you", generation.what_hurt()))
        yield Static(_passage("What comes next", comes))
        shown = generation.ranking[: None if self.app.size.height >= _TALL else RETURNING]
        yield Static(self._waves(generation, shown), id="fates")

    def _waves(self, generation: Generation, shown: Sequence[int]) -> Table:
        """Those that are not shown are added up in a last row."""
        table = Table(box=None, padding=(0, 1), pad_edge=False, header_style=FAINT)
        for heading in ("Wave", "Kind", *_FIGURES, "" if self._result.stoppage else "Next time"):
            table.add_column(heading, justify="right" if heading in _FIGURES else "left")
        futures = dict(zip(generation.ranking, _FUTURES, strict=False))
        for number in shown:
            origin = self._gauntlet.waves[number - 1].origin
            kind, outing = origin_text(origin, f" {origin}"), generation.outings[number]
            future = "" if self._result.stoppage else futures.get(number, _DROPPED)
            table.add_row(str(number), kind, *_figures(outing), future)
        if rest := [each for number, each in generation.outings.items() if number not in shown]:
            table.add_row("Rest", "", *_figures(sum(rest, Record())), _DROPPED, style=FAINT)
        return table

    def action_genealogy(self) -> None:
        self.app.push_screen(GenealogyScreen(self._gauntlet, self._result.waves))


class GenealogyScreen(ModalScreen[None]):
    """A row for each generation, with its best in the middle."""

    BINDINGS = [close("g", "enter")]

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
                "\nEach row is a generation's waves, and lines run down to their offspring."
                f"\nThe best is in the middle. A figure is lives taken by {_SHOWN_DRONES} drones."
            )
            yield Static(Text.assemble(*key, (meaning, FAINT)), id="key")
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(VerticalScroll).scroll_end(animate=False)


def _passage(heading: str, lines: Iterable[str]) -> Text:
    return Text.assemble((f"\n{heading}\n", STRONG), "\n".join(lines))


def _figures(outing: Record) -> tuple[str, str, str]:
    if not outing.drones:
        return "never came", "", ""
    return f"{outing.shot_down} of {outing.drones}", str(outing.damage), str(outing.kills)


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
