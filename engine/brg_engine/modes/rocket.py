"""Panels fuel a team's rocket. It then takes a crew, and leaves unless an enemy takes its pad."""

import dataclasses

from msgspec.structs import replace

from brg_engine.referee.features.boarding import aboard, board, lose_riders
from brg_engine.referee.features.holding import taker
from brg_engine.referee.features.layout import Layout
from brg_engine.referee.features.objectives import objective_mode
from brg_engine.referee.features.scoring import Scores, finish, judge_time
from brg_engine.referee.state import Resolution, State
from brg_engine.types.events import Happening, News
from brg_engine.types.features import Kind
from brg_engine.types.setup import Mode


def set_fuel_needed(state: State, resolution: Resolution) -> None:
    panels = sum([site.kind is Kind.PANEL for site in state.of(Layout).sites])
    state.of(Scores).target = panels * state.rules.objectives.fuel


def run_rockets(state: State, resolution: Resolution) -> None:
    """A team's score is its fuel. Sabotage costs it half, and the crew."""
    sites, scores, leaving = state.of(Layout).sites, state.of(Scores), []
    for each, fuel in scores.points.items():
        panels = sum([site.kind is Kind.PANEL and site.team == each for site in sites])
        scores.points[each] = min(scores.target, fuel + panels)
    for index, rocket in enumerate(sites):
        team = rocket.team
        if rocket.kind is not Kind.ROCKET or team is None or scores.points[team] < scores.target:
            continue
        if taker(state, index):
            lose_riders(state, resolution, index, rocket.at)
            scores.points[team] //= 2
            rocket = replace(rocket, crew=0, countdown=0)
            resolution.news.append((None, News(Happening.SABOTAGED, None, team, rocket.at)))
        elif rocket.countdown:
            rocket = replace(rocket, countdown=rocket.countdown - 1)
            leaving += [] if rocket.countdown else [team]
        else:
            if not rocket.crew:
                resolution.news.append((None, News(Happening.FUELED, None, team, rocket.at)))
            wanted = _crew_of(state, team)
            board(state, resolution, index, wanted)
            rocket = replace(rocket, crew=wanted - len(aboard(state, index)))
            if not rocket.crew:
                rocket = replace(rocket, countdown=state.rules.objectives.countdown)
                resolution.news.append((None, News(Happening.COUNTDOWN, None, team, rocket.at)))
        sites[index] = rocket
    if leaving:
        finish(state, leaving[0] if len(set(leaving)) == 1 else None)


def _crew_of(state: State, team: int) -> int:
    """A small team needs a smaller crew, so that someone is left to guard the pad."""
    seats = [seat for seat in state.setup.seats if seat.team == team]
    tanks = sum([not design.flies for seat in seats for design in seat.designs])
    return max(1, min(state.rules.objectives.crew, tanks // 2))


MODE = dataclasses.replace(
    objective_mode(
        Mode.ROCKET,
        "Hold panels to fuel your rocket",
        needs=(Kind.PANEL, Kind.ROCKET),
        opening=set_fuel_needed,
        scoring=(run_rockets, judge_time),
    ),
    victory=("launched its rocket", "had more fuel at the limit, {score}"),
)
