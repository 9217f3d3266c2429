"""Crates, and the items that come out of them."""

from dataclasses import dataclass, field
from typing import Final

from msgspec.structs import replace

from brg_engine.geometry import RANGE, distance
from brg_engine.referee.features.layout import Layout, free_place, supply
from brg_engine.referee.ledgers import Strike
from brg_engine.referee.spotting import sees
from brg_engine.referee.state import Resolution, State
from brg_engine.rulebook.designs import new_unit
from brg_engine.rulebook.gunnery import facing_struck
from brg_engine.rulebook.power import rated
from brg_engine.rulebook.sites import is_within
from brg_engine.types.events import Happening, News, Outcome
from brg_engine.types.features import Kind
from brg_engine.types.rules import Rules
from brg_engine.types.units import CORE, Item, Role, Unit

_ITEMS: Final = tuple(Item)


@dataclass
class Crates:
    lying: set[int] = field(default_factory=set)  # the sites that have one
    believed: dict[int, set[int]] = field(default_factory=dict)  # the same, as each team knows it


def drop_crate(state: State, resolution: Resolution) -> None:
    """Everyone sees it fall. It replaces any that lies there, so a drop gives nothing away."""
    sites = state.of(Layout).sites
    places = [index for index, site in enumerate(sites) if site.kind is Kind.CRATE]
    if places and state.turn % state.rules.objectives.crate_every == 0:
        index = places[state.roll(len(places), 0, "crate")]
        lay_crate(state, index)
        resolution.news.append((None, News(Happening.CRATE, at=sites[index].at)))


def lay_crate(state: State, index: int) -> None:
    crates = state.of(Crates)
    crates.lying.add(index)
    for team in state.teams:
        crates.believed.setdefault(team, set()).add(index)


def open_crates(state: State, resolution: Resolution) -> None:
    """A crate goes to the nearest tank beside it that has no item."""
    lying = state.of(Crates).lying
    for index in sorted(lying):
        site = state.of(Layout).sites[index]
        near = [
            (distance(unit.at, site.at), state.roll(2**32, key, "crate"), key)
            for key, unit in state.units.items()
            if unit.is_tank and not unit.item and is_within(site, unit.at)
        ]
        if near:
            key = min(near)[2]
            item = _ITEMS[state.roll(len(_ITEMS), key, "item")]
            unit = state.units[key] = replace(state.units[key], item=item)
            lying.remove(index)
            resolution.news.append((unit.team, News(Happening.PICKED_UP, unit.id, name=item.value)))


def use_items(state: State, resolution: Resolution) -> None:
    """Repairs and turrets, after the move."""
    for key, order in sorted(resolution.orders.items()):
        if order.use is None:
            continue
        unit, item = state.units[key], state.units[key].item
        if item is Item.TURRET:
            supply(state, Role.TURRET, unit.team, free_place(state, unit.at, unit.team))
        else:
            unit = _repaired(state.rules, unit)
        state.units[key] = replace(unit, item=None)
        resolution.news.append((unit.team, News(Happening.USED, unit.id, name=str(item))))


def _repaired(rules: Rules, unit: Unit) -> Unit:
    """A hardpoint gets no new load."""
    new = new_unit(rules, unit.design)
    hardpoints = [replace(point, points=rules.fire.hardpoint_points) for point in unit.hardpoints]
    internals = {name: getattr(new, name) for name in CORE}
    whole = replace(
        unit, armor=new.armor, mounts=new.mounts, hardpoints=tuple(hardpoints), **internals
    )
    return rated(whole, rules)


def call_strikes(state: State, resolution: Resolution) -> None:
    """A strike hits every ground unit near its mark, friend or enemy, and never misses."""
    numbers = state.rules.objectives
    for key, order in sorted(resolution.orders.items()):
        if order.use is None:
            continue
        caller = state.units[key] = replace(state.units[key], item=None)
        resolution.news.append(
            (caller.team, News(Happening.USED, caller.id, None, order.use, "strike"))
        )
        for other, unit in state.units.items():
            if not unit.run and distance(unit.at, order.use) <= numbers.strike_radius * RANGE:
                strike = Strike(key, -other, Item.STRIKE.value, caller.at, order.use, Outcome.HIT)
                strike.target, strike.power, strike.called = other, numbers.strike_damage, True
                strike.facing = facing_struck(unit.at, unit.heading, order.use)
                resolution.strikes.append(strike)


def notice_crates(state: State, resolution: Resolution) -> None:
    """A team learns that a crate is gone only by looking."""
    crates, sites = state.of(Crates), state.of(Layout).sites
    for team, believed in crates.believed.items():
        believed -= {n for n in believed - crates.lying if sees(state, team, sites[n].at)}
