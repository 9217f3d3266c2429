"""Fits a design to a budget: works out the armor that it can afford."""

from bisect import bisect_right

from msgspec.structs import astuple, replace

from brg_engine.rulebook.designs import price
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint, Plating

USUAL_SHARES = (3, 3, 2, 2, 2, 3)  # clockwise from the front

_MOST = 10_000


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
