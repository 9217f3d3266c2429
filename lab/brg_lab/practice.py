"""A scenario played by one person against bots, in the client's own process."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from brg_auto.decider import BotMaker
from brg_auto.registry import find_bot
from brg_engine.editions import LATEST
from brg_engine.match import Match
from brg_engine.rulebook.goals import is_met
from brg_engine.types.gauntlet import HIVE, Gauntlet
from brg_engine.types.orders import Orders
from brg_engine.types.scenario import Goal, Scenario
from brg_lab.sparring import SPARRING, SparringPartner
from brg_maps.scenarios import setup_for
from brg_protocol.messages import NO_MATCH, Start, Status, Update
from brg_protocol.replay import Replay


class Practice:
    """The person has the first side, and is told only what a server would tell."""

    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        waves: Gauntlet | None = None,
        makers: Mapping[int, BotMaker] | None = None,
        edition: int = LATEST,
    ) -> None:
        """`makers` gives bots by seat, in place of those that the scenario names."""
        setup = replace(setup_for(scenario, seed, waves), edition=edition)
        self.match = match = Match(setup, seed)
        self.replay = Replay.begin(match.setup, seed, match.scene())
        names = [side.bot for side in scenario.sides] + [HIVE] * (waves is not None)
        named = {seat: _maker(name) for seat, name in enumerate(names) if name}
        self._bots = {n: make(match.briefing(n)) for n, make in {**named, **(makers or {})}.items()}
        self.start = Start(NO_MATCH, match.briefing(0), tuple(s.name for s in match.setup.seats))
        self.goals = scenario.goals
        self.step = 0  # the goals that have been met; a win meets all that are left

    @property
    def goal(self) -> Goal | None:
        return self.goals[self.step] if self.step < len(self.goals) else None

    def update(self) -> Update:
        match = self.match
        return Update(Status(NO_MATCH, match.turn, match.phase, 0, (), None), match.view(0))

    def resolve(self, orders: Orders) -> None:
        self._play(self._bots_orders() | {0: orders})

    def resume(self, phases: Iterable[Mapping[int, Orders]]) -> None:
        """Plays stored orders of every seat again. The bots think too, so that they remember."""
        for orders in phases:
            self._bots_orders()
            self._play(orders)

    def _bots_orders(self) -> dict[int, Orders]:
        match, bots = self.match, self._bots
        for bot in bots.values():
            if self.goal and isinstance(bot, SparringPartner):
                bot.drill = self.goal.drill
        return {n: bots[n].decide(match.view(n)) for n in match.active_seats() if n in bots}

    def _play(self, orders: Mapping[int, Orders]) -> None:
        match, goal, before = self.match, self.goal, self.match.view(0)
        self.replay.add(match.record(orders), match.result)
        view = match.view(0)
        if view.result and view.result.winner == self.start.briefing.team:
            self.step = len(self.goals)
        elif goal and is_met(goal, match.setup.rules, before, view):
            self.step += 1


def _maker(name: str) -> BotMaker:
    return SparringPartner if name == SPARRING else find_bot(name)
