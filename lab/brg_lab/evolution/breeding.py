"""One generation of pymoo's NSGA-II. It is set up anew each time, so a run can stop anywhere."""

from collections.abc import Callable, Sequence

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM

from brg_lab.evolution.checkpoint import Genes, Member

Judge = Callable[[list[Genes]], list[Member]]

_ETA = 20  # the distribution index of both operators


def next_generation(parents: Sequence[Member], judge: Judge, seed: int) -> list[Member]:
    """The best of the parents and as many children."""
    size = len(parents[0].genes)
    algorithm = NSGA2(
        pop_size=len(parents),
        sampling=Population.new(X=np.array([parent.genes for parent in parents])),
        crossover=SBX(eta=_ETA, prob=0.9),
        mutation=PM(eta=_ETA, prob_var=max(0.05, 1 / size)),
        eliminate_duplicates=False,
    )
    problem = Problem(n_var=size, n_obj=2, xl=0.0, xu=1.0)
    algorithm.setup(problem, seed=seed, termination=NoTermination())
    algorithm.tell(_scored(algorithm.ask(), parents))
    children = algorithm.ask()
    genes = [tuple(row) for row in children.get("X").round(4).tolist()]
    algorithm.tell(_scored(children, judge(genes)))
    return [individual.get("member") for individual in algorithm.pop]


def _scored(population: Population, members: Sequence[Member]) -> Population:
    for individual, member in zip(population, members, strict=True):
        individual.set("F", -np.array(member.score))  # pymoo minimizes
        individual.set("member", member)
    return population
