"""The lessons. Each is a scenario whose goals the coach reads out, with their `{blanks}` filled."""

from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from brg_engine.rulebook.designs import price
from brg_engine.types.maps import Map, Terrain
from brg_engine.types.scenario import Goal, Piece, Scenario, Side
from brg_engine.types.units import FRONT, REAR, Blueprint, Design, Plating
from brg_maps.canvas import Canvas
from brg_maps.catalog import load_blueprint, load_rules

_IMMOVABLE = 10**9  # thousandths of a tonne
_NO_LIMIT = 1000  # turns


class Lesson(NamedTuple):
    name: str
    title: str
    moral: str
    scenario: Scenario

    def taken_by(self, player: str) -> Scenario:
        learner, coach = self.scenario.sides
        return replace(self.scenario, sides=(replace(learner, name=player), coach))


@cache
def lessons() -> tuple[Lesson, ...]:
    return _moving(), _firing(), _battle_range(), _spotting(), _flying()


def _scenario(
    field: Map, ours: list[Design], theirs: list[Design], bot: str, goals: tuple[Goal, ...]
) -> Scenario:
    """The standard rules, but nothing hurries a learner, and no repair undoes a hit."""
    rules = load_rules()
    rules = replace(
        rules,
        turn_limit=_NO_LIMIT,
        mechanics=replace(rules.mechanics, closing_field=False),
        resupply=replace(rules.resupply, stock=0),
        flight=replace(rules.flight, endurance=_NO_LIMIT),
    )
    learner, coach = (tuple(Piece(design=design) for design in side) for side in (ours, theirs))
    sides = (Side("You", 1, learner), Side("Coach", 2, coach, bot))
    return Scenario(rules, field, sides, goals=goals)


def _stock(name: str) -> Design:
    return price(load_blueprint(name), load_rules())


def _dummy(name: str, front: int, rear: int, *weapons: str, reactor: int = 1) -> Design:
    armor = Plating(front, front, rear, rear, rear, front)
    return price(Blueprint(name=name, reactor=reactor, weapons=weapons, armor=armor), load_rules())


def _moving() -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.stroke([(-13, 0), (-5, 0)], 0.5, Terrain.ROAD)
    canvas.block((-4, -3), 2, 7, Terrain.BUILDING)
    canvas.patch((-9, 5), 2, Terrain.WOODS)
    canvas.block((4, -8), 2, 17, Terrain.WATER)
    canvas.block((11, 6), 3, 3, Terrain.BUILDING)
    canvas.block((13, 8), 1, 1, Terrain.OPEN)  # where the target is kept out of sight

    goals = (
        Goal(
            "You are 1. Move the cursor to the flag |> ({arrows}, or a click) "
            "and press {commit}. The + marks show how far one turn takes you.",
            reach=(6, 8),
        ),
        Goal(
            "Now put the cursor on the far flag, and press {commit} once. A far place is a "
            "standing order: your tank finds the way, turn after turn.",
            reach=(15, 8),
        ),
        Goal(
            "The arrow by your number is your facing. Press {face_left} or {face_right} until it "
            "points down ↓, then {commit}. Turning uses a little of each move.",
            face=180,
        ),
        Goal(
            "Water stops a tank, but not a jump pack. Press {jump}, put the cursor on the flag, "
            "and press {commit}. You get a new pack every {resupply_turn}.",
            reach=(21, 8),
        ),
    )
    field = canvas.finish("Driving Ground", (-10, 0), (13, 8))
    return Lesson(
        "moving",
        "Moving and facing",
        "In battle everyone moves at once, so plan for where the enemy will be.",
        _scenario(field, [_stock("lancer")], [_dummy("Target", 20, 20)], "idle", goals),
    )


def _firing() -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.patch((-8, -5), 2, Terrain.WOODS)
    canvas.patch((-3, 6), 1.5, Terrain.ROUGH)
    bunker = replace(_dummy("Bunker", 400, 10, "autocannon"), empty_mass=_IMMOVABLE, rounds=(4,))
    bunker = replace(bunker, chassis=45, control=45, life_support=45)  # no one volley ends it

    goals = (
        Goal(
            "A is in range. Press {commit} to hold your ground. In the fire phase the target and "
            "your odds are shown below: press {commit} again, until you hit.",
            hit=(),
        ),
        Goal(
            "Its shots wear down one of the six facings in your ring, top right. Press "
            "{face_right} twice and {commit}, to show it a fresh side. You can still fire.",
            show=FRONT[1:],
        ),
        Goal(
            "Its front has 400 armor, but its rear only 10. Drive to the flag behind it, and fire. "
            "Each move ends facing the enemy unless you choose otherwise.",
            hit=REAR,
            flag=(21, 11),
        ),
        Goal("Once a facing is gone, hits reach the parts inside. Finish it.", win=True),
    )
    field = canvas.finish("Firing Range", (-3, 0), (5, 0))
    return Lesson(
        "firing",
        "Firing and armor",
        "Spread their fire over your three front facings, and put yours on one of theirs.",
        _scenario(field, [_stock("lancer")], [bunker], "auto:original", goals),
    )


