"""What the player has seen happen in a match, with each phase's events told in plain words."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from brg_engine.geometry import Cell, cell_of
from brg_engine.labels import is_friend
from brg_engine.types.events import (
    Burned,
    Cause,
    Destroyed,
    Fired,
    Happening,
    Moved,
    News,
    Outcome,
    Resupplied,
    Stop,
)
from brg_engine.types.features import Kind
from brg_engine.types.rules import Tactic
from brg_engine.types.units import Design
from brg_engine.types.views import Contact, Phase, View
from brg_tui.model.drones import DroneRoll
from brg_tui.model.playback import wrecks_in
from brg_tui.model.words import TACTIC_TAKEN, capital, part

_ENDS = {Cause.CRASH: "lost in a crash", Cause.WITHDREW: "withdrawn: Aeros cannot fight on alone"}
_STOPS = {
    Stop.CONTACT: "halted by an enemy in the way",
    Stop.STALL: "stalled, and lost height",
    Stop.AIRSPACE: "turned back at the edge of the airspace",
}


class Tone(IntEnum):
    """The most pressing first."""

    LOSS = auto()
    KILL = auto()
    BAD = auto()
    GOOD = auto()
    PLAIN = auto()


_NEWS = {
    Happening.RETURNED: ("{who} returned to the field", Tone.GOOD),
    Happening.PICKED_UP: ("{who} picked up {name}", Tone.GOOD),
    Happening.WAVE: ("a {name} wave comes in", Tone.PLAIN),
    Happening.CAPTURED: ("{side} took {name}", Tone.GOOD),
    Happening.DELIVERED: ("{side} brought a statue home", Tone.GOOD),
    Happening.OBJECTIVE: ("{side} took the objective: {name}", Tone.GOOD),
    Happening.CRATE: ("a crate fell at {place}", Tone.PLAIN),
    Happening.USED: ("{who} used a {name}", Tone.PLAIN),
    Happening.BOARDED: ("{who} boarded the {name}", Tone.PLAIN),
    Happening.LOST_ABOARD: ("{who} died aboard", Tone.LOSS),
    Happening.LANDED: ("{who} landed", Tone.PLAIN),
    Happening.FUELED: ("{side} has fueled its rocket", Tone.GOOD),
    Happening.COUNTDOWN: ("{side} has begun its countdown", Tone.GOOD),
    Happening.SABOTAGED: ("{side} has had its rocket sabotaged", Tone.BAD),
    Happening.SUPPLIED: ("{side} took the supply drop", Tone.GOOD),
}


class Line(NamedTuple):
    text: str
    tone: Tone
    brief: str = ""  # a few words, for lines that concern the player
    short: str = ""  # the text without its weapons, for a narrow panel


class History:
    def __init__(self, team: int | None, stay: int) -> None:
        """`stay` is the most turns for which a drone is on the field."""
        self.lines: dict[int, list[Line]] = {}  # by turn
        self.own: set[str] = set()  # every unit that the player has commanded
        self.aeros: set[str] = set()  # of either side
        self.designs: dict[str, Design] = {}  # of every contact that was ever seen
        self.tactics: dict[str, Tactic] = {}  # that enemies were seen to take in the last move
        self.wrecks: set[Cell] = set()
        self.drones = DroneRoll(stay)
        self._team = team
        self._met: set[str] = set()
        self._last_phase: Phase | None = None

    def add(self, view: View) -> None:
        self.own.update(unit.id for unit in view.units)
        self.designs |= {c.id: c.sighting.design for c in view.contacts if c.sighting}
        self.aeros.update(unit.id for unit in (*view.units, *view.allies) if unit.design.flies)
        self.aeros.update(contact.id for contact in view.contacts if contact.altitude)
        if view.board and view.phase is Phase.MOTION:  # where units return, wrecks would pile up
            self.wrecks = set()
        self.wrecks |= {cell_of(wreck.at) for wreck in wrecks_in(view)}
        if view.phase is Phase.FIRE:
            seen = {c.id: c.sighting.tactic for c in view.contacts if c.sighting}
            seen |= {unit.id: unit.tactic for unit in view.allies if not is_friend(unit.id)}
            self.tactics = {name: tactic for name, tactic in seen.items() if tactic}
        for line in self._tell(view):
            self.write(last_resolved(view), line)
        self._last_phase = view.phase
        self.drones.follow(view)  # last, since the events are about those that were there before

    def write(self, turn: int, line: Line) -> None:
        self.lines.setdefault(turn, []).append(line)

    def _tell(self, view: View) -> Iterator[Line]:
        shots = [event for event in view.events if isinstance(event, Fired)]
        volleys: defaultdict[tuple[str | None, str | None], list[Fired]] = defaultdict(list)
        for shot in shots:
            volleys[shot.attacker, shot.target].append(shot)
        ended_on_the_move = view.phase is Phase.OVER and self._last_phase is Phase.MOTION
        is_overwatch = view.phase is Phase.FIRE or ended_on_the_move
        how = " from overwatch" * is_overwatch
        taken = self._taken(shots, " on overwatch" * is_overwatch)
        for volley in volleys.values():
            line = self._volley(volley, how)
            if line.tone is Tone.BAD:  # the first hit on a unit sums up all of them
                line = line._replace(brief=taken.pop(volley[0].target, ""))
            yield line
        for event in view.events:
            if isinstance(event, News):
                yield self._news(event)
            elif isinstance(event, Destroyed):
                if view.board and event.cause is Cause.WITHDREW:  # a wave whose time is up
                    continue
                end = _ENDS.get(event.cause, "destroyed")
                if event.cause is Cause.WITHDREW and event.unit not in self.aeros:
                    end = "withdrawn in surrender"
                text = f"{self._subject(event.unit)} {end}"
                tone = Tone.LOSS if is_friend(event.unit) else Tone.KILL
                yield Line(f"{capital(text)}!", tone, text)
            elif not isinstance(event, Fired) and event.unit in self.own:
                yield from self._own_news(event, view)
        if new := [contact for contact in view.contacts if self._is_news(contact)]:
            self._met.update(contact.id for contact in new)
            text = ", ".join(
                f"{c.id} ({c.sighting.design.name if c.sighting else 'relayed'})" for c in new
            )
            yield Line(f"Contact: {text}.", Tone.PLAIN, f"contact {', '.join(c.id for c in new)}")
        if view.phase is Phase.FIRE and self.tactics:
            text = ", ".join(f"{self._name(n)} {TACTIC_TAKEN[t]}" for n, t in self.tactics.items())
            yield Line(f"{capital(text)}.", Tone.PLAIN)

    def _taken(self, shots: list[Fired], how: str) -> dict[str | None, str]:
        """What each of the player's units took, and from whom."""
        hits: defaultdict[str, list[Fired]] = defaultdict(list)
        for shot in shots:
            if shot.target and shot.target in self.own and shot.damage:
                hits[shot.target].append(shot)
        return {
            unit: f"{self._name(unit)} " * (len(self.own) > 1)
            + f"took {sum(hit.damage for hit in each)} "
            + f"from {_list([hit.attacker or 'an unseen gun' for hit in each])}{how}"
            for unit, each in hits.items()
        }

    def _is_news(self, contact: Contact) -> bool:
        drone = contact.sighting and contact.sighting.design.drone
        return contact.id not in self._met and not drone

    def _news(self, news: News) -> Line:
        wording, tone = _NEWS[news.what]
        side = "your team" if news.team == self._team else f"team {news.team}"
        if news.team and self._team and news.team != self._team:
            tone = Tone.BAD if tone is Tone.GOOD else Tone.GOOD
        place = cell_of(news.at) if news.at else ""
        unnamed = news.what is Happening.CAPTURED and news.name in list(Kind)
        name = f"a {news.name}" if unnamed else news.name
        text = wording.format(who=self._name(news.unit), name=name, side=side, place=place)
        concerns = news.unit is None or news.unit in self.own
        return Line(f"{capital(text)}.", tone, text if concerns else "")

    def _own_news(self, event: Moved | Burned | Resupplied, view: View) -> Iterator[Line]:
        who = self._subject(event.unit)
        if isinstance(event, Resupplied):
            text = f"{who} rearmed"
            if event.repaired:
                text = f"{who} resupplied, {event.repaired} repaired"
            brief = text if event.repaired or len(self.own) == 1 else "rearmed"
            yield Line(f"{capital(text)}.", Tone.GOOD, "" if _has_drop(view, self._team) else brief)
        elif isinstance(event, Burned):
            text = f"{who} burned for {event.damage} outside the field"
            yield Line(f"{capital(text)}, damaging {_list(event.internals)}.", Tone.BAD, text)
        elif event.stop in _STOPS:
            text = f"{who} {_STOPS[event.stop]}"
            yield Line(f"{capital(text)}.", Tone.PLAIN, text)

    def _volley(self, shots: list[Fired], how: str) -> Line:
        attacker, target = shots[0].attacker, shots[0].target
        mine, at_me = attacker in self.own, target in self.own
        who, whom = self._name(attacker), self._name(target)
        weapons = _list([shot.weapon for shot in shots if shot.weapon])
        if target is None:
            text = f"{who} fired{how} at something out of sight"
            return Line(f"{capital(text)} ({weapons}).", Tone.PLAIN, text if mine else "")
        hits = [shot for shot in shots if shot.outcome is Outcome.HIT]
        stopped = sum(shot.outcome is Outcome.INTERCEPTED for shot in shots)
        note = f"; point defense stopped {stopped}" if stopped else ""
        if not hits:
            text = f"{who} missed {whom}{how}"
            whole = f"{capital(text)} ({weapons}{note})."
            brief = f"{text} (shot down)" if stopped else text
            return Line(whole, Tone.PLAIN, brief if mine else "", f"{capital(brief)}.")
        brief = f"{who} hit {whom}{how} for {sum(shot.damage for shot in hits)}"
        facings = _list([shot.facing.label for shot in hits if shot.facing is not None])
        text = brief + (f" on the {facings}" if facings else "")
        used = f" ({weapons}, {len(hits)} of {len(shots)}{note})" if weapons else ""
        harm = ", through the armor" if any(shot.pierced for shot in hits) else ""
        if internals := _list([name for shot in hits for name in shot.internals]):
            harm = f", damaging {internals}"
        tone = Tone.BAD if at_me else Tone.GOOD if mine else Tone.PLAIN
        short = capital(brief) + (f" ({facings})" if facings else "") + harm
        if self.drones.number_of(target):  # any hit destroys it
            short = capital(brief)
        return Line(f"{capital(text)}{used}{harm}.", tone, brief if mine else "", f"{short}.")

    def _name(self, unit: str | None) -> str:
        if unit is None:
            return "an unseen gun"
        if number := self.drones.number_of(unit):
            return f"drone #{number} ({unit})"
        if not is_friend(unit):
            return "enemy I" if unit == "I" else unit  # which alone would read as the player
        if self.own == {unit}:
            return "you"
        return f"unit {unit}" if unit in self.own else f"ally {unit}"

    def _subject(self, unit: str) -> str:
        name = self._name(unit)
        return f"{name} {'were' if name == 'you' else 'was'}"


def last_resolved(view: View) -> int:
    """The turn in which the view's events happened."""
    return max(1, view.turn - (view.phase is Phase.MOTION))


def _has_drop(view: View, team: int | None) -> bool:
    """Whether this team has just taken a supply drop."""
    news = (event for event in view.events if isinstance(event, News))
    return any(each.what is Happening.SUPPLIED and each.team == team for each in news)


def _list(names: Collection[str]) -> str:
    return ", ".join(dict.fromkeys(map(part, names)))
