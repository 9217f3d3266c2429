"""The way out of a mode's state: a team's board, built up from what it may know.

Public by rule are the score, the objective, and who holds each place. Nothing else is.
"""

from msgspec.structs import replace

from brg_engine.referee.state import SLOTS, State
from brg_engine.types.board import Absent, Board, Score, Site
from brg_engine.types.features import Kind


def board_for(state: State, team: int | None) -> Board | None:
    """With no team, every site is as it really stands, and there are no orders or absences."""
    stakes = state.stakes
    if not stakes.last_turn:
        return None
    sites = [_known(state, team, index, site) for index, site in enumerate(stakes.sites)]
    waits = {key: turn - state.turn + 1 for key, (turn, _) in stakes.returning.items()}
    waits.update(dict.fromkeys(stakes.riders, 0))
    return Board(
        turns_left=max(0, stakes.last_turn - state.turn + 1),
        sites=tuple([site for site in sites if site]),
        scores=tuple([Score(each, points) for each, points in stakes.scores.items()]),
        target=stakes.target,
        objective=stakes.objective,
        goals=tuple(stakes.goals),
        absent=tuple(
            [
                Absent(state.tallies[key].first.id, waits[key])
                for key in sorted(waits)
                if key // SLOTS == team
            ]
        ),
        pings=tuple(
            [
                at
                for turn, at in stakes.pings.get(team or 0, [])
                if state.turn - turn <= state.rules.objectives.ping_turns
            ]
        ),
        lives=stakes.lives,
        wave=stakes.wave,
    )


def _known(state: State, team: int | None, index: int, site: Site) -> Site | None:
    stakes = state.stakes
    if site.kind is Kind.TURRET or stakes.stages.get(index, stakes.objective) != stakes.objective:
        return None
    if site.kind is Kind.CRATE or site.kind is Kind.STATUE:
        if team is not None:
            return stakes.believed.get(team, {}).get(index)
        return site if site.kind is Kind.STATUE or index in stakes.crates else None
    if site.kind is Kind.FERRY and team in (None, site.team):
        crew = sum([post == index for post, _ in stakes.riders.values()])
        key = next(key for key, post in stakes.posts.items() if post == index)
        return replace(site, crew=crew, carrier=state.tallies[key].first.id if team else None)
    taker, turns = stakes.takers.get(index, (0, 0))
    progress = turns if team in (None, taker) else 0
    return replace(site, progress=progress, rally=stakes.rallies.get(team or 0, {}).get(index))
