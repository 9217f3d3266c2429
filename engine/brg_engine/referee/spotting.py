"""Keeps track of who sees whom, and of what each team knows about its enemies."""

from collections.abc import Collection
from itertools import combinations

from brg_engine.referee.state import Key, Lead, Resolution, State
from brg_engine.sight import in_sight
from brg_engine.text import letters
from brg_engine.types.rules import STEALTH


def sight(state: State, now: Resolution) -> None:
    _look(state)
    now.witnessed = state.sees


def reveal_shooters(state: State, now: Resolution) -> None:
    """Firing gives a stealthy unit away. Whatever was in sight stays so until the shots land."""
    shooters = (state.units[strike.attacker] for strike in now.strikes)
    if any(STEALTH in unit.design.systems for unit in shooters):
        _look(state, keep=True)
    now.witnessed = state.sees


def look_again(state: State, now: Resolution) -> None:
    """Wrecks see nothing, and a stealthy unit that held its fire fades from sight."""
    if now.wrecks or any(STEALTH in unit.design.systems for unit in state.units.values()):
        _look(state)


def _look(state: State, *, keep: bool = False) -> None:
    ground = state.ground
    hiding = {k for k, u in state.units.items() if not u.fired and STEALTH in u.design.systems}
    sees = {key: set(state.sees[key] if keep else ()) for key in state.units}
    for (a, one), (b, other) in combinations(state.units.items(), 2):
        if a[0] != b[0] and in_sight(ground, one.at, one.run, other.at, other.run):
            for watcher, watched in ((a, b), (b, a)):
                if watched not in hiding or in_sight(
                    ground, one.at, one.run, other.at, other.run, stealthy=True
                ):
                    sees[watcher].add(watched)
    state.sees = sees
    for team, leads in state.leads.items():
        seen = seen_by_team(sees, team)
        # Tags go out by position, so that they say nothing of an enemy's place in its team.
        for key in sorted(seen - leads.keys(), key=lambda key: (state.units[key].at, key)):
            leads[key] = Lead(letters(len(leads)), state.units[key].at)
        for key, lead in leads.items():
            if key in seen:
                enemy = state.units[key]
                lead.at, lead.altitude, lead.lost_on = enemy.at, enemy.altitude, None
            elif lead.lost_on is None:
                lead.lost_on = state.turn


def seen_by_team(sees: dict[Key, set[Key]], team: int) -> set[Key]:
    return {enemy for key, enemies in sees.items() if key[0] == team for enemy in enemies}


def name_target(state: State, team: int, tags: Collection[str]) -> None:
    """When teammates name different targets at once, the most hurt of them stands."""
    leads = state.leads[team]
    named = [key for key, lead in leads.items() if lead.tag in tags]
    state.named_targets[team] = max(named, key=lambda key: leads[key].absorbed)


def team_target(state: State, team: int) -> str | None:
    """The named enemy while it is in sight, or else the one in sight that has absorbed the most."""
    live = {key: lead for key, lead in state.leads[team].items() if lead.lost_on is None}
    named = state.named_targets.get(team)
    if named is not None and named in live:
        return live[named].tag
    hurt = [lead for lead in live.values() if lead.absorbed]
    return max(hurt, key=lambda lead: lead.absorbed).tag if hurt else None
