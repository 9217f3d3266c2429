"""Results go to stdout, and everything else to stderr."""

import sys
from collections.abc import Sequence

import msgspec

from brg_engine.errors import InputError
from brg_engine.text import columns, is_printable


def complain(problem: object) -> None:
    if isinstance(problem, OSError) and problem.strerror:  # without the error's number
        problem = f"{problem.filename}: " * bool(problem.filename) + problem.strerror
    print(f"brg: {printable(str(problem))}", file=sys.stderr)


def exit_status(error: Exception) -> int:
    return 2 if isinstance(error, InputError) else 1


def say(text: str) -> None:
    print(printable(text), flush=True)


def say_table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Numbers go to the right of their column."""
    lines = [[printable(str(cell)) for cell in row] for row in (heads, *rows)]
    widths = [max(map(columns, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - columns(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = zip(line, gaps, rows[0], strict=True)
        say("  ".join(g + c if isinstance(kind, int) else c + g for c, g, kind in cells).rstrip())


def say_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.flush()


def printable(text: str) -> str:
    """One line, with anything that could steer a terminal spelled out."""
    return "".join(c if is_printable(c) else ascii(c)[1:-1] for c in text)


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty())
