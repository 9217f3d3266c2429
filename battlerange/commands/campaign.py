"""`brg campaign`."""

from typing import Annotated

from typer import Option

from battlerange.commands import options
from battlerange.output import say, say_json, say_table
from brg_auto.outside.user_bot import DEFAULT_TIMEOUT
from brg_engine.errors import InputError
from brg_engine.types.gauntlet import Difficulty
from brg_lab.campaign.run import BATTLES, MOST_SEED


def campaign(
    seed: Annotated[
        int | None, Option(min=0, max=MOST_SEED, metavar="N", help="The seed of the next new run.")
    ] = None,
    daily: Annotated[
        bool, Option("--daily", help="Use today's seed, which is the same for everyone.")
    ] = False,
    difficulty: Annotated[
        Difficulty | None,
        Option(
            metavar="LEVEL",
            case_sensitive=False,
            help="How hard the run is. Default: as your last one, or normal with --bot.",
        ),
    ] = None,
    bot: Annotated[
        str | None, Option(help="Have this bot play whole runs, with no screen.")
    ] = None,
    runs: Annotated[
        int | None,
        Option(min=1, max=100_000, metavar="N", help="The runs that --bot plays. Default: 1."),
    ] = None,
    jobs: options.JobsOption = None,
    bot_timeout: options.BotTimeoutOption = DEFAULT_TIMEOUT,
    json: options.JsonOption = False,
    bind: options.BindOption = options.EVERY_INTERFACE,
) -> None:
    """Lead a squad through nine battles."""
    from brg_lab.campaign.course import daily_seed, random_seed

    if daily and seed is not None:
        raise InputError("--daily is a seed, so --seed cannot be used with it")
    seed = daily_seed() if daily else seed
    if bot is not None:
        seed = random_seed() if seed is None else seed
        _simulate(bot.strip(), seed, difficulty or Difficulty.NORMAL, runs or 1, jobs, json=json)
    elif runs or jobs or json:
        raise InputError("--runs, --jobs and --json are for runs that a bot plays; add --bot")
    else:
        from battlerange.interactive.menu import run_menu

        run_menu(bind, lambda menu: menu.open_campaign(seed, difficulty))


def _simulate(
    bot: str, seed: int, level: Difficulty, runs: int, jobs: int | None, *, json: bool
) -> None:
    from battlerange.processes.lifetime import unwinding_at_signals
    from brg_auto.registry import find_bot
    from brg_lab.campaign.policy import Plan, play_runs

    find_bot(bot)
    with unwinding_at_signals():
        played = list(play_runs(Plan(bot, seed, level), runs, jobs))
    won = sum(run.is_won for run in played)
    lost_at = [
        sum(not run.is_won and len(run.reports) == battle for run in played)
        for battle in range(1, BATTLES + 1)
    ]
    if json:
        say_json({"runs": runs, "won": won, "lost_at": lost_at, "difficulty": level, "seed": seed})
        return
    say(f"{bot} wins {won} of {runs} runs at {level} difficulty, from seed {seed}")
    say_table(["Battle", *map(str, range(1, BATTLES + 1))], [["Runs lost", *lost_at]])
