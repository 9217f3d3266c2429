"""Domination: the score is the spawn points held now, and the target is all of them."""

from brg_engine.referee.features.layout import open_sites
from brg_engine.referee.features.objectives import objective_mode
from brg_engine.referee.features.scoring import Scores, judge_target, judge_time
from brg_engine.referee.state import Resolution, State
from brg_engine.types.features import Kind
from brg_engine.types.setup import Mode


def count_spawn_points(state: State, resolution: Resolution) -> None:
    scores, sites = state.of(Scores), open_sites(state, Kind.SPAWN)
    scores.target = len(sites)
    scores.points = {team: sum([site.team == team for site in sites]) for team in state.teams}


MODE = objective_mode(
    Mode.DOMINATION,
    "Hold every spawn point, or the most at the end",
    needs=(Kind.SPAWN,),
    opening=count_spawn_points,
    scoring=(count_spawn_points, judge_target, judge_time),
)
