"""`brg tutorial` and `brg hangar`, which open the menu at those screens."""

from typing import Annotated

from typer import Argument

from battlerange.commands import options


def tutorial(
    lesson: Annotated[int | None, Argument(min=1, max=11, help="Default: the list.")] = None,
    bind: options.BindOption = "0.0.0.0",
) -> None:
    """Learn the game in short lessons."""
    from battlerange.interactive.menu import run_menu

    run_menu(bind, lambda menu: menu.open_tutorial(None if lesson is None else lesson - 1))


def hangar(bind: options.BindOption = "0.0.0.0") -> None:
    """Build, save and try designs."""
    from battlerange.interactive.menu import run_menu

    run_menu(bind, lambda menu: menu.open_hangar())
