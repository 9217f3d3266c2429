"""The orders that the player is putting together for one view."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from math import dist
from typing import Self

from msgspec import structs

from brg_auto.auto import Auto
from brg_auto.commander.bot import Commander
from brg_auto.skills.targeting import nearest_first
from brg_engine.geometry import Cell, Point, cell_of, center_of, distance
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.tactics import tactics_for
from brg_engine.types.orders import Fly, Orders, Rally
from brg_engine.types.rules import Tactic
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, Phase, View
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import Course, MotionPlan

Plan = MotionPlan | FlightPlan | FirePlan

_FEW = 3  # units; a larger group shares one search, which waits until its orders are sent
_MOST_DRAWN = 8  # units in a squad that has every standing order drawn
_SPREAD = 5  # cells from a group's goal to the farthest of its units' places


class Planner:
    """Holds a plan for each of the seat's units, one of which is selected."""

    def __init__(
        self, ground: Ground, view: View, standing: Mapping[str, Course], last: Self | None
    ) -> None:
        """The selected unit, the group and the chosen loads carry over from the `last` planner."""
        self.ground = ground
        self.view = view
        self.plans: dict[str, Plan] = {}
        self.group: set[str] = last.group if last else set()  # units that are ordered together
        self.team_target: str | None = None
        self.uses: dict[str, Point] = {}  # the units that are to use their items, and where
        self.rallies: tuple[Rally, ...] = ()
        self.ping: Point | None = None
        self.loads: dict[str, tuple[str, ...]] = last.loads if last else {}  # the player's choice
        for unit in view.units if view.result is None else ():
            if view.phase is Phase.FIRE:
                self.plans[unit.id] = FirePlan.best(ground.rules, unit, view)
            elif unit.design.flies:
                self.plans[unit.id] = FlightPlan(ground, unit)
            else:
                live = nearest_first(unit, (c for c in view.contacts if not (c.age or c.altitude)))
                plan = MotionPlan(Track(ground, unit).ground, unit, live[0].at if live else None)
                self.plans[unit.id] = (
                    plan.resuming(standing[unit.id]) if unit.id in standing else plan
                )
        self.done: set[str] = set()  # units of a squad that the player has passed with Enter
        self._sent_together: set[str] = set()
        self.touched = False  # whether the player has changed any plan
        self.cursor: Cell = cell_of(ground.middle)
        self.pointed = False  # whether the player has moved the cursor
        self.selected = ""
        self.select((self.unfinished() or [last.selected if last else ""])[0])

    @property
    def plan(self) -> Plan | None:
        return self.plans.get(self.selected)

    @property
    def orders(self) -> Orders:
        loads = self.loads if self.view.phase is Phase.MOTION else {}
        orders = (
            structs.replace(
                plan.order,
                loads=loads.get(unit, plan.order.loads),
                use=self.uses.get(unit, plan.order.use),
            )
            for unit, plan in self.plans.items()
        )
        return Orders(tuple(orders), self.team_target, self.rallies, self.ping)

    @property
    def together(self) -> list[str]:
        """The selected unit and, if it is in the group, the rest of that."""
        grouped = self.selected in self.group
        return [
            unit for unit in self.plans if unit == self.selected or (grouped and unit in self.group)
        ]

    @property
    def has_shot(self) -> bool:
        return any(isinstance(plan, FirePlan) and plan.has_shot for plan in self.plans.values())

    @property
    def moves(self) -> dict[str, MotionPlan]:
        return {unit: plan for unit, plan in self.plans.items() if isinstance(plan, MotionPlan)}

    @property
    def goals(self) -> dict[str, Cell | None]:
        return {unit: plan.goal for unit, plan in self.moves.items()}

    @property
    def followers(self) -> dict[str, Cell]:
        """The goals of a large group's units, whose moves need not be worked out until sent."""
        led = {unit: plan.goal for unit, plan in self.moves.items() if plan.via and plan.goal}
        hidden = self._sent_together if len(self.plans) <= _MOST_DRAWN else led
        return {unit: led[unit] for unit in hidden if unit in led and unit != self.selected}

    def select(self, unit_id: str) -> None:
        """Selects a unit to command or, with none left, a teammate to watch."""
        units = self.view.units or self.view.allies
        if unit := next((u for u in units if u.id == unit_id), units[0] if units else None):
            self.selected, self.cursor = unit.id, cell_of(unit.at)
            self._put_cursor_on_plan()

    def select_next(self) -> None:
        if ids := [unit.id for unit in self.view.units or self.view.allies]:
            self.select(ids[(ids.index(self.selected) + 1) % len(ids)])

    @property
    def up_next(self) -> str | None:
        """The unit whose move is to be planned after this one's. A squad fires all at once."""
        together = self.together
        left = self.unfinished() if self.view.phase is Phase.MOTION else []
        return next((unit for unit in left if unit not in together), None)

    def finish_unit(self) -> bool:
        """Goes on to the squad's next unit. False if none is left."""
        following = self.up_next
        self.done.update(self.together)
        if following:
            self.select(following)
        return following is not None

    def step_back(self) -> bool:
        """Returns to the last unit that was finished. False if there is none."""
        finished = [unit for unit in self.plans if unit in self.done and unit not in self.together]
        if finished:
            self.select(finished[-1])
            self.done.difference_update(self.together)
        return bool(finished)

    def unfinished(self) -> list[str]:
        return [
            unit
            for unit, plan in self.plans.items()
            if unit not in self.done and (not isinstance(plan, FirePlan) or plan.has_shot)
        ]

    def change(self, plan: Plan) -> None:
        self.touched = True
        self.plans[self.selected] = plan
        self._put_cursor_on_plan()

    def point_at(self, cell: Cell) -> None:
        """In the motion phase the cursor is the place to go. In the fire phase it picks targets."""
        ground, plan = self.ground, self.plan
        on_map = max(0, min(ground.width - 1, cell[0])), max(0, min(ground.height - 1, cell[1]))
        if isinstance(plan, MotionPlan):
            self._send_group(on_map)
            self.change(plan.going_to(on_map))
        elif isinstance(plan, FlightPlan):
            self.change(plan.toward(center_of(cell)))
        elif plan and (found := [c for c in plan.targets if cell_of(c.at) == cell]):
            self.change(plan.aimed_at(found[0]))
        self.cursor, self.pointed = on_map, True

    def propose(self, adviser: Auto | Commander) -> None:
        """Plans what the bot would do with the selected unit, and with its group."""
        for unit in self.together:
            if isinstance(plan := self.plans[unit], MotionPlan):
                self.plans[unit] = plan.following(adviser.plan_motion(plan.unit, self.view))
            elif isinstance(plan, FlightPlan):
                order = adviser.plan_motion(plan.unit, self.view)
                leg = next(leg for leg in order.legs if isinstance(leg, Fly))
                self.plans[unit] = replace(plan, leg=leg, reason=order.reason)
        if self.plan:
            self.change(self.plan)

    def focus_on(self, target: Contact) -> None:
        """Names the team's target, and aims the whole squad at it."""
        self.team_target = target.id
        for unit, plan in self.plans.items():
            if isinstance(plan, FirePlan) and target in plan.targets and unit != self.selected:
                self.plans[unit] = plan.aimed_at(target)

    def toggle_tactic(self, tactic: Tactic) -> None:
        """For the selected unit, and for those of its group that have tactics."""
        moves = self.moves
        chosen = None if moves[self.selected].tactic is tactic else tactic
        for unit in filter(moves.__contains__, self.together):
            if tactic in tactics_for(self.ground.rules, moves[unit].unit):
                self.plans[unit] = moves[unit].using(chosen)
        self.change(self.plans[self.selected])

    def loads_of(self, unit: Unit) -> tuple[str, ...]:
        """What its hardpoints are to be fitted with at the next resupply."""
        return self.loads.get(unit.id) or tuple(point.next_load for point in unit.hardpoints)

    def choose_loads(self, unit: Unit, loads: tuple[str, ...]) -> None:
        """The choice goes with every motion order from now on, so a missed clock cannot lose it."""
        self.loads[unit.id], self.touched = loads, True

    def aim_mortars(self) -> None:
        if isinstance(plan := self.plan, FirePlan):
            self.change(replace(plan, spot=center_of(self.cursor)))

    def undo(self) -> None:
        plan = self.plan
        self.uses.pop(self.selected, None)
        if isinstance(plan, MotionPlan | FlightPlan):
            for unit in self.together:
                if isinstance(each := self.plans[unit], MotionPlan):
                    self.plans[unit] = each.blank()
            self.change(plan.blank())
        elif plan:
            self.change(FirePlan.best(plan.rules, plan.unit, self.view))

    def toggle_group(self, units: Collection[str]) -> None:
        """Adds these to the group, or takes them out if all of them are in it."""
        if self.group.issuperset(units):
            self.group.difference_update(units)
        else:
            self.group.update(units)

    def rally_to(self, place: Point, spawns: Sequence[Point]) -> None:
        """New units are to come from the spawn point that is nearest to that place."""
        nearest = min(spawns, key=lambda spawn: distance(spawn, place))
        self.rallies = tuple(Rally(spawn, place if spawn == nearest else None) for spawn in spawns)
        self.touched = True

    def toggle_item(self) -> None:
        """A strike is called on the cursor."""
        self.touched = True
        if self.uses.pop(self.selected, None) is None:
            self.uses[self.selected] = center_of(self.cursor)

    def _send_group(self, goal: Cell) -> None:
        """The others take the cells around the goal."""
        (x, y), span, together = goal, range(-_SPREAD, _SPREAD + 1), self.together
        around = sorted(
            ((x + dx, y + dy) for dx in span for dy in span), key=lambda c: dist(c, goal)
        )
        middle = next(filter(self.ground.cost_at, around), goal)
        joined = self.ground.region(middle, _SPREAD)
        cells = (cell for cell in around[1:] if cell in joined)
        via = middle if len(together) > _FEW else None
        self._sent_together.update(together)
        for unit in together:
            if unit != self.selected and isinstance(plan := self.plans[unit], MotionPlan):
                self.plans[unit] = plan.going_to(next(cells, middle), via)

    def _put_cursor_on_plan(self) -> None:
        plan = self.plan
        if isinstance(plan, MotionPlan):
            self.cursor = plan.goal or cell_of(plan.track.at)
        elif isinstance(plan, FirePlan) and (aim := plan.spot or (plan.target and plan.target.at)):
            self.cursor = cell_of(aim)
