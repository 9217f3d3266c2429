"""The client's model plays with no screen."""

import subprocess
import sys

from tests.support.processes import PATIENCE

WHOLE_BATTLE = """
import sys

from brg_engine.types.scenario import Piece, Scenario, Side
from brg_lab.practice import Practice
from brg_maps.catalog import load_design, load_map, load_rules
from brg_protocol.storage import home
from brg_tui.model.battle import Battle
from brg_tui.model.hints import Hints
from brg_tui.profile.preferences import Profile

rules, sent = load_rules(), []
lancer = (Piece(design=load_design("lancer", rules, 1000)),)
sides = (Side("Red", 1, lancer), Side("Blue", 2, lancer, "idle"))
match = Practice(Scenario(rules, load_map("arena"), sides), 1)
battle = Battle(match.start, match.update(), lambda _, orders: sent.append(orders))
hints = Hints(Profile(home()), rules)
battle.planner.point_at((battle.planner.cursor[0] + 2, battle.planner.cursor[1]))
while not battle.is_finished:
    if battle.sealed is None:
        battle.commit()
    match.resolve(sent[-1])
    battle.hear(match.update())
    hints.follow(battle.view)
    battle.catch_up()
    battle.planner.propose(battle.adviser)

orders = [order for each in sent for order in each.units]
assert orders[0].legs and any(o.reason for o in orders) and any(o.shots for o in orders)
print(battle.history.lines[battle.view.result.turns][-1].text, battle.view.result.winner)
print(sorted({"textual", "rich"} & sys.modules.keys()))
"""


def test_a_whole_battle_is_planned_and_won_with_textual_never_imported():
    command = [sys.executable, "-c", WHOLE_BATTLE]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout.splitlines() == ["A was destroyed! 1", "[]"], done.stderr
