"""What counts as a name, and as text that is safe to put on a terminal."""

import re
import unicodedata

from brg_engine.errors import InputError

NAME_COLUMNS = 24
NAME_CHARACTERS = 96  # combining marks take no column, so they need a limit of their own

# Unassigned code points pass, so that two Pythons with different Unicode tables agree.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}
_JOINERS = "\u200c\u200d"  # invisible, but part of Persian words and of emoji


def is_printable(text: str) -> bool:
    return text.isprintable() or not any(
        unicodedata.category(c) in _UNPRINTABLE for c in text if c not in _JOINERS
    )


def printable(text: str, filler: str = " ") -> str:
    """With the filler in place of each character that is not."""
    return text if text.isprintable() else "".join(c if is_printable(c) else filler for c in text)


def columns(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def check_name(name: str) -> str:
    """The name without surrounding spaces. Raises InputError if it cannot be shown."""
    name = unicodedata.normalize("NFC", name.strip())
    if not name.strip(_JOINERS):
        raise InputError("a name cannot be empty")
    if len(name) > NAME_CHARACTERS or columns(name) > NAME_COLUMNS:
        raise InputError(f"a name takes at most {NAME_COLUMNS} columns; shorten {name[:40]!r}")
    if not is_printable(name):
        raise InputError(f"the name {name!r} has an unprintable character; remove it")
    return name


def slug(text: str) -> str:
    """The form in which names are looked up: `Light Laser` becomes `light-laser`."""
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFKC", text).strip().lower())
