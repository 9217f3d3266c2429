"""What a turn is, in each mode. A stage decides for every unit before it applies anything."""

from collections.abc import Callable
from typing import NamedTuple

from brg_engine.referee import elimination, gauntlet
from brg_engine.referee.fire import aim, apply_damage, crash, raise_dust, remove_wrecks, spend
from brg_engine.referee.motion import halt_at_contact, move, plan_paths
from brg_engine.referee.objectives.crates import (
    call_strikes,
    drop_crate,
    notice_crates,
    open_crates,
    use_items,
)
from brg_engine.referee.objectives.ferries import run_ferries
from brg_engine.referee.objectives.holding import capture
from brg_engine.referee.objectives.layout import lay_out
from brg_engine.referee.objectives.rockets import run_rockets, size_tanks
from brg_engine.referee.objectives.scoring import (
    aim_for_statues,
    aim_for_zones,
    count_spawn_points,
    judge_target,
    judge_time,
    score_zones,
)
from brg_engine.referee.objectives.sequence import (
    begin_objectives,
    follow_objectives,
    judge_defense,
)
from brg_engine.referee.objectives.spawning import note_signals, return_units
from brg_engine.referee.objectives.statues import haul_statues, notice_statues
from brg_engine.referee.objectives.turrets import aim_turrets
from brg_engine.referee.resupply import resupply
from brg_engine.referee.spotting import look_again, reveal_shooters, sight
from brg_engine.referee.state import Resolution, State
from brg_engine.referee.strength import note_strength
from brg_engine.types.setup import Mode

Stage = Callable[[State, Resolution], None]
Steps = tuple[Stage, ...]


class Stages(NamedTuple):
    opening: Steps
    motion: Steps
    fire: Steps


MOTION: Steps = (plan_paths, halt_at_contact, move)
FIRE: Steps = (spend, reveal_shooters, apply_damage, raise_dust, crash)
AFTERMATH: Steps = (remove_wrecks, look_again, resupply)


def _objectives(opening: Steps, scoring: Steps) -> Stages:
    """Every objective mode has every feature. They differ only in how they are scored."""
    return Stages(
        (lay_out, *opening),
        (note_signals, *MOTION, use_items, open_crates, notice_crates, sight),
        (
            *(note_signals, call_strikes, aim_turrets, aim, *FIRE, *AFTERMATH),
            *(run_ferries, capture, haul_statues, return_units, drop_crate, note_strength),
            *(*scoring, notice_statues, sight),
        ),
    )


STAGES = {
    Mode.ELIMINATION: Stages(
        (elimination.ready_field,),
        (*MOTION, sight),
        (
            *(aim, *FIRE, elimination.close_field, elimination.withdraw_aeros),
            *(*AFTERMATH, note_strength, elimination.judge),
        ),
    ),
    Mode.DOMINATION: _objectives(
        (count_spawn_points,), (count_spawn_points, judge_target, judge_time)
    ),
    Mode.HILL: _objectives((aim_for_zones,), (score_zones, judge_target, judge_time)),
    Mode.STATUE: _objectives((aim_for_statues,), (judge_target, judge_time)),
    Mode.ASSAULT: _objectives((begin_objectives,), (follow_objectives, judge_defense)),
    Mode.ROCKET: _objectives((size_tanks,), (run_rockets, judge_time)),
    Mode.GAUNTLET: Stages(
        (gauntlet.prepare,),
        (*MOTION, gauntlet.pick_up, sight),
        (
            *(aim, *FIRE, gauntlet.credit_waves, gauntlet.recall_drones, *AFTERMATH),
            *(gauntlet.spend_lives, gauntlet.launch_drones, gauntlet.drop_kit),
            *(sight, note_strength, gauntlet.judge),
        ),
    ),
}
