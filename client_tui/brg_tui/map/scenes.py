"""A battle's picture: the view with the plan drawn over it, or a moment of the playback."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from brg_auto.tactics.targeting import expected_damage
from brg_engine.geometry import (
    RANGE,
    Cell,
    Point,
    advance,
    bearing,
    between,
    cell_of,
    center_of,
    distance,
)
from brg_engine.labels import is_friend
from brg_engine.rulebook.gunnery import line_to
from brg_engine.rulebook.sites import gate_cells
from brg_engine.types.board import Board, Site, Task
from brg_engine.types.events import Destroyed, Fired, Moved, Stop
from brg_engine.types.features import Kind
from brg_engine.types.rules import Delivery
from brg_engine.types.views import Contact, Phase, View
from brg_tui.look.palette import Ink
from brg_tui.map.picture import Figure, Mark, Picture, figures, unit_mark
from brg_tui.model.battle import Battle
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.playback import Clip, wrecks_in
from brg_tui.model.words import arrow

Overlay = Sequence[tuple[Cell, Mark]]  # what the replay viewer adds

WRECK = Mark("x", Ink.WRECK)
PING = Mark("!!", Ink.BLAST)
FLAG = Mark("|>", Ink.TARGET)
_ONWARD = Mark("∘", Ink.PATH)
_STEPS = 1000
_IMPACT = 0.45  # the part of a fire clip that shots spend in the air
_TRACERS = ("|", "/", "──", "\\")
_GLYPHS = {
    Kind.ZONE: "◇",
    Kind.SPAWN: "⌂",
    Kind.PANEL: "≡",
    Kind.BOMB: "¤",
    Kind.STATUE: "§",
    Kind.HOME: "Π",
    Kind.ROCKET: "∆",
    Kind.FERRY: "≈",
}
CRATE = Mark("??", Ink.PRIZE)
FENCE = Mark("XX", Ink.BLAST)
RALLY = Mark("|>", Ink.OUR_FIRE)


def planning_picture(battle: Battle, overlay: Overlay = ()) -> Picture:
    view, planner, unit = battle.view, battle.planner, battle.unit
    wrecks = [event.at for event in view.events if isinstance(event, Destroyed)]
    eye = unit.at if unit else wrecks[0] if wrecks else None  # the last of a team sees its own end
    picture = _backdrop(battle, view, eye, overlay)
    picture.cursor, picture.eye_run = planner.cursor, unit.run if unit else ()
    for rally in planner.rallies:
        picture.marks |= {cell_of(rally.to): RALLY} if rally.to else {}
    _draw_trails(picture, view)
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
        blast = _rim(mark, battle.rules.objectives.strike_radius * RANGE)
        picture.marks |= dict.fromkeys(blast, Mark("**", Ink.AIM))
    if battle.flag:
        picture.marks[battle.flag] = FLAG
    plan = planner.plan
    if isinstance(plan, MotionPlan):
        picture.eye, picture.reach = plan.track.at, plan.reach
        picture.subjects += [plan.enemy] if plan.enemy else []
    elif isinstance(plan, FlightPlan):
        picture.eye_run, picture.cursor = plan.flight.run, None
        picture.subjects += [spot[:2] for spot in plan.flight.run[2::2]]
        picture.subjects += [run[0].at] if (run := plan.attack_run(view)) else []
    elif plan and planner.has_shot:
        _draw_fire(picture, plan, cells)
    if not isinstance(plan, MotionPlan) and not planner.pointed:
        picture.cursor = None
    return picture


def _backdrop(battle: Battle, view: View, eye: Point | None, overlay: Overlay) -> Picture:
    picture = Picture(battle.ground, eye, view.field, subjects=[eye] if eye else [])
    picture.marks = dict.fromkeys(battle.history.wrecks, WRECK)
    _draw_sites(picture, view.board, battle.side)
    picture.marks.update(overlay)
    return picture


def _draw_move(picture: Picture, plan: MotionPlan, home: Cell) -> None:
    track = plan.track
    picture.marks |= dict.fromkeys(plan.onward, _ONWARD)
    for index, (start, end) in enumerate(pairwise(track.path), start=1):
        picture.draw_line(start, end, Mark("^" if index in track.flights else "•", Ink.PATH))
    if cell_of(track.at) == cell_of(plan.unit.at):
        selected = picture.units[home].ink is Ink.SELECTED
        picture.units[home] = unit_mark(plan.moved_unit, selected=selected)
    elif (there := picture.units.get(cell_of(track.at))) is None or there.ink is not Ink.ENEMY:
        picture.flashes[cell_of(track.at)] = Mark(f"o{arrow(track.heading)}", Ink.GHOST)


def _draw_trails(picture: Picture, view: View) -> None:
    """Where each Aero in sight has just flown."""
    for unit in (*view.units, *view.allies):
        picture.draw_run(
            unit.run, Mark("∘", Ink.OUR_FIRE if is_friend(unit.id) else Ink.THEIR_FIRE)
        )
    for contact in view.contacts:
        picture.draw_run(
            contact.sighting.run if contact.sighting else (), Mark("∘", Ink.THEIR_FIRE)
        )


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


def playback_picture(battle: Battle, clip: Clip, progress: float, overlay: Overlay = ()) -> Picture:
    selected = battle.planner.selected
    before = {figure.name: figure for figure in figures(clip.before, selected)}
    after = {figure.name: figure for figure in figures(clip.after, selected)}
    everyone = after | {name: figure for name, figure in before.items() if name not in after}
    own = next((unit.id for unit in clip.before.units if unit.id not in after), selected)
    picture = _backdrop(battle, clip.before, everyone[own].at if own in everyone else None, overlay)
    picture.eye_run = next(
        (u.run for u in (*clip.after.units, *clip.after.allies) if u.id == own), ()
    )
    picture.subjects += [spot[:2] for spot in picture.eye_run[::2]]
    if clip.before.phase is Phase.MOTION:
        picture.put_units(_driving(clip, before, after, progress))
    else:
        _draw_trails(picture, clip.before)
        cells = picture.put_units(everyone.values())
        places = {name: center_of(cell) for name, cell in cells.items()}
        if progress < _IMPACT:
            _shoot(picture, battle, clip, places, progress / _IMPACT)
        else:
            _strike(picture, clip, places)
        for shot in _shots(clip):
            if own in (shot.attacker, shot.target):
                picture.subjects += [places[n] for n in (shot.attacker, shot.target) if n in places]
    return picture


def _driving(
    clip: Clip, before: dict[str, Figure], after: dict[str, Figure], progress: float
) -> Iterator[Figure]:
    paths = {event.unit: event.path for event in clip.after.events if isinstance(event, Moved)}
    for contact in clip.after.contacts:
        if contact.sighting and contact.sighting.run:
            paths[contact.id] = tuple(spot[:2] for spot in contact.sighting.run)
    for name, figure in after.items():
        if name in paths:
            figure = figure._replace(at=_along(paths[name], progress))
        elif name in before and before[name].mark.ink is not Ink.REMEMBERED:
            figure = figure._replace(at=_along((before[name].at, figure.at), progress))
        yield figure


def _along(path: tuple[Point, ...], progress: float) -> Point:
    left = round(progress * sum(distance(a, b) for a, b in pairwise(path)))
    for start, end in pairwise(path):
        if left < distance(start, end):
            return between(start, end, left, distance(start, end))
        left -= distance(start, end)
    return path[-1]


def _shots(clip: Clip) -> list[Fired]:
    return [event for event in clip.after.events if isinstance(event, Fired)]


def _shoot(
    picture: Picture, battle: Battle, clip: Clip, places: dict[str, Point], flown: float
) -> None:
    friends = {unit.id: unit for unit in (*clip.before.units, *clip.before.allies)}
    aeros = {c.id for c in clip.before.contacts if c.altitude}
    aeros |= {unit.id for unit in friends.values() if unit.run}
    for shot in _shots(clip):
        start, end = shot.origin, places.get(shot.target or "", shot.aim)
        end = shot.aim if shot.aim and shot.target in aeros else end
        if start is None and end and shot.target in friends and shot.facing is not None:
            # All that an unseen attacker gives away is the facing, so its shot comes from there.
            start = advance(end, friends[shot.target].heading + 60 * shot.facing, 4 * RANGE)
        if start is None or end is None:
            continue
        weapon = battle.rules.weapons.get(shot.weapon or "")
        ink = Ink.OUR_FIRE if is_friend(shot.attacker or "") else Ink.THEIR_FIRE
        head = between(start, end, round(_STEPS * flown), _STEPS)
        if weapon and weapon.delivery is Delivery.DIRECT:
            picture.draw_line(start, head, Mark(_TRACERS[round(bearing(start, end) / 45) % 4], ink))
        else:
            picture.marks[cell_of(head)] = Mark("*", ink)


def _strike(picture: Picture, clip: Clip, places: dict[str, Point]) -> None:
    damage: Counter[str] = Counter()
    for shot in _shots(clip):
        damage[shot.target or ""] += shot.damage
    for name, total in damage.items():
        if total and name in places:
            picture.flashes[cell_of(places[name])] = Mark(f"{min(total, 99):2}", Ink.BLAST)
    for wreck in wrecks_in(clip.after):
        x, y = cell_of(places.get(wreck.unit, wreck.at))
        picture.flashes[x, y] = Mark("**", Ink.BLAST)
        for dx in (-1, 1):
            for dy in (-1, 1):
                picture.marks[x + dx, y + dy] = Mark("\\" if dx == dy else "/", Ink.THEIR_FIRE)


def _draw_sites(picture: Picture, board: Board | None, team: int) -> None:
    """What a mode puts on the map. A sign after each glyph says whose it is: + or -."""
    sites = board.sites if board else ()
    for site in sites:
        if site.kind in _GLYPHS and not site.locked:
            edge = Mark("░░", _looks(site, team)[2])
            picture.marks |= dict.fromkeys(_rim(site.at, site.radius), edge)
        if site.rally:
            picture.marks[cell_of(site.rally)] = RALLY
    for site in sites:
        cell = cell_of(site.at)
        if site.kind is Kind.GATE:
            picture.marks |= dict.fromkeys(gate_cells(site) if site.locked else (), FENCE)
        elif site.kind is Kind.CRATE:
            picture.marks[cell] = CRATE
        else:
            sign, ink, _ = _looks(site, team)
            mark = picture.marks[cell] = Mark(_GLYPHS[site.kind] + ("?" if site.age else sign), ink)
            if not site.locked:
                picture.beacons[cell] = mark
            if site.to:
                picture.marks[cell_of(site.to)] = Mark(f"{_GLYPHS[site.kind]}v", ink)
    for goal in board.goals if board else ():
        if goal.task is Task.DESTROY and not goal.done:
            cell = cell_of(goal.at)
            picture.marks[cell] = picture.beacons[cell] = Mark("><", Ink.PRIZE)


def _rim(center: Point, radius: int) -> Iterator[Cell]:
    """The outermost cells of a circle."""
    (x, y), span = cell_of(center), radius // RANGE + 1
    for cell in (
        (x + dx, y + dy) for dx in range(-span, span + 1) for dy in range(-span, span + 1)
    ):
        if radius - RANGE < distance(center_of(cell), center) <= radius:
            yield cell


def _looks(site: Site, team: int) -> tuple[str, Ink, Ink]:
    """Its sign, and the inks of its glyph and its rim."""
    if site.team is None:
        return " ", Ink.PRIZE, Ink.PATH
    return ("+", Ink.OURS, Ink.OUR_FIRE) if site.team == team else ("-", Ink.THEIRS, Ink.THEIR_FIRE)
