"""Supply drops. They land in the middle of the map, so that there is ground worth fighting for."""

from dataclasses import dataclass

from brg_engine.geometry import RANGE, distance
from brg_engine.referee.resupply import refit
from brg_engine.referee.state import Resolution, State
from brg_engine.types.events import Happening, News
from brg_engine.types.views import Drop


@dataclass
class Supplies:
    taken_on: int = 0  # the last turn on which a team took a drop


def current_drop(state: State) -> Drop | None:
    """The one that has landed, or else the one that is announced. Drops never pile up."""
    numbers = state.rules.drops
    if numbers is None:
        return None
    past = max(0, state.of(Supplies).taken_on + 1 - numbers.first)
    lands_on = numbers.first + past + -past % numbers.every
    if lands_on - state.turn > numbers.warning:
        return None
    return Drop(state.ground.middle, numbers.radius * RANGE, max(0, lands_on - state.turn))


def take_drop(state: State, resolution: Resolution) -> None:
    """Everyone learns which team has taken it, as they learn who holds a zone."""
    drop, numbers = current_drop(state), state.rules.drops
    if drop is None or numbers is None or drop.lands_in:
        return
    tanks = [unit for unit in state.units.values() if unit.is_tank]
    near = {unit.team for unit in tanks if distance(unit.at, drop.at) <= drop.radius}
    if len(near) == 1:
        state.of(Supplies).taken_on = state.turn
        for key, unit in state.units.items():
            if unit.team in near:
                refit(state, resolution, key, numbers.repair)
        resolution.news.append((None, News(Happening.SUPPLIED, team=min(near), at=drop.at)))


def recall_drops(state: State, drop: Drop | None) -> None:
    if state.rules.drops and (drop is None or drop.lands_in):
        state.of(Supplies).taken_on = state.turn - 1
