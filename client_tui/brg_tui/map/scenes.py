"""The picture that the player plans on: the view, with every plan drawn over it."""

from itertools import pairwise

from brg_auto.skills.targeting import expected_damage, nearest_first
from brg_engine.geometry import RANGE, Cell, cell_of
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import can_fire, line_to
from brg_engine.rulebook.tactics import cone_of
from brg_engine.types.events import Destroyed, Stop
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, Phase, View
from brg_tui.look.palette import Ink, Wash
from brg_tui.map.backdrop import RALLY, Overlay, backdrop, draw_trails, rim
from brg_tui.map.picture import Figure, Mark, Picture, fan, figures, hull_of, unit_mark
from brg_tui.model.battle import Battle
from brg_tui.model.enemies import Enemies
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.words import arrow

PING = Mark("!!", Ink.BLAST)
FLAG = Mark("|>", Ink.TARGET)
_ONWARD = Mark("∘", Ink.PATH)


def planning_picture(battle: Battle, overlay: Overlay = ()) -> Picture:
    view, planner, unit = battle.view, battle.planner, battle.unit
    wrecks = [event.at for event in view.events if isinstance(event, Destroyed)]
    eye = unit.at if unit else wrecks[0] if wrecks else None  # the last of a team sees its own end
    picture = backdrop(battle, view, eye, overlay)
    picture.cursor, picture.eye_run = planner.cursor, unit.run if unit else ()
    for rally in planner.rallies:
        picture.marks |= {cell_of(rally.to): RALLY} if rally.to else {}
    draw_trails(picture, view)
    pings = [Figure("", r.at, PING) for r in battle.players.fresh_remarks() if r.at]
    pings += [Figure("", planner.ping, PING)] if planner.ping and not pings else []
    cells = picture.put_units([*figures(view, planner.selected), *pings])
    followers = planner.followers
    picture.marks |= dict.fromkeys(followers.values(), _ONWARD)
    for move in planner.plans.values():
        if isinstance(move, MotionPlan) and move.unit.id not in followers:
            _draw_move(picture, move, cells[move.unit.id])
        elif isinstance(move, FlightPlan):
            _draw_flight(picture, move, view)
    for mark in planner.uses.values() if view.phase is Phase.FIRE else ():
        blast = rim(mark, battle.rules.objectives.strike_radius * RANGE)
        picture.marks |= dict.fromkeys(blast, Mark("**", Ink.AIM))
    if battle.flag:
        picture.marks[battle.flag] = FLAG
    plan = planner.plan
    if isinstance(plan, MotionPlan):
        picture.eye, picture.reach = plan.track.at, plan.reach
        picture.subjects += [plan.enemy] if plan.enemy else []
        picture.extras = [c.at for c in nearest_first(plan.unit, view.contacts) if not c.age]
        picture.shading = battle.shading
        _draw_guesses(picture, battle.enemies, cells)
    elif isinstance(plan, FlightPlan):
        picture.eye_run, picture.cursor = plan.flight.run, None
        picture.subjects += [spot[:2] for spot in plan.flight.run[2::2]]
        picture.subjects += [run[0].at] if (run := plan.attack_run(view)) else []
    elif plan and planner.has_shot:
        _draw_fire(picture, plan, cells)
    if not isinstance(plan, MotionPlan) and not planner.pointed:
        picture.cursor = None
    return picture


def _draw_move(picture: Picture, plan: MotionPlan, home: Cell) -> None:
    track = plan.track
    if cone := cone_of(plan.ground.rules, plan.mover):
        picture.washes |= dict.fromkeys(_covered(plan.ground, plan.moved_unit, cone), Wash.WATCH)
    picture.marks |= dict.fromkeys(plan.onward, _ONWARD)
    for index, (start, end) in enumerate(pairwise(track.path), start=1):
        picture.draw_line(start, end, Mark("^" if index in track.flights else "•", Ink.PATH))
    if cell_of(track.at) == cell_of(plan.unit.at):
        selected = picture.units[home].ink is Ink.SELECTED
        picture.units[home] = unit_mark(plan.moved_unit, selected=selected)
        picture.hulls |= {home: hull} if (hull := hull_of(plan.moved_unit)) else {}
    elif (there := picture.units.get(cell_of(track.at))) is None or there.ink is not Ink.ENEMY:
        ghost = Mark(f"o{arrow(track.heading)}", Ink.GHOST)
        picture.put_ghost(cell_of(track.at), ghost, plan.moved_unit)


def _draw_guesses(picture: Picture, enemies: Enemies, cells: dict[str, Cell]) -> None:
    """A selected enemy takes the cursor, and shows its reach and its arc in place of ours."""
    for name, guess in enemies.guesses.items():
        for start, end in pairwise(guess.track.path):
            picture.draw_line(start, end, Mark("•", Ink.THEIR_FIRE))
        cell = cell_of(guess.track.at)
        cell = cells[name] if cell == cell_of(guess.unit.at) else cell
        ghost = Mark((name + arrow(guess.track.heading))[:2], Ink.SUPPOSED)
        picture.put_ghost(cell, ghost, guess.moved_unit)
    if selected := enemies.plan:
        ground, unit, home = selected.ground, selected.moved_unit, cells[selected.unit.id]
        arc = cone_of(ground.rules, unit) or ground.rules.fire.arc
        picture.washes = {
            **dict.fromkeys(_covered(ground, unit, arc), Wash.THEIR_ARC),
            **picture.washes,
            **dict.fromkeys(selected.reach, Wash.THEIR_REACH),
        }
        picture.units[home] = picture.units[home]._replace(ink=Ink.TARGET)
        picture.reach, picture.cursor = frozenset(), enemies.cursor
        picture.subjects = [selected.unit.at, *picture.subjects[:1]]


def _covered(ground: Ground, unit: Unit, arc: int) -> frozenset[Cell]:
    """Where its direct fire reaches, within this many degrees of its nose."""
    rules = ground.rules
    weapons = {rules.weapons[mount.weapon] for mount in unit.mounts if can_fire(rules, mount)}
    spans = [
        range(max(1, weapon.min_range * RANGE), weapon.max_range * RANGE + 1)
        for weapon in weapons
        if weapon.can_watch
    ]
    return frozenset().union(*(fan(ground, unit.at, unit.heading, arc, span) for span in spans))


def _draw_flight(picture: Picture, plan: FlightPlan, view: View) -> None:
    flight = plan.flight
    stalls = flight.stop is Stop.STALL
    run = plan.attack_run(view)
    if run and expected_damage(plan.ground.rules, plan.moved_unit, run[1]):
        picture.draw_line(run[1].origin, run[1].aim, Mark("*", Ink.AIM))
    picture.draw_run(flight.run, Mark("!", Ink.THEIR_FIRE) if stalls else Mark("•", Ink.PATH))
    picture.flashes[cell_of(flight.at)] = Mark(f"o{arrow(flight.heading, flies=True)}", Ink.GHOST)


def _draw_fire(picture: Picture, plan: FirePlan, cells: dict[str, Cell]) -> None:
    contacts = {contact.id: contact for contact in plan.targets}
    for aim in {shot.target for shot in plan.shots}:
        line = line_to(plan.unit, contacts[aim] if isinstance(aim, str) else aim)
        picture.draw_line(line.origin, line.aim, Mark("•", Ink.AIM))
    if plan.spot:
        picture.marks[cell_of(plan.spot)] = Mark("><", Ink.TARGET)
    if isinstance(target := plan.target, Contact):
        cell = cells[target.id]
        picture.units[cell] = picture.units[cell]._replace(ink=Ink.TARGET)
        picture.subjects.append(target.at)
