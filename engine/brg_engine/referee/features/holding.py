"""Places that are taken by standing in them."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec.structs import replace

from brg_engine.referee.features.layout import Layout
from brg_engine.referee.features.spawning import Returns
from brg_engine.referee.state import Resolution, State
from brg_engine.rulebook.sites import HELD, is_within
from brg_engine.types.board import Site
from brg_engine.types.events import Happening, News


@dataclass
class Captures:
    takers: dict[int, tuple[int, int]] = field(default_factory=dict)  # a team, and its turns there


def present(state: State, site: Site) -> Counter[int]:
    """Each team's tanks in the circle."""
    units = state.units.values()
    return Counter([u.team for u in units if u.is_tank and is_within(site, u.at)])


def taker(state: State, index: int) -> int | None:
    """Counts a turn there, and gives any team that has now been alone for long enough."""
    takers, site = state.of(Captures).takers, state.of(Layout).sites[index]
    teams = list(present(state, site))
    was, turns = takers.pop(index, (0, 0))
    if len(teams) != 1 or teams[0] == site.team:
        return None
    turns = turns + 1 if teams[0] == was else 1
    if turns >= state.rules.objectives.capture:
        return teams[0]
    takers[index] = (teams[0], turns)
    return None


def capture(state: State, resolution: Resolution) -> None:
    """A place stays its taker's until another takes it."""
    sites = state.of(Layout).sites
    for index, site in enumerate(sites):
        if site.kind in HELD and not site.locked and (team := taker(state, index)):
            sites[index] = replace(site, team=team)
            state.of(Returns).rallies.get(site.team or 0, {}).pop(index, None)
            name = site.name or site.kind.value
            resolution.news.append((None, News(Happening.CAPTURED, None, team, site.at, name)))
