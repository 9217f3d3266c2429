"""The enemy that matters most now, where the screen has room: its armor and its weapons."""

from collections.abc import Iterator

from rich.text import Text

from brg_auto.targeting import nearest_first
from brg_engine.gunnery import facing_struck
from brg_tui.model.fire_plan import FirePlan
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.panels.panel import BAD, FAINT, Panel
from brg_tui.panels.ring import ring
from brg_tui.words import armament


class EnemyPanel(Panel):
    def lines(self) -> Iterator[Text]:
        """The target or else the nearest, with the facing that it shows the player marked."""
        battle, plan = self.battle, self.battle.planner.plan
        unit = plan.moved_unit if isinstance(plan, MotionPlan) else battle.unit
        if unit is None:
            return
        target = [plan.target] if isinstance(plan, FirePlan) and plan.target else []
        for contact in target + nearest_first(unit, battle.view.contacts):
            if seen := contact.sighting:
                yield Text(f"{contact.id} {seen.design.name}", f"bold {BAD}")
                shown = facing_struck(contact.at, seen.heading, unit.at)
                yield from ring(seen.armor, seen.design.armor, shown, ">")
                yield Text(armament(seen.design, battle.rules), FAINT)
                return
