"""The battle screen's commands for squads and objectives."""

from brg_engine.geometry import Cell, Point, cell_of, center_of, distance
from brg_engine.sites import HELD
from brg_engine.types.features import Kind
from brg_engine.types.units import Item
from brg_engine.types.views import Phase
from brg_tui.form import cycle
from brg_tui.model.flight_plan import FlightPlan
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.screens.field import FieldScreen

_WANTED = (*HELD, Kind.STATUE, Kind.CRATE, Kind.FERRY)


class SquadScreen(FieldScreen):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        view, plan = self.battle.view, self.battle.planner.plan
        moving = view.phase is Phase.MOTION
        if action in ("group", "everyone"):
            return len(view.units) > 1
        if action == "item":
            return bool(plan and self.battle.has_objectives)
        if action == "rally":
            return bool(plan and self._spawns())
        return action != "objective" or bool(plan and moving and self.battle.has_objectives)

    def action_group(self) -> None:
        planner = self.battle.planner
        planner.toggle_group([planner.selected])
        self.acted()

    def action_everyone(self) -> None:
        self.battle.planner.toggle_group(list(self.battle.planner.plans))
        self.acted()

    def action_objective(self) -> None:
        """Points at each place that matters in turn, the nearest that is still to take first."""
        battle, board, unit = self.battle, self.battle.view.board, self.battle.unit
        if board is None or unit is None:
            return
        places = [(marker.done, marker.at) for marker in board.goals] + [
            (site.kind in HELD and site.team == unit.team, site.at)
            for site in board.sites
            if not site.locked and (site.kind in _WANTED or site.crew or site.countdown)
        ]
        places.sort(key=lambda place: (place[0], distance(unit.at, place[1])))
        if cells := list(dict.fromkeys(cell_of(at) for _, at in places)):
            cursor = battle.planner.cursor
            self.point_at(
                cycle(cells, cursor, 1) if cursor in cells and battle.planner.pointed else cells[0]
            )

    def action_rally(self) -> None:
        self.battle.planner.rally_to(self.take_pointed_place(), self._spawns())
        self.acted()

    def action_item(self) -> None:
        battle, item = self.battle, self.battle.unit and self.battle.unit.item
        battle.interrupt()
        if not item:
            battle.notice = "This unit has no item. A crate (??) gives one."
        elif (item is Item.STRIKE) == (battle.view.phase is Phase.MOTION):
            when = "firing" if item is Item.STRIKE else "moving"
            battle.notice = f"A {item} is used when {when}."
        else:
            battle.planner.toggle_item()
        self.redraw()

    def take_pointed_place(self) -> Point:
        """Pointing at a far place to signal it is no order to drive there, unless to a group."""
        planner = self.battle.planner
        place = center_of(self.advice.inspected or planner.cursor)
        if isinstance(planner.plan, MotionPlan) and not (planner.plan.arrives or self.battle.group):
            planner.undo()
            self.advice.inspected = None
        return place

    def point_at(self, cell: Cell) -> None:
        self.battle.planner.point_at(cell)
        flying = isinstance(self.battle.planner.plan, FlightPlan)
        self.advice.inspected = cell if flying else self.battle.planner.cursor
        self.acted()

    def _spawns(self) -> list[Point]:
        board, team = self.battle.view.board, self.battle.briefing.team
        sites = board.sites if board else ()
        return [site.at for site in sites if site.kind is Kind.SPAWN and site.team == team]
