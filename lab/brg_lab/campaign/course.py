"""The course of a run: its start, each battle as a scenario, and what the result does to it."""

import secrets
from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from random import Random

from msgspec.structs import replace

from brg_engine.editions import LATEST
from brg_engine.seeds import derive
from brg_engine.types.gauntlet import DRONES, PLAYERS, Difficulty
from brg_engine.types.scenario import Piece, Scenario, Side
from brg_engine.types.setup import Damage, Mode
from brg_engine.types.views import Fate, Result, View
from brg_lab.campaign.adaptation import remembered
from brg_lab.campaign.offers import DRONES_A_TANK, drone_lasers, offers_for
from brg_lab.campaign.run import (
    BATTLES,
    Bonus,
    Condition,
    Ending,
    Engagement,
    Feat,
    Knack,
    Member,
    Report,
    Route,
    Run,
    World,
)
from brg_lab.campaign.squad import (
    SCROUNGED,
    damage_to,
    design_of,
    rookie,
    scaled,
    wounds_of,
)
from brg_maps.catalog import BLITZ, STOCK, load_blueprint, load_map, load_rules

WRECK = 15  # salvage for each enemy tank destroyed

_FIRST_SALVAGE = 60
_TANKS = ("archer", "beamer", "gunner", "lancer", "mortar", "raider", "sentry", "stalker")
_MAPS = ("arena", "crater", "crossroads", "forest", "hills", "mesas", "river", "town")
# A new squad has one of each: a tank for the line, a long gun, and a flanker.
_ROLES = (("Lancer", "Gunner"), ("Archer", "Beamer", "Mortar"), ("Raider", "Stalker"))
_ARMOR_COST = 1300  # thousandths a point. At Blitz's own price, it is always the best refit
_DRONE_STAY = 7  # turns


def random_seed() -> int:
    """Short enough to read out."""
    return secrets.randbelow(1_000_000)


def daily_seed() -> int:
    """The date in UTC, such as 20270105, so that everyone has the same."""
    return int(f"{datetime.now(UTC):%Y%m%d}")


def new_run(seed: int, difficulty: Difficulty, *, adapts: bool = True) -> Run:
    world, dice = _stock_world(), Random(derive(seed, "squad"))
    tanks = {blueprint.name: blueprint for blueprint in world.tanks}
    squad: list[Member] = []
    for role in _ROLES:
        squad.append(rookie(tanks[dice.choice(role)], world.rules, [m.name for m in squad], dice))
    run = Run(
        seed=seed,
        difficulty=difficulty,
        adapts=adapts,
        salvage=_FIRST_SALVAGE,
        squad=tuple(squad),
        world=world,
    )
    return replace(run, offers=offers_for(run))


def engage(run: Run, offer: int) -> Run:
    return replace(run, engagement=Engagement(offer, LATEST))


def battle_seed(run: Run) -> int:
    assert run.engagement
    return derive(run.seed, "battle", run.step, run.engagement.offer)


def scenario_of(run: Run, player: str = "You") -> Scenario:
    """That of the battle in play. A swarm also needs its offer's waves."""
    offer, rules = run.offer, run.world.rules
    members = [run.squad[slot] for slot in run.fielded]
    pieces = (Piece(design=design_of(m, rules), damage=wounds_of(m, rules)) for m in members)
    sides = [Side(player, PLAYERS, tuple(pieces))]
    if offer.waves:
        numbers = replace(
            rules.gauntlet,
            lives=1,
            drones=DRONES_A_TANK,
            stay=_DRONE_STAY,
            weapons=rules.gauntlet.weapons[:1] * drone_lasers(run),
            kits={},
        )
        return Scenario(replace(rules, gauntlet=numbers), offer.map, tuple(sides), Mode.GAUNTLET)
    for bot, foes in groupby(offer.foes, lambda foe: foe.bot):
        sides.append(Side(bot, DRONES, tuple(Piece(design=foe.design) for foe in foes), bot))
    return Scenario(rules, offer.map, tuple(sides))


