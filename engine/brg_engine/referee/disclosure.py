"""The one way out of the full state: views and events, built up from permitted fields."""

from collections.abc import Collection, Iterator

from brg_engine.gunnery import evasion
from brg_engine.referee.elimination import closing_field
from brg_engine.referee.spotting import seen_by_team, team_target
from brg_engine.referee.state import Key, State, Strike
from brg_engine.types.events import (
    Burned,
    Cause,
    Destroyed,
    Event,
    Fired,
    Moved,
    Outcome,
    Resupplied,
)
from brg_engine.types.views import Contact, Sighting, View


def view_for(state: State, team: int, own: Collection[Key]) -> View:
    """What the commander of `own` may know. With none of them left, it has its team's eyes."""
    units, allies, eyes = [], [], []
    for key, unit in state.units.items():
        if key[0] == team and key in own:
            units.append(unit)
            eyes.append(key)
        elif key[0] == team:
            allies.append(unit)
    return View(
        turn=state.turn,
        phase=state.phase,
        units=tuple(units),
        allies=tuple(allies),
        contacts=_contacts(state, team, eyes or [key for key in state.units if key[0] == team]),
        team_target=team_target(state, team),
        events=_team_events(state, team, own),
        resupply_turn=state.rules.resupply.next_on(state.turn),
        field=closing_field(state),
        result=state.result,
    )


def all_events(state: State) -> tuple[Event, ...]:
    """The last phase with nothing hidden, for the replay."""
    names = {key: f"{fate.team}.{fate.unit}" for key, fate in state.fates.items()}
    return tuple(_events(state, _Witness(names, friends=set(names), seen=set(names))))


def _contacts(state: State, team: int, eyes: list[Key]) -> tuple[Contact, ...]:
    watchers: dict[Key, list[str]] = {}
    for eye in eyes:
        name = state.units[eye].id
        for key in state.sees[eye]:
            watchers.setdefault(key, []).append(name)
    contacts = []
    for key, lead in state.leads[team].items():
        age, sighting = 0 if lead.lost_on is None else state.turn - lead.lost_on + 1, None
        if age and (lead.wrecked or age > state.rules.memory):
            continue
        if key in watchers:
            enemy = state.units[key]
            sighting = Sighting(
                tuple(watchers[key]),
                enemy.team,
                enemy.design,
                enemy.heading,
                enemy.armor,
                evasion(state.rules, enemy),
                lead.absorbed,
                enemy.run,
                enemy.dust,
            )
        contacts.append(Contact(lead.tag, lead.at, lead.dealt, age, sighting, lead.altitude))
    return tuple(contacts)


class _Witness:
    """`names` covers friends and every enemy that the team saw; `seen`, those seen first hand."""

    def __init__(self, names: dict[Key, str], friends: set[Key], seen: set[Key]) -> None:
        self.names = names
        self.friends = friends
        self.seen = seen


def _team_events(state: State, team: int, own: Collection[Key]) -> tuple[Event, ...]:
    last = state.last
    names = {key: state.fates[key].unit for key in last.witnessed if key[0] == team}
    friends = set(names)
    seen = set(friends)
    if last.strikes or last.wrecks:
        for key in seen_by_team(last.witnessed, team):
            names[key] = state.leads[team][key].tag
        for eye in friends.intersection(own) or friends:
            seen |= last.witnessed[eye]
    return tuple(_events(state, _Witness(names, friends, seen)))


def _events(state: State, witness: _Witness) -> Iterator[Event]:
    last, names, friends = state.last, witness.names, witness.friends
    for key, travel in last.travels.items():
        if key in friends and (len(travel.path) > 1 or travel.stop):
            yield Moved(names[key], tuple(travel.path), travel.jumps > 0, travel.stop)
    if last.strikes:
        shots = [shot for strike in last.strikes if (shot := _fired(strike, witness))]
        # The order of resolution follows deployment slots, which are no business of the enemy's.
        yield from sorted(shots, key=lambda s: (s.attacker or "~", s.target or "", s.facing or 0))
    for key, internals in last.burns.items():
        if key in friends:
            yield Burned(names[key], state.rules.closing.damage, internals)
    if last.wrecks:
        for key in sorted(last.wrecks.keys() & names.keys(), key=names.__getitem__):
            yield Destroyed(names[key], last.wrecks[key], state.fates[key].cause or Cause.FIRE)
    for key, repaired in last.repairs.items():
        if key in friends:
            yield Resupplied(names[key], repaired)


def _fired(strike: Strike, witness: _Witness) -> Fired | None:
    """An unseen attacker gives away only its hits. A shot into the fog reports no outcome."""
    ours = strike.attacker in witness.friends
    attacker_seen = strike.attacker in witness.seen
    target_seen = strike.target in witness.seen
    target = witness.names.get(strike.target) if strike.target and (target_seen or ours) else None
    if not attacker_seen and not (target_seen and strike.outcome is Outcome.HIT):
        return None
    return Fired(
        attacker=witness.names[strike.attacker] if attacker_seen else None,
        weapon=strike.weapon if attacker_seen else None,
        origin=strike.origin if attacker_seen else None,
        target=target,
        aim=strike.aim if ours or (strike.airborne and attacker_seen and target_seen) else None,
        outcome=strike.outcome if target else None,
        damage=strike.damage if target else 0,
        facing=strike.facing if target_seen and strike.damage else None,
        pierced=target_seen and bool(strike.internals),
        internals=strike.internals if strike.target in witness.friends else (),
    )
