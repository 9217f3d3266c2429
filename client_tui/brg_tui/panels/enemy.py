"""The enemy that matters most now, where the screen has room: its armor and its weapons."""

from collections.abc import Iterator

from rich.text import Text

from brg_auto.tactics.targeting import nearest_first
from brg_engine.gunnery import line_to
from brg_tui.colors import BAD, FAINT
from brg_tui.model.fire_plan import FirePlan
from brg_tui.model.flight_plan import FlightPlan
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.panels.panel import Panel
from brg_tui.panels.ring import ring
from brg_tui.words import armament


class EnemyPanel(Panel):
    def lines(self) -> Iterator[Text]:
        """The target or else the nearest, with the facing that it shows the player marked."""
        battle, plan = self.battle, self.battle.planner.plan
        unit = plan.moved_unit if isinstance(plan, MotionPlan | FlightPlan) else battle.unit
        if unit is None:
            return
        target = [plan.target] if isinstance(plan, FirePlan) and plan.target else []
        for contact in target + nearest_first(unit, battle.view.contacts):
            if seen := contact.sighting:
                yield Text(f"{contact.id} {seen.design.name}", f"bold {BAD}")
                shown = line_to(unit, contact).facing
                if not seen.design.drone:
                    yield from ring(seen.armor, seen.design.armor, shown, ">")
                yield Text(armament(seen.design, battle.rules), FAINT)
                return
