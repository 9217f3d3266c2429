"""A PettingZoo environment, with an agent for each unit and a step for each phase."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, SupportsInt

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from brg_auto.decider import BotMaker, Decider, dismiss, tell_result
from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_engine.referee.verdict import team_values
from brg_engine.seeds import game_seed
from brg_lab.learning.actions import COUNT
from brg_lab.learning.observations import LIMIT, SIZE
from brg_lab.learning.players import Observation, Player, nothing_seen
from brg_lab.series import Series, setup_of

Infos = dict[str, dict[str, Any]]
Step = tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]


class BattleEnv(ParallelEnv):  # type: ignore[misc]
    """Seat 0 is team 1, and seat 1 is team 2. An agent is called `team1_unit3`, for instance."""

    metadata = {"name": "battlerange_v0", "render_modes": [], "is_parallelizable": True}  # noqa: RUF012
    render_mode = None

    def __init__(self, series: Series, opponent: BotMaker | None) -> None:
        self._series, self._make_opponent, self._games = series, opponent, 0
        self._opponent: Decider | None = None
        self._seats = (0,) if opponent else (0, 1)
        numbers = range(1, len(series.scenario.sides[0].units) + 1)
        self._units = {f"team{s + 1}_unit{n}": (s, str(n)) for s in self._seats for n in numbers}
        self.possible_agents = list(self._units)
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(COUNT) for agent in self._units}
        self.observation_spaces = {agent: _observation_space() for agent in self._units}

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(
        self, seed: int | None = None, options: object = None
    ) -> tuple[dict[str, Observation], Infos]:
        """A seed begins a series of games, and a reset without one plays the next of them."""
        self.close()
        if seed is not None:
            self._series, self._games = replace(self._series, seed=int(seed)), 0
        number, self._games = 2 * self._games, self._games + 1  # an odd game swaps the sides
        series = self._series
        match = self._match = Match(setup_of(series, number), game_seed(series.seed, number))
        self._players = [Player(match.briefing(seat)) for seat in self._seats]
        self._opponent = self._make_opponent(match.briefing(1)) if self._make_opponent else None
        self._wholes = team_values(match.state)
        self._lead, self.agents = 0.0, list(self.possible_agents)
        return self._observe()[0], {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, SupportsInt]) -> Step:
        if not self.agents:
            raise InputError("no game is in play; call reset first")
        match = self._match
        chosen: list[dict[str, SupportsInt]] = [{} for _ in self._seats]
        for agent, action in actions.items():
            if agent not in self._units:
                raise InputError(f"there is no agent called {agent!r:.40}")
            chosen[self._units[agent][0]][self._units[agent][1]] = action
        orders = {seat: self._players[seat].orders(chosen[seat]) for seat in self._seats}
        if self._opponent and (view := match.view(1)).units:
            orders[1] = self._opponent.decide(view)
        match.resolve(orders)
        (seen, gone), gain, result = self._observe(), self._gain(), match.result
        rewards = {agent: -gain if self._units[agent][0] else gain for agent in self.agents}
        ended = {agent: result is not None or agent in gone for agent in self.agents}
        infos = {agent: {"winner": result.winner} if result else {} for agent in self.agents}
        self.agents = [agent for agent in self.agents if not ended[agent]]
        if result:
            tell_result(self._opponent, match.view(1))
        return seen, rewards, ended, dict.fromkeys(ended, False), infos

    def close(self) -> None:
        dismiss(self._opponent)
        self._opponent = None

    def _observe(self) -> tuple[dict[str, Observation], set[str]]:
        """Also gives the agents whose units are gone for good, as they are in elimination."""
        views = [self._match.view(seat) for seat in self._seats]
        by_seat = [player.observe(view) for player, view in zip(self._players, views, strict=True)]
        seen, gone = {}, set()
        for agent in self.agents:
            seat, unit = self._units[agent]
            seen[agent] = by_seat[seat].get(unit) or nothing_seen()
            if unit not in by_seat[seat] and views[seat].board is None:
                gone.add(agent)
        return seen, gone

    def _gain(self) -> float:
        """Team 1's reward: the change in its lead in strength, and 1 for a win or -1 for a loss."""
        values, result = team_values(self._match.state), self._match.result
        shares = [values[team] / max(self._wholes.values()) for team in (1, 2)]
        start = (self._wholes[1] - self._wholes[2]) / max(self._wholes.values())
        before, self._lead = self._lead, shares[0] - shares[1] - start
        won = 0 if result is None or result.winner is None else 3 - 2 * result.winner
        return self._lead - before + won


def _observation_space() -> Any:
    numbers = spaces.Box(-LIMIT, LIMIT, (SIZE,), np.float32)
    return spaces.Dict({"observation": numbers, "action_mask": spaces.MultiBinary(COUNT)})
