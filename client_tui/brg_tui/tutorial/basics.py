"""The first five lessons: moving, firing, battle range, spotting and flying."""

from msgspec.structs import replace

from brg_engine.types.maps import Terrain
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Drill, Goal
from brg_engine.types.units import FRONT, REAR
from brg_maps.canvas import Canvas
from brg_tui.tutorial.staging import Lesson, dummy, staged, stock, volley

_LEEWAY = 4  # ranges either side of a weapon's battle range


def moving(rules: Rules) -> Lesson:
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
        staged(rules, field, [stock("lancer", rules)], [dummy("Target", rules, front=20)], goals),
    )


def firing(rules: Rules) -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.patch((-8, -5), 2, Terrain.WOODS)
    canvas.patch((-3, 6), 1.5, Terrain.ROUGH)
    lancer, firing_back = stock("lancer", rules), Drill(fires=True)
    hit = volley(lancer, rules)
    front, rear = 12 * hit, hit // 3
    bunker = dummy("Bunker", rules, "autocannon", front=front, rear=rear, vitals=hit)
    bunker = replace(bunker, rounds=(4,))
    goals = (
        Goal(
            "A is in range. Press {commit} to hold your ground. In the fire phase the target and "
            "your odds are shown below: press {commit} again, until you hit.",
            hit=(),
            drill=firing_back,
        ),
        Goal(
            "Its shots wear down one of the six facings in your ring, top right. Press "
            "{face_right} twice and {commit}, to show it a fresh side. You can still fire.",
            show=FRONT[1:],
            drill=firing_back,
        ),
        Goal(
            f"Its front has {front} armor, but its rear only {rear}. Drive to the flag behind it, "
            "and fire. Each move ends facing the enemy unless you choose otherwise.",
            hit=REAR,
            flag=(21, 11),
            drill=firing_back,
        ),
        Goal("Once a facing is gone, hits reach the parts inside. Finish it.", win=True),
    )
    field = canvas.finish("Firing Range", (-3, 0), (5, 0))
    return Lesson(
        "firing",
        "Firing and armor",
        "Spread their fire over your three front facings, and put yours on one of theirs.",
        staged(rules, field, [lancer], [bunker], goals),
    )


def battle_range(rules: Rules) -> Lesson:
    canvas = Canvas(30, 10, 1)
    canvas.patch((-14, -8), 2, Terrain.WOODS)
    canvas.patch((6, 8), 2, Terrain.ROUGH)
    beamer, charge = stock("beamer", rules), Drill(chases=True, turns=True, fires=True)
    beamer = replace(beamer, reactor=3 * beamer.reactor // 2)  # enough to fire and still reverse
    beam, hit = rules.weapons[beamer.weapons[0]], volley(beamer, rules)
    least = max(beam.min_range, beam.battle_range - _LEEWAY)
    most = min(beam.max_range, beam.battle_range + _LEEWAY)
    brawler = dummy("Brawler", rules, "minigun", "minigun", front=4 * hit, rear=hit, speed=1)
    goals = (
        Goal(
            f"Each weapon has its battle range: {beam.battle_range} for your particle beams. Let "
            f"A come, and fire from {least} to {most}. The list on the right gives the range.",
            fire_from=(least, most),
            drill=charge,
        ),
        Goal(
            "A's miniguns are deadly, but only close up. Put the cursor one cell behind you "
            f"to reverse, and fire again from {least} to {most}.",
            fire_from=(least, most),
            move=True,
            drill=charge,
        ),
        Goal(
            "Keep it at your range and out of its own until it is destroyed. Firing beams slows "
            "your next move. Press {propose} for Auto's advice.",
            win=True,
            drill=charge,
        ),
    )
    field = canvas.finish("Long Field", (-2, 0), (most, 0))
    return Lesson(
        "range",
        "Battle range",
        "Fast beats long range, long beats medium, and medium beats fast.",
        staged(rules, field, [beamer], [brawler], goals),
    )


def spotting(rules: Rules) -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.block((-2, -4), 2, 13, Terrain.BUILDING)
    canvas.patch((9, 6), 2, Terrain.WOODS)
    scout = replace(stock("raider", rules), name="Scout", weapons=(), rounds=())
    mortar = stock("mortar", rules)
    target = dummy("Target", rules, front=3 * volley(mortar, rules) // 2)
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
        staged(rules, field, [scout, mortar], [target], goals),
    )


def flying(rules: Rules) -> Lesson:
    canvas = Canvas(40, 20, 1)
    canvas.stroke([(-40, -4), (0, -6), (40, 2)], 0.9, Terrain.ROAD)
    canvas.stroke([(-8, -17), (-4, 0), (-10, 17)], 1.2, Terrain.WATER)
    canvas.hill((-24, 9), 8, 3)
    canvas.patch((10, -11), 3, Terrain.WOODS)
    canvas.smooth()
    hawk, flight = stock("hawk", rules), rules.flight
    hit, low = volley(hawk, rules), max(flight.floor, flight.start_altitude - 4)
    target = dummy("Target", rules, front=hit // 3 + 1, vitals=2 * hit // 3 + 1)  # for two passes
    goals = (
        Goal(
            "An Aero cannot stop. {left}/{right} bend its path and {up}/{down} set its speed; "
            f"under {flight.stall_speed} it stalls. Dive to altitude {low} "
            "with {face_left}, and press {commit}.",
            dive_to=low,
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
        staged(rules, field, [hawk], [target], goals),
    )
