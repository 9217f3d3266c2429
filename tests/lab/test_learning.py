"""`battlerange.env`."""

import re
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from battlerange import InputError, play_match
from battlerange.env import PolicyBot, parallel_env
from brg_engine.types.setup import Mode
from brg_lab.learning import actions
from brg_lab.learning.players import Player
from brg_protocol.replay import read_replay
from tests.support.scenario import battle, field, unit, wall

CHARGE = 2


def charging(observation):
    mask = observation["action_mask"]
    targets = np.flatnonzero(mask[actions.FIRST_TARGET :]) + actions.FIRST_TARGET
    return targets[0] if len(targets) else CHARGE if mask[CHARGE] else CHARGE + 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("more", [{"rules": "blitz"}, {"opponent": "easy"}])
def test_pettingzoos_own_checks_pass(more):
    parallel_api_test(parallel_env(units=2, map="arena", **more), num_cycles=300)
    parallel_seed_test(lambda: parallel_env(units=2, map="random", **more), num_cycles=30)


@pytest.mark.parametrize("rules", ["standard", "blitz"])
@pytest.mark.parametrize("mode", list(Mode))
def test_every_action_that_the_mask_allows_is_a_legal_order(mode, rules):
    env = parallel_env(
        units=4, mode=mode, rules=rules, map="airfield" if mode == "elimination" else None
    )
    (seen, _), rng = env.reset(seed=1), Random(1)
    for _ in range(24):
        assert all(env.observation_space(agent).contains(seen[agent]) for agent in env.agents)
        for seat, player in enumerate(env._players):
            name = str(rng.randint(1, 4))
            for action in range(actions.COUNT):
                env._match.check(seat, player.orders({name: action}))
        seen, *_ = env.step({agent: charging(seen[agent]) for agent in env.agents})
        if not env.agents:
            break


def test_the_guides_code_runs(tmp_path, capsys):
    guide = (Path(__file__).parents[2] / "docs" / "learning.md").read_text()
    loop, bot = re.findall(r"```python\n(.*?)```", guide, re.S)
    exec(loop, {})
    (tmp_path / "learned.py").write_text(bot)
    capsys.readouterr()
    play_match(tmp_path / "learned.py", "idle", map="arena", seed=1, replay=tmp_path / "a.brg")
    assert read_replay(tmp_path / "a.brg").frames[0].orders[0].units
    assert capsys.readouterr().err == ""


def test_an_observation_does_not_change_with_a_hidden_enemy():
    def observed(place):
        units = unit(1, "lancer", (5, 5)), unit(2, "gunner", (12, 5)), unit(2, "mortar", place)
        match = battle(*units, on=field(wall(20)))
        return Player(match.briefing(0)).observe(match.view(0))["1"]["observation"].tolist()

    assert observed((28, 3)) == observed((24, 9))


def test_a_win_is_rewarded_and_a_wrapped_policy_plays_as_it_did_in_training():
    env = parallel_env(units=1, map="arena", rules="blitz", opponent="idle")
    (seen, _), total = env.reset(seed=3), 0
    while env.agents:
        seen, rewards, _, _, infos = env.step({a: charging(seen[a]) for a in env.agents})
        total += rewards["team1_unit1"]
    assert infos["team1_unit1"] == {"winner": 1} and total == pytest.approx(2)

    class Charger(PolicyBot):
        def act(self, observation):
            return charging(observation)

    result = play_match(Charger, "idle", map="arena", rules="blitz", seed=3)
    assert result == env._match.result
    with pytest.raises(InputError, match="reset first"):
        env.step({})
