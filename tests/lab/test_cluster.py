from importlib.metadata import version

import pytest
from distributed import LocalCluster

from brg_lab.workers import workers
from brg_protocol.errors import LinkError


def test_a_scheduler_of_another_version_is_refused_with_both_versions():
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp://", **quiet) as cluster:
        cluster.scheduler.handlers["versions"] = lambda: {"packages": {"distributed": "2024.8.0"}}
        both = f"has Dask 2024.8.0, and this machine has {version('distributed')}"
        with pytest.raises(LinkError, match=both), workers(None, cluster.scheduler_address):
            pass
