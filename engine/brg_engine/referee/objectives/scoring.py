"""Ways to keep score, and the end of a match that is played for points."""

from brg_engine.referee.state import Resolution, State
from brg_engine.referee.verdict import conclude, leader
from brg_engine.types.board import Site
from brg_engine.types.features import Kind


def count_spawn_points(state: State, now: Resolution) -> None:
    """The score is the number held now, and the target is all of them."""
    stakes, points = state.stakes, _open(state, Kind.SPAWN)
    stakes.target = len(points)
    stakes.scores = {team: sum([site.team == team for site in points]) for team in stakes.scores}


def aim_for_zones(state: State, now: Resolution) -> None:
    state.stakes.target = len(_open(state, Kind.ZONE)) * state.rules.objectives.hill_points


def score_zones(state: State, now: Resolution) -> None:
    for site in _open(state, Kind.ZONE):
        if site.team is not None:
            state.stakes.scores[site.team] += 1


def aim_for_statues(state: State, now: Resolution) -> None:
    state.stakes.target = state.rules.objectives.statues


def judge_target(state: State, now: Resolution) -> None:
    if 0 < state.stakes.target <= max(state.stakes.scores.values()):
        conclude(state, leader(state.stakes.scores), False)


def judge_time(state: State, now: Resolution) -> None:
    if state.result is None and state.turn >= state.stakes.last_turn:
        conclude(state, leader(state.stakes.scores), True)


def _open(state: State, kind: Kind) -> list[Site]:
    return [site for site in state.stakes.sites if site.kind is kind and not site.locked]
