"""`brg play`."""

from contextlib import suppress
from typing import Annotated

from typer import Context

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import say
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.types.bounds import MAX_SEATS, MAX_UNITS
from brg_engine.types.setup import Mode
from brg_maps.catalog import (
    BLITZ,
    DEFAULT_BUDGET,
    USUAL_SQUAD,
    load_design,
    load_rules,
    mixed_squad,
)
from brg_protocol.commands import Options


def play(
    context: Context,
    design: Annotated[
        str,
        options.sides_flag(
            metavar="A,B",
            show_default=False,
            help="One design for all your units, or one for each. Default: a mixed squad.",
        ),
    ] = "lancer",
    allies: Annotated[
        int | None,
        options.sides_flag(min=0, max=MAX_SEATS, metavar="N", help="The bots on your side."),
    ] = None,
    enemies: Annotated[
        int,
        options.sides_flag(
            min=1, max=MAX_SEATS, metavar="N", show_default=False, help="The bots against you."
        ),
    ] = 3,
    units: Annotated[
        int,
        options.sides_flag(
            min=1,
            max=MAX_UNITS // 2,
            metavar="N",
            show_default=False,
            help="The units that you and each bot command.",
        ),
    ] = 1,
    bot: Annotated[
        str | None,
        options.sides_flag(
            help="The bot on both sides. Default: easy, or commander in a mode with objectives."
        ),
    ] = None,
    name: options.NameOption = None,
    map: options.MapOption = None,
    mode: options.ModeOption = Mode.ELIMINATION,
    difficulty: options.DifficultyOption = None,
    rules: options.PlayRulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Start a battle against bots.

    You command a mixed squad of three against one bot's three, under the Blitz rules.

    If you pass --allies, --enemies or --units, or name a single design, the sides start from 2
    allies, 3 enemies and 1 unit each instead. The Gauntlet starts from 1 unit and no allies.
    """
    from battlerange.interactive import client, solo

    rules, waves = rules or BLITZ, MODES[mode].waves
    given = options.given_by(context)
    named = arguments.squad(design) if "design" in given else []
    is_sized = given & {"allies", "enemies", "units"}
    if len(named) > 1 and "units" not in given:
        units = len(named)
    if not (is_sized or waves or len(named) == 1):
        allies, enemies, units = 0, 1, len(named) or USUAL_SQUAD
    allies = (0 if waves else 2) if allies is None else allies
    seats = 1 + allies + (0 if waves else enemies)
    battle_map = arguments.map_for(map, mode)
    difficulty = difficulty or solo.difficulty_against(bot)
    chosen = Options(battle_map, seats, 2, units, budget, 0, False, mode, difficulty)
    squad = named or _usual_squad(units, rules, budget)
    game = solo.set_up(arguments.player_name(name), squad, chosen, allies, bot, rules, seed)
    client.require_terminal()
    client.run_game(solo.started(*game, say))


def _usual_squad(units: int, rules: str, budget: int) -> list[str]:
    """Less any design that a user's ruleset rules out. If that is all, the first will say why."""
    squad, ruleset, legal = mixed_squad(units), load_rules(rules), []
    for name in dict.fromkeys(squad):
        with suppress(InputError):
            load_design(name, ruleset, budget)
            legal.append(name)
    return legal or squad[:1]
