"""`brg evolve`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import complain, say, say_json
from brg_auto.outside.user_bot import DEFAULT_TIMEOUT
from brg_auto.registry import find_bot, portable
from brg_engine.types.bounds import MAX_UNITS
from brg_maps.catalog import DEFAULT_BUDGET, load_design, load_rules

if TYPE_CHECKING:
    from brg_lab.evolution.checkpoint import Checkpoint

_run_flag = partial(Option, rich_help_panel="The run")


def evolve(
    out: Annotated[
        Path, _run_flag(metavar="DIR", help="The folder for the checkpoint and the bots.")
    ] = Path("evolved"),
    population: Annotated[
        int | None,
        _run_flag(min=4, max=1000, metavar="N", help="The bots in a generation. Default: 30."),
    ] = None,
    generations: Annotated[
        int | None,
        _run_flag(
            min=1,
            max=10_000,
            metavar="N",
            help="The generations to breed. Raise it to extend a finished run. Default: 40.",
        ),
    ] = None,
    units: Annotated[
        int | None,
        options.sides_flag(
            min=1, max=MAX_UNITS // 2, metavar="N", help="The units on each side. Default: 6."
        ),
    ] = None,
    designs: Annotated[
        str,
        options.sides_flag(
            metavar="A,B",
            help="The designs that both sides field. Default: a fast one and a tough one.",
        ),
    ] = "",
    opponent: Annotated[
        str | None,
        options.sides_flag(
            metavar="BOT", help="The bot to play against. Default: one that is evolved first."
        ),
    ] = None,
    coevolve: Annotated[
        bool,
        options.sides_flag("--coevolve", help="Also play against the run's own past champions."),
    ] = False,
    tune: Annotated[
        str | None,
        _run_flag(
            metavar="BOT", help="Evolve the numbers of veteran or of a bot file, in a smaller run."
        ),
    ] = None,
    seed: options.SeedOption = None,
    jobs: options.JobsOption = None,
    scheduler: options.SchedulerOption = None,
    bot_timeout: options.BotTimeoutOption = DEFAULT_TIMEOUT,
    json: options.JsonOption = False,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
) -> None:
    """Breed bots by evolution.

    To resume a run that was stopped, give the same command again.
    """
    from brg_lab.extras import require

    require("evolve")
    from battlerange.commands.evolve_progress import evolve_in
    from brg_lab.evolution.checkpoint import held_run
    from brg_lab.evolution.species import TunedSpecies
    from brg_lab.workers import workers

    if opponent is not None:
        find_bot(opponent)
    if tune is not None:
        TunedSpecies(tune.strip())
    ruleset = load_rules(rules)
    given = {
        "population": population,
        "units": units,
        "designs": tuple(load_design(n, ruleset, budget) for n in arguments.design_names(designs)),
        "opponent": opponent and portable(opponent),
        "coevolve": coevolve,
        "tune": tune and portable(tune),
        "seed": None if seed is None else str(seed),
        "rules": rules and ruleset,
    }
    flags = {name: value for name, value in given.items() if value}
    try:
        with workers(jobs, scheduler) as crew, held_run(out, flags) as state:
            evolve_in(out, state, generations, crew)
    except KeyboardInterrupt:
        complain("stopped; the same command goes on from the last whole generation")
        raise Exit(130) from None
    _report(state, out, json=json)


def _report(state: "Checkpoint", out: Path, *, json: bool) -> None:
    from brg_lab.evolution.fitness import champions

    areas, best = [generation.hypervolume for generation in state.history], champions(state.members)
    if json:
        figures = {"generations": len(areas), "hypervolume": areas, "seed": state.plan.seed}
        say_json(figures | {"front": state.history[-1].front})
        return
    say(f"hypervolume {areas[0]:.3f} in generation 1, and {areas[-1]:.3f} in {len(areas)}")
    for name, member in best.items():
        done, kept = member.score
        say(f"{name:<8}  does {done:4.0%} damage, takes {1 - kept:4.0%}  {out / f'{name}.toml'}")
    say(f"seed {state.plan.seed}; watch one with: brg replay {out / 'attack.brg'}")
