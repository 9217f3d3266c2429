"""Battle Range for reinforcement learning. Its two names are public; see docs/bots/learning.md."""

from typing import TYPE_CHECKING

from battlerange.api import Named, series_for
from brg_auto.decider import BotMaker
from brg_auto.registry import find_bot
from brg_engine.modes import MODES
from brg_engine.types.gauntlet import HIVE
from brg_lab.extras import require
from brg_lab.game import strict

require("rl")

from brg_lab.learning.policy_bot import PolicyBot  # noqa: E402 (it needs the extra)

if TYPE_CHECKING:
    from brg_lab.learning.environment import BattleEnv

__all__ = ["PolicyBot", "parallel_env"]


def parallel_env(
    *,
    units: int = 3,
    map: Named | None = None,
    mode: str = "elimination",
    rules: Named | None = None,
    opponent: Named | BotMaker | None = None,
) -> "BattleEnv":
    """With an `opponent`, that bot plays team 2. Otherwise agents play both. Raises InputError."""
    from brg_lab.learning.environment import BattleEnv

    series = series_for(("idle", "idle"), units=units, map=map, mode=mode, rules=rules)
    if opponent is None and MODES[series.scenario.mode].waves:
        opponent = HIVE  # drones come and go, so no agent can stand for one
    if opponent is None or callable(opponent):
        return BattleEnv(series, opponent and strict(opponent))
    return BattleEnv(series, find_bot(str(opponent)))
