"""A mission's goal and medals, as the screens and `brg check` put them."""

from collections import Counter

from brg_lab.mission import Medal
from brg_maps.mission_file import Aim, Mission
from brg_tui.model.words import turns


def goal_of(mission: Mission) -> str:
    match mission.goal:
        case Aim.DESTROY:
            names = Counter(mission.design_of(e).name for e in mission.enemies if e.target)
            each = (f"{count}× {name}" if count > 1 else name for name, count in names.items())
            return f"Destroy the {' and '.join(each) or 'enemy'}"
        case Aim.REACH:
            who = "Reach" if len(mission.units) == 1 else "Bring every tank to"
            return f"{who} the flag"
        case Aim.SUPPLY:
            return "Take the supply drop"
        case Aim.SURVIVE:
            return f"Survive {turns(mission.turns)}"


def terms_of(mission: Mission) -> dict[Medal, str]:
    """What each medal asks for, on top of the one before."""
    goal, limit, is_squad = goal_of(mission), mission.gold_damage, len(mission.units) > 1
    if mission.goal is Aim.SURVIVE:
        bronze, silver = goal, "Lose no unit"
    else:
        bronze = f"{goal} by turn {mission.turns}"
        silver = f"Do it by turn {mission.par}, which is par" + ", and lose no unit" * is_squad
    gold = f"at most {limit} damage" if limit else "no damage"
    return {Medal.BRONZE: bronze, Medal.SILVER: silver, Medal.GOLD: f"Do that, and take {gold}"}


def stars(medal: int) -> str:
    return f"{'★' * medal}{'·' * (Medal.GOLD - medal)}"


def medal_name(medal: int) -> str:
    return Medal(medal).name.capitalize() if medal else "No medal"
