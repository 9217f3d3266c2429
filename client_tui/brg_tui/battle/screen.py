"""The battle screen: turns keys and clicks into changes of plan, and redraws."""

from brg_engine.geometry import Cell, Point, bearing, cell_of, center_of
from brg_engine.types.rules import Tactic
from brg_engine.types.views import Result
from brg_protocol.commands import Ping
from brg_tui.app import game_of
from brg_tui.battle.available import is_available
from brg_tui.battle.dialogs import LoadsScreen, QuitScreen
from brg_tui.battle.gauntlet import GenerationScreen
from brg_tui.battle.help import HelpScreen
from brg_tui.battle.key_bar import BattleKeyBar
from brg_tui.battle.map_screen import MapScreen
from brg_tui.battle.match import IdleScreen, MatchScreen
from brg_tui.battle.results import ResultsScreen
from brg_tui.dialogs.chat import ChatScreen
from brg_tui.dialogs.prompt import Confirm
from brg_tui.dialogs.settings import SettingsScreen
from brg_tui.keyboard.bindings import BATTLE_KEYS
from brg_tui.map.widgets import MapView
from brg_tui.model.battle import Battle
from brg_tui.model.choices import cycle
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.plans.objectives import objectives, spawns
from brg_tui.model.plans.planner import Plan
from brg_tui.panels.advice import AdvicePanel
from brg_tui.panels.header import Header

