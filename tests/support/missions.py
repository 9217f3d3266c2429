"""Ways of playing a mission, for the tests and for `benchmarks/missions.py`."""

from itertools import product

from msgspec.structs import replace

from brg_engine.geometry import cell_of, distance
from brg_engine.types.rules import Tactic
from brg_maps.map_checks import unfit

AROUND = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def hold_still(battle):
    """Only Enter is pressed, so the units stand and take whatever shot the screen offers."""


def ask_auto(battle):
    """The suggestion key is pressed for every unit."""
    for unit in battle.planner.plans:
        battle.planner.select(unit)
        battle.planner.propose(battle.adviser)


def dig_in(battle):
    for unit in battle.planner.moves:
        battle.planner.select(unit)
        battle.planner.toggle_tactic(Tactic.BRACE)


def head_straight(mission, battle):
    """For the flag, the drop or the nearest enemy, with no tactic."""
    view, planner = battle.view, battle.planner
    for unit in view.units if planner.moves else ():
        places = [c.at for c in view.contacts if not view.drop] or [battle.ground.middle]
        nearest = cell_of(min(places, key=lambda place: distance(unit.at, place)))
        planner.select(unit.id)
        planner.point_at((mission.flag.x, mission.flag.y) if mission.flag else nearest)


def nearby(mission):
    """The mission with one move of its solution a cell off, or a key press off, in every way."""
    for (index, move), (dx, dy) in product(enumerate(mission.solution), AROUND):
        if move.steer or move.faster:
            other = replace(move, steer=move.steer + dx, faster=move.faster + dy)
        elif move.x is not None and not unfit((move.x + dx, move.y + dy), mission.map.terrain):
            other = replace(move, x=move.x + dx, y=move.y + dy)
        else:
            continue
        moves = (*mission.solution[:index], other, *mission.solution[index + 1 :])
        yield replace(mission, solution=moves)
