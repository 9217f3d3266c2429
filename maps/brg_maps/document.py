"""Reads a TOML file however an editor saved it, and says where in it something is."""

import codecs
import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from brg_engine.errors import InputError
from brg_engine.formats import check_format
from brg_engine.text import slug

FORMAT = 1
MAX_BYTES = 2**20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What word processors and web pages make of quotes and spaces.
_TYPOGRAPHY = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " ", "\u200b": "", "\x1a": ""}
)


@dataclass(frozen=True)
class Document:
    path: Path
    text: str
    table: dict[str, Any]  # without the format number

    def line_of(self, *words: str) -> int | None:
        """The line of the last word, looking for each after the one before and not in comments."""
        text = re.sub(r"(?m)^[ \t]*#.*", "", self.text)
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
        return InputError(f"{self.path}{f', line {line}' if line else ''}: {message}")


def read_text(path: Path) -> str:
    return re.sub(r"\r*\n|\r", "\n", _decode(_read(path), path))


def read_document(path: Path) -> Document:
    text = re.sub(r"(?m)^```\w*[ \t]*$", "", read_text(path))  # copied from a page with its fences
    table = _parse(text, path)
    key = next((key for key in table if slug(key) == "format"), "format")
    number = table.pop(key, None)
    if isinstance(number, str | Decimal) and re.fullmatch(r"[0-9]{1,9}(\.0*)?", str(number)):
        number = int(Decimal(number))
    check_format(number, FORMAT, str(path))
    return Document(path, text, table)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of 1 MiB")
    return data


def _decode(data: bytes, path: Path) -> str:
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and b"\0" in data[:2]:
        encodings = ["utf-16-le" if data[0] else "utf-16-be"]
    for encoding in encodings or ("utf-8", "cp1252"):
        try:
            return data.decode(encoding).lstrip("\ufeff")
        except UnicodeDecodeError:
            continue
    raise InputError(f"{path}: not a text file; save it as UTF-8")


def _parse(text: str, path: Path) -> dict[str, Any]:
    problem = ""
    for attempt in (text, text.translate(_TYPOGRAPHY)):
        try:
            table = tomllib.loads(attempt, parse_float=Decimal)
            repr(table)  # raises for a hex number too long for any message to show
            return table
        except RecursionError:
            problem = "it is nested too deeply"
        except (ValueError, ArithmeticError) as error:
            problem = str(error)
    if problem.startswith("Invalid value"):
        problem += "; text goes in quotes, and a decimal takes a point"
    raise InputError(f"{path}: not valid TOML: {problem[:200]}")
