"""Where a unit should be heading, apart from this turn's shots: by the map, and with its team."""

from brg_auto.skills.routes import routes_to
from brg_auto.skills.targeting import front_armor, main_weapon
from brg_auto.skills.viewpoint import in_order, start_of
from brg_auto.veteran.appraisal import Post, Situation
from brg_auto.veteran.enemies import Enemy
from brg_engine.geometry import RANGE, Cell, Point, bearing, cell_of, center_of, distance
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.field import from_center
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.sight import can_see
from brg_engine.types.rules import Rules
from brg_engine.types.views import Field, View

_FIELD_MARGIN = 2  # ranges
_BURN = 25  # worth lost for each range outside that
_STANDOFF = 0.7  # of the battle range
_ARRIVAL = 3 * RANGE
_PATIENCE = 14  # turns for reaching a place to search


class Positioning:
    def __init__(self, situation: Situation, view: View, search: Point, post: Post | None) -> None:
        ground, unit, tuning = situation.ground, situation.unit, situation.tuning
        self._post = post
        self._ground = ground
        self._unit = unit
        self._view = view
        self._tuning = tuning
        self._lobs = situation.guns.lobs
        live = [enemy for enemy in situation.enemies if not enemy.contact.age]
        self.enemy = min(live, key=self._effort) if live else None
        weapon = main_weapon(ground.rules, unit)
        self._goal = self.enemy.contact.at if self.enemy else post.at if post else search
        self._range = 0.0
        if self.enemy:
            self._range = float(min(weapon.battle_range, weapon.max_range - 1) if weapon else 30)
        elif weapon and weapon.min_range and ground.rules.tactics and not (post or view.field):
            # Enemies sprint out of cover, so a gun that cannot fire at close quarters hangs back.
            self._range = _STANDOFF * weapon.battle_range
        field = view.field
        if field and from_center(ground, field, self._goal) > field.next_radius and not self.enemy:
            self._goal = field.center
        self.front = bearing(unit.at, self._goal)
        self._routes = routes_to(ground, self._landmark(cell_of(self._goal)))
        self.route = self._routes.route(cell_of(unit.at), 8)
        if (
            field
            and from_center(ground, field, unit.at) > field.next_radius - _FIELD_MARGIN * RANGE
        ):
            self.route = routes_to(ground, cell_of(field.center)).route(cell_of(unit.at), 8)
        if post:
            self.route = routes_to(ground, cell_of(post.at)).route(cell_of(unit.at), 8)
        near = sorted(situation.friends, key=lambda friend: distance(friend.at, unit.at))[:4]
        # How far from the goal its neighbors are. It waits for them, but not for ever.
        self._line = sum([distance(friend.at, self._goal) for friend in near]) / max(1, len(near))
        self._cohesion = 0.0 if post else tuning.cohesion * situation.patience
        self._supplies = situation.tactic_tuning.supplies * _need_of_supplies(ground.rules, view)

    def worth(self, track: Track) -> float:
        tuning, at, view = self._tuning, track.at, self._view
        gap = self._gap(at)
        pull = tuning.pull if self.enemy else tuning.search_pull
        worth = -pull * gap if gap > 0 else tuning.crowding * gap
        if self._post:
            worth = tuning.distraction * worth - self._absence(self._post, at)
        ahead = (self._line - distance(at, self._goal)) / RANGE
        worth -= self._cohesion * max(0.0, ahead - tuning.leash)
        if self.enemy:
            worth += tuning.dodge * min(4.0, distance(self._unit.at, at) / RANGE)
        if track.flights and view.resupply_turn > view.turn:
            worth -= tuning.jump_cost * min(1.0, (view.resupply_turn - view.turn) / 4)
        if field := view.field:
            outside = self._from_center(field, at) - field.next_radius
            margin = min(_FIELD_MARGIN, field.next_radius / RANGE / 4)
            worth -= _BURN * max(0.0, outside / RANGE + margin)
        if view.drop and self._supplies:
            left = max(0, distance(at, view.drop.at) - view.drop.radius)
            time = max(RANGE, self._unit.mobility) * (view.drop.lands_in + 2)
            worth += self._supplies * (1.0 if not left else 0.6 * max(0.0, 1 - left / time))
        return worth

    def _from_center(self, field: Field, at: Point) -> float:
        """Where the field goes by straight lines, the way round counts too."""
        if field.driven:
            return from_center(self._ground, field, at)
        way = routes_to(self._ground, cell_of(field.center)).cost(cell_of(at)) or 0
        return (distance(at, field.center) + way) / 2

    def _absence(self, post: Post, at: Point) -> float:
        if distance(at, post.at) <= post.radius:
            return 0.0
        way = routes_to(self._ground, cell_of(post.at)).cost(cell_of(at)) or 0
        left = (max(way, distance(at, post.at)) - post.radius) / RANGE
        return self._tuning.duty * post.urgency * (2 + left)

    def is_nearer(self, at: Point) -> bool:
        return self._gap(at) < self._gap(self._unit.at)

    def _gap(self, at: Point) -> float:
        """Ranges still to go to the battle range, by the way that can be driven."""
        apart = distance(at, self._goal) / RANGE
        has_shot = self.enemy is not None and (self._lobs or can_see(self._ground, at, self._goal))
        if has_shot and apart <= self._range + 2:
            return apart - self._range
        cost = self._routes.cost(cell_of(at))
        way = apart if cost is None else max(apart, cost / RANGE)
        return max(0.0, way - self._range) + (0.0 if has_shot else 0.2 * way)

    def _effort(self, enemy: Enemy) -> float:
        """Nearness counts most, and then worn armor."""
        return distance(self._unit.at, enemy.contact.at) / RANGE + front_armor(enemy.armor) / 40

    def _landmark(self, goal: Cell) -> Cell:
        """A cell beside the goal on a coarse grid about the middle, so that routes are reused."""
        x, y = cell_of(self._ground.middle)
        coarse = (x + 2 * int((goal[0] - x) / 2), y + 2 * int((goal[1] - y) / 2))
        return coarse if coarse in self._ground.neighbors(goal) else goal


def _need_of_supplies(rules: Rules, view: View) -> float:
    """How many whole repairs a drop would make in the team. Denying it counts as one."""
    if not (view.drop and rules.drops and rules.drops.repair):
        return 0.0
    wear = [sum(unit.design.armor) - sum(unit.armor) for unit in (*view.units, *view.allies)]
    return 1 + sum([min(points, rules.drops.repair) for points in wear]) / rules.drops.repair


class Search:
    """Where the team looks. Teammates in other seats reach the same answer from the same view."""

    def __init__(self, ground: Ground, team: int) -> None:
        self._ground = ground
        starts = [center_of((s.x, s.y)) for s in ground.map.starts if s.team != team]
        left, top = ground.width // 4, ground.height // 4
        xs, ys = (left, ground.width - 1 - left), (top, ground.height - 1 - top)
        corners = [center_of((x, y)) for x in xs for y in ys]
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
        arrived = any(distance(at, self.goal) < _ARRIVAL for at in ours)
        if fresh and ours:
            self.goal = min(fresh, key=lambda contact: distance(contact.at, ours[0])).at
            self._since = view.turn
        elif arrived or view.turn - self._since > _PATIENCE:
            self._visits += 1
            self.goal, self._since = self._rounds[self._visits % len(self._rounds)], view.turn
