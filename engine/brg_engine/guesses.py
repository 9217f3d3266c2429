"""Builds a state from one seat's view and guesses about the rest. No secret can reach it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from brg_engine.geometry import bearing
from brg_engine.labels import letters, number_of
from brg_engine.modes import MODES
from brg_engine.referee.features.drops import recall_drops
from brg_engine.referee.ledgers import KnownEnemy
from brg_engine.referee.spotting import sight
from brg_engine.referee.state import SLOTS, State, key_for, points_of
from brg_engine.rulebook.designs import new_unit
from brg_engine.rulebook.ground import ground_of
from brg_engine.types.setup import Seat, Setup
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Briefing, Contact, View


def likely_unit(briefing: Briefing, contact: Contact, unseen: Design) -> Unit:
    """What is seen of an enemy, with all else as new. One that is not seen is of this design."""
    rules, seen = briefing.rules, contact.sighting
    if seen is None:
        team, heading = 1 + (briefing.team == 1), bearing(contact.at, ground_of(briefing).middle)
        return new_unit(rules, unseen, team=team, at=contact.at, heading=heading)
    unit = new_unit(rules, seen.design, team=seen.team, at=contact.at, heading=seen.heading)
    moved = seen.moved * (rules.flight.speed_per_evasion if seen.run else 1)
    return replace(
        unit, armor=seen.armor, run=seen.run, dust=seen.dust, moved=moved, tactic=seen.tactic
    )


def state_from_view(
    briefing: Briefing,
    view: View,
    contacts: Mapping[str, Unit],
    hidden: Sequence[Unit] = (),
    dice: int = 0,
) -> State:
    """`contacts` has a guess for each contact that is to take part, and `hidden` has more enemies.

    The team keeps its seats and its labels. Each enemy team gets one seat, after those. Its labels
    mirror the team's, so that they are the same in every turn: contact B is its unit 2, and it
    calls the team's unit 3 C.
    """
    team, ours, enemies = briefing.team, (*view.units, *view.allies), [*contacts.values(), *hidden]
    scored = [score.team for score in view.board.scores] if view.board else []
    others = sorted({*scored, *[unit.team for unit in enemies]} - {team}) or [1 + (team == 1)]
    teams = [team] * (1 + max([briefing.seat, *[unit.seat for unit in ours]])) + others
    seats = tuple([Seat("", each, ()) for each in teams])
    setup = Setup(
        briefing.rules, briefing.map, seats, briefing.mode, briefing.gauntlet, briefing.edition
    )
    state = State(setup, ground_of(briefing), str(dice))
    state.turn, state.phase = view.turn, view.phase
    for unit in ours:
        state.enlist(key_for(team, int(unit.id) - 1), unit)
    keys = []
    for unit, slot in zip(enemies, _slots(list(contacts), len(enemies)), strict=True):
        keys.append(key_for(unit.team, slot))
        state.enlist(keys[-1], replace(unit, id=str(slot + 1), seat=teams.index(unit.team)))
    for other in others:
        state.known[other] = {key_for(team, int(u.id) - 1): _as_enemy(state, u) for u in ours}
    guessed = dict(zip(contacts, keys, strict=False))
    for contact in [contact for contact in view.contacts if contact.id in guessed]:
        lost_on = view.turn - contact.age + 1 if contact.age else None
        absorbed = contact.sighting.absorbed if contact.sighting else contact.dealt
        known = KnownEnemy(contact.id, contact.at, lost_on, contact.dealt, absorbed)
        state.known[team][guessed[contact.id]] = known
    if view.team_target in guessed:
        state.named_targets[team] = guessed[view.team_target or ""]
    if view.board:
        MODES[briefing.mode].recall(state, team, view.board)
    recall_drops(state, view.drop)
    sight(state, state.last)
    return state


def _slots(tags: Sequence[str], count: int) -> list[int]:
    """For that many enemies, of which the first have these tags."""
    wanted = [number_of(tag) for tag in tags] + [SLOTS] * (count - len(tags))
    free = iter([slot for slot in range(SLOTS) if slot not in wanted])
    return [slot if slot < SLOTS else next(free) for slot in wanted]


def _as_enemy(state: State, unit: Unit) -> KnownEnemy:
    """Forgotten, unless it turns out to be in sight. The enemy is credited with its damage."""
    damage = max(0, points_of(new_unit(state.rules, unit.design)) - points_of(unit))
    lost_on = state.turn - state.rules.memory
    return KnownEnemy(letters(int(unit.id) - 1), unit.at, lost_on, damage, damage)
