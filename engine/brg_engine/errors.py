"""Errors whose message is fit to show to a user as it stands."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A user's file, name or option is wrong."""


class NewerFormat(InputError):
    """The file is sound, but a later release wrote it."""


class InputWarning(UserWarning):
    """A user's file was taken, but perhaps not as its author meant it."""


class IllegalOrder(Exception):
    """A well-formed order that the rules do not allow."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for an unknown word: the near choices, or else all of them."""
    known = sorted(choices)
    if near := get_close_matches(word.lower(), known):
        return f"did you mean {' or '.join(near)}?"
    return f"choose from {', '.join(known)}"


def check_format(found: object, newest: int, where: str) -> None:
    """Every stored file carries a format number."""
    if found is None:
        raise InputError(f"{where}: no format number; add `format = {newest}` at the top")
    if isinstance(found, bool) or not isinstance(found, int) or found < 1:
        raise InputError(f"{where}: {found!r:.40} is not a format number; use {newest}")
    if found > newest:
        raise NewerFormat(
            f"{where}: this file is format {found}, and this version of Battle Range reads "
            f"up to format {newest}; upgrade to open it"
        )
