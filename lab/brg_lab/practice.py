"""A scenario played by one person against bots, in the client's own process."""

from brg_auto.registry import find_bot
from brg_engine.match import Match
from brg_engine.rulebook.goals import is_met
from brg_engine.types.orders import Orders
from brg_engine.types.scenario import Goal, Scenario
from brg_lab.sparring import SPARRING, SparringPartner
from brg_maps.scenarios import setup_for
from brg_protocol.messages import NO_MATCH, Start, Status, Update


class Practice:
    """The person has the first side, and is told only what a server would tell."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self._match = match = Match(setup_for(scenario, seed), seed)
        sides = list(enumerate(scenario.sides))
        self._bots = {
            n: (SparringPartner if side.bot == SPARRING else find_bot(side.bot))(match.briefing(n))
            for n, side in sides
            if side.bot
        }
        self.start = Start(NO_MATCH, match.briefing(0), tuple(side.name for _, side in sides))
        self.goals = scenario.goals
        self.step = 0  # the goals that have been met; a win meets all that are left

    @property
    def goal(self) -> Goal | None:
        return self.goals[self.step] if self.step < len(self.goals) else None

    def update(self) -> Update:
        match = self._match
        return Update(Status(NO_MATCH, match.turn, match.phase, 0, (), None), match.view(0))

    def resolve(self, orders: Orders) -> None:
        match, bots, goal, before = self._match, self._bots, self.goal, self._match.view(0)
        for bot in bots.values():
            if goal and isinstance(bot, SparringPartner):
                bot.drill = goal.drill
        theirs = {n: bots[n].decide(match.view(n)) for n in match.active_seats() if n in bots}
        match.resolve({0: orders, **theirs})
        view = match.view(0)
        if view.result and view.result.winner == self.start.briefing.team:
            self.step = len(self.goals)
        elif goal and is_met(goal, match.setup.rules, before, view):
            self.step += 1
