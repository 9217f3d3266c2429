"""`brg edit`."""

import os
import secrets
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from brg_engine.errors import InputError
from brg_maps.catalog import choose_map, is_random, locate
from brg_maps.generator import NUMBERS, generate
from brg_maps.shelf import Shelf
from brg_protocol.storage import home

if TYPE_CHECKING:  # the client is imported late, so that other commands start quickly
    from textual.screen import Screen

    from brg_tui.model.editing.files import Work


def edit(
    file: Annotated[
        str | None,
        Argument(
            metavar="FILE",
            help="A map or mission to open, or a new path. Default: choose from a list.",
        ),
    ] = None,
    mission: Annotated[
        bool, Option("--mission", help="Begin a new mission, on that map if one is named.")
    ] = False,
) -> None:
    """Draw maps and missions."""
    from battlerange.interactive.client import require_terminal, run_client
    from brg_tui.model.editing.drafts import draft_of
    from brg_tui.profile.preferences import Profile

    profile = Profile(home())
    work = None if file is None and not mission else work_on(file, profile.shelf, mission)
    require_terminal()

    def first() -> "Screen[Any]":
        from brg_tui.editor.library import LibraryScreen
        from brg_tui.editor.screen import EditorScreen

        return EditorScreen(work, draft_of(profile.folder, work)) if work else LibraryScreen()

    run_client(profile, first)


def work_on(name: str | None, shelf: Shelf, mission: bool) -> "Work":
    from brg_tui.model.editing.files import Work, is_path, open_work, place_for
    from brg_tui.model.editing.sketch import blank_map, new_mission, sketch_of_map

    if name is None or (is_path(name) and not os.path.lexists(os.path.expanduser(name))):  # noqa: PTH111
        blank = new_mission(blank_map()) if mission else blank_map()
        return Work(blank, place_for(shelf, blank.kind, name) if name else None)
    if is_random(name):
        generated = choose_map(name) or generate(secrets.randbelow(NUMBERS))
        work = Work(sketch_of_map(generated))
    else:
        work = open_work(_path_of(name, shelf))
    return Work(new_mission(work.sketch)) if mission and not work.sketch.terms else work


def _path_of(name: str, shelf: Shelf) -> Path:
    """A map outranks a mission of the same name."""
    try:
        return locate("map", shelf.resolve("map", name))
    except InputError as no_map:
        try:
            return locate("mission", shelf.resolve("mission", name))
        except InputError:
            raise no_map from None
