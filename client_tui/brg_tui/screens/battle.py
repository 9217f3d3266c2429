"""The battle screen: turns keys and clicks into changes of plan, and redraws."""

from brg_engine.geometry import bearing, cell_of, center_of
from brg_engine.power import jump_packs
from brg_engine.types.views import Result
from brg_protocol.commands import Answer, Ping, Say
from brg_tui.base import game_of
from brg_tui.form import cycle
from brg_tui.keys import BATTLE_KEYS
from brg_tui.map.widgets import MapView
from brg_tui.model.battle import Battle
from brg_tui.model.fire_plan import FirePlan
from brg_tui.model.flight_plan import FlightPlan
from brg_tui.model.motion_plan import MotionPlan
from brg_tui.panels.advice import AdvicePanel
from brg_tui.panels.header import Header
from brg_tui.screens.chat import ChatScreen
from brg_tui.screens.dialogs import QuitScreen
from brg_tui.screens.generation import GenerationScreen
from brg_tui.screens.help import HelpScreen
from brg_tui.screens.loads import LoadsScreen
from brg_tui.screens.results import ResultsScreen
from brg_tui.screens.settings import SettingsScreen
from brg_tui.screens.squad import SquadScreen

_TURN_STEP = 30  # degrees


class BattleScreen(SquadScreen):
    BINDINGS = BATTLE_KEYS

    def __init__(self, battle: Battle) -> None:
        super().__init__(battle, Header(battle), AdvicePanel(battle))
        self._result_shown = False

    def on_mount(self) -> None:
        game_of(self).forget_keys()

    def elapse(self, seconds: float) -> bool:
        if self.battle.is_watching and not self.is_active:
            return False  # a watcher who opens the log misses nothing
        if self.battle.is_finished and not self._result_shown and self.is_active:
            self.action_catch_up()
        return self.battle.tick(seconds)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        battle, plan = self.battle, self.battle.planner.plan
        if self.is_too_small:
            return action == "leave"  # nothing is planned or committed blind
        moving = plan if isinstance(plan, MotionPlan | FlightPlan) else None
        if action == "turn":  # for an Aero, the second of these keys is bound to `climb`
            return isinstance(plan, MotionPlan) or (moving is not None and parameters == (-1,))
        if action == "climb":
            return isinstance(plan, FlightPlan)
        if action in ("propose", "jump", "loads"):
            return (
                moving is not None
                and {
                    "propose": True,
                    "jump": jump_packs(moving.unit) > 0,
                    "loads": bool(moving.unit.hardpoints),
                }[action]
            )
        if action in ("cycle", "hold", "mortar"):
            return isinstance(plan, FirePlan) and (action != "mortar" or bool(plan.mortars))
        if action == "chat":
            return not battle.company.solo
        if action == "ping":
            return not battle.spectator and (battle.has_objectives or not battle.company.solo)
        if action == "answer":
            return battle.company.asker is not None
        if action == "next_unit":
            return len(battle.view.units or battle.view.allies) > 1
        if action in ("catch_up", "result"):
            return plan is None and (battle.view.result is None) == (action == "catch_up")
        if action in ("commit", "undo", "name_target"):
            return plan is not None
        return super().check_action(action, parameters)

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
        self.battle.preferences.has_played = True
        self.battle.preferences.save()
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
            self.point_at((x + dx, y + dy))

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
        self.battle.propose()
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
        if planner.team_target and not battle.company.solo:
            battle.company.command(Say(f"Team target: {planner.team_target}", team_only=True))
        planner.touched = True
        self.acted()

    async def action_chat(self) -> None:
        await ChatScreen(self.battle.company).open(self.app)

    def action_ping(self) -> None:
        """People see it at once. Allied bots get it with the orders."""
        battle, place = self.battle, self.take_pointed_place()
        if not battle.company.solo:
            battle.company.command(Ping(place))
        if battle.has_objectives:
            battle.planner.ping, battle.planner.touched = place, True
        self.acted()

    def action_answer(self, allow: bool) -> None:
        if asker := self.battle.company.asker:
            self.battle.company.command(Answer(asker.id, allow))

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
        self.app.push_screen(HelpScreen())

    def action_leave(self) -> None:
        self.app.push_screen(QuitScreen(solo=self.battle.company.solo))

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
            self.point_at(event.cell)
            if event.other_button and self.check_action("mortar", ()):
                planner.aim_mortars()
        self.acted()
