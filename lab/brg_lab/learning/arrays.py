"""Observations as an agent is given them."""

from typing import Any

import numpy as np

from brg_lab.learning.actions import COUNT, ONLY_HOLD
from brg_lab.learning.observations import LIMIT, SIZE

Observation = dict[str, Any]

_NUMBER, _FLAG = np.dtype(np.float32), np.dtype(np.int8)
_LEAST, _MOST = np.array(-LIMIT, _NUMBER), np.array(LIMIT, _NUMBER)


def as_arrays(numbers: list[bytes], masks: list[bytes]) -> list[Observation]:
    """One for each mask. They are rows of two new arrays, since each call to numpy is slow."""
    rows = np.ndarray((len(masks), SIZE), _NUMBER, bytearray().join(numbers))
    flags = np.ndarray((len(masks), COUNT), _FLAG, bytearray().join(masks))
    rows.clip(_LEAST, _MOST, rows)
    return [{"observation": rows[n], "action_mask": flags[n]} for n in range(len(masks))]


def nothing_seen() -> Observation:
    """The observation of a unit that is not on the field."""
    return as_arrays([bytes(SIZE * _NUMBER.itemsize)], [ONLY_HOLD])[0]
