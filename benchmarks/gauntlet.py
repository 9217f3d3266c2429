"""Whether the Gauntlet adapts, against three scripted styles of play.

Run it as `python -m benchmarks.gauntlet [SEEDS]`. The player is a Lancer on the stock map at normal
difficulty, with lives enough to meet every wave. Deadliness is the lives that a generation takes.
"""

import sys
from random import Random
from statistics import mean, stdev

from msgspec.structs import replace

from benchmarks.balance import RULES, SEED, STOCK, on_all_cores, table
from brg_auto.auto import Auto
from brg_auto.hive.bot import Hive
from brg_auto.hive.breeding import (
    SIZE,
    first_generation,
    next_generation,
    random_genome,
    screened_at_random,
)
from brg_auto.skills.targeting import nearest_first
from brg_engine.geometry import center_of
from brg_engine.rulebook.drones import gauntlet_setup
from brg_engine.seeds import derive
from brg_engine.types.gauntlet import Difficulty, Gauntlet, Origin, Wave
from brg_engine.types.orders import Order
from brg_engine.types.setup import Seat
from brg_lab.game import play
from brg_lab.screening import screen_for
from brg_maps.catalog import load_map

ENDLESS = replace(RULES, gauntlet=replace(RULES.gauntlet, lives=100))
MAP = load_map("gauntlet")
GENERATIONS = 5


class Scripted(Auto):
    """Drives between its posts, facing the nearest drone, and fires as Auto does."""

    posts: tuple[tuple[int, int], ...] = ()

    def plan_motion(self, unit, view):
        live = nearest_first(unit, [contact for contact in view.contacts if not contact.age])
        post = center_of(self.posts[view.turn // 5 % len(self.posts)])
        return Order(unit.id, self.legs_to(unit, post, live[0].at if live else self.middle))


class Camper(Scripted):
    posts = ((1, 16),)


class Strafer(Scripted):
    posts = ((24, 5), (24, 17))


STYLES = {"Hunter": Auto, "Camper": Camper, "Strafer": Strafer}


def setup_with(gauntlet: Gauntlet):
    seat = Seat("Player", 1, (STOCK["Lancer"],))
    return gauntlet_setup(ENDLESS, MAP, [seat], gauntlet, Difficulty.NORMAL)


def trial(style: str, other: str, seed: int) -> dict[str, float]:
    rng = Random(seed)
    gauntlet = first_generation(rng)
    screen = screen_for(setup_with(gauntlet), rng)

    def fight(waves: Gauntlet, against: str):
        return play(setup_with(waves), rng.getrandbits(64), [STYLES[against], Hive]).result

    def lives(result) -> int:
        return sum(wave.kills for wave in result.waves)

    def fresh(make, against: str) -> int:
        waves = tuple(Wave(n + 1, Origin.NEW, genome=make()) for n in range(SIZE))
        return lives(fight(Gauntlet(1, waves), against))

    taken = []
    for against in [style] * GENERATIONS + [other] * GENERATIONS:
        result = fight(gauntlet, against)
        taken.append(lives(result))
        gauntlet = next_generation(gauntlet, result.waves, rng, screen)
    return {
        "random": fresh(lambda: random_genome(rng), style),
        "screened": fresh(lambda: screened_at_random(rng, screen), style),
        "fifth": taken[GENERATIONS - 1],
        "changed": taken[GENERATIONS],
        "recovered": taken[-1],
    }


def main(seeds: int) -> None:
    names, rows = list(STYLES), []
    for style, other in zip(names, [*names[1:], names[0]], strict=True):
        jobs = [(style, other, derive(SEED, style, n)) for n in range(seeds)]
        runs = on_all_cores(trial, jobs)
        cells = {
            key: f"{mean(values):.1f} ± {1.96 * stdev(values) / seeds**0.5:.1f}"
            for key in runs[0]
            for values in [[run[key] for run in runs]]
        }
        first, later = list(cells.values())[:3], list(cells.values())[3:]
        rows.append([style, *first, other, *later])
    heading = [
        "Style",
        "Random",
        "Screened",
        "Generation 5",
        "Then",
        "Generation 6",
        "Generation 10",
    ]
    table(heading, rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