_TURN_STEP = 30  # degrees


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
        battle = self.battle
        squad = battle.planner.up_next, battle.enemies.selected
        return *super().situation(), *squad, self._switched_on()

    def elapse(self, seconds: float) -> bool:
        if self.battle.is_idle and not isinstance(self.app.screen, IdleScreen):
            self.app.push_screen(IdleScreen(self.battle))
        if self.battle.is_watching and not self.is_active:
            return False  # a watcher who opens the log misses nothing
        if self.battle.is_finished and not self._result_shown and self.is_active:
            self.action_catch_up()
        return self.battle.tick(game_of(self).preferences.played_in(seconds))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.is_too_small:
            return action == "leave"  # nothing is planned or committed blind
        return is_available(self.battle, action, parameters)

    def action_commit(self) -> None:
        self.battle.interrupt()
        if not self.battle.planner.finish_unit():
            self.battle.commit()
        self.redraw()

    def action_go_on(self) -> None:
        self.action_commit()

    def action_come_back(self) -> None:
        self.battle.enemies.select(None)
        self.acted()

    def action_consider(self, step: int) -> None:
        self.battle.consider(step)
        self.advice.inspected = None
        self.acted()
        if not self.battle.enemies.movable:
            self.battle.notice = "No enemy is known on the ground, so there is none to try out."
            self.advice.redraw()

    def action_line_up(self, step: int) -> None:
        """Steers an Aero for each enemy in turn."""
        if isinstance(plan := self.battle.steered, FlightPlan):
            live = {contact.id: contact for contact in self.battle.view.contacts if not contact.age}
            self._change(plan.lined_up(live[cycle(list(live), plan.quarry, step)]))

    def action_danger(self) -> None:
        self.battle.shows_danger = not self.battle.shows_danger
        self.advice.inspected = None
        self.acted()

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
        enemies = self.battle.enemies
        x, y = enemies.cursor if enemies.selected else self.battle.planner.cursor
        if isinstance(plan := self.battle.steered, FlightPlan):
            self._change(plan.steered(turn=dx, speed=-dy))
        else:
            self._point_at((x + dx, y + dy))

    def action_pick(self, index: int) -> None:
        """A click in the list of contacts."""
        planner, plan = self.battle.planner, self.battle.planner.plan
        self.battle.enemies.select(None)
        for contact in self.battle.view.contacts[index : index + 1]:
            self.advice.inspected = cell_of(contact.at)
            if isinstance(plan, MotionPlan):
                planner.change(plan.facing(bearing(plan.track.at, contact.at)))
            elif isinstance(plan, FlightPlan):
                planner.change(plan.lined_up(contact))
            elif plan and contact in plan.targets:
                planner.change(plan.aimed_at(contact))
        self.acted()

    def action_turn(self, step: int) -> None:
        if isinstance(plan := self.battle.steered, MotionPlan):
            heading = plan.track.heading if plan.face is None else plan.face
            self._change(plan.facing(heading + step * _TURN_STEP))
        elif isinstance(plan, FlightPlan):
            self._change(plan.steered(climb=step))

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
        if guess := self.battle.enemies.plan:
            self.battle.enemies.change(guess.using(None if guess.tactic == name else Tactic(name)))
        else:
            self.battle.planner.toggle_tactic(Tactic(name))
        self.acted()

    def action_jump(self) -> None:
        if isinstance(plan := self.battle.steered, MotionPlan):
            self._change(plan.jumping())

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
        self.battle.name_target()
        self.acted()

    def action_concentrate(self) -> None:
        self.action_name_target()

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

    def action_answer(self, yes: bool) -> None:
        self.battle.players.answer(yes)

    def action_match(self) -> None:
        if roster := self.battle.players.roster:
            self.app.push_screen(MatchScreen(self.battle.players, roster))

    def action_take_over(self) -> None:
        def answered(sure: bool | None) -> None:
            if sure:
                self.app.call_later(game_of(self).action_visit, "take_over")

        self.app.push_screen(Confirm("Stop watching, and play in a bot's seat?"), answered)

    def action_undo(self) -> None:
        """With nothing of the unit's own to undo, it takes back the guesses, and then an Enter."""
        enemies, planner, plan = self.battle.enemies, self.battle.planner, self.battle.steered
        is_bare = isinstance(plan, MotionPlan | FlightPlan) and plan == plan.blank()
        is_bare = is_bare and planner.selected not in planner.uses
        if enemies.selected or (is_bare and enemies.guesses):
            enemies.forget()
        elif not (is_bare and planner.step_back()):
            planner.undo()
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

    def action_command(self, number: int) -> None:
        """Selects the squad's unit that has this number."""
        for index, unit in enumerate(self.battle.view.units):
            if unit.id == str(number):
                self.action_follow(index)

    def action_group(self) -> None:
        planner = self.battle.planner
        planner.toggle_group([planner.selected])
        self.acted()

    def action_everyone(self) -> None:
        self.battle.planner.toggle_group(list(self.battle.planner.plans))
        self.acted()

    def action_objective(self) -> None:
        """Points at each place that matters in turn."""
        battle, cursor = self.battle, self.battle.planner.cursor
        if battle.unit and (cells := objectives(battle.view, battle.unit)):
            again = cursor in cells and battle.planner.pointed
            self._point_at(cycle(cells, cursor, 1) if again else cells[0])

    def action_rally(self) -> None:
        homes = spawns(self.battle.view, self.battle.briefing.team)
        self.battle.planner.rally_to(self._take_pointed_place(), homes)
        self.acted()

    def action_item(self) -> None:
        self.battle.interrupt()
        self.battle.use_item()
        self.redraw()

    def on_map_view_wheeled(self, event: MapView.Wheeled) -> None:
        self.action_turn(event.step)
        self.action_cycle(event.step)

    def on_map_view_clicked(self, event: MapView.Clicked) -> None:
        planner, enemies, plan = self.battle.planner, self.battle.enemies, self.battle.steered
        squad = [unit.id for unit in self.battle.view.units if cell_of(unit.at) == event.cell]
        foes = [
            c.id for c in self.battle.view.contacts if cell_of(c.at) == event.cell and not c.age
        ]
        foes = [name for name in foes if name in enemies.movable and name != enemies.selected]
        if event.other_button and isinstance(plan, MotionPlan):
            self._change(plan.facing(bearing(plan.track.at, center_of(event.cell))))
        elif squad and (planner.selected not in squad or enemies.selected):
            enemies.select(None)
            planner.select(squad[0])
        elif foes and isinstance(own := planner.plan, MotionPlan):
            enemies.select(foes[0], own.track.at)
        else:
            self._point_at(event.cell)
            if event.other_button and self.check_action("mortar", ()):
                planner.aim_mortars()
        self.acted()

    def _change(self, plan: Plan) -> None:
        if self.battle.enemies.selected and isinstance(plan, MotionPlan):
            self.battle.enemies.change(plan)
        else:
            self.battle.planner.change(plan)
        self.acted()

    def _switched_on(self) -> set[str]:
        if not isinstance(plan := self.battle.steered, MotionPlan):
            return set()
        switches = {
            **{tactic.value: plan.tactic is tactic for tactic in Tactic},
            "jump": plan.jump,
            "danger": self.battle.shows_danger,
            "target": self.battle.enemies.selected,
        }
        return {name for name, is_on in switches.items() if is_on}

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
        planner, enemies = self.battle.planner, self.battle.enemies
        if enemies.selected:
            enemies.point_at(cell)
        else:
            planner.point_at(cell)
            self.advice.inspected = cell if isinstance(planner.plan, FlightPlan) else planner.cursor
        self.acted()
