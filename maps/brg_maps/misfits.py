"""Says why a design cannot be fielded under a ruleset, and whether the standard one takes it."""

from typing import NamedTuple

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import decimal, price
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint

OVER_BUDGET, NOT_ALLOWED, TOO_MANY_AEROS = "over budget", "not allowed", "too many Aeros"


class Misfit(NamedTuple):
    flaw: str  # in two or three words, which give nothing of the design away
    problem: str
    fits_standard: bool = False


def find_misfit(blueprint: Blueprint, rules: Rules, budget: int, standard: Rules) -> Misfit | None:
    name, most = blueprint.name, budget * THOUSANDTHS
    cost = _cost(blueprint, rules)
    if isinstance(cost, int) and cost <= most:
        return None
    under = "" if rules == standard else f" under {_called(rules, standard)}"
    if isinstance(cost, int):
        flaw = OVER_BUDGET
        problem = f"{name} costs {decimal(cost)}{under}, over the budget of {budget}"
    else:
        flaw, problem = NOT_ALLOWED, f"{name} is not allowed{under} ({cost})"
    usual = _cost(blueprint, standard)
    if not under or isinstance(usual, str):
        return Misfit(flaw, problem)
    problem += f", and {'costs ' * (flaw == NOT_ALLOWED)}{decimal(usual)} under the standard rules"
    return Misfit(flaw, problem, usual <= most)


def aero_misfit(aeros: int, limit: int | None) -> Misfit | None:
    """For a team that would have this many."""
    if limit is None or aeros <= limit:
        return None
    problem = f"a team may have {aeros_in_words(limit)} here, and yours would have {aeros}"
    return Misfit(TOO_MANY_AEROS, problem)


def aeros_in_words(count: int) -> str:
    return f"{count or 'no'} Aero{'s' * (count != 1)}"


def _cost(blueprint: Blueprint, rules: Rules) -> int | str:
    """Or else the reason why it has none."""
    try:
        return price(blueprint, rules).cost
    except InputError as error:
        return str(error).partition(";")[0]


def _called(rules: Rules, standard: Rules) -> str:
    """An edited copy of the standard ruleset often keeps its name."""
    return "these rules" if rules.name == standard.name else rules.name
