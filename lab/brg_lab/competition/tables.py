"""A round robin's standings and cross table, as text and as CSV."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import astuple

from brg_engine.text import columns, printable
from brg_lab.game import Faults
from brg_lab.tournament import Standing
from brg_protocol.storage import write_atomically

SIDE_BY_SIDE = 6  # the most bots whose cross table fits beside their standings, in 80 columns
_BLOCK = 10  # columns of a larger cross table, which then fit in 80
_NAME = 24
_FIGURES = ("rating", "deviation", "score", "games", "wins", "draws", "losses")


def save(folder: Path, table: Sequence[Standing], broken: Mapping[str, str]) -> None:
    texts = {
        "standings.txt": standings_lines(table, broken),
        "cross-table.txt": cross_table_lines(table),
    }
    for name, lines in texts.items():
        write_atomically(folder / name, "\n".join([*lines, ""]).encode(errors="backslashreplace"))
    write_atomically(folder / "standings.csv", as_csv(table))


def standings_lines(table: Sequence[Standing], broken: Mapping[str, str]) -> Iterator[str]:
    """With few bots, each row also has its score against the bot whose rank heads a column."""
    is_small = len(table) <= SIDE_BY_SIDE
    names = _name_column(table, None if is_small else _NAME)
    width = columns(names[0])
    ranks = "".join(f"{rank:>5}" for rank in range(1, len(table) + 1))
    heads = ranks if is_small else "    Won  Drawn   Lost"
    has_faults = any(row.faults != Faults() or row.bot in broken for row in table)
    yield f"    {'Bot':<{width}}  Rating       Score{heads}{'  Faults' * has_faults}"
    for rank, (name, row) in enumerate(zip(names, table, strict=True), start=1):
        cells = "".join(f"{count:7}" for count in (row.wins, row.draws, row.losses))
        if is_small:
            scores = (row.against.get(other.bot) for other in table)
            cells = "".join("    -" if score is None else f"{score:5.0%}" for score in scores)
        figures = f"{row.rating:5.1f} ±{row.deviation:<4.1f} {row.score:6.1%}"
        faults = "broken" if row.bot in broken else sum(astuple(row.faults)) or ""
        yield f"{rank:>2}  {name}  {figures}{cells}{faults:>8}".rstrip()
    if has_faults:
        yield ""
        yield from (printable(note, "?") for note in _notes(table, broken))


def _notes(table: Sequence[Standing], broken: Mapping[str, str]) -> Iterator[str]:
    for row in table:
        if row.bot in broken:
            yield f"{row.bot} is broken: {broken[row.bot]}"
        elif row.faults != Faults():
            yield f"{row.bot} had {row.faults}"


def cross_table_lines(table: Sequence[Standing]) -> Iterator[str]:
    yield "Each row's score, in percent, against the bot whose rank heads the column."
    names = _name_column(table, _NAME)
    for start in range(0, len(table), _BLOCK):
        block = table[start : start + _BLOCK]
        yield ""
        ranks = "".join(f"{start + n + 1:>5}" for n in range(len(block)))
        yield " " * (4 + columns(names[0])) + ranks
        for rank, (name, row) in enumerate(zip(names, table, strict=True), start=1):
            scores = (row.against.get(other.bot) for other in block)
            cells = "".join("    -" if score is None else f"{100 * score:5.0f}" for score in scores)
            yield f"{rank:>2}  {name}{cells}"


def as_csv(table: Sequence[Standing]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    against = (f"against {row.bot}" for row in table)
    writer.writerow(["bot", *_FIGURES, *against, *Faults.__struct_fields__])
    for row in table:
        figures = (round(getattr(row, figure), 4) for figure in _FIGURES)
        scores = (round(row.against[o.bot], 4) if o.bot in row.against else "" for o in table)
        # A spreadsheet would run a name that begins like a formula.
        name = f"'{row.bot}" if row.bot.startswith(("=", "+", "-", "@")) else row.bot
        writer.writerow([name, *figures, *scores, *astuple(row.faults)])
    return text.getvalue().encode(errors="backslashreplace")


def _name_column(table: Sequence[Standing], most: int | None) -> list[str]:
    """The names, all of one width."""
    names = [printable(row.bot, "?") for row in table]
    names = [_shortened(name, most) for name in names] if most else names
    width = max(len("Bot"), *map(columns, names))
    return [name + " " * (width - columns(name)) for name in names]


def _shortened(name: str, most: int) -> str:
    """It loses its middle, since two long names often differ only in a number at the end."""
    ends = (f"{name[:kept]}…{name[-kept:]}" for kept in range(most // 2, 0, -1))
    return next(short for short in (name, *ends) if columns(short) <= most)
