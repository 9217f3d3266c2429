"""Results go to stdout, and everything else to stderr."""

import sys

import msgspec

from brg_engine.errors import InputError
from brg_engine.text import is_printable


def complain(problem: object) -> None:
    if isinstance(problem, OSError) and problem.strerror:  # without the error's number
        problem = f"{problem.filename}: " * bool(problem.filename) + problem.strerror
    print(f"brg: {printable(str(problem))}", file=sys.stderr)


def exit_status(error: Exception) -> int:
    return 2 if isinstance(error, InputError) else 1


def say(text: str) -> None:
    print(printable(text), flush=True)


def say_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.flush()


def printable(text: str) -> str:
    """One line, with anything that could steer a terminal spelled out."""
    return "".join(c if is_printable(c) else ascii(c)[1:-1] for c in text)


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty())
