"""Times a key in the battle screen as the cursor gets farther away and the group gets larger.

Run it as `python -m benchmarks.far_orders`. The map is 256 by 256, and the squad has 64 units.
"""

import asyncio
import os
import tempfile
import time
from statistics import median

from benchmarks.repaint import Timed, key_times
from brg_auto.skills.routes import routes_to
from brg_engine.types.maps import Terrain
from brg_engine.types.scenario import Scenario, Side, squad
from brg_lab.practice import Practice
from brg_maps.canvas import Canvas
from brg_maps.catalog import load_design, load_rules
from brg_protocol.storage import home
from brg_tui.app import GameApp
from brg_tui.battle.screen import BattleScreen
from brg_tui.model.battle import Battle
from brg_tui.profile.preferences import Profile

KEYS = ("right", "right", "down", "right", "up") * 3


class TimedGroup(Timed, GameApp):
    def __init__(self, group: int, cells: int) -> None:
        super().__init__(Profile(home()), lambda: BattleScreen(self.battle))
        rules, canvas = load_rules(), Canvas(127, 127, 1)
        for x in range(-100, 0, 20):
            canvas.patch((x, x % 7), 4, Terrain.WOODS)
            canvas.block((x + 10, -6), 2, 12, Terrain.BUILDING)
        lancer = load_design("lancer", rules, 1000)
        seats = (Side("x", 1, squad((lancer,), 64)), Side("y", 2, squad((lancer,), 1), "idle"))
        match = Practice(Scenario(rules, canvas.finish("Wide", (-118, 0), (120, 120)), seats), 1)
        self.battle = Battle(match.start, match.update())
        routes_to.cache_clear()
        planner, (x, y) = self.battle.planner, self.battle.planner.cursor
        planner.toggle_group(list(planner.plans)[:group])
        planner.point_at((x + cells, y))


async def main() -> None:
    least = 0.0
    for group, cells in ((1, 2), (1, 70), (3, 70), (64, 2), (64, 70), (3, 200), (64, 200)):
        app = TimedGroup(group, cells)
        key = median(await key_times(app, KEYS))
        least = least or key
        start = time.perf_counter()
        app.battle.commit()
        commit = 1000 * (time.perf_counter() - start)
        print(
            f"A group of {group}, {cells} cells away: a median of {key:.0f} ms a key, "
            f"{key / least:.1f} of the first; {commit:.0f} ms to commit"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"BRG_HOME": folder, "COLORTERM": "truecolor"}
        asyncio.run(main())
