"""The picture while the player plans: the view, with the plan drawn over it."""

from itertools import pairwise

from brg_engine.geometry import Cell, cell_of
from brg_engine.types.events import Destroyed
from brg_engine.types.views import Contact
from brg_tui.map.picture import Figure, Ink, Mark, Picture, figures, unit_mark
from brg_tui.model.battle import Battle
from brg_tui.model.fire_plan import FirePlan
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.words import arrow

WRECK = Mark("x", Ink.WRECK)
PING = Mark("!!", Ink.BLAST)


def planning_picture(battle: Battle) -> Picture:
    view, planner, unit = battle.view, battle.planner, battle.unit
    wrecks = [event.at for event in view.events if isinstance(event, Destroyed)]
    eye = unit.at if unit else wrecks[0] if wrecks else None  # the last of a team sees its own end
    picture = Picture(battle.ground, eye, view.field, cursor=planner.cursor)
    picture.marks = dict.fromkeys(battle.wrecks, WRECK)
    picture.subjects = [eye] if eye else []
    pings = [Figure("", r.at, PING) for r in battle.company.fresh_remarks() if r.at]
    cells = picture.put_units([*figures(view, planner.selected), *pings])
    for move in planner.plans.values():
        if isinstance(move, MotionPlan):
            _draw_move(picture, move, cells[move.unit.id])
    plan = planner.plan
    if isinstance(plan, MotionPlan):
        picture.eye, picture.reach = plan.track.at, plan.reach
        picture.subjects += [plan.enemy] if plan.enemy else []
    elif plan and planner.has_shot:
        _draw_fire(picture, plan, cells)
    if not isinstance(plan, MotionPlan) and not planner.pointed:
        picture.cursor = None
    return picture


def _draw_move(picture: Picture, plan: MotionPlan, home: Cell) -> None:
    track = plan.track
    picture.marks |= dict.fromkeys(plan.onward, Mark("∘", Ink.PATH))
    for index, (start, end) in enumerate(pairwise(track.path), start=1):
        picture.draw_line(start, end, Mark("^" if index in track.flights else "•", Ink.PATH))
    if cell_of(track.at) == cell_of(plan.unit.at):
        selected = picture.units[home].ink is Ink.SELECTED
        picture.units[home] = unit_mark(plan.unit.id, track.heading, selected=selected)
    else:
        picture.flashes[cell_of(track.at)] = Mark(f"o{arrow(track.heading)}", Ink.GHOST)


def _draw_fire(picture: Picture, plan: FirePlan, cells: dict[str, Cell]) -> None:
    places = {contact.id: contact.at for contact in plan.targets}
    for shot in plan.shots:
        aim = places[shot.target] if isinstance(shot.target, str) else shot.target
        picture.draw_line(plan.unit.at, aim, Mark("•", Ink.AIM))
    if plan.spot:
        picture.marks[cell_of(plan.spot)] = Mark("><", Ink.TARGET)
    if isinstance(target := plan.target, Contact):
        cell = cells[target.id]
        picture.units[cell] = picture.units[cell]._replace(ink=Ink.TARGET)
        picture.subjects.append(target.at)
