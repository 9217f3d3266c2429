"""What the player is told about the enemy, an offer and its bonus."""

from collections import Counter
from collections.abc import Iterable

from brg_engine.rulebook.designs import price
from brg_engine.types.rules import Delivery, Rules
from brg_engine.types.units import Design
from brg_lab.campaign.adaptation import PERSONA, WAVES, favorite
from brg_lab.campaign.course import can_retreat
from brg_lab.campaign.offers import DRONES_A_TANK, RETREAT_ARMOR, TERMS, drone_lasers
from brg_lab.campaign.run import Bonus, Feat, Offer, Route, Run

_RISKS = ("low", "medium", "high")
_ROUTES = {
    Route.PATROL: "Catch a patrol far from home, and destroy it.",
    Route.DEPOT: "Destroy a depot's guards. Every tank that survives is repaired for free.",
    Route.WARBAND: "Destroy a band of hired guns. They are many, but each fights alone.",
    Route.SWARM: f"Outlast {WAVES} waves of the Gauntlet. One hit destroys a drone.",
    Route.STRONGHOLD: "Storm a stronghold, and destroy a garrison that is ready for you.",
    Route.FINALE: "Destroy Auto's own guard, and the run is won. There is no retreat.",
}
_CLOSE = 8  # ranges; a weapon that reaches no farther is a brawler's


def risk_of(offer: Offer) -> str:
    return _RISKS[TERMS[offer.route].risk - 1]


def about_route(offer: Offer) -> str:
    return _ROUTES[offer.route]


def opponent_name(bot: str) -> str:
    """`auto:circles` is Auto, and `persona:knight` is Knight."""
    return bot.removeprefix(PERSONA).partition(":")[0].capitalize()


def about_enemy(run: Run, offer: Offer) -> str:
    if offer.waves:
        lasers, drones = drone_lasers(run), DRONES_A_TANK * len(run.fielded)
        return f"{drones} drones a wave, each with {lasers} light laser{'s' * (lasers > 1)}"
    tanks = _tally(foe.design.name for foe in offer.foes)
    return f"{tanks}, with {offer.armor}% of the usual armor"


def about_drivers(offer: Offer) -> str:
    """Empty where the briefing has said who drives."""
    return _tally(opponent_name(foe.bot) for foe in offer.foes if PERSONA in foe.bot)


def about_bonus(run: Run, bonus: Bonus) -> str:
    match bonus.feat:
        case Feat.UNBROKEN:
            return "lose no tank"
        case Feat.SWIFT:
            return f"win by turn {bonus.target}"
        case Feat.CHAMPION:
            return f"{run.squad[bonus.target].name} destroys two tanks"
        case Feat.CULL:
            return f"shoot down {bonus.target} drones"


def about_adaptation(run: Run) -> str:
    """Empty until some design has hurt the squad more than the others."""
    name = favorite(run.memory.designs)
    tank = next((tank for tank in run.world.tanks if tank.name == name), None)
    if not (run.adapts and tank):
        return ""
    counter = _counter_to(price(tank, run.world.rules), run.world.rules)
    return f"The {name} has hurt you most, so Auto builds more. {counter}"


def about_drift(run: Run, offer: Offer) -> str:
    """How a swarm or a warband has adapted, if it has."""
    if offer.waves and offer.waves.generation > 1:
        return "The wave that hurt you most comes last, after two mutants of it."
    if run.adapts and offer.route is Route.WARBAND and (bot := favorite(run.memory.personas)):
        return f"The {opponent_name(bot)} has hurt you most, so more of that kind are hired."
    return ""


def about_retreat(run: Run) -> str:
    if not can_retreat(run):
        return "There is no retreat from the last battle."
    return (
        "A retreat earns nothing, and a tank that was destroyed is lost with its crew. You go on "
        f"to the next battle, and the enemy in the last one gains {RETREAT_ARMOR}% armor."
    )


def _counter_to(design: Design, rules: Rules) -> str:
    weapon = rules.weapons[design.weapons[0]]
    if weapon.delivery is Delivery.MISSILE:
        return "Point defense helps."
    if weapon.min_range:
        return f"Get closer than range {weapon.min_range}."
    if weapon.max_range <= _CLOSE:
        return "Meet it with overwatch."
    return f"Stay beyond range {weapon.max_range}."


def _tally(names: Iterable[str]) -> str:
    return ", ".join(f"{n}× {name}" if n > 1 else name for name, n in Counter(names).items())
