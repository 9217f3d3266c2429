"""Notices a beginner's mistakes, and says what to do instead. Each is told only a few times."""

from collections.abc import Iterator

from brg_auto.skills.targeting import main_weapon
from brg_engine.geometry import RANGE
from brg_engine.rulebook.gunnery import line_to, why_not
from brg_engine.types.events import Burned, Fired, Moved, Stop
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.units import FRONT, REAR, Unit
from brg_engine.types.views import Phase, View
from brg_tui.model.words import has_shield, repairs_at_resupply, rule_words
from brg_tui.profile.preferences import Profile

_TIMES = 2

_HINTS = {
    "stall": "You stalled. Speed up with {up}, and climb less, or you will hit the ground.",
    "field": "The field burns all that is outside it. Drive toward the middle.",
    "rear": "That hit your thin rear. Keep enemies ahead: reverse, and do not turn to run.",
    "facing": "That facing is nearly gone. Show a fresh one with {face_left} or {face_right}.",
    "arc": "Weapons fire only forward. Face the enemy, with {face_left} or {face_right}.",
    "close": "You are inside your weapon's least range. Back away to fire.",
    "empty": "You are out of ammunition. Keep out of sight until the resupply.",
    "disarmed": "Your weapons are destroyed. Keep out of sight until the resupply repairs them.",
    "wrecked": "Your weapons are destroyed, and resupply repairs nothing. Scout, or draw fire.",
    "mend": "Your weapons are destroyed. Only a supply drop (▼) repairs them.",
    "ambush": "Overwatch caught you on the move. It cannot fire on a tank that stands.",
    "brace": "If you stand still, brace with {brace}: {brace_gain}.",
    "shield": "A braced enemy has a {brace_shield}. Go around it.",
    "danger": "{danger} shades the map by danger, and {target} tries out an enemy's move.",
    "drop": "Hold the drop (▼) alone, and it repairs you.",
    "still": "A unit that stands still is easy to hit. Every range moved spoils their aim.",
}


class _Blanks(dict[str, str]):
    """Fills in the rules' numbers, and leaves the keys' blanks for the screen."""

    def __missing__(self, name: str) -> str:
        return f"{{{name}}}"


class Hints:
    def __init__(self, profile: Profile, rules: Rules) -> None:
        self.text = ""  # with `{up}` and the like for keys
        self._profile = profile
        self._rules = rules
        self._view: View | None = None
        self._turn = 0

    def follow(self, view: View) -> None:
        """A hint stays up through the next move, which is when the player can act on it."""
        turn = view.turn + (view.phase is Phase.FIRE)
        if view is not self._view and (turn > self._turn or not self.text):
            self.text, self._turn = self._choose(view), turn
        self._view = view

    def _choose(self, view: View) -> str:
        """The most pressing hint that the player has not yet had enough of. It counts as told."""
        preferences = self._profile.preferences
        had_tactic = {unit.id for unit in (self._view or view).units if unit.tactic}
        for unit in view.units if preferences.hints and not view.result else ():
            for name in _mistakes(unit, view, self._rules, had_tactic):
                if (told := preferences.hints_seen.get(name, 0)) < _TIMES:
                    self._profile.change(hints_seen=preferences.hints_seen | {name: told + 1})
                    return _HINTS[name].format_map(_Blanks(rule_words(self._rules)))
        return ""


def _mistakes(unit: Unit, view: View, rules: Rules, had_tactic: set[str]) -> Iterator[str]:
    own = [e for e in view.events if isinstance(e, Moved | Burned) and e.unit == unit.id]
    if any(isinstance(event, Moved) and event.stop is Stop.STALL for event in own):
        yield "stall"
    if any(isinstance(event, Burned) for event in own):
        yield "field"
    if unit.design.flies:
        return
    struck = {e.facing for e in view.events if isinstance(e, Fired) and e.target == unit.id}
    if view.phase is Phase.FIRE:
        if struck:
            yield "ambush"
        taken = [c.sighting.tactic for c in view.contacts if c.sighting]
        if Tactic.BRACE in taken and has_shield(rules.tactics[Tactic.BRACE]):
            yield "shield"
        reasons = [
            why_not(rules, unit, unit.mounts[0], line_to(unit, contact)) or ""
            for contact in view.contacts
            if unit.mounts and not (contact.age or contact.altitude)
        ]
        for name, start in (("arc", "outside"), ("close", "too close")):
            if all(reasons) and any(reason.startswith(start) for reason in reasons):
                yield name
        return
    if struck.intersection(REAR):
        yield "rear"
    freshest = max(unit.armor[side] for side in FRONT)
    if any(side in struck and 3 * unit.armor[side] < freshest for side in FRONT):
        yield "facing"
    if unit.fired and main_weapon(rules, unit) is None:
        if any(mount.points for mount in unit.mounts):
            yield "empty"
        elif repairs_at_resupply(rules):
            yield "disarmed"
        else:
            yield "mend" if rules.drops and not view.board else "wrecked"
    if struck - {None} and unit.moved < RANGE // 2 and unit.mobility > RANGE:
        if Tactic.BRACE not in rules.tactics:
            yield "still"
        elif unit.id not in had_tactic:
            yield "brace"
    if struck - {None}:
        yield "danger"
    if view.drop:
        yield "drop"
