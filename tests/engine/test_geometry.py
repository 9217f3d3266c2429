import math

from hypothesis import given
from hypothesis import strategies as st

from brg_engine.geometry import advance, bearing, divide, swing

offsets = st.integers(-70_000, 70_000)


def test_headings_are_compass_degrees():
    assert [bearing((0, 0), p) for p in ((0, -5), (5, 0), (0, 5), (-5, 0))] == [0, 90, 180, 270]
    assert advance((0, 0), 90, 256) == (256, 0)
    assert advance((0, 0), 0, 256) == (0, -256)


def test_every_heading_survives_a_round_trip():
    assert [bearing((0, 0), advance((0, 0), h, 5000)) for h in range(360)] == list(range(360))


@given(offsets, offsets)
def test_a_bearing_is_the_nearest_degree_and_reverses_exactly(x, y):
    if (x, y) != (0, 0):
        error = (bearing((0, 0), (x, y)) - math.degrees(math.atan2(x, -y)) + 180) % 360 - 180
        assert abs(error) <= 0.51
        assert bearing((x, y), (0, 0)) == (bearing((0, 0), (x, y)) + 180) % 360


@given(offsets, st.integers(1, 1000))
def test_rounding_is_symmetric_about_zero(top, bottom):
    assert divide(-top, bottom) == -divide(top, bottom)
    assert abs(divide(top, bottom) - top / bottom) <= 0.5


def test_a_swing_takes_the_short_way():
    assert [swing(350, 10), swing(10, 350), swing(0, 180), swing(5, 5)] == [20, -20, 180, 0]
