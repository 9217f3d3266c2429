"""Lessons in reading the field: where it is dangerous, what dust hides, and what a drop gives."""

from msgspec.structs import replace

from brg_engine.types.bounds import MAX_WEAPONS
from brg_engine.types.maps import Terrain
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Drill, Goal, Piece
from brg_engine.types.setup import Damage
from brg_engine.types.units import FRONT, Facing, Plating
from brg_maps.canvas import Canvas
from brg_tui.tutorial.staging import Lesson, dummy, staged, stock, volley

_DEADLY = 40  # damage in a volley, which through bare armor is sure to bring a warning
_DROP_EVERY = 3  # turns, so that a learner never waits long


def danger(rules: Rules) -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.block((-1, 2), 1, 4, Terrain.BUILDING)
    canvas.patch((-9, -5), 2, Terrain.WOODS)
    lancer = stock("lancer", rules)
    stripped = Damage(Plating(front=lancer.armor[Facing.FRONT]))
    learner = Piece(design=lancer, heading=90, damage=stripped)
    guns = ["minigun"] * min(MAX_WEAPONS, -(-_DEADLY // rules.weapons["minigun"].damage))
    bunker = dummy("Bunker", rules, *guns, front=15 * volley(lancer, rules))
    theirs, ours = rules.weapons["minigun"].max_range, rules.weapons[lancer.weapons[0]].max_range
    goals = (
        Goal(
            "Your front armor is gone: read the warning under the map. Press {face_right} twice "
            "to show A a whole facing, see the danger change, and press {commit}.",
            show=FRONT[1:],
        ),
        Goal(
            "Press {danger} to shade the map by danger. It also marks the cells that A cannot "
            "see. Drive to one of those.",
            hide=True,
        ),
        Goal(
            "{target} shows where A can fire, and {commit} comes back. "
            f"It reaches {theirs}, and you {ours}: drive to the flag, and fire in safety.",
            fire_from=(theirs + 1, ours),
            flag=(16 - (theirs + 1 + ours) // 2, 7),
        ),
    )
    field = canvas.finish("Killing Ground", (-2, 0), (3, 0))
    return Lesson(
        "danger",
        "Reading danger",
        "Look at the danger before you commit. It knows only the enemies that your team has seen.",
        staged(rules, field, [learner], [bunker], goals),
    )


def dust(rules: Rules) -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.patch((9, -5), 2, Terrain.ROUGH)
    canvas.patch((-10, 5), 2, Terrain.WOODS)
    gunner, near = stock("gunner", rules), rules.fire.dust_range
    target = dummy("Target", rules, front=30 * volley(gunner, rules))
    apart = min(near + 4, rules.weapons[gunner.weapons[0]].max_range - 2)
    goals = (
        Goal(
            "Hold both tanks' ground with {commit}, twice. In the fire phase, press {name_target} "
            "to aim both at one target, and {commit}, until both hit.",
            dust=True,
        ),
        Goal(
            f"Hits from two tanks raised dust, which takes {rules.fire.dust} off your odds for a "
            "turn. One raises none. Fire at both targets: {target} changes a tank's target.",
            targets=2,
        ),
        Goal(
            f"Within {near} ranges, dust hides nothing. "
            "Press {everyone} to order both tanks, drive to the flag, and aim both "
            "at one target with {name_target}.",
            dust=True,
            fire_from=(0, near),
            flag=(15, 6),
        ),
    )
    return Lesson(
        "dust",
        "Dust",
        "From afar, spread your fire. To gang up on one enemy, get close.",
        staged(
            rules,
            canvas.finish("Dry Flats", (-5, 0), (4, 0)),
            [Piece(design=gunner, at=(17 - apart, y)) for y in (7, 9)],
            [Piece(design=target, at=(17, y)) for y in (6, 11)],
            goals,
        ),
    )


def supply_drop(rules: Rules) -> Lesson:
    assert rules.drops
    canvas = Canvas(13, 8, 1)
    canvas.block((5, -5), 1, 5, Terrain.BUILDING)
    canvas.patch((-8, 5), 2, Terrain.WOODS)
    drops = replace(rules.drops, first=_DROP_EVERY, every=_DROP_EVERY, warning=_DROP_EVERY)
    lancer = stock("lancer", rules)
    worn = Damage(Plating(front=min(drops.repair, lancer.armor[Facing.FRONT] - 1)))
    hit = volley(lancer, rules)
    rival = dummy("Rival", rules, "autocannon", front=2 * hit, vitals=hit // 2, speed=4)
    goals = (
        Goal(
            "Your front is worn. A supply drop ▼ repairs {drop_repair} for every unit of the team "
            "that takes it. Drive into its ring, and wait with {commit} until it lands.",
            supplied=True,
        ),
        Goal(
            "A wants the next one. A drop goes only to a team with the only tanks within "
            f"{drops.radius} ranges of it. Stay on it, so that A gets nothing, and destroy A.",
            win=True,
            drill=Drill(((14, 7),), turns=True, fires=True),
        ),
    )
    field = canvas.finish("The Depot", (-7, 0), (7, -3))
    return Lesson(
        "drop",
        "The supply drop",
        "The drop lands in the middle, and everyone is told when. Be there first, or ambush "
        "those who are.",
        staged(
            replace(rules, drops=drops),
            field,
            [Piece(design=lancer, damage=worn)],
            [rival],
            goals,
            drops=True,
        ),
    )
