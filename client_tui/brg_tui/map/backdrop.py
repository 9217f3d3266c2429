"""What lies on the ground whatever the player plans: wrecks, sites, drops and Aeros' trails."""

from collections.abc import Iterator, Sequence

from brg_engine.geometry import RANGE, Cell, Point, cell_of, center_of, distance
from brg_engine.labels import is_friend
from brg_engine.rulebook.sites import gate_cells
from brg_engine.types.board import Board, Site, Task
from brg_engine.types.features import Kind
from brg_engine.types.views import Drop, View
from brg_tui.look.palette import Ink
from brg_tui.map.picture import Mark, Picture
from brg_tui.model.battle import Battle

Overlay = Sequence[tuple[Cell, Mark]]  # what the replay viewer adds

WRECK = Mark("x", Ink.WRECK)
SITE_GLYPHS = {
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


def backdrop(battle: Battle, view: View, eye: Point | None, overlay: Overlay) -> Picture:
    picture = Picture(battle.ground, eye, view.field, subjects=[eye] if eye else [])
    picture.marks = dict.fromkeys(battle.history.wrecks, WRECK)
    _draw_sites(picture, view.board, battle.side)
    if view.drop:
        _draw_drop(picture, view.drop)
    picture.marks.update(overlay)
    return picture


def draw_trails(picture: Picture, view: View) -> None:
    """Where each Aero in sight has just flown."""
    for unit in (*view.units, *view.allies):
        picture.draw_run(
            unit.run, Mark("∘", Ink.OUR_FIRE if is_friend(unit.id) else Ink.THEIR_FIRE)
        )
    for contact in view.contacts:
        picture.draw_run(
            contact.sighting.run if contact.sighting else (), Mark("∘", Ink.THEIR_FIRE)
        )


def _draw_drop(picture: Picture, drop: Drop) -> None:
    """Its sign counts down the turns until it lands."""
    cell, sign = cell_of(drop.at), str(min(9, drop.lands_in) or "!")
    picture.marks |= dict.fromkeys(rim(drop.at, drop.radius), Mark("░░", Ink.SUPPLY))
    picture.marks[cell] = picture.beacons[cell] = Mark(f"▼{sign}", Ink.PRIZE)


def _draw_sites(picture: Picture, board: Board | None, team: int) -> None:
    """What a mode puts on the map. A sign after each glyph says whose it is: + or -."""
    sites = board.sites if board else ()
    for site in sites:
        if site.kind in SITE_GLYPHS and not site.locked:
            edge = Mark("░░", _looks(site, team)[2])
            picture.marks |= dict.fromkeys(rim(site.at, site.radius), edge)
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
            mark = picture.marks[cell] = Mark(
                SITE_GLYPHS[site.kind] + ("?" if site.age else sign), ink
            )
            if not site.locked:
                picture.beacons[cell] = mark
            if site.to:
                picture.marks[cell_of(site.to)] = Mark(f"{SITE_GLYPHS[site.kind]}v", ink)
    for goal in board.goals if board else ():
        if goal.task is Task.DESTROY and not goal.done:
            cell = cell_of(goal.at)
            picture.marks[cell] = picture.beacons[cell] = Mark("><", Ink.PRIZE)


def rim(center: Point, radius: int) -> Iterator[Cell]:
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
