"""The stages of the fire phase. Point defense has its chance as each shot is rolled."""

from operator import attrgetter
from typing import Final

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, distance
from brg_engine.referee.damage import is_destroyed, strike_armor
from brg_engine.referee.ledgers import Strike
from brg_engine.referee.state import SLOTS, Key, Resolution, State
from brg_engine.rulebook.flight import GROUND_LEVEL
from brg_engine.rulebook.gunnery import damage_of, line_between, line_to, odds, weapon_on
from brg_engine.rulebook.power import after_firing
from brg_engine.types.bounds import MAX_HARDPOINTS, MAX_WEAPONS
from brg_engine.types.events import Cause, Outcome
from brg_engine.types.lines import Line
from brg_engine.types.rules import MISSILES, POINT_DEFENSE, Delivery
from brg_engine.types.units import Unit

_MOUNT: Final = attrgetter("mount")
_INDIRECT: Final = Delivery.INDIRECT
_HIT: Final = Outcome.HIT
_MISS: Final = Outcome.MISS
_INTERCEPTED: Final = Outcome.INTERCEPTED
# A unit's luck has two bytes a mount to hit, then two to be intercepted, then its turn to land.
_INTERCEPT: Final = 2 * (MAX_WEAPONS + MAX_HARDPOINTS)
_ORDER: Final = 2 * _INTERCEPT


def aim(state: State, resolution: Resolution) -> None:
    """Rolls every shot before any lands, so a unit that is about to die still fires."""
    queue = []
    for key, order in resolution.orders.items():
        if order.shots:
            luck = state.luck(key)
            queue.append((luck[_ORDER:], key, luck, order.shots))
    # The order settles only who is credited with a kill, and it must not favor any team.
    queue.sort()
    tags: dict[int, dict[str, Key]] = {}
    for _, key, luck, shots in queue:
        unit = state.units[key]
        if unit.team not in tags:
            tags[unit.team] = {enemy.tag: other for other, enemy in state.known[unit.team].items()}
        weapon, aimed = "", shots[0].target
        mounts: list[int] = []  # that fire one weapon at one target, and so share their odds
        for shot in sorted(shots, key=_MOUNT):
            name = weapon_on(unit, shot.mount)
            if mounts and (name != weapon or shot.target != aimed):
                target, line = _solve(state, unit, weapon, aimed, tags[unit.team])
                roll_shots(state, resolution, key, weapon, mounts, target, line, luck)
                mounts = []
            weapon, aimed = name, shot.target
            mounts.append(shot.mount)
        target, line = _solve(state, unit, weapon, aimed, tags[unit.team])
        roll_shots(state, resolution, key, weapon, mounts, target, line, luck)


def _solve(
    state: State, unit: Unit, name: str, aimed: str | Point, tags: dict[str, Key]
) -> tuple[Key | None, Line]:
    """The unit that this weapon's shots can hit, and the line of fire."""
    rules = state.rules
    intended: Key | None = None
    lobbed = rules.weapons[name].delivery is _INDIRECT
    if isinstance(aimed, str):
        intended = tags[aimed]
        enemy = state.known[unit.team][intended]
        mark, lobbed = enemy.at, lobbed and not enemy.altitude
    else:
        mark = aimed
    target = _caught_in_blast(state, unit.team, mark, intended) if lobbed else intended
    if target is None:
        return None, line_to(unit, mark)
    in_sight = intended is not None and unit.id in state.sees.teams[unit.team].get(intended, ())
    line = line_between(rules, unit, state.units[target], in_sight=in_sight)
    if lobbed:
        line = replace(line, aim=mark, apart=distance(unit.at, mark))
    return target, line


def roll_shots(
    state: State,
    resolution: Resolution,
    key: Key,
    name: str,
    mounts: list[int],
    target: Key | None,
    line: Line,
    luck: bytes,
) -> None:
    """Adds a strike for each of these mounts, which all hold the weapon of this name."""
    rules, unit = state.rules, state.units[key]
    weapon, chance, interception = rules.weapons[name], 0, 0
    power = damage_of(rules, unit, weapon, line)
    if target is not None:
        chance = odds(rules, unit, weapon, line).chance
        if weapon.delivery in MISSILES and POINT_DEFENSE in state.units[target].design.systems:
            interception = rules.fire.point_defense
    origin, aim, facing, airborne = line.origin, line.aim, line.facing, line.airborne
    for mount in mounts:
        outcome = _HIT if _percentile(luck, 2 * mount) < chance else _MISS
        if interception and _percentile(luck, _INTERCEPT + 2 * mount) < interception:
            outcome = _INTERCEPTED
        resolution.strikes.append(
            Strike(key, mount, name, origin, aim, outcome, target, facing, airborne, power)
        )


