"""The top line: turn, phase, clock, resupply, and who is awaited."""

import math
import time
from collections.abc import Iterator

from rich.text import Text

from brg_engine.types.views import Phase
from brg_tui.colors import BAD, FAINT, STRONG, WARN
from brg_tui.panels.goal import standing
from brg_tui.panels.panel import Panel

_PHASES = {
    Phase.MOTION: (" MOVE ", "bold #001428 on #5fd0ff"),
    Phase.FIRE: (" FIRE ", "bold #200000 on #ffd23f"),
    Phase.OVER: (" OVER ", "bold #000000 on #cccccc"),
}


class Header(Panel):
    def lines(self) -> Iterator[Text]:
        view = self.battle.view
        lead = Text.assemble((f" Turn {view.turn} ", STRONG), _PHASES[view.phase], " ")
        yield lead + Text(" · ", FAINT).join(self.notes())

    def notes(self) -> Iterator[Text]:
        battle, view = self.battle, self.battle.view
        if view.result:
            return
        if battle.company.outage:
            yield Text("connection lost, retrying; your orders are kept", BAD)
            return
        if battle.deadline is not None:
            seconds = max(0, math.ceil(battle.deadline - time.monotonic()))
            yield Text(f"{seconds // 60}:{seconds % 60:02}", BAD if seconds <= 5 else "")
        if view.board:
            yield from standing(battle.briefing, view.board, battle.side)
        turns = view.resupply_turn - view.turn
        keys, unit = battle.preferences.key_names, battle.unit
        yield Text(f"resupply in {turns}" if turns else "resupply this turn")
        if not turns and view.phase is Phase.MOTION and view.units and unit and unit.hardpoints:
            yield Text(f"{keys['loads']} chooses loads", WARN)
        if view.field:
            wait = view.field.starts_in
            yield Text(f"field closes in {wait}" if wait else "field closing", WARN)
        if (roster := battle.company.roster) and roster.spectators and not battle.spectator:
            yield Text(f"{len(roster.spectators)} watching", FAINT)
        if battle.is_watching:
            yield Text("watching", WARN)
        elif battle.sealed is not None and not battle.is_committed:
            yield Text(f"changed: {keys['commit']} commits again", WARN)
        elif battle.sealed is not None:
            names = ", ".join(battle.names[seat] for seat in battle.awaited)
            yield Text(f"waiting for {names}" if names else "committed", WARN)
