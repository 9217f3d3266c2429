import os

import pytest

from brg_lab.workers import pool_size, workers
from brg_protocol.errors import LinkError


def die_once(job):
    number, flag = job
    if number == 3 and not flag.exists():
        flag.touch()
        os._exit(1)
    return number


@pytest.mark.parametrize(
    ("jobs", "platform", "size"), [(8, "win32", 8), (100, "win32", 61), (100, "linux", 100)]
)
def test_a_pool_is_no_larger_than_the_platform_allows(jobs, platform, size):
    assert pool_size(jobs, platform) == size


def test_a_pool_is_built_again_when_a_worker_dies_and_not_for_ever(tmp_path):
    with workers(2) as crew:
        assert list(crew.map(die_once, [(n, tmp_path / "died") for n in range(8)])) == [*range(8)]
        assert (tmp_path / "died").exists()
        with pytest.raises(LinkError, match="keep dying"):
            list(crew.map(os._exit, [1]))
