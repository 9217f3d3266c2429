"""Errors whose message is fit to show to a user as it stands."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A user's file, name or option is wrong."""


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
