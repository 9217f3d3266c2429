"""Carriers load at their ferry's pick-up, and unload at its drop-off. It takes no order."""

from msgspec.structs import replace

from brg_engine.geometry import Point, distance
from brg_engine.referee.objectives.layout import free_place
from brg_engine.referee.objectives.spawning import send_back
from brg_engine.referee.state import Key, Resolution, State
from brg_engine.sites import is_within
from brg_engine.types.board import Site
from brg_engine.types.events import Cause, Happening, News
from brg_engine.types.features import Kind


def run_ferries(state: State, now: Resolution) -> None:
    stakes = state.stakes
    for key, index in stakes.posts.items():
        ferry, carrier = stakes.sites[index], state.units.get(key)
        if ferry.kind is not Kind.FERRY or ferry.to is None:
            continue
        riders = aboard(state, index)
        if carrier is None:
            lose_riders(state, now, index, ferry.at)
        elif riders and distance(carrier.at, ferry.to) <= ferry.radius:
            stakes.ferried.add((index, True))
            for rider in riders:
                unit = stakes.riders.pop(rider)[1]
                at = free_place(state, ferry.to, unit.team)
                state.enlist(rider, replace(unit, at=at, heading=carrier.heading, moved=0))
                now.news.append((unit.team, News(Happening.LANDED, unit.id, at=at)))
        elif is_within(ferry, carrier.at) and board(
            state, now, index, state.rules.objectives.berths
        ):
            stakes.ferried.add((index, False))


def aboard(state: State, index: int) -> list[Key]:
    return sorted([key for key, (site, _) in state.stakes.riders.items() if site == index])


def board(state: State, now: Resolution, index: int, berths: int) -> int:
    """Takes the site's own tanks that stand in it off the field, as far as there is room."""
    site: Site = state.stakes.sites[index]
    waiting = [
        key
        for key, unit in state.units.items()
        if unit.team == site.team
        and not (unit.run or unit.design.role)
        and is_within(site, unit.at)
    ]
    boarding = waiting[: max(0, berths - len(aboard(state, index)))]
    for key in boarding:
        unit = state.units.pop(key)
        state.stakes.riders[key] = (index, unit)
        now.news.append((unit.team, News(Happening.BOARDED, unit.id, name=site.kind.value)))
    return len(boarding)


def lose_riders(state: State, now: Resolution, index: int, at: Point) -> None:
    for key in aboard(state, index):
        unit, tally = state.stakes.riders.pop(key)[1], state.tallies[key]
        tally.lost_on, tally.losses, tally.cause = state.turn, tally.losses + 1, Cause.FIRE
        send_back(state, key, at)
        now.news.append((unit.team, News(Happening.LOST_ABOARD, unit.id)))
