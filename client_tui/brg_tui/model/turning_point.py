"""The turn that decided a match, and a few words on what happened in it.

The winner's lead is in points where a mode has them, and otherwise in strength. A swing lasts as
far as the lead never again falls below it. The deciding turn is that of the largest lasting swing,
and a swing counts for more the closer the match still was, so that mopping up is passed over.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from brg_engine.modes import MODES
from brg_engine.types.board import ATTACKERS
from brg_engine.types.events import Cause, Destroyed, Fired, Happening, News, Resupplied
from brg_engine.types.features import Kind
from brg_engine.types.gauntlet import DRONES
from brg_engine.types.records import Frame, Scene
from brg_engine.types.views import Phase, Result
from brg_protocol.replay import Replay

_CLAUSES = 2
_DEEDS = {  # the weightiest first
    Happening.COUNTDOWN: "{side} began its countdown",
    Happening.SABOTAGED: "{side}'s rocket was sabotaged",
    Happening.OBJECTIVE: "{side} took {name}",
    Happening.DELIVERED: "{side} brought a statue home",
    Happening.CAPTURED: "{side} took {name}",
    Happening.SUPPLIED: "{side} took the supply drop",
}
_ENDS = {Cause.FIELD: " to the field", Cause.CRASH: " in a crash"}


class TurningPoint(NamedTuple):
    turn: int
    decided: bool  # if not, no one turn did, and this is the one with the most damage
    what: str

    @property
    def headline(self) -> str:
        return f"Turn {self.turn} {'decided it' if self.decided else 'was the fiercest'}"


def turning_point(replay: Replay, own_team: int | None = None) -> TurningPoint | None:
    """None for a match that is unfinished, or in which nothing happened."""
    if replay.result is None:
        return None
    decider = _deciding_turn(replay, replay.result)
    turn = decider or _fiercest_turn(replay)
    if turn is None:
        return None
    account = _Account(replay, turn, own_team)
    clauses = account.of_the_swing() if decider else account.of_the_fighting()
    what = _joined(clauses)
    return TurningPoint(turn, decider is not None, what or "the winner's lead grew")


def largest_lasting_swing(leads: Sequence[int]) -> int | None:
    """`leads` has the winner's at the start and after each turn. None if it never grew for good."""
    kept = list(accumulate(reversed(leads), min))[::-1]
    swings = [0, *(after - before for before, after in pairwise(kept))]
    safe = max(1, leads[-1] // 2) if leads else 1  # a lead past which more adds less and less

    def weight(turn: int) -> tuple[Fraction, bool]:
        before, after = (Fraction(lead, abs(lead) + safe) for lead in kept[turn - 1 : turn + 1])
        return after - before, after > 0

    turn = max((turn for turn, swing in enumerate(swings) if swing), key=weight, default=None)
    while turn and swings[turn - 1] >= swings[turn]:  # a zone pays out turn after turn
        turn -= 1
    return turn


def _deciding_turn(replay: Replay, result: Result) -> int | None:
    mode, winner = MODES[replay.setup.mode], result.winner
    if winner is None:
        return None
    if result.stoppage:  # the last turn decided nothing, and there may have been none
        return largest_lasting_swing([_lead(each, winner) for each in _standings(replay, result)])
    if mode.waves:  # the players win by lasting, and lose with their last life
        return result.turns if winner == DRONES else None
    if mode.ordered:  # the defenders win by lasting, and the attackers where they were held longest
        taken = [0, *_turns_of(replay, Happening.OBJECTIVE, ATTACKERS)]
        longest = max(range(1, len(taken)), key=lambda n: taken[n] - taken[n - 1], default=None)
        return taken[longest] if longest and winner == ATTACKERS else None
    if not result.timed_out and (countdowns := _turns_of(replay, Happening.COUNTDOWN, winner)):
        return countdowns[-1]
    swing = largest_lasting_swing([_lead(each, winner) for each in _standings(replay, result)])
    return swing or (None if result.timed_out else result.turns)


def _standings(replay: Replay, result: Result) -> list[Mapping[int, int]]:
    """Each team's points, or else its strength, at the start and after each turn."""
    if result.scores:
        ends = {frame.turn: frame.after for frame in replay.frames}
        return [_points(scene) for scene in (replay.opening, *ends.values())]
    teams = [each.team for each in result.strength]
    by_turn = zip(*(each.values for each in result.strength), strict=False)
    return [dict(zip(teams, values, strict=True)) for values in by_turn]


def _points(scene: Scene) -> dict[int, int]:
    return {score.team: score.points for score in scene.board.scores} if scene.board else {}


def _lead(standing: Mapping[int, int], team: int) -> int:
    rivals = [value for other, value in standing.items() if other != team]
    return standing.get(team, 0) - max(rivals, default=0)


def _turns_of(replay: Replay, what: Happening, team: int) -> list[int]:
    return [
        frame.turn
        for frame in replay.frames
        for event in frame.after.events
        if isinstance(event, News) and (event.what, event.team) == (what, team)
    ]


def _fiercest_turn(replay: Replay) -> int | None:
    damage: Counter[int] = Counter()
    for frame in replay.frames:
        damage[frame.turn] += sum(e.damage for e in frame.after.events if isinstance(e, Fired))
    return next((turn for turn, total in damage.most_common(1) if total), None)


class _Account:
    """What happened in one turn, the weightiest first."""

    def __init__(self, replay: Replay, turn: int, own_team: int | None) -> None:
        self._frames: list[Frame] = [frame for frame in replay.frames if frame.turn == turn]
        earlier = [frame.after for frame in replay.frames if frame.turn < turn]
        self._before = earlier[-1] if earlier else replay.opening
        self._events = [event for frame in self._frames for event in frame.after.events]
        self._own_team = own_team
        self._winner = replay.result.winner if replay.result else None
        self._is_a_race = not MODES[replay.setup.mode].ordered  # in which every team can score

    def of_the_swing(self) -> list[str]:
        score, events = list(self._score()), [*dict.fromkeys(self._deeds()), *self._losses()]
        return (
            events[: _CLAUSES - len(score)] + score
            or [*self._repairs(), *self._damage()][:_CLAUSES]
        )

    def of_the_fighting(self) -> list[str]:
        total = sum(event.damage for event in self._events if isinstance(event, Fired))
        return [f"{total} damage was done", *self._losses()][:_CLAUSES]

    def _score(self) -> Iterator[str]:
        points = _points(self._frames[-1].after) if self._frames else {}
        if self._is_a_race and self._winner and points and points != _points(self._before):
            lead, own = _lead(points, self._winner), points.get(self._winner, 0)
            state = f"led {own} to {own - lead}" if lead > 0 else f"cut the gap to {-lead}"
            yield f"{self._side(self._winner)} {state if lead else 'drew level'}"

    def _side(self, team: int | None) -> str:
        return "your team" if team == self._own_team else f"team {team}"

    def _deeds(self) -> Iterator[str]:
        """Only those of the weightiest kind, since an objective is taken by capturing its parts."""
        deeds = [event for event in self._events if isinstance(event, News)]
        what = next((what for what in _DEEDS if any(news.what is what for news in deeds)), None)
        for news in sorted(deeds, key=lambda news: news.team != self._winner):
            if news.what is what:
                name = f"a {news.name}" if news.name in list(Kind) else news.name
                yield _DEEDS[news.what].format(side=self._side(news.team), name=name)

    def _losses(self) -> Iterator[str]:
        designs = {f"{unit.team}.{unit.id}": unit.design for unit in self._before.units}
        lost: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
        left: list[int] = []
        for frame in self._frames:
            for event in frame.after.events:
                if isinstance(event, Destroyed) and (design := designs.get(event.unit)):
                    if event.cause is Cause.WITHDREW:
                        left += [_team_of(event.unit)] * (not design.drone)
                        continue
                    ambushed = frame.phase is Phase.MOTION and event.cause is Cause.FIRE
                    how = " to overwatch" if ambushed else _ENDS.get(event.cause, "")
                    lost[_team_of(event.unit), how].append("drone" if design.drone else design.name)
        for (team, how), names in sorted(lost.items(), key=lambda each: -len(each[1])):
            article = "an" if names[0][0] in "AEIOUaeiou" else "a"
            units = f"{article} {names[0]}" if len(names) == 1 else f"{len(names)} units"
            yield f"{self._side(team)} lost {units}{how}"
        yield from (f"{self._side(team)} had to withdraw from the air" for team in sorted({*left}))

    def _repairs(self) -> Iterator[str]:
        repairs = (event for event in self._events if isinstance(event, Resupplied))
        if total := sum(each.repaired for each in repairs if _team_of(each.unit) == self._winner):
            yield f"{self._side(self._winner)} had {total} points repaired"

    def _damage(self) -> Iterator[str]:
        taken: Counter[int] = Counter()
        for event in self._events:
            if isinstance(event, Fired) and event.target and event.damage:
                taken[_team_of(event.target)] += event.damage
        for place, (team, damage) in enumerate(taken.most_common()):
            yield f"{self._side(team)} took {damage}{' damage' * (not place)}"


def _joined(clauses: Sequence[str]) -> str:
    """Two clauses about one team name it once."""
    subjects = [" ".join(clause.split()[:2]) + " " for clause in clauses]
    if len(clauses) == _CLAUSES and subjects[0] == subjects[1]:
        return f"{clauses[0]} and {clauses[1].removeprefix(subjects[1])}"
    return ", and ".join(clauses)


def _team_of(unit: str) -> int:
    """A scene's events call a unit `team.id`."""
    team = unit.partition(".")[0]
    return int(team) if team.isdecimal() else 0
