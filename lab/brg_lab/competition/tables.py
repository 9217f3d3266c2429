"""A round robin's standings and cross table, as text and as CSV."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import astuple

from brg_engine.text import columns, printable
from brg_lab.game import Faults
from brg_lab.tournament import Standing

SIDE_BY_SIDE = 10  # the most bots whose cross table fits beside their standings
_BLOCK = 13  # columns of a larger cross table, which then fit in 80
_NAME = 20
_FIGURES = ("rating", "deviation", "score", "games", "wins", "draws", "losses")


def standings_lines(table: Sequence[Standing], broken: Mapping[str, str]) -> Iterator[str]:
    """With few bots, each row also has its score against the bot whose rank heads a column."""
    names, is_small = [printable(row.bot, "?") for row in table], len(table) <= SIDE_BY_SIDE
    width = max(3, *map(columns, names))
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
        faults = "broken" if row.bot in broken else str(row.faults)
        yield f"{rank:>2}  {_padded(name, width)}  {figures}{cells}  {faults}".rstrip()


def cross_table_lines(table: Sequence[Standing]) -> Iterator[str]:
    yield "Each row's score, in percent, against the bot whose rank heads the column."
    for start in range(0, len(table), _BLOCK):
        block = table[start : start + _BLOCK]
        yield ""
        yield " " * (4 + _NAME) + "".join(f"{start + n + 1:>4}" for n in range(len(block)))
        for rank, row in enumerate(table, start=1):
            scores = (row.against.get(other.bot) for other in block)
            cells = "".join("   -" if score is None else f"{100 * score:4.0f}" for score in scores)
            yield f"{rank:>2}  {_padded(printable(row.bot, '?'), _NAME)}{cells}"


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


def _padded(name: str, width: int) -> str:
    while columns(name) > width:
        name = name[:-2] + "…"
    return name + " " * (width - columns(name))
