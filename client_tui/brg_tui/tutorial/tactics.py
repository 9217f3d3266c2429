"""A lesson for each tactic. The learner uses it, then meets it, and then beats it."""

from brg_engine.types.maps import Terrain
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.scenario import Drill, Goal, Piece
from brg_engine.types.units import FRONT, REAR, Design
from brg_maps.canvas import Canvas
from brg_tui.model.words import has_shield
from brg_tui.tutorial.staging import Lesson, dummy, staged, stock, volley


def _partner(rules: Rules) -> Design:
    """It outlasts any lesson, and its one gun takes long to hurt."""
    power = max(terms.power for terms in rules.tactics.values())
    armor = 15 * volley(stock("lancer", rules), rules) * (100 + power) // 100
    return dummy("Partner", rules, "autocannon", front=armor, speed=rules.motion.top_mobility)


def bracing(rules: Rules) -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.patch((-9, 4), 2, Terrain.WOODS)
    canvas.patch((9, -5), 1.5, Terrain.ROUGH)
    braced = Drill(tactic=Tactic.BRACE, fires=True)
    terms = rules.tactics[Tactic.BRACE]
    effect = "see what its shield stops" if terms.shield else "see that it has no shield there"
    flaw = "has a {brace_shield}, and none behind" if has_shield(terms) else "is easy to get around"
    goals = (
        Goal(
            "A is about to fire. Press {brace} to brace: {brace_gain}. The price: {brace_price}. "
            "Press {commit}, and again to fire.",
            tactic=Tactic.BRACE,
            under_fire=True,
            drill=Drill(fires=True),
        ),
        Goal(
            f"Now A braces too. Hit its front, and {effect}. You learn an enemy's tactic only "
            "once the moves are made.",
            against=Tactic.BRACE,
            hit=FRONT,
            drill=braced,
        ),
        Goal(
            f"The counter: a braced tank {flaw}. Drive to the flag behind it, and hit its rear.",
            against=Tactic.BRACE,
            hit=REAR,
            flag=(17, 10),
            drill=braced,
        ),
    )
    field = canvas.finish("Stand-off", (-3, 0), (2, 0))
    return Lesson(
        "brace",
        "Brace",
        "Brace to win a head-on exchange, and face the way that the enemy will come. Beat it by "
        "getting round it, or with a mortar, which no shield stops.",
        staged(rules, field, [stock("lancer", rules)], [_partner(rules)], goals),
    )


def watching(rules: Rules) -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.block((2, -8), 1, 17, Terrain.BUILDING)
    canvas.block((2, 0), 1, 1, Terrain.OPEN)
    canvas.stroke([(3, -8), (3, 8)], 0.4, Terrain.ROAD)
    canvas.patch((-9, -4), 2, Terrain.WOODS)
    gap, posts = (15, 8), ((16, 10), (16, 6))
    watch = Drill(((14, 8),), Tactic.OVERWATCH, turns=True, fires=True)
    goals = (
        Goal(
            "A darts past the gap, and is gone before the fire phase. Face the flag, and press "
            "{overwatch} for overwatch: {overwatch_gain}. Then press {commit}.",
            tactic=Tactic.OVERWATCH,
            hit=(),
            flag=gap,
            drill=Drill(posts),
        ),
        Goal(
            "Now A comes out to watch you. Keep driving a few cells up or down in front of it, "
            "until it fires during your move.",
            against=Tactic.OVERWATCH,
            under_fire=True,
            drill=watch,
        ),
        Goal(
            "The counter: a watcher fires only at what moves, and it pays a price: "
            "{overwatch_price}. So stand still. Press {brace} to brace, and hit it.",
            tactic=Tactic.BRACE,
            against=Tactic.OVERWATCH,
            hit=(),
            drill=watch,
        ),
    )
    field = canvas.finish("The Gap", (-3, 0), (3, -2))
    learner = Piece(design=stock("lancer", rules), heading=90)
    return Lesson(
        "overwatch",
        "Overwatch",
        "Watch the way that the enemy must come. Beat it by standing still, by keeping out of the "
        "cone, or with a jump.",
        staged(rules, field, [learner], [_partner(rules)], goals),
    )


def sprinting(rules: Rules) -> Lesson:
    canvas = Canvas(13, 8, 1)
    canvas.patch((-10, 5), 2, Terrain.WOODS)
    canvas.patch((10, -5), 1.5, Terrain.ROUGH)
    dash = Drill(((16, 11), (16, 5)), Tactic.SPRINT, fires=True)
    then = ", and again to fire" * rules.tactics[Tactic.SPRINT].fires
    goals = (
        Goal(
            "Press {sprint} to sprint: {sprint_gain}. The farther you go, the more you dodge. The "
            "price: {sprint_price}. Point at the flag and press {commit}" + f"{then}.",
            tactic=Tactic.SPRINT,
            move=True,
            under_fire=True,
            flag=(10, 8),
            drill=Drill(turns=True, fires=True),
        ),
        Goal(
            "Now A sprints. Hold your ground with {commit}, see how low your odds are, and fire "
            "all the same.",
            against=Tactic.SPRINT,
            targets=1,
            drill=dash,
        ),
        Goal(
            "The counter: a sprinter dodges only in the fire phase, and overwatch fires during "
            "the move. Press {overwatch} and {commit}, until you hit.",
            tactic=Tactic.OVERWATCH,
            against=Tactic.SPRINT,
            hit=(),
            drill=dash,
        ),
    )
    field = canvas.finish("Open Ground", (-5, -4), (3, 0))
    return Lesson(
        "sprint",
        "Sprint",
        "Sprint gets you behind a braced tank, brace beats overwatch, and overwatch catches a "
        "sprint. Guess which is coming.",
        staged(rules, field, [stock("lancer", rules)], [_partner(rules)], goals),
    )
