"""One move's search. Each simulation tries a move for every unit at once, against one reply.

Friends never block each other, so what becomes of one unit hardly depends on the others' moves.
Their outcomes can thus be combined afterwards, into plans that were never simulated whole.
"""

from dataclasses import dataclass
from math import exp

from battlerange import RANGE, Bot, Jump, Order, Orders, Sim, View, distance

from .exchange import Exchange, Outcome, exposure, gain, loss
from .moves import Idea, Moves
from .replies import Reply

ROUNDS = (0.5, 0.25, 0.25)  # shares of the effort. The later rounds vary the best moves so far
KEPT = 12  # moves of each unit, from one round to the next
BEST = 3  # of those, the ones that are varied, and in the end drawn from
TEMPERATURE = 0.1  # a move that is worse by this much is drawn about a third as often
STRAY = 0.15  # the chance that enemies fire at a unit that is not their best target
JUMP = 2.5  # what a jump must gain, unless resupply is near
BURN = 6  # worth lost for each range outside the closing field
AMBUSHED = 30  # and if overwatch destroyed the unit, which spared it the fire phase


@dataclass
class Trial:
    """One move of one unit."""

    idea: Idea | None
    order: Order
    end: tuple[int, int]  # if no enemy is in the way
    outcomes: list[Outcome]  # against each reply
    alone: float = 0  # the part of its worth that does not depend on teammates
    worth: float = 0


class Search:
    def __init__(
        self,
        bot: Bot,
        view: View,
        start: Sim,
        replies: list[Reply],
        exchange: Exchange,
        leash: float,
    ) -> None:
        self.bot, self.view, self.start = bot, view, start
        self.replies, self.exchange, self.leash = replies, exchange, leash
        self.units = {unit.id: unit for unit in (*view.units, *view.allies)}
        self.advised: dict[str, Trial] = {}
        self.trials: dict[str, list[Trial]] = {}  # of each tank, the best first
        self.plan: dict[str, Trial] = {}  # of the whole team

    def run(self, advice: Orders, places: list[tuple[int, int]], effort: int) -> dict[str, Trial]:
        """Each tank's move. Enemies are expected at `places`, and `effort` caps the simulations."""
        own = {unit.id: Order(unit.id) for unit in self.view.units}
        own |= {order.unit: order for order in advice.units}
        self.advised = self._simulate({id: (None, order) for id, order in own.items()})
        self.plan = dict(self.advised)
        tanks = {u.id: Moves(self.bot, u, places) for u in self.view.units if u.is_tank}
        for id, moves in tanks.items():
            self.advised[id].idea = moves.idea_of(own[id])
            self.trials[id] = [self.advised[id]]
        for number, share in enumerate(ROUNDS):
            count = int(share * (effort / len(self.replies) - 1))
            fresh = {id: self._untried(id, moves, count, not number) for id, moves in tanks.items()}
            for index in range(max(map(len, fresh.values()))):
                tried = {id: each[index] for id, each in fresh.items() if index < len(each)}
                trials = self._simulate(
                    {id: tried.get(id, (None, self.plan[id].order)) for id in own}
                )
                for id in tried:
                    self.trials[id].append(trials[id])
            for id in tanks:
                self._rank(id)
        for id in tanks:
            self._rank(id)
            best = self.trials[id][:BEST]
            weights = [exp((trial.worth - best[0].worth) / TEMPERATURE) for trial in best]
            (self.plan[id],) = self.bot.rng.choices(best, weights)
        return {id: self.plan[id] for id in tanks}

    def _untried(self, id: str, moves: Moves, count: int, broad: bool) -> list[tuple[Idea, Order]]:
        rng, known = self.bot.rng, {trial.order for trial in self.trials[id]}
        best = [trial.idea for trial in self.trials[id][:BEST] if trial.idea]
        ideas = moves.spread(count, rng) if broad else []
        ideas += [moves.varied(rng.choice([best[0], *best]), rng) for _ in range(2 * count)]
        found: list[tuple[Idea, Order]] = []
        for idea in ideas:
            if len(found) < count and (order := moves.order(idea)) not in known:
                known.add(order)
                found.append((idea, order))
        return found

    def _simulate(self, tried: dict[str, tuple[Idea | None, Order]]) -> dict[str, Trial]:
        """Plays these orders against each reply. Allies get a trial too."""
        ours, results = Orders(tuple(order for _, order in tried.values())), []
        for reply in self.replies:
            sim = self.start.copy()
            sim.step(reply.orders | {self.bot.briefing.seat: ours})
            results.append(self.exchange.outcomes(sim))
        trials = {}
        for id, unit in self.units.items():
            idea, order = tried.get(id, (None, Order(id)))
            end = self.bot.after(self.bot.using(unit, order.tactic), order.legs).at
            trials[id] = Trial(idea, order, end, [outcomes[id] for outcomes in results])
            trials[id].alone = -self._cost(trials[id], self.advised.get(id, trials[id]))
        return trials

    def _cost(self, trial: Trial, advised: Trial) -> float:
        """The advisor knows of the map, the team and the turns to come, so straying has a price."""
        view, cost = self.view, self.leash * distance(trial.end, advised.end) / RANGE
        if view.field:
            radius = view.field.next_radius / RANGE
            outside = self.bot.field_distance(view, trial.end) / RANGE - radius
            cost += BURN * max(0, outside + min(1, radius / 4))
        if any(isinstance(leg, Jump) for leg in trial.order.legs):
            cost += JUMP * min(1, (view.resupply_turn - view.turn) / 4)
        for reply, outcome in zip(self.replies, trial.outcomes, strict=True):
            cost += reply.chance * (STRAY * exposure(outcome) + AMBUSHED * outcome.is_lost)
        return cost

    def _rank(self, id: str) -> None:
        """Sorts the unit's trials by what each would do for the team's plan, and plans the best."""
        rest = [
            [trial.outcomes[index] for other, trial in self.plan.items() if other != id]
            for index in range(len(self.replies))
        ]
        for trial in self.trials[id]:
            trial.worth = trial.alone
            for reply, others, outcome in zip(self.replies, rest, trial.outcomes, strict=True):
                team = [*others, outcome]
                trial.worth += reply.chance * (gain(team) - (1 - STRAY) * loss(team))
        self.trials[id] = sorted(self.trials[id], key=lambda trial: -trial.worth)[:KEPT]
        self.plan[id] = self.trials[id][0]
