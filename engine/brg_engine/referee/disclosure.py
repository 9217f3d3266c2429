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
    friends = {key: unit for key, unit in state.units.items() if key[0] == team}
    eyes = [key for key in friends if key in own] or list(friends)
    return View(
        turn=state.turn,
        phase=state.phase,
        units=tuple(unit for key, unit in friends.items() if key in own),
        allies=tuple(unit for key, unit in friends.items() if key not in own),
        contacts=tuple(_contacts(state, team, eyes)),
        team_target=team_target(state, team),
        events=tuple(_events(state, _Witness.of_team(state, team, own))),
        resupply_turn=state.rules.resupply.next_on(state.turn),
        field=closing_field(state),
        result=state.result,
    )


def all_events(state: State) -> tuple[Event, ...]:
    """The last phase with nothing hidden, for the replay."""
    names = {key: f"{fate.team}.{fate.unit}" for key, fate in state.fates.items()}
    return tuple(_events(state, _Witness(names, friends=set(names), seen=set(names))))


def _contacts(state: State, team: int, eyes: list[Key]) -> Iterator[Contact]:
    for key, lead in state.leads[team].items():
        if lead.lost_on is not None:
            age = state.turn - lead.lost_on + 1
            if age <= state.rules.memory and not lead.wrecked:
                yield Contact(lead.tag, lead.at, lead.dealt, age, altitude=lead.altitude)
        elif by := tuple(state.units[eye].id for eye in eyes if key in state.sees[eye]):
            enemy = state.units[key]
            moved = evasion(state.rules, enemy)
            sighting = Sighting(
                by,
                enemy.team,
                enemy.design,
                enemy.heading,
                enemy.armor,
                moved,
                lead.absorbed,
                enemy.run,
                enemy.dust,
            )
            yield Contact(lead.tag, lead.at, lead.dealt, sighting=sighting, altitude=lead.altitude)
        else:
            yield Contact(lead.tag, lead.at, lead.dealt, altitude=lead.altitude)


class _Witness:
    """`names` covers friends and every enemy that the team saw; `seen`, those seen first hand."""

    def __init__(self, names: dict[Key, str], friends: set[Key], seen: set[Key]) -> None:
        self.names = names
        self.friends = friends
        self.seen = seen

    @classmethod
    def of_team(cls, state: State, team: int, own: Collection[Key]) -> "_Witness":
        witnessed = state.last.witnessed
        friends = {key for key in witnessed if key[0] == team}
        names = {key: state.fates[key].unit for key in friends}
        names |= {key: state.leads[team][key].tag for key in seen_by_team(witnessed, team)}
        eyes = friends.intersection(own) or friends
        return cls(names, friends, friends.union(*(witnessed[eye] for eye in eyes)))


def _events(state: State, witness: _Witness) -> Iterator[Event]:
    last, names, friends = state.last, witness.names, witness.friends
    for key, travel in last.travels.items():
        if key in friends and (len(travel.path) > 1 or travel.stop):
            yield Moved(names[key], tuple(travel.path), travel.jumps > 0, travel.stop)
    shots = [shot for strike in last.strikes if (shot := _fired(strike, witness))]
    # The order of resolution follows deployment slots, which are no business of the enemy's.
    yield from sorted(shots, key=lambda s: (s.attacker or "~", s.target or "", s.facing or 0))
    for key, internals in last.burns.items():
        if key in friends:
            yield Burned(names[key], state.rules.closing.damage, internals)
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
