"""Whether a scenario's goal is met. It is judged from the seat's view, so it reveals nothing."""

from brg_engine.geometry import RANGE, center_of, distance, swing
from brg_engine.labels import is_friend
from brg_engine.rulebook.gunnery import line_from
from brg_engine.types.events import Fired
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Goal
from brg_engine.types.views import Phase, View

_ABOUT = 30  # degrees


def is_met(goal: Goal, rules: Rules, view: View) -> bool:
    if not view.units:
        return False
    unit, cell, between = view.units[0], goal.reach, goal.fire_from
    shots = [e for e in view.events if isinstance(e, Fired) and is_friend(e.attacker)]
    ranges = [distance(shot.origin, shot.aim) for shot in shots if shot.origin and shot.aim]
    hits = [shot.facing for shot in shots if shot.damage]
    seen = [contact for contact in view.contacts if contact.sighting and view.phase is Phase.FIRE]
    return all(
        [
            cell is None or any(distance(u.at, center_of(cell)) <= RANGE for u in view.units),
            goal.face is None or abs(swing(unit.heading, goal.face)) <= _ABOUT,
            goal.dive_to is None or unit.altitude <= goal.dive_to * RANGE,
            not goal.show or any(line_from(rules, c, unit).facing in goal.show for c in seen),
            not goal.move or unit.moved >= RANGE // 8,
            not goal.spot or any(not contact.age for contact in view.contacts),
            between is None or any(between[0] * RANGE <= r <= between[1] * RANGE for r in ranges),
            goal.hit is None or any(facing in goal.hit or not goal.hit for facing in hits),
            not goal.win or (view.result is not None and view.result.winner == unit.team),
        ]
    )
