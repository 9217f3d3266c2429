"""Each bot's tunable numbers, which a bot file can set."""

from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from brg_auto.fields.forces import gene_count
from brg_engine.types.bounds import Count, Percent

MAX_TYPES = 10

Weight = Annotated[float, Meta(ge=0, le=100)]


class AutoTuning(Struct, frozen=True):
    """Auto's, and the pilot's."""

    side_angle: Percent = 60  # degrees off the nose at which a side facing is shown to the enemy
    low_armor: Count = 15  # all three front facings below this make a unit unfit
    effective_chance: Count = 30  # the least hit chance at which it prefers the team target
    elbow_room: Count = 2  # ranges from an enemy within which it backs up before it circles
    jump_window: Count = 2  # an unused jump pack is free in this many turns before resupply
    arrival: Count = 3  # ranges from a patrol point that count as being there
    field_margin: Count = 2  # ranges to stay inside the closing field
    long_range: Count = 25  # the battle range from which a unit goes after Aeros
    stall_margin: Count = 4  # ranges a turn that the pilot keeps above a stall
    air_caution: Weight = 0.5  # the damage that the pilot gives up to avoid a point of damage
    air_haste: Weight = 0.3  # and for each range of speed, against guns that it cannot see


class PersonaTuning(Struct, frozen=True):
    """A persona. Skill is only its confidence: it never changes the odds."""

    bravery: Percent = 50
    close_skill: Percent = 50
    heavy_skill: Percent = 50
    light_skill: Percent = 50
    wastefulness: Percent = 50


class VeteranTuning(Struct, frozen=True):
    """Veteran's. Worth is counted in points of damage to fresh armor."""

    caution: Weight = 0.9  # the damage that it will forgo to be spared one point
    foresight: Weight = 0.1  # the weight of next turn's danger, beside this turn's
    breach_fear: Weight = 4  # how much more a point counts when it gets through its own armor
    breach_greed: Weight = 3  # and through an enemy's
    stray_share: Weight = 0.3  # the chance that an enemy with a likelier target picks this unit
    pull: Weight = 0.8  # worth lost for each range outside its battle range
    crowding: Weight = 0.3  # and for each inside it
    search_pull: Weight = 1  # the same with no enemy in sight
    cohesion: Weight = 1  # and for each range that it is ahead of its neighbors
    leash: Weight = 5  # ranges by which it may lead them
    jump_cost: Weight = 12  # what a jump must gain, unless resupply is near
    dodge: Weight = 1.2  # the worth of each range moved, against guns that it cannot see
    lead: Weight = 0.8  # the share of its mobility that an enemy is expected to use
    side_angle: Weight = 55  # degrees off the nose for showing a side facing
    least_chance: Weight = 20  # for a round that it may miss before resupply
    duty: Weight = 4  # worth lost for each range from a post that a commander has given it
    distraction: Weight = 0.3  # the share of `pull` and `crowding` that counts at a post
    boldness: Weight = 0.06  # caution and cohesion lost for each turn without a hit

    def for_tactics(self) -> Self:
        """For rules with tactics, whose battles are short and whose enemies often stand."""
        return replace(
            self,
            breach_greed=self.breach_greed * 0.7,
            pull=self.pull * 1.8,
            cohesion=self.cohesion * 0.7,
            jump_cost=self.jump_cost * 0.6,
            lead=self.lead * 0.75,
            least_chance=self.least_chance * 0.7,
        )


class TacticTuning(Struct, frozen=True):
    """Veteran's numbers for rules that have tactics or supply drops."""

    memory: Weight = 0.7  # the weight left to an enemy's past choice, each time it makes another
    suspicion: Weight = 0.8  # the hunch that an enemy whose prey has just moved will watch
    hunch: Weight = 0.6  # the weight of what its design suggests, beside one choice that was seen
    unlike: Weight = 0.2  # and of one that it made when its prey had done otherwise
    hearsay: Weight = 0.15  # and of one that any enemy made
    least_likely: Weight = 0.1  # the chance below which an enemy's choice is not planned for
    watch_faith: Weight = 0.6  # the share of overwatch's expected damage that it counts on
    readiness: Weight = 1  # what a tactic must gain if it spoils a shot at an unseen enemy
    supplies: Weight = 8  # the worth of a drop, for each unit that needs all of its repair


class CommanderTuning(VeteranTuning, frozen=True):
    """Commander's, beside those that its units fight by."""

    reach: Weight = 7  # turns of travel over which a priority halves
    group: Weight = 1  # the units that an objective wants when no enemy is near it
    odds: Weight = 1.5  # and more for each enemy that is
    surplus: Weight = 0.3  # what a priority is multiplied by for each unit past those
    guard: Weight = 0.05  # the priority of a place that is held and quiet
    alarm: Weight = 9  # ranges within which an enemy threatens a place
    wariness: Weight = 1  # what an unheld place's priority is multiplied by for each enemy there
    loyalty: Weight = 1.1  # and, for a unit, if it was sent there last turn
    detour: Weight = 3  # turns of travel that a crate is worth
    crates: Weight = 0.9  # a crate's priority
    opening: Weight = 3  # what the first call to a ping, or an unguarded place, is multiplied by
    anchor: Weight = 3  # what `duty` is multiplied by for the first unit of a group
    support: Weight = 1.5  # and for the others
    wander: Weight = 0.25  # the chance that an idle group takes a random neighbor


class UnitType(Struct, frozen=True):
    """A kind of unit that Fields tells apart. Any design counts as the type that it is nearest."""

    battle_range: Count
    mobility: Weight


class Genome(Struct, frozen=True):
    """Fields'. `fields/forces.py` lays the genes out."""

    types: Annotated[tuple[UnitType, ...], Meta(min_length=1, max_length=MAX_TYPES)]
    genes: tuple[Annotated[float, Meta(ge=0, le=1)], ...]

    def __post_init__(self) -> None:
        types, wanted = len(self.types), gene_count(len(self.types))
        if len(self.genes) != wanted:
            raise ValueError(f"{types} types take {wanted} genes, not {len(self.genes)}")
