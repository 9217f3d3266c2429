"""The learning environment's speed beside MAgent2's, in agent-steps for each CPU second.

Run it as `python -m benchmarks.learning [SEED]`, after `pip install magent2`. It measures the
build that is installed, whether that is plain or compiled.
"""

import sys
import time
from random import Random

import numpy as np
from magent2.environments import battle_v4

from battlerange.env import parallel_env
from brg_engine import geometry

UNITS, THEIR_MAP = 5, 16  # no size gives MAgent2 five a side, and this one gives it six
ROUNDS, SECONDS = 20, 0.25  # the environments take turns, so that a busy spell cannot favor one


class Trial:
    """Whole games of random legal actions. The clock runs in `reset` and `step`, and only there."""

    def __init__(self, env, seed):
        self.env, self.seed, self.rng = env, seed, Random(seed)
        self.steps, self.games, self.seconds = 0, 0, 0.0

    @property
    def rate(self):
        return self.steps / self.seconds

    def play_until(self, seconds):
        env = self.env
        while self.seconds < seconds:
            seen = self._timed(env.reset, self.seed + self.games)
            self.games += 1
            while env.agents:
                self.steps += len(env.agents)
                seen = self._timed(env.step, {a: self._draw(a, seen[a]) for a in env.agents})

    def _timed(self, call, argument):
        started = time.process_time()
        answer = call(argument)
        self.seconds += time.process_time() - started
        return answer[0]

    def _draw(self, agent, observation):
        """MAgent2 has no mask, as all of its actions are always legal."""
        if isinstance(observation, dict):
            return self.rng.choice(np.flatnonzero(observation["action_mask"]).tolist())
        return self.rng.choice(range(self.env.action_space(agent).n))


def main(seed=20270301):
    theirs = Trial(battle_v4.parallel_env(map_size=THEIR_MAP), seed)
    ours = {
        f"{rules}, {place}": Trial(parallel_env(units=UNITS, map=place, rules=rules), seed)
        for place in ("hills", "random")
        for rules in ("standard", "blitz")
    }
    for number, trial in enumerate(ours.values()):
        trial.seed += number * 10_000  # so that none finds a map that another has already read
    for done in range(1, ROUNDS + 1):
        for trial in (theirs, *ours.values()):
            trial.play_until(done * SECONDS)
    print("The build is", "plain" if geometry.__file__.endswith(".py") else "compiled")
    print(f"MAgent2: {theirs.rate:,.0f} in {theirs.games} games")
    for name, trial in ours.items():
        ratio = trial.rate / theirs.rate
        print(f"{name}: {trial.rate:,.0f} in {trial.games} games, {ratio:.2f} times MAgent2's")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
