"""Where a team looks for an enemy that it has lost."""

from brg_auto.vantage import in_order, start_of
from brg_engine.geometry import RANGE, cell_of, center_of, distance
from brg_engine.ground import Ground
from brg_engine.types.views import View

_ARRIVAL = 3 * RANGE
_PATIENCE = 14  # turns for reaching a place to search


class Search:
    """Where the team looks. Teammates in other seats reach the same answer from the same view."""

    def __init__(self, ground: Ground, team: int) -> None:
        self._ground = ground
        starts = [center_of((s.x, s.y)) for s in ground.map.starts if s.team != team]
        left, top = ground.width // 4, ground.height // 4
        corners = [
            center_of((x, y))
            for x in (left, ground.width - 1 - left)
            for y in (top, ground.height - 1 - top)
        ]
        near, side, other_side, far = in_order(ground, team, corners)
        home = cell_of(start_of(ground, team))
        land = ground.mainland if home in ground.mainland else ground.region(home)
        self._rounds = [
            stop
            for place in (in_order(ground, team, starts)[-1], near, far, side, other_side)
            for stop in (ground.middle, place)
            if cell_of(stop) in land
        ] or [ground.middle]
        self._visits = 0
        self._since = 0
        self.goal = ground.middle

    def update(self, view: View) -> None:
        ours = [unit.at for unit in (*view.units, *view.allies) if not unit.run]
        fresh = [c for c in view.contacts if c.age <= 1 and not c.altitude]
        if fresh and ours:
            self.goal = min(fresh, key=lambda contact: distance(contact.at, ours[0])).at
            self._since = view.turn
        elif view.turn - self._since > _PATIENCE or any(
            distance(at, self.goal) < _ARRIVAL for at in ours
        ):
            self._visits += 1
            self.goal, self._since = self._rounds[self._visits % len(self._rounds)], view.turn
