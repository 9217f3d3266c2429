"""Trains a policy against `easy` with Stable-Baselines3, on one core. It is also the trained bot.

pip install ".[rl]" sb3-contrib
python examples/train.py 10                # minutes; it saves examples/policy.npz
brg match examples/train.py easy --rules blitz --map random --games 400
"""

import sys
import time
from itertools import cycle
from pathlib import Path

import numpy as np

from battlerange.env import PolicyBot, parallel_env

WEIGHTS = Path(__file__).with_name("policy.npz")


class Learned(PolicyBot):
    """It runs the saved network with numpy, so playing needs no PyTorch."""

    def __init__(self, briefing):
        super().__init__(briefing)
        self.layers = list(np.load(WEIGHTS).values())

    def act(self, observation):
        w1, b1, w2, b2, w3, b3 = self.layers
        scores = w3 @ np.tanh(w2 @ np.tanh(w1 @ observation["observation"] + b1) + b2) + b3
        return np.argmax(np.where(observation["action_mask"], scores, -np.inf))


def train(minutes):
    import gymnasium
    import torch
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.env_util import make_vec_env

    maps = cycle(["hills", "crater"])  # generating a map for each game would take most of the time

    class Duel(gymnasium.Env):
        """Stable-Baselines3 trains one agent, so this shows it the only one in a duel."""

        def __init__(self):
            self.game = parallel_env(units=1, rules="blitz", map=next(maps), opponent="easy")
            (self.agent,) = self.game.possible_agents
            self.action_space = self.game.action_space(self.agent)
            self.observation_space = self.game.observation_space(self.agent)["observation"]

        def reset(self, seed=None, options=None):
            self.seen = self.game.reset(seed)[0][self.agent]
            return self.seen["observation"], {}

        def step(self, action):
            self.seen, *rest = (each[self.agent] for each in self.game.step({self.agent: action}))
            return self.seen["observation"], *rest

        def action_masks(self):
            return self.seen["action_mask"]

    torch.set_num_threads(1)
    envs = make_vec_env(Duel, 32, seed=1)
    model = MaskablePPO("MlpPolicy", envs, 1e-3, 128, 512, 4, ent_coef=0.01, seed=1)
    while time.process_time() < 60 * minutes:
        model.learn(20_000, reset_num_timesteps=False)
        reward = np.mean([game["r"] for game in model.ep_info_buffer])
        print(f"{model.num_timesteps:,} steps, and a mean reward of {reward:.2f}", flush=True)
    layers = (
        *model.policy.mlp_extractor.policy_net.parameters(),
        *model.policy.action_net.parameters(),
    )
    np.savez(WEIGHTS, *(layer.detach().numpy() for layer in layers))


if __name__ == "__main__":
    train(float(sys.argv[1]) if len(sys.argv) > 1 else 10)
