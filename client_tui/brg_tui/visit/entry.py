"""How a match that the player sat in, alone or on a server, goes into their record."""

import re
from collections.abc import Sequence

from brg_engine.types.views import Result, Stoppage
from brg_protocol.messages import Start
from brg_tui.profile.record import BattleEntry, BattleKind, battle_entry

_BOTS_NUMBER = re.compile(r"(?<= bot) \d+$")  # which tells `Easy bot 2` from `Easy bot`


def entry_for(
    start: Start, names: Sequence[str], result: Result, *, solo: bool
) -> BattleEntry | None:
    """None for a match that was only watched, or that does not count. `names` are by seat."""
    briefing = start.briefing
    if start.spectator or result.stoppage is Stoppage.ABORT:
        return None
    if briefing.gauntlet:
        kind, opponents = BattleKind.GAUNTLET, [f"Drones ({briefing.gauntlet.drones} a wave)"]
    else:
        kind = BattleKind.SKIRMISH if solo else BattleKind.LAN
        enemies = {names[fate.seat] for fate in result.fates if fate.team != briefing.team}
        opponents = sorted({_BOTS_NUMBER.sub("", name) for name in enemies}) or ["Nobody"]
    # A match's id is short enough to come up twice in some thousands of battles.
    return battle_entry(f"{start.match}-{briefing.bot_seed:x}", kind, briefing, result, *opponents)
