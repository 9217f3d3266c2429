"""What a mode adds to a view: the places that matter, and the score."""

from enum import StrEnum

from msgspec import Struct

from brg_engine.types.bounds import Amount, Count, Id, Length, Name, Place, Team
from brg_engine.types.features import Kind

ATTACKERS, DEFENDERS = 1, 2  # the teams, where objectives are taken in order


class Site(Struct, frozen=True, omit_defaults=True):
    """A feature as it stands. Who holds it is public, and the rest is the team's own knowledge."""

    kind: Kind
    at: Place
    radius: Length = 0
    name: Name = ""  # for a Gauntlet crate, its kit
    team: Team | None = None  # who holds it; for a statue, who is hauling it
    locked: bool = False  # it cannot be taken now; for a gate, it is shut
    to: Place | None = None  # a gate's other end, or where a ferry drops off
    progress: Count = 0  # turns that this team has spent taking it
    age: Count = 0  # turns since this team saw a statue
    rally: Place | None = None  # where a spawn point sends this team's new units
    crew: Count = 0  # that a fueled rocket still needs, or that this team's carrier has aboard
    countdown: Count = 0  # turns until a rocket leaves
    carrier: Id | None = None  # the unit that works this team's ferry


class Task(StrEnum):
    """What a marker asks of the attackers, by what lies under it."""

    CLEAR = "clear"
    CAPTURE = "capture"
    DESTROY = "destroy"
    PICK_UP = "pick-up"
    DROP_OFF = "drop-off"


class Goal(Struct, frozen=True):
    """A marker of the current objective."""

    at: Place
    task: Task
    done: bool


class Score(Struct, frozen=True):
    team: Team
    points: Amount


class Absent(Struct, frozen=True):
    """One of the team's units that is off the field."""

    unit: Id
    returns_in: Count  # 0 for one that is aboard a carrier or a rocket


class Board(Struct, frozen=True, omit_defaults=True):
    turns_left: Count
    sites: tuple[Site, ...] = ()
    scores: tuple[Score, ...] = ()
    target: Amount = 0  # the points that win or, for a rocket, that fuel it
    objective: Count = 0  # the map's current one, from 1
    goals: tuple[Goal, ...] = ()
    absent: tuple[Absent, ...] = ()
    pings: tuple[Place, ...] = ()  # the team's, of the last few turns
    lives: Count = 0  # the Gauntlet's players' spare ones
    wave: Count = 0  # the latest to enter
