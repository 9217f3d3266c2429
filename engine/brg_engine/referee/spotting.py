"""Keeps track of who sees whom, and of what each team knows about its enemies."""

from collections.abc import Collection

from brg_engine.referee.state import Key, Lead, Resolution, State
from brg_engine.sight import can_see, in_sight
from brg_engine.text import letters
from brg_engine.types.rules import STEALTH


def sight(state: State, now: Resolution) -> None:
    """Traces every line of sight. Nobody moves again this turn, so they hold until the next."""
    ground, units = state.ground, list(state.units.items())
    lines = state.sightlines = {key: (set(), set()) for key in state.units}
    stealthy = {key for key, unit in units if STEALTH in unit.design.systems}
    for index, (a, one) in enumerate(units):
        for b, other in units[index + 1 :]:
            if a[0] == b[0]:
                continue
            if (
                in_sight(ground, one.at, one.run, other.at, other.run)
                if one.run or other.run
                else can_see(ground, one.at, other.at)
            ):
                lines[a][0].add(b)
                lines[b][0].add(a)
                if (a in stealthy or b in stealthy) and not in_sight(
                    ground, one.at, one.run, other.at, other.run, stealthy=True
                ):
                    lines[a][1].add(b)
                    lines[b][1].add(a)
    _look(state)
    now.witnessed = state.sees


def reveal_shooters(state: State, now: Resolution) -> None:
    """Firing gives a stealthy unit away. Whatever was in sight stays so until the shots land."""
    if any(far for _, far in state.sightlines.values()):
        _look(state, keep=True)
    now.witnessed = state.sees


def look_again(state: State, now: Resolution) -> None:
    """Wrecks see nothing, and a stealthy unit that held its fire fades from sight."""
    if now.wrecks or any(far for _, far in state.sightlines.values()):
        _look(state)


def _look(state: State, *, keep: bool = False) -> None:
    sees: dict[Key, set[Key]] = {}
    wrecked = {key for key in state.sightlines if key not in state.units}
    for key in state.units:
        seen, far = state.sightlines[key]
        if far or wrecked:
            seen = seen - {other for other in far if _is_hiding(state, other)} - wrecked
        sees[key] = seen | state.sees[key] if keep else seen
    state.sees = sees
    for team, leads in state.leads.items():
        seen = seen_by_team(sees, team)
        # Tags go out by position, so that they say nothing of an enemy's place in its team.
        if new := [key for key in seen if key not in leads]:
            for at, key in sorted([(state.units[key].at, key) for key in new]):
                leads[key] = Lead(letters(len(leads)), at)
        for key, lead in leads.items():
            if key in seen:
                enemy = state.units[key]
                lead.at, lead.altitude, lead.lost_on = enemy.at, enemy.altitude, None
            elif lead.lost_on is None:
                lead.lost_on = state.turn


def _is_hiding(state: State, key: Key) -> bool:
    unit = state.units.get(key)
    return unit is not None and not unit.fired and STEALTH in unit.design.systems


def seen_by_team(sees: dict[Key, set[Key]], team: int) -> set[Key]:
    seen: set[Key] = set()
    for key, enemies in sees.items():
        if key[0] == team:
            seen |= enemies
    return seen


def name_target(state: State, team: int, tags: Collection[str]) -> None:
    """When teammates name different targets at once, the most hurt of them stands."""
    leads = state.leads[team]
    named = [key for key, lead in leads.items() if lead.tag in tags]
    state.named_targets[team] = max(named, key=lambda key: leads[key].absorbed)


def team_target(state: State, team: int) -> str | None:
    """The named enemy while it is in sight, or else the one in sight that has absorbed the most."""
    leads, named = state.leads[team], state.named_targets.get(team)
    if named is not None and leads[named].lost_on is None:
        return leads[named].tag
    tag, most = None, 0
    for lead in leads.values():
        if lead.absorbed > most and lead.lost_on is None:
            tag, most = lead.tag, lead.absorbed
    return tag
