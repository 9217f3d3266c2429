"""`brg play`."""

from typing import Annotated

from typer import Option

from battlerange import arguments, options
from brg_engine.types.bounds import MAX_SEATS, MAX_UNITS
from brg_engine.types.setup import Mode
from brg_maps.catalog import (
    DEFAULT_BUDGET,
)


def play(
    design: Annotated[str, Option(help="A design's name or file.")] = "lancer",
    allies: Annotated[
        int | None,
        Option(
            min=0, max=MAX_SEATS, help="Bots on your side. Default: 2, or none in the Gauntlet."
        ),
    ] = None,
    enemies: Annotated[int, Option(min=1, max=MAX_SEATS, help="Bots against you.")] = 3,
    units: Annotated[int, Option(min=1, max=MAX_UNITS // 2, help="For each seat.")] = 1,
    bot: Annotated[
        str | None,
        Option(help="Any bot. Default: easy or, where there are objectives, commander."),
    ] = None,
    name: options.NameOption = None,
    map: options.MapOption = None,
    mode: options.ModeOption = Mode.ELIMINATION,
    difficulty: options.DifficultyOption = None,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Fight a battle against bots, at once."""
    from battlerange.skirmish import start_solo

    start_solo(
        arguments.player_name(name),
        design,
        bot,
        map,
        mode,
        allies=allies,
        enemies=enemies,
        units=units,
        difficulty=difficulty,
        rules=rules,
        budget=budget,
        seed=seed,
    )
