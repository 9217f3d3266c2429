"""Statues are hauled toward the home of whichever team has the most tanks beside them."""

from dataclasses import dataclass, field
from functools import lru_cache, partial

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Cell, cell_of, center_of, distance, seen_from
from brg_engine.referee.features.holding import present
from brg_engine.referee.features.layout import Layout
from brg_engine.referee.features.scoring import Scores
from brg_engine.referee.spotting import sees
from brg_engine.referee.state import Resolution, State
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.sites import MOST_HAULERS, is_within
from brg_engine.types.board import Site
from brg_engine.types.events import Happening, News
from brg_engine.types.features import Kind


@dataclass
class Statues:
    hauled: dict[int, int] = field(default_factory=dict)  # how far each is toward its next cell
    last_seen: dict[int, dict[int, Site]] = field(default_factory=dict)  # by team


def set_up_statues(state: State, resolution: Resolution) -> None:
    standing = {
        n: site for n, site in enumerate(state.of(Layout).sites) if site.kind is Kind.STATUE
    }
    state.of(Statues).last_seen = {team: dict(standing) for team in state.teams}


def haul_statues(state: State, resolution: Resolution) -> None:
    """Each enemy beside it cancels a hauler. One that is brought home is set up again."""
    layout, hauled, numbers = state.of(Layout), state.of(Statues).hauled, state.rules.objectives
    for index, statue in enumerate(layout.sites):
        if statue.kind is not Kind.STATUE:
            continue
        beside = present(state, statue)
        team, most = beside.most_common(1)[0] if beside else (0, 0)
        haulers = max(0, min(MOST_HAULERS, 2 * most - beside.total()))
        homes = [site for site in layout.sites if site.kind is Kind.HOME and site.team == team]
        if not (haulers and homes):
            layout.sites[index], hauled[index] = replace(statue, team=None), 0
            continue
        home = min(homes, key=lambda site: distance(site.at, statue.at))
        pull = (numbers.haul + (haulers - 1) * numbers.more_haul) * RANGE // 100
        pull += hauled.get(index, 0) if statue.team == team else 0
        statue, hauled[index] = _dragged(state.ground, replace(statue, team=team), home, pull)
        if is_within(home, statue.at):
            statue, hauled[index] = layout.origins[index], 0
            state.of(Scores).points[team] += 1
            resolution.news.append((None, News(Happening.DELIVERED, None, team, home.at)))
            for last_seen in state.of(Statues).last_seen.values():
                last_seen[index] = statue
        layout.sites[index] = statue


def notice_statues(state: State, resolution: Resolution) -> None:
    for team, last_seen in state.of(Statues).last_seen.items():
        for index, known in last_seen.items():
            statue = state.of(Layout).sites[index]
            seen = sees(state, team, statue.at)
            last_seen[index] = statue if seen else replace(known, age=known.age + 1)


def _dragged(ground: Ground, statue: Site, home: Site, pull: int) -> tuple[Site, int]:
    """Where that pull takes it, a cell at a time, and the pull that is left over."""
    steps, at = _steps_to(ground, cell_of(home.at)), statue.at
    while cell_of(at) in steps and not is_within(home, at):
        here = cell_of(at)
        nearer = [center_of(c) for c in ground.neighbors(here) if steps[c] < steps[here]]
        if ground.fair_ties:
            nearer.sort(key=partial(seen_from, at, home.at))
        step = min(
            nearer, key=lambda place: (distance(place, home.at), distance(place, ground.middle))
        )
        if distance(at, step) > pull:
            return replace(statue, at=at), pull
        at, pull = step, pull - distance(at, step)
    return replace(statue, at=at), 0


@lru_cache(maxsize=16)
def _steps_to(ground: Ground, home: Cell) -> dict[Cell, int]:
    return ground.region(home)
