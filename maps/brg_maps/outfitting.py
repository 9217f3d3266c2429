"""Fits a design to a budget: what it costs under each ruleset, and the armor that it can afford."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from msgspec.structs import astuple, replace

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import decimal, price
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint, Plating
from brg_maps.catalog import STOCK, load_rules

USUAL_SHARES = (3, 3, 2, 2, 2, 3)  # clockwise from the front

_MOST = 10_000


@dataclass(frozen=True)
class Quote:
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


@cache
def stock_rulesets() -> Mapping[str, Rules]:
    """Blitz and then standard, each by a name that no user's file can take."""
    return {name: load_rules(name) for name in (f"{STOCK}blitz", "standard")}


def filled(
    blueprint: Blueprint, rules: Rules, budget: int, shares: tuple[int, ...] | None = None
) -> Blueprint:
    """With as much armor as the budget allows, in these proportions or else in its own."""
    parts = shares or astuple(blueprint.armor)
    parts = parts if any(parts) else USUAL_SHARES

    def plated(total: int) -> Blueprint:
        points = [total * part // sum(parts) for part in parts]
        for index in sorted(range(6), key=lambda index: -parts[index])[: total - sum(points)]:
            points[index] += 1
        return replace(blueprint, armor=Plating(*points))

    # Rounding makes the price a little uneven, so this is an affordable total and nearly the most.
    most = bisect_right(
        range(_MOST), budget * THOUSANDTHS, key=lambda total: price(plated(total), rules).cost
    )
    return plated(max(0, most - 1))
