"""The genetic algorithm: ranks a generation by its whole history, and makes the next."""

from collections.abc import Callable, Sequence
from itertools import count
from random import Random

from msgspec.structs import replace

from brg_engine.types.gauntlet import (
    MAX_ANCESTRY,
    Aim,
    Behavior,
    DroneGenome,
    Entry,
    Gauntlet,
    Move,
    Origin,
    Record,
    Wave,
)

SIZE = 10
STARTERS = 2

Screen = Callable[[Sequence[DroneGenome]], DroneGenome]  # picks the likeliest of some candidates

_BEHAVIORS = 10
_MOST_CHANGES = 4  # in a mutant
_CANDIDATES = 6  # for each newcomer


def fitness(record: Record) -> tuple[float, float]:
    """Kills of the player, then mean survival. Both are by the drone, so difficulties compare."""
    drones = record.drones
    return (record.harm / drones, record.survival / drones) if drones else (-1, 0)


def with_outings(waves: Sequence[Wave], outings: Sequence[Record]) -> tuple[Wave, ...]:
    pairs = zip(waves, outings, strict=True)
    return tuple(replace(wave, record=wave.record + outing) for wave, outing in pairs)


def ranked(waves: Sequence[Wave], outings: Sequence[Record]) -> list[Wave]:
    """The best first, with these outings added to their histories."""
    return sorted(with_outings(waves, outings), key=lambda w: fitness(w.record), reverse=True)


def first_generation(rng: Random) -> Gauntlet:
    """All random. The starters come in slowly and spread out, and are not after anyone."""
    genomes = [random_genome(rng) for _ in range(SIZE)]
    for number in range(STARTERS):
        entry = replace(genomes[number].entry, interval=3, offset=rng.choice((-4, 4)))
        aimless = (replace(b, aim=Aim.AHEAD) for b in genomes[number].behaviors)
        calm = (replace(b, move=Move.STRAIGHT) if b.move is Move.TOWARD else b for b in aimless)
        genomes[number] = DroneGenome(entry, tuple(calm))
    return Gauntlet(1, tuple(Wave(n + 1, Origin.NEW, genome=g) for n, g in enumerate(genomes)))


def next_generation(
    gauntlet: Gauntlet, outings: Sequence[Record], rng: Random, screen: Screen
) -> Gauntlet:
    """The top three, two mutants of the first, one of the second, a crossbreed, and three new."""
    order, serials = ranked(gauntlet.waves, outings), count(gauntlet.generation * SIZE + 1)
    first, second = order[:2]
    other = rng.choice(order[1:])

    def mutant(parent: Wave) -> Wave:
        genome = screen([mutated(_genome(parent), rng) for _ in range(_CANDIDATES)])
        return Wave(next(serials), Origin.MUTANT, (parent.id,), genome=genome)

    cross = DroneGenome(_genome(other).entry, _genome(first).behaviors)
    waves = [
        *(replace(wave, origin=Origin.DOMINANT, parents=(wave.id,)) for wave in order[:3]),
        *(mutant(parent) for parent in (first, first, second)),
        Wave(next(serials), Origin.CROSSBREED, (first.id, other.id), genome=cross),
    ]
    for _ in range(3):
        waves.append(Wave(next(serials), Origin.NEW, genome=screened_at_random(rng, screen)))
    rng.shuffle(waves)
    row = tuple(replace(wave, genome=None) for wave in order)
    ancestry = (*gauntlet.ancestry, row)[-MAX_ANCESTRY:]
    return Gauntlet(gauntlet.generation + 1, tuple(waves), ancestry=ancestry)


def screened_at_random(rng: Random, screen: Screen) -> DroneGenome:
    return screen([random_genome(rng) for _ in range(_CANDIDATES)])


def random_genome(rng: Random) -> DroneGenome:
    return DroneGenome(_entry(rng), tuple(_behavior(rng) for _ in range(_BEHAVIORS)))


def mutated(genome: DroneGenome, rng: Random) -> DroneGenome:
    """A random number of things are drawn again, just as they first were."""
    entry, behaviors = genome.entry, list(genome.behaviors)
    things: list[int | str] = [*range(len(behaviors)), *Entry.__struct_fields__]
    for thing in rng.sample(things, rng.randint(1, _MOST_CHANGES)):
        if isinstance(thing, str):
            entry = replace(entry, **{thing: getattr(_entry(rng), thing)})
        else:
            behaviors[thing] = _behavior(rng)
    return DroneGenome(entry, tuple(behaviors))


def _entry(rng: Random) -> Entry:
    return Entry(rng.randint(0, 100), rng.randint(0, 3), rng.randint(-4, 4))


def _behavior(rng: Random) -> Behavior:
    return Behavior(rng.choice(list(Move)), rng.choice(list(Aim)), rng.choice((1, 1, 1, 2)))


def _genome(wave: Wave) -> DroneGenome:
    assert wave.genome
    return wave.genome
