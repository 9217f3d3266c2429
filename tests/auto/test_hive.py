from collections import Counter
from random import Random

from msgspec.structs import replace

from brg_auto.hive.breeding import (
    first_generation,
    mutated,
    next_generation,
    random_genome,
    ranked,
)
from brg_engine.types.gauntlet import Aim, Move, Origin, Record

FIRST = first_generation(Random(1))
OUTINGS = [Record(drones=3, harm=100 * (n * 7 % 10)) for n in range(10)]  # waves 8, 5, 2 are best


def bred(gauntlet=FIRST, outings=OUTINGS, screen=lambda candidates: candidates[0]):
    return next_generation(gauntlet, outings, Random(2), screen)


def differences(one, other):
    entry = (getattr(one.entry, f) != getattr(other.entry, f) for f in one.entry.__struct_fields__)
    return sum(entry) + sum(a != b for a, b in zip(one.behaviors, other.behaviors, strict=True))


def test_the_make_up_of_a_generation():
    old, second = {wave.id: wave.genome for wave in FIRST.waves}, bred()
    kinds = {origin: [w for w in second.waves if w.origin is origin] for origin in Origin}
    assert {w.id: w.genome for w in kinds[Origin.DOMINANT]} == {n: old[n] for n in (8, 5, 2)}
    assert Counter(wave.parents for wave in kinds[Origin.MUTANT]) == {(8,): 2, (5,): 1}
    assert all(differences(w.genome, old[w.parents[0]]) <= 4 for w in kinds[Origin.MUTANT])
    (cross,) = kinds[Origin.CROSSBREED]
    assert cross.genome.behaviors == old[8].behaviors
    assert cross.genome.entry == old[cross.parents[1]].entry
    assert [wave.parents for wave in kinds[Origin.NEW]] == [()] * 3
    assert len({wave.id for wave in second.waves} - old.keys()) == 7
    assert [wave.id for wave in second.ancestry[0][:3]] == [8, 5, 2]


def test_the_first_generation_is_new_and_opens_with_two_gentle_waves():
    assert [wave.origin for wave in FIRST.waves] == [Origin.NEW] * 10
    for wave in FIRST.waves[:2]:
        assert wave.genome.entry.interval == 3
        assert not [
            b for b in wave.genome.behaviors if Move.TOWARD is b.move or Aim.PLAYER is b.aim
        ]


def test_kills_rank_before_survival_and_a_history_before_luck():
    def best(*histories):
        waves = [
            replace(w, record=old) for w, (old, _) in zip(FIRST.waves, histories, strict=False)
        ]
        return ranked(waves, [new for _, new in histories])[0].id

    none = Record()
    assert best((none, Record(3, 0, 27)), (none, Record(3, 1, 3))) == 2
    assert best((none, Record(3, 5, 3)), (none, Record(3, 5, 9))) == 2
    assert best((none, Record(3, 900)), (Record(12, 4800), Record(3, 300))) == 2
    assert best((none, none), (none, Record(3))) == 2  # the first never came


def test_new_waves_and_mutants_are_what_screening_picks():
    chosen = random_genome(Random(9))
    waves = bred(screen=lambda candidates: chosen if len(set(candidates)) > 1 else None).waves
    assert Counter(w.origin for w in waves if w.genome == chosen) == {"new": 3, "mutant": 3}


def test_mutation_reaches_the_entry_and_the_behaviors():
    parent, rng = FIRST.waves[5].genome, Random(3)
    children = [mutated(parent, rng) for _ in range(50)]
    assert any(child.entry != parent.entry for child in children)
    assert any(child.behaviors != parent.behaviors for child in children)
