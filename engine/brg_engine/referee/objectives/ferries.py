"""Carriers load at their ferry's pick-up, and unload at its drop-off. It takes no order."""

from msgspec.structs import replace

from brg_engine.geometry import distance
from brg_engine.referee.objectives.boarding import aboard, board, lose_riders
from brg_engine.referee.objectives.layout import free_place
from brg_engine.referee.state import Resolution, State
from brg_engine.sites import is_within
from brg_engine.types.events import Happening, News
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
