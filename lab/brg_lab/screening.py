"""Tries the Gauntlet's newcomers against a stand-in, so that players meet only the likeliest."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from brg_auto.auto import Auto
from brg_auto.hive.bot import Hive
from brg_auto.hive.breeding import Screen, fitness
from brg_engine.rulebook.drones import gauntlet_setup
from brg_engine.types.gauntlet import Difficulty, DroneGenome, Gauntlet, Origin, Wave
from brg_engine.types.setup import Setup
from brg_lab.game import play


def screen_for(setup: Setup, rng: Random) -> Screen:
    """The stand-in is Auto, on that match's map and in its first player's design."""
    stand_in = replace(setup.seats[0], designs=setup.seats[0].designs[:1])

    def screen(candidates: Sequence[DroneGenome]) -> DroneGenome:
        seed = rng.getrandbits(64)

        def trial(genome: DroneGenome) -> tuple[float, float]:
            alone = Gauntlet(1, (Wave(1, Origin.NEW, genome=genome),))
            trying = gauntlet_setup(setup.rules, setup.map, [stand_in], alone, Difficulty.NORMAL)
            return fitness(play(trying, seed, [Auto, Hive]).result.waves[0])

        return max(candidates, key=trial)

    return screen
