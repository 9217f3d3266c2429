"""A match that is played in the client's own process."""

from brg_engine.types.orders import HOLD
from brg_engine.types.scenario import Scenario, Side, squad
from brg_lab.practice import Practice
from brg_maps.catalog import load_map, load_rules, stock_designs


def test_a_practice_match_resumes_from_its_orders_and_goes_on_as_it_would_have():
    rules = load_rules("blitz")
    sides = Side("You", 1, squad((), 2)), Side("Foe", 2, squad((), 2), "veteran")
    scenario = Scenario(rules, load_map("arena"), sides, pool=stock_designs(rules, 1000))
    whole, resumed = Practice(scenario, 7), Practice(scenario, 7)
    for _ in range(10):
        whole.resolve(HOLD)
    resumed.resume(frame.orders for frame in whole.replay.frames[:6])
    for _ in range(4):
        resumed.resolve(HOLD)
    assert resumed.replay == whole.replay and len(whole.replay.frames) == 10
