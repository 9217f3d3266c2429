"""How forgiving each stock mission is of its own idea, and what thoughtless play earns in it.

python -m benchmarks.missions [NAME...]
"""

import sys
from functools import partial

from msgspec.structs import replace

from brg_lab.mission import Medal
from brg_maps.mission_file import stock_missions
from brg_tui.missions.solution import played, solved
from tests.support.missions import ask_auto, dig_in, head_straight, hold_still, nearby

OTHER_DICE = range(1000, 1040)


def golds(missions):
    medals = [solved(mission).outcome.medal for mission in missions]
    return f"{medals.count(Medal.GOLD)} of {len(medals)}"


def main(names):
    print("| Mission | Par | Nearby cells | Other dice | Hold | Brace | Head straight | Auto |")
    print("|---" * 8 + "|")
    for name in names or stock_missions():
        mission = stock_missions()[name]
        players = hold_still, dig_in, partial(head_straight, mission), ask_auto
        medals = [played(mission, player).outcome.medal.name.lower() for player in players]
        dice = golds(replace(mission, seed=seed) for seed in OTHER_DICE)
        cells = f"`{name}`", mission.par, golds(nearby(mission)), dice, *medals
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
