import gzip

import pytest
from msgspec.structs import replace

from brg_auto.auto import Auto
from brg_engine.errors import InputError
from brg_engine.types.orders import HOLD
from brg_lab.game import play
from brg_lab.verify import first_difference
from brg_protocol.replay import read_replay, write_replay
from tests.engine.test_properties import setup_for


@pytest.fixture
def saved(tmp_path):
    replay = play(setup_for(5), 2**127 + 5, [Auto, Auto], record=True).replay
    write_replay(tmp_path / "game.brg", replay)
    return tmp_path / "game.brg", replay


def test_a_replay_reads_back_whole_and_verifies(saved):
    path, replay = saved
    assert read_replay(path) == replay
    assert first_difference(read_replay(path)) is None
    assert any(o.reason for frame in replay.frames for s in frame.orders.values() for o in s.units)


def test_tampering_is_found(saved):
    _, replay = saved
    assert first_difference(replace(replay, seed="6")) is not None
    assert first_difference(replace(replay, frames=replay.frames[:-1])) == "the result differs"
    replay.frames[2].orders[0] = HOLD
    assert first_difference(replay) == "turn 2, motion phase differs"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "cut short"),
        (
            lambda data: gzip.compress(
                gzip.decompress(data).replace(b'"weapons":["', b'"weapons":["x')
            ),
            "does not fit",
        ),
        (lambda data: b"hello", "not a replay"),
        (lambda data: gzip.compress(b'{"format": 1}'), "damaged"),
        (lambda data: gzip.compress(b'{"x":' + b"[" * 100_000), "damaged"),
        (lambda data: gzip.compress(b'{"format": 999, "setup": 1}'), "format 999.*up to format 1"),
    ],
)
def test_a_damaged_or_newer_replay_is_refused(saved, damage, message):
    path, _ = saved
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        read_replay(path)
