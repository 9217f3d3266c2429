import os

import pytest

from brg_lab.workers import workers
from brg_protocol.errors import LinkError


def die_once(job):
    number, flag = job
    if number == 3 and not flag.exists():
        flag.touch()
        os._exit(1)
    return number


def test_a_pool_is_built_again_when_a_worker_dies_and_not_for_ever(tmp_path):
    with workers(2) as crew:
        assert list(crew.map(die_once, [(n, tmp_path / "died") for n in range(8)])) == [*range(8)]
        assert (tmp_path / "died").exists()
        with pytest.raises(LinkError, match="keep dying"):
            list(crew.map(os._exit, [1]))
