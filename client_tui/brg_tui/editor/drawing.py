"""The sketch as a battle would show it, and the mouse on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from textual import events
from textual.message import Message

from brg_engine.geometry import RANGE, Cell, bearing, cell_of, center_of, distance
from brg_engine.rulebook.ground import Ground
from brg_engine.types.features import Feature, Kind
from brg_engine.types.maps import Terrain
from brg_maps.mission_file import Mission
from brg_tui.look.palette import Ink, Wash
from brg_tui.map.backdrop import CRATE, FENCE, RALLY, SITE_GLYPHS, rim
from brg_tui.map.camera import Camera
from brg_tui.map.picture import Mark, Picture
from brg_tui.map.widgets import MapView, Minimap
from brg_tui.model.editing.easel import Easel, Relief
from brg_tui.model.editing.sketch import Sketch
from brg_tui.model.editing.things import Sort, Thing, enemy_letter, fence_of, shown
from brg_tui.model.words import arrow

MARKER = Mark("><", Ink.PRIZE)
FLAG = RALLY._replace(ink=Ink.PRIZE)

_NOTCH = 4  # cells for each notch of the wheel


class _Daylit(Picture):
    def lit(self) -> frozenset[Cell]:
        return super().lit() if self.eye else _every_cell(self.ground.width, self.ground.height)


def picture_of(easel: Easel, ground: Ground, shore: frozenset[Cell], *, sight: bool) -> Picture:
    """The `shore` is tinted. With `sight`, only what a tank at the cursor would see is lit."""
    sketch, cursor = easel.sketch, easel.cursor
    picture = _Daylit(ground, center_of(cursor) if sight else None, None, cursor=cursor)
    picture.washes = dict.fromkeys(shore, Wash.THEIR_ARC)
    if easel.tool is Relief.HEIGHT:
        picture.marks = dict(_contours(ground))
    if easel.paints and not sight:
        for cell in easel.covered:  # with no paper of its own, so that the paint shows through
            under = picture.marks.get(cell)
            picture.marks[cell] = Mark("+" + (under.text[1] if under else " "), Ink.PATH)
    picture.marks |= {cell: mark for cell, mark in _outlines(sketch, ground) if ground.holds(cell)}
    for thing, cell in shown(sketch).items():
        under, mark = picture.flashes.get(cell), mark_of(sketch, thing)
        if under and thing.sort is Sort.MARKER:  # its task is whatever lies under it
            mark = mark._replace(text=under.text[0] + "<")
        picture.flashes[cell] = mark
        if thing.sort is Sort.START:
            picture.beacons[cell] = mark._replace(text=mark.text[1])
        elif thing.sort in (Sort.UNIT, Sort.ENEMY):
            picture.beacons[cell] = mark
    if under := picture.flashes.get(cursor):
        picture.flashes[cursor] = under._replace(ink=Ink.SELECTED)
        for dx, bracket in ((-1, " ["), (1, "] ")):
            picture.marks[cursor[0] + dx, cursor[1]] = Mark(bracket, Ink.PATH)
    else:
        picture.flashes[cursor] = Mark("[]", Ink.TARGET if easel.is_drawing else Ink.SELECTED)
    return picture


def mark_of(sketch: Sketch, thing: Thing) -> Mark:
    at = thing.at
    match thing.sort:
        case Sort.START:
            return start_mark(sketch.starts[at].team)
        case Sort.FEATURE:
            return feature_mark(sketch.features[at].kind, sketch.features[at].team)
        case Sort.END:
            mark = mark_of(sketch, Thing(Sort.FEATURE, at))
            return mark if mark is FENCE else mark._replace(text=f"{mark.text[0]}v")
        case Sort.MARKER:
            return MARKER
        case Sort.UNIT:
            return Mark(f"{at + 1}{_arrow(sketch.mission, thing)}", Ink.FRIEND)
        case Sort.ENEMY:
            ink = Ink.TARGET if sketch.mission.enemies[at].target else Ink.ENEMY
            return Mark(enemy_letter(at) + _arrow(sketch.mission, thing), ink)
        case Sort.POST:
            return Mark(f"{enemy_letter(at).lower()}{(thing.part + 1) % 10}", Ink.SUPPOSED)
    return FLAG


def start_mark(team: int) -> Mark:
    return Mark(f"S{team}", Ink.FRIEND if team == 1 else Ink.ENEMY)


def feature_mark(kind: Kind, team: int | None = None) -> Mark:
    """Where a battle has + or - for whose it is, this has the team's number."""
    if kind in (Kind.GATE, Kind.CRATE):
        return FENCE if kind is Kind.GATE else CRATE
    ink = Ink.PRIZE if team is None else Ink.OURS if team == 1 else Ink.THEIRS
    return Mark(f"{SITE_GLYPHS.get(kind, '#')}{team or ' '}", ink)


