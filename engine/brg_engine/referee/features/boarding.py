"""Tanks that are off the field, aboard a carrier or a rocket."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from brg_engine.geometry import Point, distance
from brg_engine.referee.features.layout import Layout, free_place
from brg_engine.referee.features.spawning import send_back
from brg_engine.referee.state import Key, Resolution, State
from brg_engine.rulebook.sites import is_within
from brg_engine.types.events import Cause, Happening, News
from brg_engine.types.features import Kind
from brg_engine.types.units import Unit


@dataclass
class Riders:
    sites: dict[Key, int] = field(default_factory=dict)  # of each one's ferry or rocket
    ferried: set[tuple[int, bool]] = field(default_factory=set)  # has loaded (False) or unloaded


def aboard(state: State, index: int) -> list[Key]:
    return sorted([key for key, site in state.of(Riders).sites.items() if site == index])


def board(state: State, resolution: Resolution, index: int, berths: int) -> int:
    """Takes the site's own tanks that stand in it off the field, as far as there is room."""
    site = state.of(Layout).sites[index]
    waiting = [
        key
        for key, unit in state.units.items()
        if unit.team == site.team and unit.is_tank and is_within(site, unit.at)
    ]
    boarding = waiting[: max(0, berths - len(aboard(state, index)))]
    for key in boarding:
        unit = state.carried[key] = state.units.pop(key)
        state.of(Riders).sites[key] = index
        resolution.news.append((unit.team, News(Happening.BOARDED, unit.id, name=site.kind.value)))
    return len(boarding)


def lose_riders(state: State, resolution: Resolution, index: int, at: Point) -> None:
    for key in aboard(state, index):
        unit, tally = _let_off(state, key), state.tallies[key]
        tally.lost_on, tally.losses, tally.cause = state.turn, tally.losses + 1, Cause.FIRE
        send_back(state, key, at)
        resolution.news.append((unit.team, News(Happening.LOST_ABOARD, unit.id)))


def run_ferries(state: State, resolution: Resolution) -> None:
    """Carriers load at their pick-up, and unload at their drop-off. It takes no order."""
    layout, ferried = state.of(Layout), state.of(Riders).ferried
    for key, index in layout.posts.items():
        ferry, carrier = layout.sites[index], state.units.get(key)
        if ferry.kind is not Kind.FERRY or ferry.to is None:
            continue
        riders = aboard(state, index)
        if carrier is None:
            lose_riders(state, resolution, index, ferry.at)
        elif riders and distance(carrier.at, ferry.to) <= ferry.radius:
            ferried.add((index, True))
            for rider in riders:
                unit = _let_off(state, rider)
                at = free_place(state, ferry.to, unit.team)
                state.enlist(rider, replace(unit, at=at, heading=carrier.heading, moved=0))
                resolution.news.append((unit.team, News(Happening.LANDED, unit.id, at=at)))
        elif is_within(ferry, carrier.at) and board(
            state, resolution, index, state.rules.objectives.berths
        ):
            ferried.add((index, False))


def _let_off(state: State, key: Key) -> Unit:
    del state.of(Riders).sites[key]
    return state.carried.pop(key)
