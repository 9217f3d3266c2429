"""Whether a scenario's goal is met. It is judged from the seat's views, so it reveals nothing."""

from brg_engine.geometry import RANGE, center_of, distance, swing
from brg_engine.labels import is_friend
from brg_engine.rulebook.gunnery import line_from
from brg_engine.types.events import Fired, Happening, News
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Goal
from brg_engine.types.views import Phase, View

_ABOUT = 30  # degrees


def is_met(goal: Goal, rules: Rules, before: View, view: View) -> bool:
    """By the phase that led from `before` to `view`."""
    moved = before if before.phase is Phase.FIRE else view  # tactics end with the turn
    return bool(view.units) and all(
        [
            *_of_the_move(goal, rules, view),
            *_of_the_tactics(goal, moved),
            *_of_the_sightings(goal, view),
            *_of_the_fire(goal, view),
            *_of_the_team(goal, view),
        ]
    )


def _of_the_move(goal: Goal, rules: Rules, view: View) -> list[bool]:
    unit, cell = view.units[0], goal.reach
    seen = [contact for contact in view.contacts if contact.sighting and view.phase is Phase.FIRE]
    return [
        cell is None or any(distance(u.at, center_of(cell)) <= RANGE for u in view.units),
        goal.face is None or abs(swing(unit.heading, goal.face)) <= _ABOUT,
        goal.dive_to is None or unit.altitude <= goal.dive_to * RANGE,
        not goal.show or any(line_from(rules, c, unit).facing in goal.show for c in seen),
        not goal.move or unit.moved >= RANGE // 8,
    ]


def _of_the_tactics(goal: Goal, moved: View) -> list[bool]:
    seen = [contact.sighting for contact in moved.contacts if contact.sighting]
    return [
        goal.tactic is None or any(unit.tactic is goal.tactic for unit in moved.units),
        goal.against is None or any(enemy.tactic is goal.against for enemy in seen),
    ]


def _of_the_sightings(goal: Goal, view: View) -> list[bool]:
    return [
        not goal.spot or any(not contact.age for contact in view.contacts),
        not goal.hide or all(contact.age for contact in view.contacts),
        not goal.dust or any(c.sighting and c.sighting.dust for c in view.contacts),
    ]


def _of_the_fire(goal: Goal, view: View) -> list[bool]:
    shots, between = [event for event in view.events if isinstance(event, Fired)], goal.fire_from
    ours = [shot for shot in shots if is_friend(shot.attacker)]
    ranges = [distance(shot.origin, shot.aim) for shot in ours if shot.origin and shot.aim]
    hits = [shot.facing for shot in ours if shot.damage]
    return [
        between is None or any(between[0] * RANGE <= r <= between[1] * RANGE for r in ranges),
        goal.hit is None or any(facing in goal.hit or not goal.hit for facing in hits),
        len({shot.target for shot in ours if shot.target}) >= goal.targets,
        not goal.under_fire or any(is_friend(shot.target) for shot in shots),
    ]


def _of_the_team(goal: Goal, view: View) -> list[bool]:
    team = view.units[0].team
    supplied = [e.team for e in view.events if isinstance(e, News) and e.what is Happening.SUPPLIED]
    return [
        not goal.supplied or team in supplied,
        not goal.win or (view.result is not None and view.result.winner == team),
    ]
