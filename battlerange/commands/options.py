"""Options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from battlerange.arguments import find
from brg_auto.outside.user_bot import TIME_BANK, TIMEOUT
from brg_engine.errors import InputError
from brg_engine.seeds import SEED_BITS
from brg_engine.types.bounds import MAX_BUDGET, MAX_TEAMS, MAX_UNITS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode

_MOST_SEED = 2**SEED_BITS - 1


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


MapOption = Annotated[
    str | None,
    Option("--map", callback=_find_map, help="A name, a file, or random[:N]. Default: the mode's."),
]
ModeOption = Annotated[Mode, Option(case_sensitive=False, help="How the match is won.")]
DifficultyOption = Annotated[
    Difficulty | None, Option(case_sensitive=False, help="The number of the Gauntlet's drones.")
]
RulesOption = Annotated[
    str | None,
    Option(metavar="NAME", callback=_find_rules, help="standard (the default), blitz, or a file."),
]
PlayRulesOption = Annotated[
    str | None,
    Option(metavar="NAME", callback=_find_rules, help="blitz (the default), standard, or a file."),
]
BudgetOption = Annotated[
    int, Option(min=1, max=MAX_BUDGET, help="The most that one unit may cost.")
]
SeedOption = Annotated[
    int | None,
    Option(
        min=0,
        max=_MOST_SEED,
        metavar="N",
        help="Makes the match repeatable. Random and secret by default.",
    ),
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]
# For a process that `brg play` started: it pins no key, and exits when its stdin closes.
ChildOption = Annotated[bool, Option("--child", hidden=True)]

UnitsOption = Annotated[
    int | None,
    Option(min=1, max=MAX_UNITS // 2, help="On each side. Default: one for each design, or 1."),
]
DesignsOption = Annotated[str, Option(metavar="A,B", help="Both rosters. Default: random.")]
EnemyDesignsOption = Annotated[
    str, Option(metavar="A,B", help="The second bot's roster. In a tournament, team 2's.")
]
GamesOption = Annotated[int, Option(min=1, max=1_000_000, help="For each pair; sides swap.")]
JobsOption = Annotated[int | None, Option(min=1, max=1024, help="Default: every core.")]
SchedulerOption = Annotated[
    str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster, and not here.")
]
ReplayOption = Annotated[Path | None, Option(metavar="FILE", help="Save the first game.")]
LossesOption = Annotated[
    Path | None, Option(metavar="DIR", help="Save each game that the first bot loses.")
]
BotTimeoutOption = Annotated[
    float,
    Option(
        envvar=TIMEOUT,
        callback=_set_bot_timeout,
        metavar="SECONDS",
        help="For each answer of a bot of your own.",
    ),
]
TimeBankOption = Annotated[
    float,
    Option(
        envvar=TIME_BANK,
        callback=_set_time_bank,
        metavar="SECONDS",
        help="For all of such a bot's answers in a match. 0 is no limit.",
    ),
]

AddressArgument = Annotated[str, Argument(metavar="HOST[:PORT]", help="Where the server is.")]
NameOption = Annotated[str | None, Option(help="The name that others see.")]
TeamOption = Annotated[int | None, Option(min=1, max=MAX_TEAMS, help="Default: the emptiest.")]
DesignOption = Annotated[str, Option(help="A design's name or file; for a squad, A,B,C.")]
PasswordOption = Annotated[str, Option(envvar="BRG_PASSWORD", help="The server's password.")]
ServerOption = Annotated[str | None, Option(help="A server's name or id, on a shared broker.")]
MatchOption = Annotated[str | None, Option(metavar="ID", help="Default: wherever a seat is open.")]
BindOption = Annotated[
    str, Option(envvar="BRG_BIND", help="The interface on which to host, and to look for games.")
]