def _arrow(mission: Mission, thing: Thing) -> str:
    """A unit with no heading of its own faces the nearest enemy."""
    own, others = (mission.units, mission.enemies)[:: 1 if thing.sort is Sort.UNIT else -1]
    unit, at = own[thing.at], center_of(own[thing.at].cell)
    nearest = min((center_of(o.cell) for o in others), key=lambda p: distance(at, p), default=at)
    heading = bearing(at, nearest) if unit.heading is None else unit.heading
    return arrow(heading, flies=mission.design_of(unit).flies)


def _outlines(sketch: Sketch, ground: Ground) -> Iterator[tuple[Cell, Mark]]:
    """Circles, fences, and the place where a supply drop lands."""

    def circle(cell: Cell, radius: int) -> Iterator[tuple[Cell, Mark]]:
        cells = rim(center_of(cell), radius * RANGE + RANGE // 2)
        return ((edge, Mark("░░", Ink.PATH)) for edge in cells)

    if terms := sketch.terms:
        if terms.flag and terms.flag.radius:
            yield from circle((terms.flag.x, terms.flag.y), terms.flag.radius)
        if terms.drop and ground.map.starts:
            yield cell_of(ground.middle), Mark(f"▼{min(9, terms.drop)}", Ink.PRIZE)
        return
    for feature in sketch.features:
        if feature.kind is Kind.GATE:
            yield from ((cell, FENCE) for cell in fence_of(feature))
        elif has_circle(feature):
            yield from circle((feature.x, feature.y), feature.radius)


def has_circle(feature: Feature) -> bool:
    return feature.kind in SITE_GLYPHS


@lru_cache(maxsize=1)
def _contours(ground: Ground) -> dict[Cell, Mark]:
    """The level of all raised ground, as a digit."""
    found = ground.map
    marks = {
        (kind, str(level)): Mark(f"{' ' if kind is Terrain.OPEN else kind}{level}", Ink.PATH)
        for kind, level in product(Terrain, range(1, 10))
    }
    return {
        (x, y): marks[pair]
        for y, rows in enumerate(zip(found.terrain, found.height, strict=True))
        for x, pair in enumerate(zip(*rows, strict=True))
        if pair in marks
    }


@lru_cache(maxsize=1)
def _every_cell(width: int, height: int) -> frozenset[Cell]:
    return frozenset(product(range(width), range(height)))


class SketchMinimap(Minimap):
    """With no fog, and with the cursor."""

    def frame(self, picture: Picture) -> tuple[Picture, Camera]:
        bare, camera = super().frame(picture)
        cursor = {picture.cursor: Mark("+", Ink.SELECTED)} if picture.cursor else {}
        return _Daylit(bare.ground, None, None, units=cursor | bare.units | cursor), camera


class SketchView(MapView):
    @dataclass
    class Pressed(Message):
        cell: Cell
        other_button: bool

    class Released(Message):
        pass

    @dataclass
    class Rolled(Message):
        dx: int
        dy: int

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if cell := self._cell_under(event):
            self.capture_mouse()  # so that the stroke ends wherever the button is let go
            self.post_message(self.Pressed(cell, other_button=event.button > 1 or event.ctrl))

    def on_mouse_up(self) -> None:
        self.release_mouse()
        self.post_message(self.Released())

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:  # type: ignore[override]
        self._roll(-1, sideways=event.shift or event.ctrl)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:  # type: ignore[override]
        self._roll(1, sideways=event.shift or event.ctrl)

    def on_mouse_scroll_left(self) -> None:
        self._roll(-1, sideways=True)

    def on_mouse_scroll_right(self) -> None:
        self._roll(1, sideways=True)

    def _roll(self, step: int, *, sideways: bool) -> None:
        step *= _NOTCH
        self.post_message(self.Rolled(step * sideways, step * (not sideways)))
