import pytest
from msgspec.structs import replace

from brg_auto.tuning import VeteranTuning
from brg_engine.geometry import distance
from brg_lab.evolution import checkpoint, starts
from brg_lab.evolution.breeding import next_generation
from brg_lab.evolution.checkpoint import Checkpoint, Member, Plan
from brg_lab.evolution.fitness import champions, front_of, hypervolume
from brg_lab.evolution.run import ROUNDS, Run
from brg_lab.evolution.species import TunedSpecies
from brg_lab.evolution.starts import trainers, training_starts
from brg_lab.workers import Workers
from brg_maps.catalog import load_rules
from tests.support.effort import usually

RULES = load_rules()
PLAN = Plan("7", 4, 1, trainers(RULES), RULES)


@pytest.fixture(autouse=True)
def short_games(monkeypatch):
    monkeypatch.setattr(starts, "TURNS", usually(5, starts.TURNS))


def members(*scores):
    return [Member((0.5,), score) for score in scores]


def test_the_front_its_area_and_its_champions():
    everyone = members((0.2, 1.0), (1.0, 0.2), (0.5, 0.5), (0.6, 0.7), (0.9, 0.3), (0.2, 0.9))
    assert [m.score for m in front_of(everyone)] == [(1, 0.2), (0.9, 0.3), (0.6, 0.7), (0.2, 1)]
    assert hypervolume(everyone) == pytest.approx(0.2 + 0.09 + 0.24 + 0.06)
    assert [m.score for m in champions(everyone).values()] == [(1, 0.2), (0.6, 0.7), (0.2, 1)]


def test_breeding_climbs_a_known_problem_and_depends_only_on_its_seed():
    def judge(population):
        return [Member(g, (g[0] * min(g[1:]), (1 - g[0]) * min(g[1:]))) for g in population]

    first = population = judge([(n / 20, 0.1 + n % 3 / 10, 0.4 - n % 4 / 10) for n in range(20)])
    assert next_generation(first, judge, 1) == next_generation(first, judge, 1)
    assert next_generation(first, judge, 1) != next_generation(first, judge, 2)
    for seed in range(25):
        population = next_generation(population, judge, seed)
    assert len(population) == 20
    assert hypervolume(population) > 3 * hypervolume(first)


def test_the_five_starts():
    clumps, surrounded, surrounding, close, swapped = (
        [[unit.at for unit in seat.placements] for seat in setup.seats]
        for setup in training_starts(RULES, trainers(RULES) * 3, 1)
    )

    def width(cells):
        return max(distance(a, b) for a in cells for b in cells)

    def gap(sides):
        return min(distance(a, b) for a in sides[0] for b in sides[1])

    assert swapped == close[::-1]
    assert gap(close) < 10 < gap(clumps)
    assert width(surrounded[0]) < 10 < width(surrounded[1])
    assert width(surrounding[1]) < 10 < width(surrounding[0])


def test_a_run_bootstraps_its_opponent_and_can_be_reloaded_after_any_step(tmp_path):
    straight = Run(Checkpoint(1, PLAN), Workers())
    checkpoint.save(tmp_path, straight.state)
    while len(straight.state.history) < 2:
        straight.step()
        stopping = Run(checkpoint.load(tmp_path), Workers())
        stopping.step()
        checkpoint.save(tmp_path, stopping.state)
    assert checkpoint.load(tmp_path) == straight.state
    assert len(straight.state.rivals) == 1 + ROUNDS
    assert straight.state.hall[0] in straight.state.rivals[1:]


def test_coevolution_meets_its_own_champions():
    run = Run(Checkpoint(1, replace(PLAN, opponent="auto", coevolve=True)), Workers())
    for _ in range(6):
        run.step()
    opponents = [bout.opponent for bout in run.bouts()]
    assert opponents[0].name == "auto"
    assert opponents[-1].file.tuning.genes == run.state.hall[0]


def test_tuning_begins_from_the_bot_as_it_is_and_keeps_its_bounds():
    veteran = TunedSpecies("hard")
    assert veteran.bot((0.5,) * veteran.size, "x").tuning == VeteranTuning()
    most = veteran.bot((1.0,) * veteran.size, "x").tuning
    assert (most.breach_fear, most.side_angle) == (3 * VeteranTuning().breach_fear, 100)
