"""Looks for a design that breaks the game: among random legal ones, then by climbing from a tank.

Run it as `python -m benchmarks.designs [RANDOM_DESIGNS [STEPS]]`. A design's score is its mean in
duels with the stock ground designs, on every stock map, with `auto` driving both.
"""

import sys
from random import Random
from statistics import mean

from msgspec.structs import astuple, replace

from benchmarks.balance import GROUND, RULES, SEED, STOCK, on_all_cores, table
from brg_engine.errors import InputError
from brg_engine.rulebook.designs import build, hull_of, loads_for, weapons_for
from brg_engine.seeds import derive
from brg_engine.types.bounds import MAX_HARDPOINTS, MAX_WEAPONS
from brg_engine.types.units import VITALS, Blueprint, HullType, Plating
from brg_lab.contest import contest, stock_maps
from brg_lab.summary import summarize
from brg_maps.catalog import load_blueprint
from brg_maps.outfitting import USUAL_SHARES, filled

BUDGET = 1000
FINALISTS = 8  # the best of a noisy first round are measured again, on other dice
TRIES = 5  # changes to the design at each step of the climb


def scores(blueprint: Blueprint, seed: int, pairs: int) -> list[float]:
    """With `pairs` at 0, each stock design is met on only a third of the maps."""
    design = build(blueprint, RULES, BUDGET)
    found = []
    for index, name in enumerate(GROUND):
        maps = stock_maps() if pairs else stock_maps()[index % 3 :: 3]
        games = contest(RULES, [design], [STOCK[name]], derive(seed, name), pairs or 1, maps=maps)
        found.append(summarize(list(games)).score)
    return found


def finished(blueprint: Blueprint, shares: tuple[int, ...]) -> Blueprint | None:
    """With the rest of the budget spent on armor, if it is legal and armed."""
    try:
        blueprint = filled(blueprint, RULES, BUDGET, shares)
        build(blueprint, RULES, BUDGET)
    except InputError:
        return None
    return blueprint if blueprint.weapons else None


def random_design(rng: Random) -> Blueprint:
    """One in five is an Aero. Half have weapons of one kind, since those do best."""
    while True:
        hull = HullType.AERO if rng.random() < 0.2 else HullType.TANK
        kinds = rng.sample(weapons_for(hull, RULES), rng.choice((1, 1, 2, 3)))
        front = rng.randint(10, 30)
        draft = Blueprint(
            name="Random",
            hull=hull,
            reactor=rng.randint(20, 100),
            battery=rng.choice((0, 0, 10, 20)),
            weapons=tuple(sorted(rng.choices(kinds, k=rng.randint(1, 6)))),
            systems=tuple(name for name in RULES.systems if rng.random() < 0.3),
            hardpoints=tuple(rng.choices(loads_for(hull, RULES), k=rng.choice((0, 0, 1, 1, 2)))),
            armor=Plating(),
        )
        if found := finished(draft, (front, front, 10, 10, 10, front)):
            return found


def mutated(blueprint: Blueprint, rng: Random) -> Blueprint:
    while True:
        draft, shares = blueprint, list(astuple(blueprint.armor))
        for _ in range(rng.choice((1, 1, 2, 3))):
            draft = _changed(draft, shares, rng)
        found = finished(draft, tuple(shares) if any(shares) else USUAL_SHARES)
        if found and found != blueprint:
            return found


def _changed(old: Blueprint, shares: list[int], rng: Random) -> Blueprint:
    def with_one_changed(held: tuple[str, ...], choices: list[str], most: int) -> tuple[str, ...]:
        parts, roll = list(held), rng.random()
        if parts and roll < 0.6:
            parts.pop(rng.randrange(len(parts)))
        if roll > 0.3:
            parts.append(rng.choice(choices + parts))
        return tuple(sorted(parts[:most]))

    match rng.randrange(9):
        case 0 | 1 | 2:
            choices = weapons_for(old.hull, RULES)
            return replace(old, weapons=with_one_changed(old.weapons, choices, MAX_WEAPONS))
        case 3:
            return replace(old, reactor=max(1, old.reactor + rng.randint(-20, 20)))
        case 4:
            return replace(old, battery=max(0, old.battery + rng.randint(-15, 15)))
        case 5:
            return replace(old, systems=tuple({*old.systems} ^ {rng.choice(list(RULES.systems))}))
        case 6:
            loads = with_one_changed(old.hardpoints, loads_for(old.hull, RULES), MAX_HARDPOINTS)
            return replace(old, hardpoints=loads)
        case 7:
            name = rng.choice(VITALS)
            return replace(
                old, **{name: getattr(hull_of(old.hull, RULES), name) + rng.randint(0, 8)}
            )
    factor = rng.choice((0.5, 0.75, 1.3))
    for facing in rng.choice(((3,), (2, 4), (2, 3, 4), (0,))):
        shares[facing] = round(shares[facing] * factor)
    return old


def ranked(designs: list[Blueprint], seed: int, pairs: int) -> list[tuple[float, Blueprint]]:
    results = on_all_cores(scores, [(design, seed, pairs) for design in designs])
    return sorted(zip(map(mean, results), designs, strict=True), key=lambda row: -row[0])


def climb(best: Blueprint, steps: int, rng: Random) -> Blueprint:
    """Each step has new dice, on which the holder is measured again beside its challengers."""
    for step in range(steps):
        field = [best, *(mutated(best, rng) for _ in range(TRIES))]
        score, best = ranked(field, derive(SEED, "climb", step), 1)[0]
        print(f"step {step + 1}: {score:.0%} {describe(best)}", file=sys.stderr)
    return best


def describe(design: Blueprint) -> str:
    parts = [f"{design.weapons.count(name)} {name}" for name in dict.fromkeys(design.weapons)]
    armor = "/".join(map(str, astuple(design.armor)))
    extras = [*sorted(design.systems), *design.hardpoints]
    return f"{design.hull}: {', '.join(parts + extras)}, reactor {design.reactor}, armor {armor}"


def main(count: int = 200, steps: int = 12) -> None:
    rng = Random(SEED)
    first = ranked([random_design(rng) for _ in range(count)], derive(SEED, "first"), 0)
    final = ranked([design for _, design in first[:FINALISTS]], derive(SEED, "final"), 2)
    print(f"Of {count} random designs, {sum(score > 0.7 for score, _ in first)} passed 70% in the")
    print(f"first round. Their mean is {mean(score for score, _ in first):.0%}.\n")
    for score, design in final:
        print(f"{score:.0%} {describe(design)}", file=sys.stderr)

    miniguns = finished(
        replace(load_blueprint("stalker"), weapons=("minigun",) * 6, systems=()), USUAL_SHARES
    )
    assert miniguns
    rows = {
        "Six miniguns": miniguns,
        "Best random": final[0][1],
        "Climbed": climb(next(d for _, d in final + first if d.hull is HullType.TANK), steps, rng),
    }
    results = on_all_cores(scores, [(design, derive(SEED, "last"), 5) for design in rows.values()])
    table(
        ["", *GROUND, "Mean"],
        ([name, *result, mean(result)] for name, result in zip(rows, results, strict=True)),
    )
    for name, design in rows.items():
        print(f"{name}: {describe(design)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
