"""`brg play`."""

from contextlib import suppress
from typing import Annotated

from typer import Context, Option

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
    design: options.DesignOption = "lancer",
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
    rules: options.PlayRulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Fight a battle against bots, at once.

    You command a mixed squad of three against a bot's three, under the Blitz rules. With --allies,
    --enemies, --units or one --design, the sides are as those flags and their defaults say.
    """
    from battlerange.interactive import client, solo

    rules, waves = rules or BLITZ, MODES[mode].waves
    named = arguments.squad(design) if _is_given(context, "design") else []
    is_sized = any(_is_given(context, flag) for flag in ("allies", "enemies", "units"))
    if len(named) > 1 and not _is_given(context, "units"):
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


def _is_given(context: Context, parameter: str) -> bool:
    source = context.get_parameter_source(parameter)
    return source is not None and source.name != "DEFAULT"


def _usual_squad(units: int, rules: str, budget: int) -> list[str]:
    """Less any design that a user's ruleset rules out. If that is all, the first will say why."""
    squad, ruleset, legal = mixed_squad(units), load_rules(rules), []
    for name in dict.fromkeys(squad):
        with suppress(InputError):
            load_design(name, ruleset, budget)
            legal.append(name)
    return legal or squad[:1]
