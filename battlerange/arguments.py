"""Turns what a user typed, or left out, into what it stands for."""

import getpass
import os
import re
import secrets
from contextlib import suppress

from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.seeds import SEED_BITS
from brg_engine.text import check_name
from brg_engine.types.bounds import MAX_UNITS
from brg_engine.types.setup import Mode
from brg_engine.types.units import Blueprint
from brg_maps.catalog import load_blueprint
from brg_maps.shelf import Shelf
from brg_protocol.storage import home


def find(kind: str, name: str) -> str:
    """A stock name, a path, or the name of a file among the user's own."""
    return Shelf(home()).resolve(kind, name)


def map_for(name: str | None, mode: Mode) -> str:
    return MODES[mode].map if name is None else name


def match_id(text: str | None) -> str | None:
    if text is not None and not re.fullmatch(r"[0-9a-f]{8}", text := text.strip().lower()):
        raise InputError(f"{text!r:.40} is not a match's id, which is 8 hex digits")
    return text


def seed_or_random(seed: int | None) -> int:
    return secrets.randbits(SEED_BITS) if seed is None else seed


def player_name(name: str | None) -> str:
    """The one given, or else the one chosen in the menu, or else the login name."""
    if name is not None:
        return check_name(name)
    from brg_tui.profile.preferences import Profile

    return Profile(home()).preferences.name or login_name()


def login_name() -> str:
    try:
        return check_name(getpass.getuser())
    except (InputError, KeyError, OSError):
        return "Player"


def design_names(text: str) -> list[str]:
    """`A, B` is two names, unless a file is really called that."""
    if os.path.isfile(text):  # noqa: PTH113 (unlike pathlib's, it takes a name of any length)
        return [text]
    names = [name.strip() for name in text.split(",") if name.strip()]
    if len(names) > MAX_UNITS:
        raise InputError(f"a match holds at most {MAX_UNITS} units; name fewer designs")
    return [find("design", name) for name in names]


def squad(text: str) -> list[str]:
    """As `design_names`, but a design of the user's own may have a comma in its name."""
    with suppress(InputError):
        if os.path.isfile(whole := find("design", text)):  # noqa: PTH113 (any length)
            return [whole]
    return design_names(text) or [find("design", text)]


def blueprints(text: str) -> tuple[Blueprint, ...]:
    """Unpriced: it is the server's rules and budget that count."""
    return tuple(load_blueprint(name) for name in design_names(text))
