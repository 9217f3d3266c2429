"""One line on a cell: who and what is there, and what the ground is like."""

from collections.abc import Iterator

from rich.text import Text

from brg_engine.geometry import RANGE, Cell, cell_of, center_of, distance
from brg_engine.sight import in_sight
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design
from brg_tui.colors import FAINT
from brg_tui.map.picture import is_outside
from brg_tui.model.battle import Battle
from brg_tui.panels.goal import about_site
from brg_tui.words import armament, ranges


def describe(battle: Battle, cell: Cell) -> Text:
    view = battle.view
    notes = list(_terrain_notes(battle, cell)) if battle.ground.holds(cell) else ["open sky"]
    who = [
        f"{contact.id} {_outline(battle.designs.get(contact.id), battle.rules)}"
        + (f", altitude {contact.altitude // RANGE}" if contact.altitude else "")
        for contact in view.contacts
        if cell_of(contact.at) == cell
    ] + [
        f"{friend.id} {friend.design.name} ({battle.names[friend.seat]})"
        for friend in (*view.units, *view.allies)
        if cell_of(friend.at) == cell
    ]
    sites = view.board.sites if view.board else ()
    who += [
        about_site(s, battle.briefing, battle.side)
        for s in sites
        if distance(s.at, center_of(cell)) <= s.radius
    ]
    return Text.assemble(*(f"{one} · " for one in who), (f"{cell} {', '.join(notes)}", FAINT))


def _terrain_notes(battle: Battle, cell: Cell) -> Iterator[str]:
    ground, unit, place = battle.ground, battle.unit, center_of(cell)
    yield ground.terrain_at(cell).name.lower()
    yield f"height {ground.level_at(cell)}"
    if (cost := ground.cost_at(cell)) != 100:
        yield f"{cost}% move cost" if cost else "impassable"
    if unit:
        yield f"range {ranges(distance(unit.at, place))}"
        yield "in sight" if in_sight(ground, unit.at, unit.run, place, ()) else "out of sight"
    if is_outside(battle.view.field, cell):
        yield "outside the field"
    if cell in battle.wrecks:
        yield "a wreck"


def _outline(design: Design | None, rules: Rules) -> str:
    return f"{design.name}: {armament(design, rules)}" if design else "unidentified"
