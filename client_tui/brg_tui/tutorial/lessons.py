"""The lessons."""

from functools import cache

from msgspec.structs import replace

from brg_engine.designs import price
from brg_engine.geometry import RANGE, distance, swing
from brg_engine.gunnery import line_from
from brg_engine.types.maps import Terrain
from brg_engine.types.units import FRONT, REAR, Blueprint, Design, Plating
from brg_engine.types.views import Phase, View
from brg_maps.canvas import Canvas
from brg_maps.catalog import load_blueprint, load_rules
from brg_tui.tutorial.course import Lesson, Step, drive_to, has_hit, has_won, our_shots

_IMMOVABLE = 10**9  # thousandths of a tonne


@cache
def lessons() -> tuple[Lesson, ...]:
    return _moving(), _firing(), _battle_range(), _spotting(), _flying()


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

    def faces_down(view: View) -> bool:
        return abs(swing(view.units[0].heading, 180)) <= 30

    steps = (
        drive_to(
            (6, 8),
            "You are 1. Move the cursor to the flag |> ({arrows}, or a click) "
            "and press {commit}. The + marks show how far one turn takes you.",
        ),
        drive_to(
            (15, 8),
            "Now put the cursor on the far flag, and press {commit} once. A far place is a "
            "standing order: your tank finds the way, turn after turn.",
        ),
        Step(
            "The arrow by your number is your facing. Press {face_left} or {face_right} until it "
            "points down ↓, then {commit}. Turning uses a little of each move.",
            faces_down,
        ),
        drive_to(
            (21, 8),
            "Water stops a tank, but not a jump pack. Press {jump}, put the cursor on the flag, "
            "and press {commit}. You get a new pack every tenth turn.",
        ),
    )
    return Lesson(
        "moving",
        "Moving and facing",
        canvas.finish("Driving Ground", (-10, 0), (13, 8)),
        [_stock("lancer")],
        [_dummy("Target", 20, 20)],
        "idle",
        steps,
        "In battle everyone moves at once, so plan for where the enemy will be.",
    )


def _firing() -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.patch((-8, -5), 2, Terrain.WOODS)
    canvas.patch((-3, 6), 1.5, Terrain.ROUGH)
    bunker = replace(_dummy("Bunker", 400, 10, "autocannon"), empty_mass=_IMMOVABLE, rounds=(4,))
    bunker = replace(bunker, chassis=45, control=45, life_support=45)  # no one volley ends it

    def shows_a_fresh_facing(view: View) -> bool:
        unit, seen = view.units[0], [contact for contact in view.contacts if contact.sighting]
        shown = line_from(load_rules(), seen[0], unit).facing if seen else None
        return view.phase is Phase.FIRE and shown in FRONT[1:]

    steps = (
        Step(
            "A is in range. Press {commit} to hold your ground. In the fire phase the target and "
            "your odds are shown below: press {commit} again, until you hit.",
            has_hit,
        ),
        Step(
            "Its shots wear down one of the six facings in your ring, top right. Press "
            "{face_right} twice and {commit}, to show it a fresh side. You can still fire.",
            shows_a_fresh_facing,
        ),
        Step(
            "Its front has 400 armor, but its rear only 10. Drive to the flag behind it, and fire. "
            "Each move ends facing the enemy unless you choose otherwise.",
            lambda view: any(shot.facing in REAR for shot in our_shots(view)),
            (21, 11),
        ),
        Step("Once a facing is gone, hits reach the parts inside. Finish it.", has_won),
    )
    return Lesson(
        "firing",
        "Firing and armor",
        canvas.finish("Firing Range", (-3, 0), (5, 0)),
        [_stock("lancer")],
        [bunker],
        "auto:original",
        steps,
        "Spread their fire over your three front facings, and put yours on one of theirs.",
    )


