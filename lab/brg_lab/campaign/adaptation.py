"""The enemy drifts toward what has hurt this player: designs, personas and waves of drones."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random

from brg_auto.hive.breeding import fitness, mutated, random_genome
from brg_engine.types.gauntlet import Gauntlet, Origin, Wave
from brg_engine.types.views import Fate, Result
from brg_lab.campaign.run import Harm, Memory, Offer

PERSONA = "persona:"
WAVES = 4

_MOST_ALIKE = 2  # in one battle, or a run would come to be the same fight over and over
_KEENNESS = 5  # a design that hurts twice as much as another is drawn 2**this times as often


def remembered(memory: Memory, offer: Offer, result: Result, foes: Sequence[Fate]) -> Memory:
    """`foes` are the fates of the offer's own, in order."""
    if offer.waves:
        outings = zip(offer.waves.waves, result.waves, strict=True)
        wave, record = max(outings, key=lambda outing: fitness(outing[1]))
        return Memory(memory.designs, memory.personas, wave.genome if record.harm else memory.wave)
    pairs = list(zip(offer.foes, foes, strict=True))
    return Memory(
        _added(memory.designs, ((foe.design.name, fate.dealt) for foe, fate in pairs)),
        _added(memory.personas, ((f.bot, fate.dealt) for f, fate in pairs if PERSONA in f.bot)),
        memory.wave,
    )


def drawn(names: Sequence[str], harms: Mapping[str, Harm], count: int, dice: Random) -> list[str]:
    """At random, but mostly those that have done the most damage for each outing."""
    chosen: list[str] = []
    for _ in range(count):
        free = [name for name in names if chosen.count(name) < _MOST_ALIKE] or names
        chosen += dice.choices(free, [_menace(name, harms) ** _KEENNESS for name in free])
    return chosen


def favorite(harms: Mapping[str, Harm]) -> str | None:
    """The one that is now drawn most often, if any stands out."""
    best = max(harms, key=lambda name: _menace(name, harms), default=None)
    return best if best and _menace(best, harms) > 1 else None


def swarm(memory: Memory, dice: Random) -> Gauntlet:
    """The wave that hurt most comes again, after two mutants of it. The rest are new."""
    waves = [Wave(n + 1, Origin.NEW, genome=random_genome(dice)) for n in range(WAVES)]
    if best := memory.wave:
        waves[-3:] = (
            *(Wave(n, Origin.MUTANT, genome=mutated(best, dice)) for n in (WAVES - 2, WAVES - 1)),
            Wave(WAVES, Origin.DOMINANT, genome=best),
        )
    return Gauntlet(1 + bool(best), tuple(waves))


def _added(harms: Mapping[str, Harm], outings: Iterable[tuple[str, int]]) -> dict[str, Harm]:
    sums = dict(harms)
    for name, damage in outings:
        old = sums.get(name, Harm())
        sums[name] = Harm(old.damage + damage, old.outings + 1)
    return sums


def _menace(name: str, harms: Mapping[str, Harm]) -> float:
    """Its damage for each outing, over everyone's.

    Each starts with one average outing to its name, so that one lucky battle does not settle it.
    """
    damage = sum(harm.damage for harm in harms.values())
    if not damage:
        return 1
    usual, own = damage / sum(harm.outings for harm in harms.values()), harms.get(name, Harm())
    return (own.damage / usual + 1) / (own.outings + 1)
