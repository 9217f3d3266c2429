"""`brg tutorial` and `brg hangar`, which open the menu at those screens."""

from typing import Annotated

from typer import Argument

from battlerange.commands import options


def tutorial(
    lesson: Annotated[
        int | None,
        Argument(
            min=1,
            max=11,
            metavar="LESSON",
            help="A lesson's number, from 1 to 11. Default: choose from a list.",
        ),
    ] = None,
    bind: options.BindOption = options.EVERY_INTERFACE,
) -> None:
    """Learn the game in short lessons."""
    from battlerange.interactive.menu import run_menu

    run_menu(bind, lambda menu: menu.open_tutorial(None if lesson is None else lesson - 1))


def hangar(bind: options.BindOption = options.EVERY_INTERFACE) -> None:
    """Build your own tanks and aircraft."""
    from battlerange.interactive.menu import run_menu

    run_menu(bind, lambda menu: menu.open_hangar())
