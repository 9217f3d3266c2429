"""The standard ruleset as release 0.1.0 wrote it into its replays."""

import gzip
import json
from pathlib import Path

from tests.promises.outputs import SAMPLES


def opened(replay):
    return json.loads(gzip.decompress(Path(replay).read_bytes()))


def played_under(replay):
    return opened(replay)["setup"]["rules"]


def is_standard(rules):
    return keeps(played_under(SAMPLES / "matches" / "elimination.brg"), rules)


def keeps(released, today):
    """Whether every number is as it was. A later release may add fields."""
    if isinstance(released, dict):
        return all(key in today and keeps(value, today[key]) for key, value in released.items())
    return released == today
