"""Whole runs with no screen: a bot fights, and a simple policy makes the choices."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from brg_auto.registry import find_bot
from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_engine.types.gauntlet import HIVE, Difficulty
from brg_lab.campaign import workshop
from brg_lab.campaign.course import battle_seed, engage, new_run, scenario_of, settle
from brg_lab.campaign.offers import TERMS
from brg_lab.campaign.run import BATTLES, MOST_SEED, SQUAD, Condition, Report, Route, Run
from brg_lab.campaign.squad import health_of, knacks_offered, rank_of
from brg_lab.campaign.workshop import Kit
from brg_lab.game import play_out
from brg_lab.workers import workers
from brg_maps.scenarios import setup_for

_FIT = 90  # percent of health, at which the usual policy takes a middling risk


class Policy(NamedTuple):
    """It fills the squad, repairs it, and refits with what is left. It never retreats."""

    spends: bool = True
    kits: tuple[Kit, ...] = (Kit.GUN, Kit.PLATES)  # what it refits with, by turns
    route: Route | None = None  # one that it takes whenever it is offered


class Plan(NamedTuple):
    bot: str
    seed: int
    difficulty: Difficulty
    policy: Policy = Policy()
    adapts: bool = True


class Summary(NamedTuple):
    seed: int
    is_won: bool
    victories: int
    reports: tuple[Report, ...]


def play_runs(plan: Plan, runs: int, jobs: int | None = None) -> Iterator[Summary]:
    """Their seeds count up from the plan's."""
    plans = [plan._replace(seed=(plan.seed + n) % (MOST_SEED + 1)) for n in range(runs)]
    with workers(1 if runs == 1 else jobs) as pool:
        yield from pool.map(play_run, plans)


def play_run(plan: Plan) -> Summary:
    run = new_run(plan.seed, plan.difficulty, adapts=plan.adapts)
    while not run.is_over:
        run = prepared(run, plan.policy)
        run = fought(engage(run, chosen(run, plan.policy)), plan.bot)
    return Summary(run.seed, run.is_won, run.victories, run.reports)


def fought(run: Run, bot: str) -> Run:
    """The run after the bot has played the battle in play."""
    scenario, seed, waves = scenario_of(run), battle_seed(run), run.offer.waves
    match = Match(setup_for(scenario, seed, waves), seed)
    names = [side.bot or bot for side in scenario.sides] + [HIVE] * bool(waves)
    play_out(match, [find_bot(name) for name in names])
    return settle(run, match.view(0))


def prepared(run: Run, policy: Policy) -> Run:
    if policy.spends:
        run = _filled(run)
        with suppress(InputError):
            run = workshop.repair(run, *run.fielded)
        run = _refitted(run, policy.kits)
    for slot in range(SQUAD):
        while knacks := knacks_offered(run, slot):
            run = workshop.promote(run, slot, knacks[0])
    return run


def chosen(run: Run, policy: Policy) -> int:
    """The best paid of the battles that the squad is fit for, or else the safest."""
    routes = [offer.route for offer in run.offers]
    if policy.route in routes:
        return routes.index(policy.route)
    health = sum(health_of(member, run.world.rules) for member in run.squad) // SQUAD
    fit = [n for n, route in enumerate(routes) if TERMS[route].risk <= 1 + (health >= _FIT)]
    return max(fit, key=lambda n: run.offers[n].reward, default=0)


def _filled(run: Run) -> Run:
    """A crew that has earned a rank is worth the price of a rebuild."""
    tanks = {blueprint.name: blueprint for blueprint in run.world.tanks}
    for slot, member in enumerate(run.squad):
        with suppress(InputError):
            if member.condition is Condition.WRECKED and rank_of(member):
                run = workshop.rebuild(run, slot)
        with suppress(InputError):
            run = workshop.recruit(run, slot, tanks[member.blueprint.name])
    return run


def _refitted(run: Run, kits: tuple[Kit, ...]) -> Run:
    """The cheapest tank first. It keeps the price of a recruit in hand, until the last battle."""
    reserve, rules = workshop.RECRUIT * (run.step < BATTLES - 1), run.world.rules
    before = None
    while run != before:
        before = run
        for kit in kits:
            for slot in sorted(run.fielded, key=lambda slot: before.squad[slot].worth):
                member = run.squad[slot]
                new = workshop.with_kit(member.blueprint, kit, rules)
                if new and workshop.refit_price(member, new, rules) <= run.salvage - reserve:
                    run = workshop.refit(run, slot, new)
                    break
    return run
