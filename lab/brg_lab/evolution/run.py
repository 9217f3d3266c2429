"""A run, one step at a time: the bootstrap of an opponent, and then the generations."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from brg_engine.seeds import derive
from brg_engine.types.scenario import Scenario
from brg_lab.entrants import Entrant, entrant
from brg_lab.evolution import fitness
from brg_lab.evolution.breeding import next_generation
from brg_lab.evolution.checkpoint import Checkpoint, Generation, Genes, Member, Plan
from brg_lab.evolution.fitness import Bout, champions, front_of, hypervolume
from brg_lab.evolution.species import FieldsSpecies, Species, TunedSpecies
from brg_lab.evolution.starts import training_starts
from brg_lab.series import Series, setup_of, two_sides
from brg_lab.workers import Workers

ROUNDS = 5  # of the bootstrap
_CANDIDATES = 30  # random genomes, of which the hardest is the first opponent
_INDUCT_EVERY = 5  # generations between additions to the hall of fame
_STARTS_SEED = 2018  # every run has the same starts and dice, so that their scores compare
_MAPS = 5  # generated ones, for tuning


def species_of(plan: Plan) -> Species:
    return TunedSpecies(plan.tune) if plan.tune else FieldsSpecies(plan.rules, plan.designs)


class Run:
    """The checkpoint is whole between steps. `tick` hears of each bot that is judged."""

    def __init__(
        self, checkpoint: Checkpoint, workers: Workers, tick: Callable[[], None] = lambda: None
    ) -> None:
        self.state = checkpoint
        self.plan = plan = checkpoint.plan
        self.species = species_of(plan)
        self._workers = workers
        self._tick = tick
        named = plan.opponent or plan.tune
        self._named = entrant(named, remote=workers.remote) if named else None
        # At a population of 50 these are the paper's: 20 members for 30 generations.
        self._round_size = max(4, min(20, plan.population * 2 // 5))
        self._round_length = min(30, plan.population * 3 // 5)
        self._candidates = min(_CANDIDATES, self._round_length)
        if plan.tune:  # a bot that reads maps is tuned on maps
            sides = two_sides(("auto", "auto"), plan.units)
            series = Series(Scenario(plan.rules, None, sides, pool=plan.designs), _STARTS_SEED, 0)
            self._starts = [setup_of(series, 2 * number) for number in range(_MAPS)]
        else:
            roster = [plan.designs[n % len(plan.designs)] for n in range(plan.units)]
            self._starts = training_starts(plan.rules, roster, _STARTS_SEED)

    @property
    def is_bootstrapping(self) -> bool:
        return not (self._named or self.state.hall)

    def progress(self, generations: int) -> tuple[int, int]:
        """About how many bots have been judged, and how many will have been at the end."""
        state, size, count = self.state, self._round_size, self.plan.population
        first, each = self._candidates * size, self._round_length * size
        before = 0 if self._named else first + ROUNDS * (each + count)
        done = before + len(state.history) * count
        if self.is_bootstrapping:
            done = first + each * (len(state.rivals) - 1) + state.age * size if state.rivals else 0
        return done, before + generations * count

    def step(self) -> None:
        state = self.state
        if not self.is_bootstrapping:
            self._main_generation()
        elif not state.rivals:
            candidates = self._founders(self._candidates, "candidates")
            state.rivals.append(self._hardest(candidates, self._round_size))
        elif len(state.rivals) <= ROUNDS:
            self._bootstrap_generation()
        else:
            state.hall.append(self._hardest(state.rivals[1:], self.plan.population))

    def bouts(self) -> list[Bout]:
        """Against the opponent or, in coevolution, against an even spread of the hall of fame."""
        hall = [self._entrant(genes) for genes in self.state.hall]
        return self._bouts([self._named, *hall] if self._named else hall)

    def judge(self, bouts: Sequence[Bout], population: list[Genes]) -> list[Member]:
        jobs, members = [(self._entrant(genes), bouts) for genes in population], []
        for genes, score in zip(population, self._workers.map(fitness.judge, jobs), strict=True):
            members.append(Member(genes, score))
            self._tick()
        return members

    def _bootstrap_generation(self) -> None:
        state = self.state
        bouts = self._bouts([self._entrant(state.rivals[-1])])
        self._breed(bouts, self._round_size, len(state.rivals))
        if state.age >= self._round_length:
            state.rivals.append(champions(state.members)["balanced"].genes)
            state.members, state.age = [], 0

    def _main_generation(self) -> None:
        state = self.state
        if self.plan.coevolve and state.age and state.age % _INDUCT_EVERY == 0:
            state.hall.append(max(state.members, key=lambda member: sum(member.score)).genes)
            state.members = self.judge(self.bouts(), [member.genes for member in state.members])
        self._breed(self.bouts(), self.plan.population, 0)
        front = tuple(member.score for member in front_of(state.members))
        state.history.append(Generation(hypervolume(state.members), front))

    def _breed(self, bouts: Sequence[Bout], count: int, round_number: int) -> None:
        state, judge = self.state, partial(self.judge, bouts)
        if state.members:
            seed = self._seed("breed", round_number, state.age)
            state.members = next_generation(state.members, judge, seed)
        else:
            state.members = judge(self._founders(count, "founders", round_number))
        state.age += 1

    def _hardest(self, opponents: list[Genes], probes: int) -> Genes:
        """The one that random genomes do worst against."""
        random = self._founders(probes, "probes", len(self.state.rivals))
        return min(
            opponents,
            key=lambda genes: hypervolume(self.judge(self._bouts([self._entrant(genes)]), random)),
        )

    def _bouts(self, opponents: list[Entrant]) -> list[Bout]:
        last, starts = len(opponents) - 1, self._starts
        return [
            Bout(setup, derive(_STARTS_SEED, n), opponents[round(n * last / (len(starts) - 1))])
            for n, setup in enumerate(starts)
        ]

    def _founders(self, count: int, *key: int | str) -> list[Genes]:
        return self.species.founders(count, Random(self._seed(*key)))

    def _entrant(self, genes: Genes) -> Entrant:
        return Entrant("evolved", self.species.bot(genes, "evolved"))

    def _seed(self, *key: int | str) -> int:
        return derive(int(self.plan.seed), "evolve", *key)
