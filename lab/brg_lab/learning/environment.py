"""A PettingZoo environment, with an agent for each unit and a step for each phase."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, SupportsInt

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from brg_auto.decider import BotMaker, Decider, dismiss, tell_result
from brg_engine.errors import IllegalOrder, InputError
from brg_engine.match import Match
from brg_engine.referee.disclosure import view_for
from brg_engine.referee.turn import resolve
from brg_engine.referee.verdict import team_values
from brg_engine.rulebook.legality import check_orders
from brg_engine.seeds import game_seed
from brg_engine.types.views import View
from brg_lab.learning.actions import COUNT
from brg_lab.learning.arrays import Observation, as_arrays, nothing_seen
from brg_lab.learning.observations import LIMIT, SIZE
from brg_lab.learning.players import Player
from brg_lab.series import Series, setup_of

Infos = dict[str, dict[str, Any]]
Step = tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]

_PREFIXES = ("team1_unit", "team2_unit")  # of the agents' names, by seat


class BattleEnv(ParallelEnv):  # type: ignore[misc]
    """Seat 0 is team 1, and seat 1 is team 2. An agent is called `team1_unit3`, for instance."""

    metadata = {"name": "battlerange_v0", "render_modes": [], "is_parallelizable": True}  # noqa: RUF012
    render_mode = None

    def __init__(self, series: Series, opponent: BotMaker | None) -> None:
        self._series, self._make_opponent, self._games = series, opponent, 0
        self._opponent: Decider | None = None
        self._seats = (0,) if opponent else (0, 1)
        numbers = range(1, len(series.scenario.sides[0].units) + 1)
        self._seat_of = {f"{_PREFIXES[seat]}{n}": seat for seat in self._seats for n in numbers}
        self.possible_agents = list(self._seat_of)
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(COUNT) for agent in self._seat_of}
        self.observation_spaces = {agent: _observation_space() for agent in self._seat_of}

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
        values = team_values(match.state)
        self._whole = max(values.values())
        self._lead, self._head_start = 0.0, (values[1] - values[2]) / self._whole
        self.agents = list(self.possible_agents)
        return self._observe()[0], {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, SupportsInt]) -> Step:
        agents, seat_of = self.agents, self._seat_of
        if not agents:
            raise InputError("no game is in play; call reset first")
        if not actions.keys() <= seat_of.keys():
            stranger = next(agent for agent in actions if agent not in seat_of)
            raise InputError(f"there is no agent called {stranger!r:.40}")
        self._resolve(actions)
        (seen, gone), gain, result = self._observe(), self._gain(), self._match.result
        rewards = {agent: -gain if seat_of[agent] else gain for agent in agents}
        ended = dict.fromkeys(agents, result is not None)
        infos = {agent: {"winner": result.winner} if result else {} for agent in agents}
        if result or gone:
            ended.update(dict.fromkeys(gone, True))
            self.agents = [agent for agent in agents if not ended[agent]]
        if result:
            tell_result(self._opponent, self._view(1))
        return seen, rewards, ended, dict.fromkeys(agents, False), infos

    def close(self) -> None:
        dismiss(self._opponent)
        self._opponent = None

    def _view(self, seat: int) -> View:
        match = self._match
        return view_for(match.state, match.mode, match.setup.seats[seat].team, seat)

    def _resolve(self, actions: Mapping[str, SupportsInt]) -> None:
        """Only the opponent's orders need checking, since the masks are exact."""
        match, orders = self._match, {}
        for seat, player in enumerate(self._players):
            orders[seat] = player.orders(actions, _PREFIXES[seat])
        if self._opponent and (view := self._view(1)).units:
            given = self._opponent.decide(view)
            with suppress(IllegalOrder):  # it holds
                check_orders(match.setup.rules, view, given)
                orders[1] = given
        resolve(match.state, match.mode.stages, orders)

    def _observe(self) -> tuple[dict[str, Observation], list[str]]:
        """Also gives the agents whose units are gone for good, as they are in elimination."""
        names: list[str] = []
        numbers: list[bytes] = []
        masks: list[bytes] = []
        for seat, player in enumerate(self._players):
            view = self._view(seat)
            its_numbers, its_masks = player.observe(view)
            numbers += its_numbers
            masks += its_masks
            for unit in view.units:
                names.append(_PREFIXES[seat] + unit.id)
        seen = dict(zip(names, as_arrays(numbers, masks), strict=True))
        if names == self.agents:
            return seen, []
        come_back = view.board is not None
        gone = [agent for agent in self.agents if not (come_back or agent in seen)]
        return {agent: seen.get(agent) or nothing_seen() for agent in self.agents}, gone

    def _gain(self) -> float:
        """Team 1's reward: the change in its lead in strength, and 1 for a win or -1 for a loss."""
        values, result = team_values(self._match.state), self._match.result
        lead = values[1] / self._whole - values[2] / self._whole - self._head_start
        before, self._lead = self._lead, lead
        won = 0 if result is None or result.winner is None else 3 - 2 * result.winner
        return lead - before + won


def _observation_space() -> Any:
    numbers = spaces.Box(-LIMIT, LIMIT, (SIZE,), np.float32)
    return spaces.Dict({"observation": numbers, "action_mask": spaces.MultiBinary(COUNT)})
