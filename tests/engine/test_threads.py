"""Matches that run in threads of one process share nothing that changes."""

from concurrent.futures import ThreadPoolExecutor

from battlerange import play_match
from brg_engine.rulebook.ground import ground_for
from tests.support.scenario import RULES, field


def test_each_thread_keeps_a_ground_of_its_own():
    ours = ground_for(field(), RULES)
    with ThreadPoolExecutor(1) as thread:
        theirs, again = (thread.submit(ground_for, field(), RULES).result() for _ in range(2))
    assert ground_for(field(), RULES) is ours is not theirs is again


def test_matches_in_threads_come_out_as_they_do_alone():
    def play(seed):
        return play_match("auto", "auto", map=f"random:{seed % 2}", seed=seed)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(play, range(4))) == [play(seed) for seed in range(4)]
