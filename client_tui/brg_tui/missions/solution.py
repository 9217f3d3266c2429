"""Plays a mission with no screen, through the plans that the battle screen's keys change."""

from collections.abc import Callable, Sequence
from functools import partial

from brg_engine.rulebook.power import jump_packs
from brg_engine.types.orders import Orders
from brg_lab.mission import Attempt
from brg_maps.mission_file import Mission, Move
from brg_tui.model.battle import Battle
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.plans.planner import Planner

Player = Callable[[Battle], None]  # changes the plans of one phase


def played(mission: Mission, player: Player) -> Attempt:
    """To its outcome."""
    attempt = Attempt(mission)
    battle = Battle(attempt.start, attempt.update())
    while attempt.outcome is None:
        if battle.sealed is None:
            player(battle)
            battle.commit()
        attempt.resolve(battle.sealed or Orders())
        battle.hear(attempt.update())
    return attempt


def solved(mission: Mission) -> Attempt:
    return played(mission, partial(follow, mission.solution))


def follow(solution: Sequence[Move], battle: Battle) -> None:
    """What a move leaves out, or asks in vain, stays as the screen would have it."""
    planner = battle.planner
    for move in solution:
        if move.turn == battle.view.turn and str(move.unit) in planner.plans:
            planner.select(str(move.unit))
            _plan(move, planner)


def _plan(move: Move, planner: Planner) -> None:
    plan, cell = planner.plan, None if move.x is None or move.y is None else (move.x, move.y)
    if isinstance(plan, MotionPlan):
        plan = plan.jumping() if move.jump and jump_packs(plan.unit) else plan.using(move.tactic)
        planner.change(plan if move.face is None else plan.facing(move.face))
    elif isinstance(plan, FlightPlan):
        planner.change(plan.steered(move.steer, move.faster, move.climb))
    elif plan:
        for target in (each for each in plan.targets if each.id == move.fire_at.strip().upper()):
            plan = plan.aimed_at(target)
        planner.change(plan.toggled(list(plan.guns)) if move.holds_fire else plan)
    if cell and not isinstance(plan, FirePlan):
        planner.point_at(cell)
