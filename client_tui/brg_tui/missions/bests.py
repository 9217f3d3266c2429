"""Keeps each mission's best try in the player's record, with its replay."""

from hashlib import blake2b

import msgspec
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_lab.mission import Attempt, Outcome
from brg_maps.mission_file import Mission, stock_missions
from brg_maps.shelf import file_stem
from brg_protocol.replay import SUFFIX, write_replay
from brg_tui.profile.preferences import Profile
from brg_tui.profile.record import MissionEntry


def mission_id(mission: Mission) -> str:
    """A stock mission's is its name. Any other's changes with the puzzle, not with its words."""
    for name, stock in stock_missions().items():
        if stock == mission:
            return name
    puzzle = replace(mission, number=0, about="", briefing="", hint="", solution=())
    digest = blake2b(msgspec.json.encode(puzzle, order="sorted"), digest_size=4).hexdigest()
    return f"{file_stem(mission.name)}-{digest}"


def keep_if_best(profile: Profile, attempt: Attempt, outcome: Outcome) -> bool:
    """Raises InputError if the record or the replay cannot be written."""
    id, title = mission_id(attempt.mission), attempt.mission.name
    entry = MissionEntry(id, title, int(outcome.medal), outcome.turns, outcome.score)
    path = profile.replays / f"mission-{id}{SUFFIX}"
    if is_best := profile.record.enter_mission(entry, path):
        try:
            write_replay(path, attempt.finished_replay())
        except OSError as error:
            raise InputError(f"the replay could not be saved: {error.strerror}") from None
    return is_best
