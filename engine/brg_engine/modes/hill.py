"""King of the hill: each zone scores a point a turn for the team that holds it."""

from brg_engine.referee.features.layout import open_sites
from brg_engine.referee.features.objectives import objective_mode
from brg_engine.referee.features.scoring import Scores, judge_target, judge_time
from brg_engine.referee.state import Resolution, State
from brg_engine.types.features import Kind
from brg_engine.types.setup import Mode


def set_target(state: State, resolution: Resolution) -> None:
    state.of(Scores).target = len(open_sites(state, Kind.ZONE)) * state.rules.objectives.hill_points


def score_zones(state: State, resolution: Resolution) -> None:
    for site in open_sites(state, Kind.ZONE):
        if site.team is not None:
            state.of(Scores).points[site.team] += 1


MODE = objective_mode(
    Mode.HILL,
    "Hold zones: each scores a point a turn",
    needs=(Kind.ZONE,),
    opening=set_target,
    scoring=(score_zones, judge_target, judge_time),
)
