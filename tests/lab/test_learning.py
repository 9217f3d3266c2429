"""`battlerange.env`."""

import re
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from battlerange import InputError, play_match
from battlerange.api import series_for
from battlerange.env import PolicyBot, parallel_env
from brg_auto.bot import Bot
from brg_auto.skills.routes import RoutesTo
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import guns, line_to, why_not
from brg_engine.rulebook.legality import check_orders
from brg_engine.types.orders import Forward, Order, Orders, Shot
from brg_engine.types.setup import Mode
from brg_engine.types.views import Phase
from brg_lab.learning import actions
from brg_lab.learning.arrays import as_arrays
from brg_lab.learning.atlas import Atlas
from brg_lab.learning.environment import BattleEnv
from brg_lab.learning.outlook import Layout, Outlook
from brg_lab.learning.players import Player
from brg_maps.catalog import choose_map, load_rules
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
                check_orders(env._match.setup.rules, env._view(seat), player.orders({name: action}))
        seen, *_ = env.step({agent: charging(seen[agent]) for agent in env.agents})
        if not env.agents:
            break


@pytest.mark.parametrize(("place", "rules"), [("airfield", "standard"), ("town", "blitz")])
def test_the_mask_allows_a_target_exactly_when_some_weapon_can_fire_on_it(place, rules):
    env, rng, answers = parallel_env(units=8, map=place, rules=rules), Random(2), set()
    (seen, _), rules = env.reset(seed=2), load_rules(rules)
    while env.agents:
        view = env._view(0)
        for index, tank in enumerate(view.units if view.phase is Phase.FIRE else ()):
            mask = seen[f"team1_unit{tank.id}"]["action_mask"][actions.FIRST_TARGET :]
            for slot, n in enumerate(Outlook(Layout(view, (0, 0)), index).contacts):
                line, mounts = line_to(tank, view.contacts[n]), guns(rules, tank).values()
                assert mask[slot] == any(why_not(rules, tank, m, line) is None for m in mounts)
                answers.add(mask[slot])
        chosen = {a: rng.choice([charging(seen[a]), rng.randrange(53)]) for a in env.agents}
        seen, *_ = env.step(chosen)
    assert answers == {0, 1}


@pytest.mark.parametrize("place", ["mesas", "atoll", "town", "random:7"])
def test_the_atlas_gives_the_routes_of_the_stock_bots(place):
    ground, rng = Ground(choose_map(place), load_rules()), Random(3)
    atlas = Atlas(ground)
    cells = [(x, y) for x in range(-1, ground.width + 1) for y in range(-1, ground.height + 1)]
    for goal in rng.sample(cells, 5):
        routes = RoutesTo(ground, goal)
        for start in (goal, *rng.sample(cells, 30)):
            assert atlas.route(start, goal) == routes.route(start)


@pytest.mark.parametrize("mode", ["elimination", "assault", "domination"])
def test_an_observation_does_not_depend_on_the_views_that_came_before(mode):
    env = parallel_env(units=3, mode=mode, rules="blitz")
    seen, _ = env.reset(seed=4)
    for _ in range(60):
        view = env._view(0)
        anew = as_arrays(*Player(env._match.briefing(0)).observe(view))
        for tank, expected in zip(view.units, anew, strict=True):
            got = seen[f"team1_unit{tank.id}"]
            assert all(np.array_equal(got[name], expected[name]) for name in expected)
        seen, *_ = env.step({agent: charging(seen[agent]) for agent in env.agents})
        if not env.agents:
            break


def test_an_observation_that_is_kept_does_not_change_with_later_steps():
    env = parallel_env(units=2, map="arena")
    kept = env.reset(seed=1)[0]["team2_unit2"]
    copies = {name: array.copy() for name, array in kept.items()}
    env.step(dict.fromkeys(env.agents, CHARGE + 1))
    assert all(np.array_equal(kept[name], copies[name]) for name in kept)


def test_an_opponent_whose_orders_are_illegal_holds():
    class Cheat(Bot):
        def decide(self, view):
            return Orders((Order("1", (Forward(500),), (Shot(0, "A"),)),))

    env = BattleEnv(series_for(("idle", "idle"), units=1, map="arena"), Cheat)
    env.reset(seed=1)
    start = env._view(1).units[0].at
    env.step({})
    assert env._view(1).units[0].at == start


def test_an_unknown_agent_or_action_is_refused_and_the_game_goes_on():
    env = parallel_env(units=1, map="arena", opponent="idle")
    env.reset(seed=1)
    with pytest.raises(InputError, match="no agent called 'team2_unit1'"):
        env.step({"team2_unit1": 0})
    with pytest.raises(InputError, match="from 0 to 57, and not -1"):
        env.step({"team1_unit1": -1})
    assert env._match.phase is Phase.MOTION and env.step({})[2] == {"team1_unit1": False}


def test_the_guides_code_runs(tmp_path, capsys):
    guide = (Path(__file__).parents[2] / "docs" / "bots/learning.md").read_text()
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
        return Player(match.briefing(0)).observe(match.view(0))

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
