"""The one way out of the full state: views and events, built up from permitted fields."""

from typing import Final

from msgspec.structs import replace

from brg_engine.referee.mode import ModeDefinition
from brg_engine.referee.spotting import team_target
from brg_engine.referee.state import SLOTS, Key, State, Strike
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


def view_for(state: State, mode: ModeDefinition, team: int, seat: int | None) -> View:
    """What that seat, or the whole team, may know. A seat with no unit has its team's eyes."""
    units, allies, eyes, friends = [], [], [], []
    for key, unit in state.units.items():
        if key // SLOTS == team:
            friends.append(key)
            if _is_own(unit, seat):
                units.append(unit)
                eyes.append(key)
            else:
                allies.append(unit)
    return View(
        state.turn,
        state.phase,
        tuple(units),
        tuple(allies),
        _contacts(state, team, eyes or friends),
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
    return (*_events(state, _Witness(names, set(names), set(names))), *news)


def _is_own(unit: Unit, seat: int | None) -> bool:
    """A turret takes no orders, so it is an ally to every seat."""
    return seat is None or (unit.seat == seat and unit.design.role is not _TURRET)


def _contacts(state: State, team: int, eyes: list[Key]) -> tuple[Contact, ...]:
    rules, contacts = state.rules, []
    watchers = [(state.units[eye].id, state.sees.units[eye]) for eye in eyes]
    for key, enemy in state.known[team].items():
        age, sighting = 0, None
        if enemy.lost_on is not None:
            age = state.turn - enemy.lost_on + 1
            if enemy.wrecked or age > rules.memory:
                continue
        elif by := [name for name, seen in watchers if key in seen]:
            unit = state.units[key]
            sighting = Sighting(
                tuple(by),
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


class _Witness:
    """`names` covers friends and every enemy that the team saw; `seen`, those seen first hand."""

    def __init__(self, names: dict[Key, str], friends: set[Key], seen: set[Key]) -> None:
        self.names = names
        self.friends = friends
        self.seen = seen


def _team_events(state: State, team: int, seat: int | None) -> tuple[Event, ...]:
    last, tallies = state.last, state.tallies
    sight = last.witnessed
    names = {key: tallies[key].first.id for key in sight.units if key // SLOTS == team}
    friends = set(names)
    seen = set(friends)
    if last.strikes or last.wrecks:
        known = state.known[team]
        for eye in [key for key in names if _is_own(tallies[key].first, seat)] or list(names):
            seen.update(sight.units[eye])
        for key in sight.teams[team]:
            names[key] = known[key].tag
    events = _events(state, _Witness(names, friends, seen))
    for audience, news in last.news:
        if audience is None or audience == team:
            events.append(news)
    return tuple(events)


def _events(state: State, witness: _Witness) -> list[Event]:
    last, names, friends = state.last, witness.names, witness.friends
    events: list[Event] = []
    for key, travel in last.travels.items():
        if key in friends and (len(travel.path) > 1 or travel.stop):
            events.append(Moved(names[key], tuple(travel.path), travel.jumps > 0, travel.stop))
    shots: list[tuple[str, str, int, int, Fired]] = []
    for strike in last.strikes:
        if shot := _fired(strike, witness):
            shots.append(
                (shot.attacker or "~", shot.target or "", shot.facing or 0, len(shots), shot)
            )
    # The order of resolution follows deployment slots, which are no business of the enemy's.
    for row in sorted(shots):
        events.append(row[4])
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


def _fired(strike: Strike, witness: _Witness) -> Fired | None:
    """An unseen attacker gives away only its hits. A shot into the fog reports no outcome."""
    key, ours = strike.target, strike.attacker in witness.friends
    attacker_seen = strike.attacker in witness.seen
    target_seen = key is not None and key in witness.seen
    if not attacker_seen and not (target_seen and strike.outcome is _HIT):
        return None
    target = witness.names.get(key) if key is not None and (target_seen or ours) else None
    if strike.called and target is None:  # one event for each victim would count the unseen
        return None
    return Fired(
        witness.names[strike.attacker] if attacker_seen else None,
        strike.weapon if attacker_seen else None,
        strike.origin if attacker_seen else None,
        target,
        strike.aim if ours or (strike.airborne and attacker_seen and target_seen) else None,
        strike.outcome if target else None,
        strike.damage if target else 0,
        strike.facing if target_seen and strike.damage else None,
        target_seen and bool(strike.internals),
        strike.internals if key in witness.friends else (),
    )
