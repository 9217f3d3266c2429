"""The picture during playback: units driving, shots in flight, and hits."""

from collections import Counter
from itertools import pairwise

from brg_engine.geometry import RANGE, Point, advance, bearing, between, cell_of, distance
from brg_engine.types.events import Destroyed, Fired, Moved, Outcome
from brg_engine.types.rules import Delivery
from brg_engine.types.views import Phase
from brg_tui.map.picture import Ink, Mark, Picture, figures
from brg_tui.map.planning import WRECK
from brg_tui.model.battle import Battle
from brg_tui.model.playback import Clip

_STEPS = 1000
_IMPACT = 0.45  # the part of a fire clip that shots spend in the air
_TRACERS = "|/-\\"


def playback_picture(battle: Battle, clip: Clip, progress: float) -> Picture:
    selected = battle.planner.selected
    before = {name: (at, mark) for name, at, mark in figures(clip.before, selected)}
    after = {name: (at, mark) for name, at, mark in figures(clip.after, selected)}
    own = next((unit.id for unit in clip.before.units if unit.id not in after), selected)
    eye = (after.get(own) or before.get(own) or (None,))[0]
    picture = Picture(battle.ground, eye, clip.before.field, subjects=[eye] if eye else [])
    picture.marks = dict.fromkeys(battle.wrecks, WRECK)
    if clip.before.phase is Phase.MOTION:
        _drive(picture, clip, before, after, progress)
    else:
        for at, mark in (before | after).values():
            picture.put_unit(at, mark)
        places = {name: at for name, (at, _) in (before | after).items()}
        _shoot(picture, battle, clip, places, own, progress)
    return picture


def _drive(
    picture: Picture,
    clip: Clip,
    before: dict[str, tuple[Point, Mark]],
    after: dict[str, tuple[Point, Mark]],
    progress: float,
) -> None:
    paths = {event.unit: event.path for event in clip.after.events if isinstance(event, Moved)}
    for name, (at, mark) in after.items():
        if name in before and before[name][1].ink is not Ink.REMEMBERED:
            at = _along(paths.get(name, (before[name][0], at)), progress)
        picture.put_unit(at, mark)


def _along(path: tuple[Point, ...], progress: float) -> Point:
    left = round(progress * sum(distance(a, b) for a, b in pairwise(path)))
    for start, end in pairwise(path):
        if left < distance(start, end):
            return between(start, end, left, distance(start, end))
        left -= distance(start, end)
    return path[-1]


def _shoot(
    picture: Picture,
    battle: Battle,
    clip: Clip,
    places: dict[str, Point],
    own: str,
    progress: float,
) -> None:
    friends = {unit.id: unit for unit in (*clip.before.units, *clip.before.allies)}
    damage: Counter[Point] = Counter()
    for shot in (event for event in clip.after.events if isinstance(event, Fired)):
        end, start = places.get(shot.target or "", shot.aim), shot.origin
        if end is None:
            continue
        if start is None and shot.target in friends and shot.facing is not None:
            # All that an unseen attacker gives away is the facing, so its shot comes from there.
            start = advance(end, friends[shot.target].heading + 60 * shot.facing, 4 * RANGE)
        if start and own in (shot.attacker, shot.target):
            picture.subjects += [start, end]
        if start and progress < _IMPACT:
            weapon = battle.rules.weapons.get(shot.weapon or "")
            ink = Ink.OUR_FIRE if shot.attacker in friends else Ink.THEIR_FIRE
            head = between(start, end, round(_STEPS * progress / _IMPACT), _STEPS)
            if weapon and weapon.delivery is Delivery.DIRECT:
                picture.draw_line(
                    start, head, Mark(_TRACERS[round(bearing(start, end) / 45) % 4], ink)
                )
            else:
                picture.marks[cell_of(head)] = Mark("*", ink)
        damage[end] += shot.damage if shot.outcome is Outcome.HIT else 0
    if progress < _IMPACT:
        return
    for at, total in damage.items():
        if total:
            picture.flashes[cell_of(at)] = Mark(f"{min(total, 99):2}", Ink.BLAST)
    for wreck in (event for event in clip.after.events if isinstance(event, Destroyed)):
        x, y = cell_of(wreck.at)
        for dx, dy, text in (
            (0, 0, "**"),
            (-1, -1, "\\"),
            (1, -1, "/"),
            (-1, 1, "/"),
            (1, 1, "\\"),
        ):
            picture.flashes[x + dx, y + dy] = Mark(
                text, Ink.BLAST if text == "**" else Ink.THEIR_FIRE
            )
