import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.brokers import HAS_MOSQUITTO, Embedded, Mosquitto
from tests.support.effort import usually

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=usually(30, 300),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(50_000, 20, 20)


def pytest_collection_finish():
    """What is imported by now lives for the whole run, so the collector need not look at it."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """Tests of real processes are the longest, and one that began last would end alone."""
    items.sort(key=lambda item: item.path.parent.name != "cli")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real settings, or is touched by them."""
    for name in [name for name in os.environ if name.startswith("BRG_") or name == "NO_COLOR"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("BRG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLORTERM", "truecolor")
    return tmp_path / "home"


@pytest.fixture
def mosquitto(tmp_path):
    if not HAS_MOSQUITTO:
        pytest.skip("Mosquitto is not installed, so only the embedded broker is tested")
    with Mosquitto(tmp_path / "secrets") as broker:
        yield broker


@pytest.fixture(params=["embedded", "mosquitto"])
def broker(request):
    return Embedded() if request.param == "embedded" else request.getfixturevalue("mosquitto")
