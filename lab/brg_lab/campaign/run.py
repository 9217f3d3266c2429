"""A run as it is saved. Every rule of the campaign takes one of these and returns the next."""

from enum import StrEnum
from random import Random
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.seeds import derive
from brg_engine.text import is_printable
from brg_engine.types.bounds import Amount, Count, Name, Positive, SeatNumber
from brg_engine.types.gauntlet import Difficulty, DroneGenome, Gauntlet
from brg_engine.types.maps import Map
from brg_engine.types.orders import Orders
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Damage
from brg_engine.types.units import Blueprint, Design

FORMAT = 1
BATTLES = 9
SQUAD = 3
MOST_SEED = 999_999_999


class Knack(StrEnum):
    """What a crew learns at a promotion."""

    ANGLER = "angler"
    DRIVER = "driver"
    DIEHARD = "diehard"
    MECHANIC = "mechanic"
    SCROUNGER = "scrounger"


class Condition(StrEnum):
    READY = "ready"
    WRECKED = "wrecked"  # towed home, so it can be rebuilt
    LOST = "lost"  # left on the field


class Member(Struct, frozen=True):
    """A tank of the squad, with its crew."""

    name: Name
    blueprint: Blueprint
    worth: Amount  # the dearest design that has been paid for
    damage: Damage = Damage()
    condition: Condition = Condition.READY
    experience: Count = 0
    kills: Count = 0
    battles: Count = 0
    knacks: tuple[Knack, ...] = ()

    def __post_init__(self) -> None:
        if not is_printable(self.name + self.blueprint.name):
            raise ValueError("a name is unprintable")

    @property
    def is_ready(self) -> bool:
        return self.condition is Condition.READY


class Route(StrEnum):
    PATROL = "patrol"
    DEPOT = "depot"
    WARBAND = "warband"
    SWARM = "swarm"
    STRONGHOLD = "stronghold"
    FINALE = "finale"


class Feat(StrEnum):
    UNBROKEN = "unbroken"  # lose no tank
    SWIFT = "swift"  # win by turn `target`
    CHAMPION = "champion"  # the member in slot `target` destroys two tanks
    CULL = "cull"  # shoot down `target` drones


class Bonus(Struct, frozen=True):
    feat: Feat
    target: Count
    reward: Count


class Foe(Struct, frozen=True):
    design: Design
    bot: Name


class Offer(Struct, frozen=True):
    """A battle that the player may choose."""

    route: Route
    map: Map
    reward: Count
    foes: tuple[Foe, ...] = ()
    armor: Count = 100  # the foes', in percent of their stock designs'
    waves: Gauntlet | None = None
    bonus: Bonus | None = None


class Engagement(Struct, frozen=True):
    """The battle in play. Its orders are kept, so that it is never rolled again."""

    offer: Count
    edition: Positive  # of the engine's rules
    phases: tuple[tuple[tuple[SeatNumber, Orders], ...], ...] = ()


class Ending(StrEnum):
    WON = "won"
    RETREATED = "retreated"
    LOST = "lost"


class Report(Struct, frozen=True):
    """How one battle went."""

    route: Route
    map: Name
    ending: Ending
    turns: Positive
    taken: Amount  # damage
    earnings: tuple[tuple[str, Count], ...] = ()  # salvage, by what it was for


class Harm(Struct, frozen=True):
    """What one design or persona has done to the squad in this run."""

    damage: Amount = 0
    outings: Amount = 0


class Memory(Struct, frozen=True):
    """What the enemy has learned about this player."""

    designs: dict[Name, Harm] = {}
    personas: dict[Name, Harm] = {}
    wave: DroneGenome | None = None  # the one that hurt most in the last swarm


class World(Struct, frozen=True):
    """Copies of the stock files, so that a run outlives a change to them."""

    rules: Rules
    tanks: Annotated[tuple[Blueprint, ...], Meta(min_length=1)]
    maps: Annotated[tuple[Map, ...], Meta(min_length=3)]
    swarm_map: Map


class Run(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: Annotated[str, Meta(pattern=r"^[0-9a-z-]{0,40}$")] = ""  # tells runs of one seed apart
    seed: Annotated[int, Meta(ge=0, le=MOST_SEED)]
    difficulty: Difficulty
    is_daily: bool = False
    adapts: bool = True
    salvage: Amount
    squad: Annotated[tuple[Member, ...], Meta(min_length=SQUAD, max_length=SQUAD)]
    fallen: tuple[Member, ...] = ()  # those who were replaced
    reports: Annotated[tuple[Report, ...], Meta(max_length=BATTLES)] = ()
    memory: Memory = Memory()
    offers: Annotated[tuple[Offer, ...], Meta(max_length=3)] = ()
    engagement: Engagement | None = None
    world: World

    def __post_init__(self) -> None:
        if self.engagement and self.engagement.offer >= len(self.offers):
            raise ValueError("the battle in play was never offered")

    @property
    def step(self) -> int:
        """The battles that are behind the player."""
        return len(self.reports)

    @property
    def is_over(self) -> bool:
        return self.step == BATTLES or any(r.ending is Ending.LOST for r in self.reports)

    @property
    def is_won(self) -> bool:
        return self.step == BATTLES and self.reports[-1].ending is Ending.WON

    @property
    def victories(self) -> int:
        return sum(report.ending is Ending.WON for report in self.reports)

    @property
    def retreats(self) -> int:
        return sum(report.ending is Ending.RETREATED for report in self.reports)

    @property
    def score(self) -> int:
        """All the salvage that has been earned, and 1000 more for winning."""
        earned = sum(amount for report in self.reports for _, amount in report.earnings)
        return earned + 1000 * self.is_won

    @property
    def offer(self) -> Offer:
        """That of the battle in play."""
        assert self.engagement
        return self.offers[self.engagement.offer]

    @property
    def fielded(self) -> list[int]:
        """The slots whose tanks can fight, in the order in which they take the field."""
        return [slot for slot, member in enumerate(self.squad) if member.is_ready]

    def dice(self, *purpose: int | str) -> Random:
        """The same for the same seed and purpose, whatever else has been drawn."""
        return Random(derive(self.seed, "campaign", *purpose))
