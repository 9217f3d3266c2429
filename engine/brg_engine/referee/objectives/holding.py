"""Places that are taken by standing in them."""

from collections import Counter

from msgspec.structs import replace

from brg_engine.referee.state import Resolution, State
from brg_engine.sites import HELD, is_within
from brg_engine.types.board import Site
from brg_engine.types.events import Happening, News


def present(state: State, site: Site) -> Counter[int]:
    """Each team's tanks in the circle."""
    units = state.units.values()
    return Counter([u.team for u in units if u.is_tank and is_within(site, u.at)])


def taker(state: State, index: int) -> int | None:
    """Counts a turn there, and gives any team that has now been alone for long enough."""
    stakes, site = state.stakes, state.stakes.sites[index]
    teams = list(present(state, site))
    was, turns = stakes.takers.pop(index, (0, 0))
    if len(teams) != 1 or teams[0] == site.team:
        return None
    turns = turns + 1 if teams[0] == was else 1
    if turns >= state.rules.objectives.capture:
        return teams[0]
    stakes.takers[index] = (teams[0], turns)
    return None


def capture(state: State, now: Resolution) -> None:
    """A place stays its taker's until another takes it."""
    stakes = state.stakes
    for index, site in enumerate(stakes.sites):
        if site.kind in HELD and not site.locked and (team := taker(state, index)):
            stakes.sites[index] = replace(site, team=team)
            stakes.rallies.get(site.team or 0, {}).pop(index, None)
            name = site.name or site.kind.value
            now.news.append((None, News(Happening.CAPTURED, None, team, site.at, name)))
