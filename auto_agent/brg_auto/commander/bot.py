"""Commander sends each unit to a post. How it gets there, and fights, is Veteran's business."""

from typing import Final

from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from brg_auto.commander.plan import Plan
from brg_auto.skills.targeting import front_armor
from brg_auto.tuning import CommanderTuning
from brg_auto.veteran.appraisal import Post
from brg_auto.veteran.bot import Veteran
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.modes import MODES
from brg_engine.rulebook.sites import is_within
from brg_engine.types.board import Board
from brg_engine.types.orders import Order, Orders, Rally
from brg_engine.types.rules import Rules
from brg_engine.types.units import Item, Role, Unit
from brg_engine.types.views import Briefing, Phase, View

_IDLE: Final = 0.5  # a group whose priority is under this has nothing to hurry to
_RALLY_TURNS: Final = 6  # for which a new unit follows someone else's rally order
_LAST_CALL: Final = 6 * RANGE  # a carrier waits for a unit that is this near


@mypyc_attr(allow_interpreted_subclasses=True)
class Commander(Veteran):
    """With no objectives to play, it is Veteran."""

    _tuning: CommanderTuning

    def __init__(self, briefing: Briefing, tuning: CommanderTuning | None = None) -> None:
        super().__init__(briefing, tuning or CommanderTuning())
        self._planned: View | None = None
        self._plan: Plan | None = None
        self._wanders: dict[int, Point | None] = {}  # this turn, by the job that a group is at
        self._rallied: set[Point] = set()  # the places that it has sent new units to

    def decide(self, view: View) -> Orders:
        orders = super().decide(view)
        plan = self._plan_for(view) if view.phase is Phase.MOTION else None
        return replace(orders, rallies=self._rallies(plan)) if plan else orders

    def _plan_for(self, view: View) -> Plan | None:
        if view is not self._planned and view.board and MODES[self.briefing.mode].has_objectives:
            self.mind_gates(view)
            self._planned, self._wanders = view, {}
            self._plan = Plan(self._ground, self.briefing, view, self._tuning, self._plan)
        return self._plan

    def _post_of(self, unit: Unit, view: View) -> Post | None:
        plan = self._plan_for(view)
        is_new = view.turn - unit.entered <= _RALLY_TURNS
        if is_new and unit.rally and unit.rally not in self._rallied:
            return Post(unit.rally, 2 * RANGE, "following the rally order")
        stop = plan.next_stop(unit) if plan else None
        if plan is None or stop is None:
            return None
        task = plan.tasks[unit.id]
        job = plan.jobs[task]
        if stop != job.at:
            return Post(stop, RANGE, f"to the ferry, for {job.why}")
        is_idle = job.priority < _IDLE and distance(unit.at, job.at) <= job.radius
        if is_idle and (elsewhere := self._wander(plan, task)):
            return Post(elsewhere, RANGE, "patrolling")
        urgency = self._tuning.anchor if plan.is_anchor(unit) else self._tuning.support
        return Post(job.at, job.radius, job.why, urgency)

    def plan_motion(self, unit: Unit, view: View) -> Order:
        if unit.design.role is Role.CARRIER and view.board:
            return self._ferry(unit, view, view.board)
        order, plan = super().plan_motion(unit, view), self._plan_for(view)
        if unit.item and plan:
            job = plan.jobs[plan.tasks[unit.id]] if unit.id in plan.tasks else None
            at_post = job is not None and distance(unit.at, job.at) <= job.radius + 2 * RANGE
            if _use_on_the_move(unit, at_post=at_post):
                return replace(order, use=unit.at, reason=f"using its {unit.item}")
        return order

    def plan_fire(self, unit: Unit, view: View) -> Order:
        order, mark = super().plan_fire(unit, view), _strike_mark(self.rules, unit, view)
        return replace(order, use=mark, reason="calling a strike") if mark else order

    def _wander(self, plan: Plan, task: int) -> Point | None:
        """One time in four, the whole of an idle group looks in at a random neighbor."""
        if task not in self._wanders:
            network = plan.network
            here = network.points.index(plan.jobs[task].at)
            near = [n for n in network.links[here] if (here, n) not in network.crossings]
            goes = near and self.rng.random() < self._tuning.wander
            self._wanders[task] = network.points[self.rng.choice(near)] if goes else None
        return self._wanders[task]

    def _ferry(self, carrier: Unit, view: View, board: Board) -> Order:
        """A carrier waits at the pick-up for those who are near, crosses, and comes back."""
        ferry = next(site for site in board.sites if site.carrier == carrier.id)
        plan = self._plan_for(view)
        coming = plan is not None and any(
            distance(unit.at, ferry.at) <= _LAST_CALL and plan.next_stop(unit) == ferry.at
            for unit in (*view.units, *view.allies)
        )
        is_boarding = is_within(ferry, carrier.at) and ferry.crew < self.rules.objectives.berths
        if ferry.crew and ferry.to and not (coming and is_boarding):
            legs = self.legs_to(carrier, ferry.to)
            return Order(carrier.id, legs, reason=f"ferrying {ferry.crew}")
        return Order(carrier.id, self.legs_to(carrier, ferry.at), reason="to the pick-up")

    def _rallies(self, plan: Plan) -> tuple[Rally, ...]:
        """New units are sent where they are needed most, unless a person has given an order."""
        spawns = plan.spawns
        needs = [
            (job.priority * min(3.0, job.wanted - sent + 2), job.at)
            for job, sent in zip(plan.jobs, plan.sent, strict=True)
            if not job.is_crate
        ]
        if not (spawns and needs):
            return ()
        goal = max(needs, key=lambda need: need[0])[1]
        self._rallied.update([job.at for job in plan.jobs])
        if any(spawn.rally and spawn.rally not in self._rallied for spawn in spawns):
            return ()
        # One that the enemy is about to take is no place to return to.
        nearest = min(spawns, key=lambda spawn: (spawn.at == goal, distance(spawn.at, goal)))
        wanted = [(spawn, goal if spawn is nearest else None) for spawn in spawns]
        return tuple([Rally(spawn.at, to) for spawn, to in wanted if spawn.rally != to])


def _use_on_the_move(unit: Unit, *, at_post: bool) -> bool:
    """A repair once the front is half gone, and a turret where the unit is to stay."""
    if unit.item is Item.REPAIR:
        new = unit.design
        return 2 * front_armor(unit.armor) < front_armor(new.armor) or unit.reactor < new.reactor
    return unit.item is Item.TURRET and at_post


def _strike_mark(rules: Rules, unit: Unit, view: View) -> Point | None:
    """Where the most enemies would be hit, and no ally."""
    if unit.item is not Item.STRIKE:
        return None
    radius, reach = rules.objectives.strike_radius * RANGE, rules.objectives.strike_range * RANGE
    enemies = [contact.at for contact in view.contacts if not (contact.age or contact.altitude)]
    friends = [friend.at for friend in (*view.units, *view.allies)]
    marks = [
        (sum([distance(at, other) <= radius for other in enemies]), at)
        for at in enemies
        if distance(unit.at, at) <= reach and all(distance(at, f) > radius for f in friends)
    ]
    return max(marks, key=lambda mark: mark[0])[1] if marks else None
