"""Panels fuel a team's rocket. It then takes a crew, and leaves unless an enemy takes its pad."""

from msgspec.structs import replace

from brg_engine.referee.objectives.boarding import aboard, board, lose_riders
from brg_engine.referee.objectives.holding import taker
from brg_engine.referee.state import Resolution, State
from brg_engine.referee.verdict import conclude
from brg_engine.types.events import Happening, News
from brg_engine.types.features import Kind


def size_tanks(state: State, now: Resolution) -> None:
    panels = sum([site.kind is Kind.PANEL for site in state.stakes.sites])
    state.stakes.target = panels * state.rules.objectives.fuel


def run_rockets(state: State, now: Resolution) -> None:
    """A team's score is its fuel. Sabotage costs it half, and the crew."""
    stakes, leaving = state.stakes, []
    for each, fuel in stakes.scores.items():
        panels = sum([site.kind is Kind.PANEL and site.team == each for site in stakes.sites])
        stakes.scores[each] = min(stakes.target, fuel + panels)
    for index, rocket in enumerate(stakes.sites):
        team = rocket.team
        if rocket.kind is not Kind.ROCKET or team is None or stakes.scores[team] < stakes.target:
            continue
        if taker(state, index):
            lose_riders(state, now, index, rocket.at)
            stakes.scores[team] //= 2
            rocket = replace(rocket, crew=0, countdown=0)
            now.news.append((None, News(Happening.SABOTAGED, None, team, rocket.at)))
        elif rocket.countdown:
            rocket = replace(rocket, countdown=rocket.countdown - 1)
            leaving += [] if rocket.countdown else [team]
        else:
            if not rocket.crew:
                now.news.append((None, News(Happening.FUELED, None, team, rocket.at)))
            wanted = _crew_of(state, team)
            board(state, now, index, wanted)
            rocket = replace(rocket, crew=wanted - len(aboard(state, index)))
            if not rocket.crew:
                rocket = replace(rocket, countdown=state.rules.objectives.countdown)
                now.news.append((None, News(Happening.COUNTDOWN, None, team, rocket.at)))
        stakes.sites[index] = rocket
    if leaving:
        conclude(state, leaving[0] if len(set(leaving)) == 1 else None, False)


def _crew_of(state: State, team: int) -> int:
    """A small team needs a smaller crew, so that someone is left to guard the pad."""
    seats = [seat for seat in state.setup.seats if seat.team == team]
    tanks = sum([not design.flies for seat in seats for design in seat.designs])
    return max(1, min(state.rules.objectives.crew, tanks // 2))
