"""Options that several commands share."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from battlerange.arguments import find
from brg_auto.outside.user_bot import TIME_BANK, TIMEOUT
from brg_engine.errors import InputError
from brg_engine.seeds import SEED_BITS
from brg_engine.types.bounds import MAX_BUDGET, MAX_TEAMS, MAX_UNITS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode

EVERY_INTERFACE, THIS_MACHINE = "0.0.0.0", "127.0.0.1"

# Each makes an Option that --help lists under that heading.
match_flag = partial(Option, rich_help_panel="The match")
sides_flag = partial(Option, rich_help_panel="The sides")
running_flag = partial(Option, rich_help_panel="Running the games")
saving_flag = partial(Option, rich_help_panel="Saving results")

MAP_HELP = "A map's name or file, random, or random:NUMBER. Default: the mode's own."
RULES_HELP = "standard, blitz, or a ruleset of your own. Default: {}."

_MOST_SEED = 2**SEED_BITS - 1


def given_by(context: Context, source: str = "COMMANDLINE") -> set[str]:
    """The parameters whose values came from there, and not from their defaults."""
    sources = {name: context.get_parameter_source(name) for name in context.params}
    return {name for name, its in sources.items() if its and its.name == source}


def _find_map(name: str | None) -> str | None:
    return None if name is None else find("map", name)


def _find_rules(name: str | None) -> str | None:
    return name and find("ruleset", name)


def _set_bot_timeout(seconds: float) -> float:
    """Through the environment, which worker processes inherit."""
    if not 0 < seconds <= 86_400:
        raise InputError("--bot-timeout takes a number of seconds, above 0 and up to a day")
    os.environ[TIMEOUT] = str(seconds)
    return seconds


def _set_time_bank(seconds: float) -> float:
    if not 0 <= seconds <= 86_400:
        raise InputError("--time-bank takes a number of seconds, up to a day")
    os.environ[TIME_BANK] = str(seconds)
    return seconds


MapOption = Annotated[str | None, match_flag(callback=_find_map, help=MAP_HELP)]
ModeOption = Annotated[Mode, match_flag(case_sensitive=False, help="How the match is won.")]
DifficultyOption = Annotated[
    Difficulty | None,
    match_flag(metavar="LEVEL", case_sensitive=False, help="How many drones the Gauntlet sends."),
]
RulesOption = Annotated[
    str | None, match_flag(callback=_find_rules, help=RULES_HELP.format("standard"))
]
PlayRulesOption = Annotated[
    str | None, match_flag(callback=_find_rules, help=RULES_HELP.format("blitz"))
]
BudgetOption = Annotated[
    int, match_flag(min=1, max=MAX_BUDGET, metavar="N", help="The most that one unit may cost.")
]
SeedOption = Annotated[
    int | None,
    match_flag(
        min=0,
        max=_MOST_SEED,
        metavar="N",
        help="Fix the dice, so that it can be repeated. Default: a secret random seed.",
    ),
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON instead of text.")]
# For a process that `brg play` started: it pins no key, and exits when its stdin closes.
ChildOption = Annotated[bool, Option("--child", hidden=True)]

UnitsOption = Annotated[
    int | None,
    sides_flag(
        min=1,
        max=MAX_UNITS // 2,
        metavar="N",
        help="The units on each side. Default: one for each design named, or 1.",
    ),
]
DesignsOption = Annotated[
    str, sides_flag(metavar="A,B", help="The designs that both sides field. Default: random ones.")
]
EnemyDesignsOption = Annotated[
    str, sides_flag(metavar="A,B", help="Other designs for the second side.")
]
GamesOption = Annotated[
    int,
    running_flag(
        min=1,
        max=1_000_000,
        metavar="N",
        help="The games between two bots, which swap sides after each.",
    ),
]
JobsOption = Annotated[
    int | None,
    running_flag(
        min=1, max=1024, metavar="N", help="The games to play at once. Default: one for each core."
    ),
]
SchedulerOption = Annotated[
    str | None, running_flag(metavar="ADDRESS", help="Play the games on this Dask cluster.")
]
BotTimeoutOption = Annotated[
    float,
    running_flag(
        envvar=TIMEOUT,
        callback=_set_bot_timeout,
        metavar="SECONDS",
        help="The time that a bot of your own has for each answer.",
    ),
]
TimeBankOption = Annotated[
    float,
    running_flag(
        envvar=TIME_BANK,
        callback=_set_time_bank,
        metavar="SECONDS",
        help="The time that it has for a whole match. Default: no limit.",
    ),
]
ReplayOption = Annotated[
    Path | None, saving_flag(metavar="FILE", help="Save the first game's replay.")
]
LossesOption = Annotated[
    Path | None,
    saving_flag(metavar="DIR", help="Save the replay of each game that the first bot loses."),
]

AddressArgument = Annotated[str, Argument(metavar="HOST[:PORT]", help="The server's address.")]
UsualAddressArgument = Annotated[
    str, Argument(metavar="[HOST[:PORT]]", envvar="BRG_BROKER", help="The server's address.")
]
NameOption = Annotated[str | None, Option(help="The name that others see.")]
TeamOption = Annotated[
    int | None,
    Option(min=1, max=MAX_TEAMS, metavar="N", help="The team to join. Default: the emptiest."),
]
PasswordOption = Annotated[str, Option(envvar="BRG_PASSWORD", help="The server's password.")]
ServerOption = Annotated[
    str | None, Option(metavar="ID", help="The server's id or name, where several share a broker.")
]
MatchOption = Annotated[
    str | None, Option(metavar="ID", help="The match to join. Default: any with an open seat.")
]
BindOption = Annotated[
    str,
    Option(
        metavar="ADDRESS",
        envvar="BRG_BIND",
        help="The network interface to use for games on the LAN.",
    ),
]