def _battle_range() -> Lesson:
    canvas = Canvas(30, 10, 1)
    canvas.patch((-14, -8), 2, Terrain.WOODS)
    canvas.patch((6, 8), 2, Terrain.ROUGH)
    brawler = _dummy("Brawler", 200, 60, *["minigun"] * 4, reactor=20)

    goals = (
        Goal(
            "Each weapon has its battle range: 14 for your particle beams. Drive toward A, or let "
            "it come, and fire from 10 to 18. The list on the right gives the range.",
            fire_from=(10, 18),
        ),
        Goal(
            "A's miniguns are deadly, but only close up. Put the cursor a cell or two behind you "
            "to reverse, and fire again from 10 to 18.",
            fire_from=(10, 18),
            move=True,
        ),
        Goal(
            "Keep it at your range and out of its own until it is destroyed. Firing beams slows "
            "your next move. Press {propose} for Auto's advice.",
            win=True,
        ),
    )
    field = canvas.finish("Long Field", (-2, 0), (18, 0))
    return Lesson(
        "range",
        "Battle range",
        "Fast beats long range, long beats medium, and medium beats fast.",
        _scenario(field, [_stock("beamer")], [brawler], "auto:original", goals),
    )


def _spotting() -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.block((-2, -4), 2, 13, Terrain.BUILDING)
    canvas.patch((9, 6), 2, Terrain.WOODS)
    scout = replace(_stock("raider"), name="Scout", weapons=(), rounds=())
    goals = (
        Goal(
            "You command two units. Send the unarmed scout, 1, to the flag to look behind the "
            "wall. {commit} goes on to the mortar, 2; {commit} again leaves it where it is.",
            spot=True,
            flag=(13, 2),
        ),
        Goal(
            "The scout radios A's place. A mortar needs no line of sight, so keep the scout where "
            "it is and fire with {commit}, until a round hits.",
            hit=(),
        ),
        Goal(
            "Blind fire is a little less sure, and a moving target dodges most of it. This one is "
            "parked: finish it.",
            win=True,
        ),
    )
    field = canvas.finish("The Wall", (-7, -1), (7, 2))
    return Lesson(
        "spotting",
        "Spotting for a mortar",
        "Teammates share the coordinates of all they see. One scout feeds every mortar.",
        _scenario(field, [scout, _stock("mortar")], [_dummy("Target", 90, 90)], "idle", goals),
    )


def _flying() -> Lesson:
    canvas = Canvas(40, 20, 1)
    canvas.stroke([(-40, -4), (0, -6), (40, 2)], 0.9, Terrain.ROAD)
    canvas.stroke([(-8, -17), (-4, 0), (-10, 17)], 1.2, Terrain.WATER)
    canvas.hill((-24, 9), 8, 3)
    canvas.patch((10, -11), 3, Terrain.WOODS)
    canvas.smooth()
    goals = (
        Goal(
            "An Aero cannot stop. {left}/{right} bend its path and {up}/{down} set its speed; "
            "under {stall_speed} it stalls. Dive to altitude 8 with {face_left}, "
            "and press {commit}.",
            dive_to=8,
        ),
        Goal(
            "You fire from the closest point of your path. Steer past A, or click it, until "
            "Attack run shows below. {commit} flies it; {commit} again fires.",
            hit=(),
        ),
        Goal(
            "Slow down to turn tighter, come round, and finish it. Slow and low is also easy to "
            "hit. Press {propose} for the pilot's advice.",
            win=True,
        ),
    )
    field = canvas.finish("Bombing Range", (-30, 0), (6, 17))
    return Lesson(
        "flying",
        "Flying",
        "Aeros spot for the team and pick their side of a target, but only tanks hold ground.",
        _scenario(field, [_stock("hawk")], [_dummy("Target", 40, 40)], "idle", goals),
    )