def can_retreat(run: Run) -> bool:
    return run.step < BATTLES - 1


def settle(run: Run, view: View) -> Run:
    """The run after the battle in play. `view` is the player's last."""
    result, offer = view.result, run.offer
    assert result
    if result.winner == PLAYERS:
        ending = Ending.WON
    else:
        ending = Ending.RETREATED if view.units and can_retreat(run) else Ending.LOST
    fates, squad = own_fates(run, result), list(run.squad)
    for slot, fate in fates.items():
        squad[slot] = _after(run, squad[slot], fate, view, ending)
    taken = sum(fate.taken for fate in fates.values())
    earnings = _earnings(run, result) if ending is Ending.WON else ()
    foes = [fate for fate in result.fates if fate.team != PLAYERS]
    run = replace(
        run,
        salvage=run.salvage + sum(amount for _, amount in earnings),
        squad=tuple(squad),
        reports=(
            *run.reports,
            Report(offer.route, offer.map.name, ending, result.turns, taken, earnings),
        ),
        memory=remembered(run.memory, offer, result, foes),
        engagement=None,
    )
    return replace(run, offers=() if run.is_over else offers_for(run))


def own_fates(run: Run, result: Result) -> dict[int, Fate]:
    """By slot, for the battle in play."""
    return dict(zip(run.fielded, (f for f in result.fates if f.team == PLAYERS), strict=True))


def _after(run: Run, member: Member, fate: Fate, view: View, ending: Ending) -> Member:
    """A victory teaches one point, and so does each tank destroyed. Drones count for nothing."""
    kills, won = 0 if run.offer.waves else fate.kills, ending is Ending.WON
    member = replace(
        member,
        kills=member.kills + kills,
        battles=member.battles + 1,
        experience=member.experience + kills + won,
    )
    unit = next((unit for unit in view.units if unit.id == fate.unit), None)
    if unit is None:
        return replace(member, condition=Condition.WRECKED if won else Condition.LOST)
    if won and run.offer.route is Route.DEPOT:
        return replace(member, damage=Damage())
    return replace(member, damage=scaled(damage_to(unit), 1, 1 + (Knack.MECHANIC in member.knacks)))


def _earnings(run: Run, result: Result) -> tuple[tuple[str, int], ...]:
    offer, fates = run.offer, own_fates(run, result)
    if offer.route is Route.FINALE:
        return ()
    finders = [slot for slot in fates if Knack.SCROUNGER in run.squad[slot].knacks]
    wrecks = sum(bool(fate.lost_on) for fate in result.fates if fate.team != PLAYERS)
    sums = {
        "reward": offer.reward,
        "bonus": offer.bonus.reward if offer.bonus and _is_met(offer.bonus, result, fates) else 0,
        "wrecks": WRECK * wrecks * bool(offer.foes),
        "scrounged": SCROUNGED * sum(fates[slot].kills for slot in finders) * bool(offer.foes),
    }
    return tuple((what, amount) for what, amount in sums.items() if amount)


def _is_met(bonus: Bonus, result: Result, fates: dict[int, Fate]) -> bool:
    match bonus.feat:
        case Feat.UNBROKEN:
            return not any(fate.lost_on for fate in fates.values())
        case Feat.SWIFT:
            return result.turns <= bonus.target
        case Feat.CHAMPION:
            return bonus.target in fates and fates[bonus.target].kills >= 2
        case Feat.CULL:
            return sum(wave.shot_down for wave in result.waves) >= bonus.target


@cache
def _stock_world() -> World:
    blitz = load_rules(BLITZ)
    armor = replace(blitz.parts.armor, cost=_ARMOR_COST)
    return World(
        replace(blitz, parts=replace(blitz.parts, armor=armor)),
        tuple(load_blueprint(STOCK + name) for name in _TANKS),
        tuple(load_map(STOCK + name) for name in _MAPS),
        load_map(f"{STOCK}gauntlet"),
    )
