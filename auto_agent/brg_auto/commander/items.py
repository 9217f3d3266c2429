"""When Commander uses what a crate held."""

from brg_engine.geometry import RANGE, Point, distance
from brg_engine.types.rules import Rules
from brg_engine.types.units import FRONT, Item, Unit
from brg_engine.types.views import View


def use_on_the_move(unit: Unit, *, at_post: bool) -> bool:
    """A repair once the front is half gone, and a turret where the unit is to stay."""
    if unit.item is Item.REPAIR:
        left, full = (
            sum([armor[side] for side in FRONT]) for armor in (unit.armor, unit.design.armor)
        )
        return 2 * left < full or unit.reactor < unit.design.reactor
    return unit.item is Item.TURRET and at_post


def strike_mark(rules: Rules, unit: Unit, view: View) -> Point | None:
    """Where the most enemies would be hit, and no ally."""
    if unit.item is not Item.STRIKE:
        return None
    radius, reach = (
        n * RANGE for n in (rules.objectives.strike_radius, rules.objectives.strike_range)
    )
    enemies = [contact.at for contact in view.contacts if not (contact.age or contact.altitude)]
    friends = [friend.at for friend in (*view.units, *view.allies)]
    marks = [
        (sum([distance(at, other) <= radius for other in enemies]), at)
        for at in enemies
        if distance(unit.at, at) <= reach and all(distance(at, f) > radius for f in friends)
    ]
    return max(marks, key=lambda mark: mark[0])[1] if marks else None
