"""`brg play`."""

from typing import Annotated

from typer import Option

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import say
from brg_engine.modes import MODES
from brg_engine.types.bounds import MAX_SEATS, MAX_UNITS
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET
from brg_protocol.commands import Options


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
    from battlerange.interactive import client, solo

    allies = (0 if MODES[mode].waves else 2) if allies is None else allies
    seats = 1 + allies + (0 if MODES[mode].waves else enemies)
    battle_map = arguments.map_for(map, mode)
    difficulty = difficulty or solo.difficulty_against(bot)
    chosen = Options(battle_map, seats, 2, units, budget, 0, False, mode, difficulty)
    game = solo.set_up(arguments.player_name(name), design, chosen, allies, bot, rules, seed)
    client.require_terminal()
    client.run_game(solo.started(*game, say))