def _percentile(luck: bytes, index: int) -> int:
    return (luck[index] * 256 + luck[index + 1]) * 100 >> 16


def spend(state: State, resolution: Resolution) -> None:
    for key, unit in state.units.items():
        shots = resolution.orders[key].shots if key in resolution.orders else ()
        if shots or unit.fired:
            state.units[key] = after_firing(state.rules, unit, shots)
            state.tallies[key].shots += len(shots)


def apply_damage(state: State, resolution: Resolution) -> None:
    units, tallies = state.units, state.tallies
    for strike in resolution.strikes:
        key = strike.target
        if strike.outcome is not _HIT or key is None or strike.facing is None:
            continue
        strike.damage = damage = strike.power
        units[key], strike.internals = strike_armor(
            state, units[key], strike.facing, damage, (strike.attacker, strike.mount)
        )
        attacker, victim, side = tallies[strike.attacker], tallies[key], strike.attacker // SLOTS
        hostile = side != key // SLOTS
        if hostile:
            attacker.dealt += damage
        if not strike.called:
            attacker.hits += 1
        victim.taken += damage
        if strike.internals and is_destroyed(units[key]):
            strike.fatal = True
            attacker.kills += hostile
            victim.cause, victim.facing = Cause.FIRE, strike.facing
            victim.killer = units[strike.attacker].design.name
        for team in state.teams:
            if key in state.sees.teams[team]:
                enemy = state.known[team][key]
                enemy.absorbed += damage
                if team == side:
                    enemy.dealt += damage


def raise_dust(state: State, resolution: Resolution) -> None:
    """Massed hits hide a ground unit from afar. Without that, massed long guns rule."""
    if not state.rules.mechanics.dust:
        return
    hitters: dict[Key, list[Key]] = {}
    for strike in resolution.strikes:
        if strike.damage and strike.target is not None:
            others = hitters.setdefault(strike.target, [])
            if strike.attacker not in others:
                others.append(strike.attacker)
    for key, unit in state.units.items():
        if (dust := len(hitters[key]) - 1 if key in hitters and not unit.run else 0) != unit.dust:
            state.units[key] = replace(unit, dust=dust)


def crash(state: State, resolution: Resolution) -> None:
    """An Aero that has stalled into the ground has had its last shot."""
    for key, unit in state.units.items():
        if unit.run and unit.altitude == GROUND_LEVEL:
            retire(state, key, Cause.CRASH)


def retire(state: State, key: Key, cause: Cause) -> None:
    """Marks a unit for `remove_wrecks`, unless fire has already finished it."""
    if not is_destroyed(state.units[key]):
        state.units[key] = replace(state.units[key], chassis=0)
        state.tallies[key].cause = cause


def remove_wrecks(state: State, resolution: Resolution) -> None:
    resolution.wrecks = {key: unit.at for key, unit in state.units.items() if is_destroyed(unit)}
    if not resolution.wrecks:
        return
    for team, known in state.known.items():
        for key in resolution.wrecks:
            if key in state.sees.teams[team]:
                known[key].wrecked = True
    for key in resolution.wrecks:
        del state.units[key]
        tally = state.tallies[key]
        tally.lost_on, tally.losses = state.turn, tally.losses + 1
        tally.cause = resolution.causes[key] = tally.cause or Cause.FIELD


def _caught_in_blast(state: State, team: int, point: Point, intended: Key | None) -> Key | None:
    """The enemy nearest to where a mortar round lands, if any is near enough.

    Those that the team sees come first: a round that went to another would give that one away.
    """
    blast, near = state.rules.fire.blast * RANGE, []
    west, east = point[0] - blast, point[0] + blast
    for key, unit in state.units.items():
        if west <= unit.at[0] <= east and unit.team != team and not unit.run:
            apart = distance(unit.at, point)
            if apart <= blast:
                near.append((key not in state.sees.teams[team], apart, key != intended, key))
    if len(near) < 2:
        return near[0][3] if near else None
    return min([(rank[:3], state.lot(rank[3], "blast"), rank[3]) for rank in near])[2]
