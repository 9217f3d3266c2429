"""`brg mission`."""

from typing import Annotated

from typer import Argument

from battlerange import arguments
from battlerange.commands import options
from brg_engine.errors import InputError
from brg_engine.text import slug
from brg_maps.catalog import locate
from brg_maps.document import read_document
from brg_maps.mission_file import Mission, parse_mission, stock_missions

_WHICH = "A mission's name, title or number, or its file. Default: choose from a list."


def mission(
    which: Annotated[str | None, Argument(metavar="[MISSION]", help=_WHICH)] = None,
    bind: options.BindOption = options.EVERY_INTERFACE,
) -> None:
    """Solve short puzzles, for medals."""
    first = None if which is None else _find(which)
    from battlerange.interactive.menu import run_menu

    run_menu(bind, lambda menu: menu.open_missions(first))


def _find(which: str) -> Mission:
    """A file's name comes before a stock mission's title or number."""
    try:
        path = locate("mission", arguments.find("mission", which))
    except InputError:
        for stock in stock_missions().values():
            if slug(which) in (slug(stock.name), str(stock.number)):
                return stock
        raise
    return parse_mission(read_document(path))
