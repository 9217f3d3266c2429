"""The battle screen: turns keys and clicks into changes of plan, and redraws."""

from brg_engine.geometry import Cell, Point, bearing, cell_of, center_of, distance
from brg_engine.rulebook.power import jump_packs
from brg_engine.rulebook.sites import HELD
from brg_engine.rulebook.tactics import tactics_for
from brg_engine.types.features import Kind
from brg_engine.types.rules import Tactic
from brg_engine.types.units import Item
from brg_engine.types.views import Phase, Result
from brg_protocol.commands import Answer, Ping, Say
from brg_tui.app import game_of
from brg_tui.battle.dialogs import LoadsScreen, QuitScreen
from brg_tui.battle.gauntlet import GenerationScreen
from brg_tui.battle.help import HelpScreen
from brg_tui.battle.key_bar import BattleKeyBar
from brg_tui.battle.map_screen import MapScreen
from brg_tui.battle.results import ResultsScreen
from brg_tui.dialogs.chat import ChatScreen
from brg_tui.dialogs.settings import SettingsScreen
from brg_tui.keyboard.bindings import BATTLE_KEYS
from brg_tui.map.widgets import MapView
from brg_tui.model.battle import Battle
from brg_tui.model.choices import cycle
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.panels.advice import AdvicePanel
from brg_tui.panels.header import Header

_TURN_STEP = 30  # degrees
_WANTED = (*HELD, Kind.STATUE, Kind.CRATE, Kind.FERRY)


