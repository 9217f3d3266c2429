"""Reads a TOML file however an editor saved it, and says where in it something is."""

import re
import tomllib
import warnings
from dataclasses import dataclass
from decimal import Decimal
from math import inf
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from brg_engine.errors import InputError, InputWarning, check_format
from brg_engine.text import slug

FORMAT = 1
MAX_BYTES = 2**20

_WESTERN = "cp1252"  # any bytes pass for this, so it is only ever a guess
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", _WESTERN]
_GUESSED = (
    "it is not UTF-8, and was read as Windows-1252; if any text looks wrong, save it as UTF-8"
)
# What word processors and web pages make of quotes and spaces.
_STRAIGHT = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " ", "\u200b": "", "\x1a": ""}
)
_PIECES = re.compile(
    r"""(?P<string>'{3}.*?'{3}|"{3}.*?"{3}|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')"""
    r"|(?P<comment>#[^\n]*)|[“‘][^\n]*|.",
    re.DOTALL,
)


@dataclass(frozen=True)
class Document:
    path: Path
    text: str
    table: dict[str, Any]  # without the format number
    doubt: str = ""  # about its encoding

    def line_of(self, *words: str) -> int | None:
        """The line of the last word, looking for each after the one before, and not in prose."""
        text = _PIECES.sub(lambda piece: "" if piece["comment"] else piece[0], self.text)
        text = re.sub(r"(?mi)^([ \t]*(name|about)[ \t]*=).*", r"\1", text)
        found, position = None, 0
        for word in filter(None, words):
            pattern = r"[\s_-]+".join(map(re.escape, slug(word).split("-")))
            if hit := re.compile(rf"(?<![\w-]){pattern}(?![\w-])", re.I).search(text, position):
                found, position = hit.start(), hit.end()
        return None if found is None else text.count("\n", 0, found) + 1

    def table_line(self, name: str, number: int) -> int | None:
        """The line of the nth `[[name]]`, counting from 1."""
        heads = list(re.finditer(rf"(?mi)^[ \t]*\[\[\s*{name}\s*\]\]", self.text))
        if number > len(heads):  # they were written inline
            return self.line_of(name)
        return self.text.count("\n", 0, heads[number - 1].start()) + 1

    def error(self, message: str, line: int | None) -> InputError:
        doubt = f" ({self.doubt})" if self.doubt else ""
        return InputError(f"{self.path}{f', line {line}' if line else ''}: {message}{doubt}")

    def voice_doubt(self) -> None:
        """For a file that has proved usable. An error carries the same words."""
        if self.doubt:
            warnings.warn(InputWarning(f"{self.path}: {self.doubt}"), stacklevel=1)


def read_text(path: Path) -> str:
    text, doubt = _decode(_read(path), path)
    Document(path, text, {}, doubt).voice_doubt()
    return text


def read_document(path: Path, *, needs_format: bool = True) -> Document:
    text, doubt = _decode(_read(path), path)
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)  # copied from a page with its fences
    try:
        table = _parse(text)
    except ValueError as problem:
        raise Document(path, text, {}, doubt).error(f"not valid TOML: {problem}", None) from None
    key = next((key for key in table if slug(key) == "format"), "format")
    number = table.pop(key, None if needs_format else FORMAT)
    if isinstance(number, str | Decimal) and re.fullmatch(r"[0-9]{1,9}(\.0*)?", str(number)):
        number = int(Decimal(number))
    check_format(number, FORMAT, str(path))
    return Document(path, text, table, doubt)


def unmistakable(text: str) -> str:
    """With a byte order mark, in the rare case that its UTF-8 would be taken for something else."""
    return text if _decode(text.encode(), Path()) == (text, "") else f"\ufeff{text}"


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of 1 MiB")
    return data


def _decode(data: bytes, path: Path) -> tuple[str, str]:
    """The text and, if its encoding had to be guessed, what to tell the user."""
    # Judged by samples, or without ASCII among the choices, some good files are misread. A name
    # such as `coding=cp1252` declares nothing.
    found = from_bytes(
        data, 1, MAX_BYTES, threshold=1.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    if found is None:
        raise InputError(f"{path}: not UTF-8, or any other text that can be read; save it as UTF-8")
    text = re.sub(r"\r*\n|\r", "\n", str(found).lstrip("\ufeff"))
    return text, _GUESSED if found.encoding == _WESTERN else ""


def _parse(text: str) -> dict[str, Any]:
    """Raises ValueError. Curly quotes may be text or stand for straight ones, so each is tried."""
    between_strings = _PIECES.sub(
        lambda m: m[0] if m.lastgroup else m[0].translate(_STRAIGHT), text
    )
    problems = []
    for attempt in dict.fromkeys((text, text.translate(_STRAIGHT), between_strings)):
        try:
            table = tomllib.loads(attempt, parse_float=Decimal)
            repr(table)  # raises for a hex number too long for any message to show
            return table
        except RecursionError:
            problems.append("it is nested too deeply")
        except (ValueError, ArithmeticError) as error:
            problems.append(str(error)[:200])
    problem = max(reversed(problems), key=_place_of)  # the reading that got the farthest
    if problem.startswith("Invalid value"):
        problem += "; text goes in quotes, and a decimal takes a point"
    raise ValueError(problem)


def _place_of(problem: str) -> tuple[float, float]:
    found = re.search(r"at line (\d+), column (\d+)", problem)
    return (int(found[1]), int(found[2])) if found else (inf, inf)
