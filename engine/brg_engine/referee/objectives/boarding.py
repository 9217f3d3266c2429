"""Tanks that are off the field, aboard a carrier or a rocket."""

from brg_engine.geometry import Point
from brg_engine.referee.objectives.spawning import send_back
from brg_engine.referee.state import Key, Resolution, State
from brg_engine.sites import is_within
from brg_engine.types.board import Site
from brg_engine.types.events import Cause, Happening, News


def aboard(state: State, index: int) -> list[Key]:
    return sorted([key for key, (site, _) in state.stakes.riders.items() if site == index])


def board(state: State, now: Resolution, index: int, berths: int) -> int:
    """Takes the site's own tanks that stand in it off the field, as far as there is room."""
    site: Site = state.stakes.sites[index]
    waiting = [
        key
        for key, unit in state.units.items()
        if unit.team == site.team and unit.is_tank and is_within(site, unit.at)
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
