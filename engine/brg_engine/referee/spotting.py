"""Keeps track of who sees whom, and of what each team knows about its enemies."""

from collections.abc import Collection, Sequence
from itertools import compress, count

from brg_engine.geometry import RANGE, Point, squared
from brg_engine.labels import letters
from brg_engine.referee.ledgers import KnownEnemy
from brg_engine.referee.state import SLOTS, Key, Resolution, Sight, State, Watchers
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.sight import in_sight, sight_table
from brg_engine.types.rules import STEALTH
from brg_engine.types.units import Unit


def sight(state: State, resolution: Resolution) -> None:
    """Traces every line of sight. Nobody moves again this turn, so they hold until the next."""
    ground, sides = state.ground, [_Side(team) for team in state.teams]
    side = sides[0]
    for key, unit in state.units.items():
        if key // SLOTS != side.team:
            side = sides[state.teams.index(key // SLOTS)]
        side.ids[key] = unit.id
        side.units.append(unit)
        side.places.append(unit.at)
        if unit.run:
            side.flies = True
    for index, one in enumerate(sides):
        for other in sides[index + 1 :]:
            if one.units and other.units:
                table = _lines_between(ground, one, other)
                _note_lines(ground, other, one, table)
                _note_lines(ground, one, other, list(zip(*table, strict=True)))
    eyes: dict[int, dict[Key, str]] = {}
    state.sightlines, state.stealthy_lines = {}, {}
    for side in sides:
        eyes[side.team], state.sightlines[side.team] = side.ids, side.lines
        if side.stealthy_lines:
            state.stealthy_lines[side.team] = side.stealthy_lines
    state.sees = Sight(eyes, _unhidden(state, {}))
    for team, known in state.known.items():
        _keep_track(state, team, known, state.sees.teams[team])


def reveal_shooters(state: State, resolution: Resolution) -> None:
    """Firing gives a stealthy unit away. Whatever was in sight stays so until the shots land."""
    if state.stealthy_lines:
        _see(state, Sight(state.sees.eyes, _unhidden(state, state.sees.teams)))
    resolution.witnessed = state.sees


def look_again(state: State, resolution: Resolution) -> None:
    """Wrecks see nothing, and a stealthy unit that held its fire fades from sight."""
    eyes, wrecks = state.sees.eyes, resolution.wrecks
    if wrecks:
        state.sightlines = _without(state.sightlines, eyes, wrecks)
        state.stealthy_lines = _without(state.stealthy_lines, eyes, wrecks, keep_unwatched=True)
        eyes = {team: dict(ids) for team, ids in eyes.items()}
        for key in wrecks:
            del eyes[key // SLOTS][key]
    if wrecks or state.stealthy_lines:
        _see(state, Sight(eyes, _unhidden(state, {})))


def glimpse(state: State, eye: Key, other: Key, at: Point) -> None:
    """One unit sees another at `at`, until the next `sight`, wherever that one ends its move."""
    team, sees = eye // SLOTS, state.sees
    if other not in sees.teams[team]:
        known = state.known[team]
        enemy = known[other] = known.get(other) or KnownEnemy(_next_tag(known), at)
        _note_seen(enemy, at, 0)
    watchers = (*sees.teams[team].get(other, ()), sees.eyes[team][eye])
    state.sees = Sight(sees.eyes, sees.teams | {team: sees.teams[team] | {other: watchers}})


class _Side:
    """One team's units in key order, and the enemies that they have lines of sight to."""

    def __init__(self, team: int) -> None:
        self.team = team
        self.ids: dict[Key, str] = {}
        self.units: list[Unit] = []
        self.places: list[Point] = []
        self.flies = False  # any of them
        self.lines: dict[Key, tuple[str, ...]] = {}
        self.stealthy_lines: dict[Key, tuple[str, ...]] = {}


def _lines_between(ground: Ground, one: _Side, other: _Side) -> list[list[int]]:
    """For each of one side's units, whether it has a clear line to each of the other's."""
    if not (one.flies or other.flies):
        return sight_table(ground, one.places, other.places)
    tanks = [unit.at for unit in other.units if not unit.run]
    rows = iter(sight_table(ground, [unit.at for unit in one.units if not unit.run], tanks))
    table = []
    for a in one.units:
        row = [] if a.run else next(rows)
        for index, b in enumerate(other.units):
            if a.run or b.run:
                row.insert(index, int(in_sight(ground, a.at, a.run, b.at, b.run)))
        table.append(row)
    return table


def _note_lines(ground: Ground, ours: _Side, theirs: _Side, table: Sequence[Sequence[int]]) -> None:
    """The table has a row for each of their units."""
    names, too_far = ours.ids.values(), ground.rules.sight.stealth * RANGE + 1
    for index, key in enumerate(theirs.ids):
        row = table[index]
        if 1 not in row:
            continue
        watchers = ours.lines[key] = tuple(compress(names, row))
        enemy = theirs.units[index]
        if STEALTH in enemy.design.systems:
            (x, y), near = enemy.at, []
            for unit in compress(ours.units, row):
                dx, dy = unit.at[0] - x, unit.at[1] - y
                if (
                    in_sight(ground, unit.at, unit.run, enemy.at, enemy.run, stealthy=True)
                    if unit.run or enemy.run
                    else dx * dx + dy * dy < too_far * too_far
                ):
                    near.append(unit.id)
            if len(near) < len(watchers):
                ours.stealthy_lines[key] = tuple(near)


def _unhidden(state: State, kept: Watchers) -> Watchers:
    """The lines of sight, less those that stealth defeats and that are not to be kept."""
    if not state.stealthy_lines:
        return state.sightlines
    teams = dict(state.sightlines)
    for team, stealthy in state.stealthy_lines.items():
        seen = teams[team] = dict(teams[team])
        for key, near in stealthy.items():
            if key in seen and not state.units[key].fired:
                if watchers := kept[team].get(key) if kept else near:
                    seen[key] = watchers
                else:
                    del seen[key]
    return teams


def _without(
    lines: Watchers,
    eyes: dict[int, dict[Key, str]],
    wrecks: Collection[Key],
    *,
    keep_unwatched: bool = False,
) -> Watchers:
    """The lines that are left when those from wrecks and to wrecks are taken out."""
    left: Watchers = {}
    for team, enemies in lines.items():
        lost = [eyes[team][key] for key in wrecks if key // SLOTS == team]
        seen = left[team] = {}
        for key, watchers in enemies.items():
            for name in lost:
                if name in watchers:
                    index = watchers.index(name)
                    watchers = watchers[:index] + watchers[index + 1 :]
            if key not in wrecks and (watchers or keep_unwatched):
                seen[key] = watchers
    return left


def _see(state: State, sees: Sight) -> None:
    """Nobody has moved, so a team has something to note only if it sees other enemies now."""
    before, state.sees = state.sees, sees
    for team, known in state.known.items():
        if sees.teams[team].keys() != before.teams[team].keys():
            _keep_track(state, team, known, sees.teams[team])


def _in_order_met(state: State, team: int, enemies: list[Key]) -> list[Key]:
    """The nearest first, so that a letter says nothing of an enemy's place in its own team."""
    units = state.units
    if len(enemies) == 1:
        return enemies
    if not state.ground.fair_ties:  # from west to east
        return sorted(enemies, key=lambda key: (units[key].at, key))
    ours = [unit.at for unit in units.values() if unit.team == team]
    ranks = [
        (min([squared(at, units[key].at) for at in ours]), state.lot(key, f"met/{team}"), key)
        for key in enemies
    ]
    return [key for _, _, key in sorted(ranks)]


def _keep_track(
    state: State, team: int, known: dict[Key, KnownEnemy], seen: dict[Key, tuple[str, ...]]
) -> None:
    units = state.units
    if not seen.keys() <= known.keys():
        for key in _in_order_met(state, team, [key for key in seen if key not in known]):
            known[key] = KnownEnemy(_next_tag(known), units[key].at)
    for key, enemy in known.items():
        if key in seen:
            unit = units[key]
            _note_seen(enemy, unit.at, unit.altitude if unit.run else 0)
        elif enemy.lost_on is None:
            enemy.lost_on = state.turn


def _next_tag(known: dict[Key, KnownEnemy]) -> str:
    taken = {enemy.tag for enemy in known.values()}  # a guessed state may have gaps
    return next(tag for tag in map(letters, count(len(known))) if tag not in taken)


def _note_seen(enemy: KnownEnemy, at: Point, altitude: int) -> None:
    enemy.at, enemy.lost_on, enemy.altitude = at, None, altitude
    if enemy.wrecked:  # it has returned
        enemy.wrecked, enemy.dealt, enemy.absorbed = False, 0, 0


def name_target(state: State, team: int, tags: Collection[str]) -> None:
    """When teammates name different targets at once, the most hurt of them stands."""
    known = state.known[team]
    named = [key for key, enemy in known.items() if enemy.tag in tags]
    state.named_targets[team] = max(named, key=lambda key: known[key].absorbed)


def team_target(state: State, team: int) -> str | None:
    """The named enemy while it is in sight, or else the one in sight that has absorbed the most."""
    known, named = state.known[team], state.named_targets.get(team)
    if named is not None and known[named].lost_on is None:
        return known[named].tag
    tag, most = None, 0
    for enemy in known.values():
        if enemy.absorbed > most and enemy.lost_on is None:
            tag, most = enemy.tag, enemy.absorbed
    return tag


def sees(state: State, team: int, place: Point) -> bool:
    units = state.units.values()
    return any(u.team == team and in_sight(state.ground, u.at, u.run, place, ()) for u in units)
