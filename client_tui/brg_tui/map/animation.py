"""A moment of the playback: units on the move, shots in the air, and what they do."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from brg_engine.geometry import (
    RANGE,
    Point,
    advance,
    bearing,
    between,
    cell_of,
    center_of,
    distance,
)
from brg_engine.labels import is_friend
from brg_engine.types.events import Fired, Moved
from brg_engine.types.rules import Delivery
from brg_tui.look.palette import Ink
from brg_tui.map.backdrop import Overlay, backdrop, draw_trails
from brg_tui.map.picture import Figure, Mark, Picture, figures
from brg_tui.model.battle import Battle
from brg_tui.model.playback import Clip, wrecks_in

_STEPS = 1000
_IMPACT = 0.45  # the part of a fire clip that shots spend in the air
_TRACERS = ("|", "/", "──", "\\")


def playback_picture(battle: Battle, clip: Clip, progress: float, overlay: Overlay = ()) -> Picture:
    selected = battle.planner.selected
    before = {figure.name: figure for figure in figures(clip.before, selected)}
    after = {figure.name: figure for figure in figures(clip.after, selected)}
    everyone = after | {name: figure for name, figure in before.items() if name not in after}
    for wreck in wrecks_in(clip.after) if clip.driving else ():  # overwatch stops it on its way
        unknown = Figure(wreck.unit, wreck.at, Mark(f"{wreck.unit}?"[:2], Ink.ENEMY))
        everyone[wreck.unit] = before.get(wreck.unit, unknown)._replace(at=wreck.at)
    own = next((unit.id for unit in clip.before.units if unit.id not in after), selected)
    picture = backdrop(battle, clip.before, everyone[own].at if own in everyone else None, overlay)
    picture.eye_run = next(
        (u.run for u in (*clip.after.units, *clip.after.allies) if u.id == own), ()
    )
    picture.subjects += [spot[:2] for spot in picture.eye_run[::2]]
    if progress < clip.driving or clip.driving == 1:
        picture.put_units(_driving(clip, before, everyone, progress / clip.driving))
    else:
        progress = (progress - clip.driving) / (1 - clip.driving)
        draw_trails(picture, clip.after if clip.driving else clip.before)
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
    views = (clip.before, clip.after) if clip.driving else (clip.before,)
    friends = {unit.id: unit for view in views for unit in (*view.units, *view.allies)}
    aeros = {c.id for c in clip.before.contacts if c.altitude}
    aeros |= {unit.id for unit in friends.values() if unit.run}
    for shot in _shots(clip):
        start, end = shot.origin, places.get(shot.target or "", shot.aim)
        end = shot.aim if shot.aim and (clip.driving or shot.target in aeros) else end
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
