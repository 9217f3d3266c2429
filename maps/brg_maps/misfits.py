"""What a design costs under a ruleset, and why it cannot be fielded if it cannot."""

from typing import NamedTuple

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import aeros_in_words, decimal, price
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint

OVER_BUDGET, NOT_ALLOWED, TOO_MANY_AEROS = "over budget", "not allowed", "too many Aeros"


class Misfit(NamedTuple):
    flaw: str  # in two or three words, which give nothing of the design away
    problem: str
    fits_standard: bool = False


class Quote(NamedTuple):
    """How a blueprint stands under one ruleset and budget."""

    rules: str  # its name
    cost: int | None  # None if it cannot be built at any price
    problem: str = ""  # why it cannot be fielded


def quote(blueprint: Blueprint, rules: Rules, budget: int) -> Quote:
    try:
        cost = price(blueprint, rules).cost
    except InputError as error:
        return Quote(rules.name, None, str(error).partition(";")[0])
    over = cost - budget * THOUSANDTHS
    return Quote(rules.name, cost, f"{decimal(over)} over the budget of {budget}" * (over > 0))


def find_misfit(blueprint: Blueprint, rules: Rules, budget: int, standard: Rules) -> Misfit | None:
    name, here = blueprint.name, quote(blueprint, rules, budget)
    if not here.problem:
        return None
    under = "" if rules == standard else f" under {_called(rules, standard)}"
    if here.cost is not None:
        flaw = OVER_BUDGET
        problem = f"{name} costs {decimal(here.cost)}{under}, over the budget of {budget}"
    else:
        flaw, problem = NOT_ALLOWED, f"{name} is not allowed{under} ({here.problem})"
    usual = quote(blueprint, standard, budget)
    if not under or usual.cost is None:
        return Misfit(flaw, problem)
    costs = "costs " * (flaw == NOT_ALLOWED) + decimal(usual.cost)
    return Misfit(flaw, f"{problem}, and {costs} under the standard rules", not usual.problem)


def aero_misfit(aeros: int, limit: int | None) -> Misfit | None:
    """For a team that would have this many."""
    if limit is None or aeros <= limit:
        return None
    problem = f"a team may have {aeros_in_words(limit)} here, and yours would have {aeros}"
    return Misfit(TOO_MANY_AEROS, problem)


def _called(rules: Rules, standard: Rules) -> str:
    """An edited copy of the standard ruleset often keeps its name."""
    return "these rules" if rules.name == standard.name else rules.name
