"""Which of the battle's actions work at this moment. The key bar shows only those."""

from brg_engine.rulebook.power import jump_packs
from brg_engine.rulebook.tactics import tactics_for
from brg_tui.model.battle import Battle
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.plans.objectives import spawns

_NOT_FOR_AN_ENEMY = {
    *("commit", "go_on", "propose", "loads", "item", "objective", "rally", "ping"),
    *("group", "everyone", "name_target"),
}


def is_available(battle: Battle, action: str, parameters: tuple[object, ...]) -> bool:
    """An action that is not named here always is."""
    view, planner = battle.view, battle.planner
    plan, guessing = battle.steered, battle.enemies.selected is not None
    moving = plan.unit if isinstance(plan, MotionPlan | FlightPlan) else None
    if guessing and action in _NOT_FOR_AN_ENEMY:
        return False
    match action:
        case "commit" | "go_on":
            return plan is not None and (planner.up_next is None) == (action == "commit")
        case "come_back":
            return guessing
        case "undo":
            return plan is not None
        case "name_target" | "concentrate":
            is_volley = isinstance(plan, FirePlan) and len(planner.unfinished()) > 1
            return plan is not None and is_volley == (action == "concentrate")
        case "catch_up" | "result":
            return plan is None and (view.result is None) == (action == "catch_up")
        case "turn":  # for an Aero, the second of these keys is bound to `climb`
            return isinstance(plan, MotionPlan) or (moving is not None and parameters == (-1,))
        case "climb":
            return isinstance(plan, FlightPlan)
        case "line_up":
            return isinstance(plan, FlightPlan) and any(not c.age for c in view.contacts)
        case "consider" | "danger":
            return isinstance(plan, MotionPlan)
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
            return battle.players.question is not None
        case "match":
            return battle.players.has_controls and not (battle.spectator or view.result)
        case "take_over":
            roster = battle.players.roster
            return roster is not None and roster.can_take_over and not view.result
        case "next_unit":
            return len(view.units or view.allies) > 1
        case "group" | "everyone":
            return len(view.units) > 1 and moving is not None
        case "item":
            return battle.has_objectives and plan is not None
        case "objective":
            return moving is not None
        case "rally":
            return bool(plan and spawns(view, battle.briefing.team))
    return True