class BattleScreen(MapScreen):
    BINDINGS = BATTLE_KEYS

    def __init__(self, battle: Battle) -> None:
        super().__init__(battle, Header(battle), AdvicePanel(battle))
        self._result_shown = False

    def on_mount(self) -> None:
        game_of(self).forget_keys()

    def key_bar(self) -> BattleKeyBar:
        return BattleKeyBar(self._switched_on)

    def situation(self) -> tuple[object, ...]:
        return *super().situation(), self._switched_on()

    def elapse(self, seconds: float) -> bool:
        if self.battle.is_watching and not self.is_active:
            return False  # a watcher who opens the log misses nothing
        if self.battle.is_finished and not self._result_shown and self.is_active:
            self.action_catch_up()
        return self.battle.tick(game_of(self).preferences.played_in(seconds))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Whether its key works now. One that is not named here always does."""
        if self.is_too_small:
            return action == "leave"  # nothing is planned or committed blind
        battle, view, plan = self.battle, self.battle.view, self.battle.planner.plan
        moving = plan.unit if isinstance(plan, MotionPlan | FlightPlan) else None
        match action:
            case "commit" | "undo" | "name_target":
                return plan is not None
            case "catch_up" | "result":
                return plan is None and (view.result is None) == (action == "catch_up")
            case "turn":  # for an Aero, the second of these keys is bound to `climb`
                return isinstance(plan, MotionPlan) or (moving is not None and parameters == (-1,))
            case "climb":
                return isinstance(plan, FlightPlan)
            case "propose":
                return moving is not None
            case "tactic":
                return moving is not None and parameters[0] in tactics_for(battle.rules, moving)
            case "jump":
                return moving is not None and jump_packs(moving) > 0
            case "loads":
                return moving is not None and bool(moving.hardpoints)
            case "cycle" | "hold" | "mortar":
                return isinstance(plan, FirePlan) and (action != "mortar" or bool(plan.mortars))
            case "chat":
                return not battle.players.solo
            case "ping":
                return not battle.spectator and (battle.has_objectives or not battle.players.solo)
            case "answer":
                return battle.players.asker is not None
            case "next_unit":
                return len(view.units or view.allies) > 1
            case "group" | "everyone":
                return len(view.units) > 1
            case "item" | "objective":
                return battle.has_objectives and bool(plan if action == "item" else moving)
            case "rally":
                return bool(plan and self._spawns())
        return True

    def action_commit(self) -> None:
        self.battle.interrupt()
        if not self.battle.planner.finish_unit():
            self.battle.commit()
        self.redraw()

    def action_catch_up(self) -> None:
        self.battle.catch_up()
        self.redraw()
        if result := self.battle.view.result:
            self._result_shown = True
            self.show_result(result)

    def action_result(self) -> None:
        self.action_catch_up()

    def show_result(self, result: Result) -> None:
        game_of(self).profile.change(has_played=True)
        if gauntlet := self.battle.briefing.gauntlet:
            self.app.push_screen(GenerationScreen(self.battle, result, gauntlet))
        else:
            self.app.push_screen(ResultsScreen(self.battle, result))

    def action_nudge(self, dx: int, dy: int) -> None:
        planner, (x, y) = self.battle.planner, self.battle.planner.cursor
        if isinstance(planner.plan, FlightPlan):
            planner.change(planner.plan.steered(turn=dx, speed=-dy))
            self.acted()
        else:
            self._point_at((x + dx, y + dy))

    def action_pick(self, index: int) -> None:
        """A click in the list of contacts."""
        planner, plan = self.battle.planner, self.battle.planner.plan
        for contact in self.battle.view.contacts[index : index + 1]:
            self.advice.inspected = cell_of(contact.at)
            if isinstance(plan, MotionPlan):
                planner.change(plan.facing(bearing(plan.track.at, contact.at)))
            elif isinstance(plan, FlightPlan):
                planner.change(plan.toward(contact.at))
            elif plan and contact in plan.targets:
                planner.change(plan.aimed_at(contact))
        self.acted()

    def action_turn(self, step: int) -> None:
        if isinstance(plan := self.battle.planner.plan, MotionPlan):
            heading = plan.track.heading if plan.face is None else plan.face
            self.battle.planner.change(plan.facing(heading + step * _TURN_STEP))
        elif isinstance(plan, FlightPlan):
            self.battle.planner.change(plan.steered(climb=step))
        self.acted()

    def action_climb(self) -> None:
        self.action_turn(1)

    def action_loads(self) -> None:
        if unit := self.battle.unit:
            self.app.push_screen(LoadsScreen(self.battle, unit))

    def action_settings(self) -> None:
        self.app.push_screen(SettingsScreen())

    def action_propose(self) -> None:
        self.battle.planner.propose(self.battle.adviser)
        self.acted()

    def action_tactic(self, name: str) -> None:
        self.battle.planner.toggle_tactic(Tactic(name))
        self.acted()

    def action_jump(self) -> None:
        if isinstance(plan := self.battle.planner.plan, MotionPlan):
            self.battle.planner.change(plan.jumping())
            self.acted()

    def action_cycle(self, step: int) -> None:
        if isinstance(plan := self.battle.planner.plan, FirePlan):
            self.battle.planner.change(plan.cycled(step))
            self.advice.inspected = self.battle.planner.cursor
            self.acted()

    def action_hold(self, *mounts: int) -> None:
        """Holds or frees these mounts, or all of them."""
        if isinstance(plan := self.battle.planner.plan, FirePlan):
            self.battle.planner.change(plan.toggled(mounts or list(plan.guns)))
            self.acted()

    def action_mortar(self) -> None:
        self.battle.planner.aim_mortars()
        self.acted()

    def action_name_target(self) -> None:
        """Names the fire target or, while moving, each enemy in turn. The team hears at once."""
        battle, planner, plan = self.battle, self.battle.planner, self.battle.planner.plan
        live = [contact.id for contact in battle.view.contacts if not contact.age]
        if isinstance(plan, FirePlan) and plan.target:
            planner.team_target = plan.target.id
        elif live:
            planner.team_target = cycle(
                live, planner.team_target or battle.view.team_target or "", 1
            )
        if planner.team_target and not battle.players.solo:
            battle.players.command(Say(f"Team target: {planner.team_target}", team_only=True))
        planner.touched = True
        self.acted()

    async def action_chat(self) -> None:
        await ChatScreen(self.battle.players).open(self.app)

    def action_ping(self) -> None:
        """People see it at once. Allied bots get it with the orders."""
        battle, place = self.battle, self._take_pointed_place()
        if not battle.players.solo:
            battle.players.command(Ping(place))
        if battle.has_objectives:
            battle.planner.ping, battle.planner.touched = place, True
        self.acted()

    def action_answer(self, allow: bool) -> None:
        if asker := self.battle.players.asker:
            self.battle.players.command(Answer(asker.id, allow))

    def action_undo(self) -> None:
        self.battle.planner.undo()
        self.advice.inspected = None
        self.acted()

    def action_playback(self) -> None:
        playback = self.battle.playback
        if playback.clip:
            playback.skip()
        else:
            playback.again()
        self.redraw()

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen(self.battle.rules))

    def action_leave(self) -> None:
        self.app.push_screen(QuitScreen(solo=self.battle.players.solo))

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
            self._point_at(
                cycle(cells, cursor, 1) if cursor in cells and battle.planner.pointed else cells[0]
            )

    def action_rally(self) -> None:
        self.battle.planner.rally_to(self._take_pointed_place(), self._spawns())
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

    def on_map_view_wheeled(self, event: MapView.Wheeled) -> None:
        self.action_turn(event.step)
        self.action_cycle(event.step)

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        planner, plan = self.battle.planner, self.battle.planner.plan
        squad = [unit.id for unit in self.battle.view.units if cell_of(unit.at) == event.cell]
        if event.other_button and isinstance(plan, MotionPlan):
            planner.change(plan.facing(bearing(plan.track.at, center_of(event.cell))))
        elif squad and planner.selected not in squad:
            planner.select(squad[0])
        else:
            self._point_at(event.cell)
            if event.other_button and self.check_action("mortar", ()):
                planner.aim_mortars()
        self.acted()

    def _switched_on(self) -> set[str]:
        plan = self.battle.planner.plan
        if not isinstance(plan, MotionPlan):
            return set()
        return {plan.tactic} if plan.tactic else {"jump"} if plan.jump else set()

    def _take_pointed_place(self) -> Point:
        """Pointing at a far place to signal it is no order to drive there, unless to a group."""
        planner = self.battle.planner
        place = center_of(self.advice.inspected or planner.cursor)
        if isinstance(planner.plan, MotionPlan) and not (
            planner.plan.arrives or self.battle.planner.group
        ):
            planner.undo()
            self.advice.inspected = None
        return place

    def _point_at(self, cell: Cell) -> None:
        self.battle.planner.point_at(cell)
        flying = isinstance(self.battle.planner.plan, FlightPlan)
        self.advice.inspected = cell if flying else self.battle.planner.cursor
        self.acted()

    def _spawns(self) -> list[Point]:
        board, team = self.battle.view.board, self.battle.briefing.team
        sites = board.sites if board else ()
        return [site.at for site in sites if site.kind is Kind.SPAWN and site.team == team]
