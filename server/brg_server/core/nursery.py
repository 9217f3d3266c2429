"""What the core knows of the gene pool: the generation to play, and whether another is coming."""

from random import Random

from brg_auto.hive.breeding import first_generation
from brg_engine.seeds import derive
from brg_engine.types.gauntlet import Gauntlet


class Nursery:
    def __init__(self) -> None:
        self.gauntlet: Gauntlet | None = None
        self.breeding: set[str] = set()  # the finished matches that the pool has yet to take in

    def generation(self, seed: int) -> Gauntlet:
        if self.gauntlet is None:
            self.gauntlet = first_generation(Random(derive(seed, "waves")))
        return self.gauntlet