def _battle_range() -> Lesson:
    canvas = Canvas(30, 10, 1)
    canvas.patch((-14, -8), 2, Terrain.WOODS)
    canvas.patch((6, 8), 2, Terrain.ROUGH)
    brawler = _dummy("Brawler", 200, 60, *["minigun"] * 4, reactor=20)

    def fired_from_the_best_range(view: View) -> bool:
        aims = (distance(s.origin, s.aim) for s in our_shots(view) if s.origin and s.aim)
        return any(10 * RANGE <= apart <= 18 * RANGE for apart in aims)

    def fired_after_backing_off(view: View) -> bool:
        return view.units[0].moved >= RANGE // 8 and fired_from_the_best_range(view)

    steps = (
        Step(
            "Each weapon has its battle range: 14 for your particle beams. Drive toward A, or let "
            "it come, and fire from 10 to 18. The list on the right gives the range.",
            fired_from_the_best_range,
        ),
        Step(
            "A's miniguns are deadly, but only close up. Put the cursor a cell or two behind you "
            "to reverse, and fire again from 10 to 18.",
            fired_after_backing_off,
        ),
        Step(
            "Keep it at your range and out of its own until it is destroyed. Firing beams slows "
            "your next move. Press {propose} for Auto's advice.",
            has_won,
        ),
    )
    return Lesson(
        "range",
        "Battle range",
        canvas.finish("Long Field", (-2, 0), (18, 0)),
        [_stock("beamer")],
        [brawler],
        "auto:original",
        steps,
        "Fast beats long range, long beats medium, and medium beats fast.",
    )


def _spotting() -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.block((-2, -4), 2, 13, Terrain.BUILDING)
    canvas.patch((9, 6), 2, Terrain.WOODS)
    scout = replace(_stock("raider"), name="Scout", weapons=(), rounds=())
    steps = (
        Step(
            "You command two units. Send the unarmed scout, 1, to the flag to look behind the "
            "wall. {commit} goes on to the mortar, 2; {commit} again leaves it where it is.",
            lambda view: any(not contact.age for contact in view.contacts),
            (13, 2),
        ),
        Step(
            "The scout radios A's place. A mortar needs no line of sight, so keep the scout where "
            "it is and fire with {commit}, until a round hits.",
            has_hit,
        ),
        Step(
            "Blind fire is a little less sure, and a moving target dodges most of it. This one is "
            "parked: finish it.",
            has_won,
        ),
    )
    return Lesson(
        "spotting",
        "Spotting for a mortar",
        canvas.finish("The Wall", (-7, -1), (7, 2)),
        [scout, _stock("mortar")],
        [_dummy("Target", 90, 90)],
        "idle",
        steps,
        "Teammates share the coordinates of all they see. One scout feeds every mortar.",
    )


def _flying() -> Lesson:
    canvas = Canvas(40, 20, 1)
    canvas.stroke([(-40, -4), (0, -6), (40, 2)], 0.9, Terrain.ROAD)
    canvas.stroke([(-8, -17), (-4, 0), (-10, 17)], 1.2, Terrain.WATER)
    canvas.hill((-24, 9), 8, 3)
    canvas.patch((10, -11), 3, Terrain.WOODS)
    canvas.smooth()
    steps = (
        Step(
            "An Aero cannot stop. {left}/{right} bend its path and {up}/{down} set its speed; "
            "under 10 it stalls. Dive to altitude 8 with {face_left}, and press {commit}.",
            lambda view: view.units[0].altitude <= 8 * RANGE,
        ),
        Step(
            "You fire from the closest point of your path. Steer past A, or click it, until "
            "Attack run shows below. {commit} flies it; {commit} again fires.",
            has_hit,
        ),
        Step(
            "Slow down to turn tighter, come round, and finish it. Slow and low is also easy to "
            "hit. Press {propose} for the pilot's advice.",
            has_won,
        ),
    )
    return Lesson(
        "flying",
        "Flying",
        canvas.finish("Bombing Range", (-30, 0), (6, 17)),
        [_stock("hawk")],
        [_dummy("Target", 40, 40)],
        "idle",
        steps,
        "Aeros spot for the team and pick their side of a target, but only tanks hold ground.",
    )
