"""The one way out of the full state: views and events, built up from permitted fields."""

from operator import itemgetter
from typing import Final

from msgspec.structs import replace

from brg_engine.referee.ledgers import Strike
from brg_engine.referee.mode import ModeDefinition
from brg_engine.referee.spotting import team_target
from brg_engine.referee.state import Key, State
from brg_engine.rulebook.gunnery import evasion
from brg_engine.types.events import (
    Burned,
    Destroyed,
    Event,
    Fired,
    Moved,
    Outcome,
    Resupplied,
)
from brg_engine.types.units import Role, Unit
from brg_engine.types.views import Contact, Sighting, View

_TURRET: Final = Role.TURRET
_HIT: Final = Outcome.HIT
_SHOT: Final = itemgetter(-1)


def view_for(state: State, mode: ModeDefinition, team: int, seat: int | None) -> View:
    """What that seat, or the whole team, may know. A seat with no unit has its team's eyes."""
    units, allies = [], []
    for unit in state.units.values():
        if unit.team == team:
            if _is_own(unit, seat):
                units.append(unit)
            else:
                allies.append(unit)
    return View(
        state.turn,
        state.phase,
        tuple(units),
        tuple(allies),
        _contacts(state, team, {unit.id for unit in units} if units and allies else None),
        team_target(state, team),
        _team_events(state, team, seat),
        state.rules.resupply.next_on(state.turn),
        mode.field(state),
        state.result,
        mode.board(state, team),
        mode.drop(state),
    )


def all_events(state: State) -> tuple[Event, ...]:
    """The last phase with nothing hidden, for the replay."""
    names = {key: f"{tally.first.team}.{tally.first.id}" for key, tally in state.tallies.items()}
    news = [
        replace(news, unit=f"{team}.{news.unit}") if news.unit else news
        for team, news in state.last.news
    ]
    return (*_events(state, names, names, names), *news)


def _is_own(unit: Unit, seat: int | None) -> bool:
    """A turret takes no orders, so it is an ally to every seat."""
    return seat is None or (unit.seat == seat and unit.design.role is not _TURRET)


def _contacts(state: State, team: int, eyes: set[str] | None) -> tuple[Contact, ...]:
    """`eyes` are the ids of the units to see through, unless they are the whole team."""
    rules, units, seen, contacts = state.rules, state.units, state.sees.teams[team], []
    for key, enemy in state.known[team].items():
        age, sighting = 0, None
        if enemy.lost_on is not None:
            age = state.turn - enemy.lost_on + 1
            if enemy.wrecked or age > rules.memory:
                continue
        elif by := seen[key] if eyes is None else tuple([n for n in seen[key] if n in eyes]):
            unit = units[key]
            sighting = Sighting(
                by,
                unit.team,
                unit.design,
                unit.heading,
                unit.armor,
                evasion(rules, unit),
                enemy.absorbed,
                unit.run,
                unit.dust,
                unit.tactic,
            )
        contacts.append(Contact(enemy.tag, enemy.at, enemy.dealt, age, sighting, enemy.altitude))
    return tuple(contacts)


def _team_events(state: State, team: int, seat: int | None) -> tuple[Event, ...]:
    last = state.last
    names = seen = friends = last.witnessed.eyes.get(team, {})
    if last.strikes or last.wrecks:
        known, enemies = state.known[team], last.witnessed.teams[team]
        names = seen = dict(friends)
        for key in enemies:
            names[key] = known[key].tag
        if eyes := _some_eyes(state, friends, seat):
            seen = friends | {k: names[k] for k, by in enemies.items() if not eyes.isdisjoint(by)}
    events = _events(state, names, friends, seen)
    for audience, news in last.news:
        if audience is None or audience == team:
            events.append(news)
    return tuple(events)


def _some_eyes(state: State, friends: dict[Key, str], seat: int | None) -> set[str] | None:
    """The ids of the seat's own units among these, unless they are all its own."""
    tallies = state.tallies
    for key in friends:
        if not _is_own(tallies[key].first, seat):
            return {name for key, name in friends.items() if _is_own(tallies[key].first, seat)}
    return None


def _events(
    state: State, names: dict[Key, str], friends: dict[Key, str], seen: dict[Key, str]
) -> list[Event]:
    """`names` covers friends and every enemy that the team saw; `seen`, those seen first hand."""
    last = state.last
    events: list[Event] = []
    for key, travel in last.travels.items():
        if key in friends and (len(travel.path) > 1 or travel.stop):
            events.append(Moved(names[key], tuple(travel.path), travel.jumps > 0, travel.stop))
    if last.strikes:
        events += _shots(last.strikes, names, friends, seen)
    for key, internals in last.burns.items():
        if key in friends:
            events.append(Burned(names[key], state.rules.closing.damage, internals))
    if last.wrecks:
        for name, key in sorted([(names[key], key) for key in last.wrecks if key in names]):
            events.append(Destroyed(name, last.wrecks[key], last.causes[key]))
    for key, repaired in last.repairs.items():
        if key in friends:
            events.append(Resupplied(names[key], repaired))
    return events


def _shots(
    strikes: list[Strike], names: dict[Key, str], friends: dict[Key, str], seen: dict[Key, str]
) -> list[Fired]:
    ranked: list[tuple[str, str, int, int, Fired]] = []
    for strike in strikes:
        attacker, key = strike.attacker, strike.target
        if key is not None and attacker in seen and key in seen:
            facing = strike.facing if strike.damage else None
            shot = Fired(
                names[attacker],
                strike.weapon,
                strike.origin,
                names[key],
                strike.aim if attacker in friends or strike.airborne else None,
                strike.outcome,
                strike.damage,
                facing,
                bool(strike.internals),
                strike.internals if key in friends else (),
            )
            ranked.append((names[attacker], names[key], facing or 0, len(ranked), shot))
        elif part := _half_seen(strike, names, friends, seen):
            ranked.append(
                (part.attacker or "~", part.target or "", part.facing or 0, len(ranked), part)
            )
    # The order of resolution follows deployment slots, which are no business of the enemy's.
    ranked.sort()
    return list(map(_SHOT, ranked))


def _half_seen(
    strike: Strike, names: dict[Key, str], friends: dict[Key, str], seen: dict[Key, str]
) -> Fired | None:
    """An unseen attacker gives away only its hits. A shot into the fog reports no outcome."""
    key = strike.target
    if strike.attacker in seen:
        ours = strike.attacker in friends
        target = names.get(key) if ours and key is not None else None
        if strike.called and target is None:  # one event for each victim would count the unseen
            return None
        return Fired(
            names[strike.attacker],
            strike.weapon,
            strike.origin,
            target,
            strike.aim if ours else None,
            strike.outcome if target else None,
            strike.damage if target else 0,
        )
    if key is None or key not in seen or strike.outcome is not _HIT:
        return None
    return Fired(
        target=names[key],
        outcome=_HIT,
        damage=strike.damage,
        facing=strike.facing if strike.damage else None,
        pierced=bool(strike.internals),
        internals=strike.internals if key in friends else (),
    )
