"""The baseline that Commander is measured against."""

from brg_auto.skills.viewpoint import from_start
from brg_auto.veteran.appraisal import Post
from brg_auto.veteran.bot import Veteran
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.modes import MODES
from brg_engine.rulebook.sites import HELD
from brg_engine.types.board import ATTACKERS, Board, Site, Task
from brg_engine.types.features import Kind
from brg_engine.types.units import Unit
from brg_engine.types.views import View


class Walker(Veteran):
    """Its units fight as Commander's do. Each walks to the nearest objective still to be had."""

    def _post_of(self, unit: Unit, view: View) -> Post | None:
        places = self._objectives(view.board) if view.board else []
        if not places:
            return None
        places.sort(key=lambda place: from_start(self._ground, unit.team, place[0]))
        at, radius = min(places, key=lambda place: distance(unit.at, place[0]))
        return Post(at, radius, "to the nearest objective")

    def _objectives(self, board: Board) -> list[tuple[Point, int]]:
        team, radii = self.briefing.team, {site.at: site.radius for site in board.sites}
        if board.goals:
            defends = team != ATTACKERS
            left = [
                g for g in board.goals if not g.done or (defends and g.task is not Task.DESTROY)
            ]
            return [(goal.at, radii.get(goal.at, 7 * RANGE)) for goal in left]
        sites = [site for site in board.sites if site.kind in MODES[self.briefing.mode].needs]
        rockets = [site for site in sites if site.crew or site.countdown]
        held = [site for site in sites if site.kind in HELD and not site.locked]
        statues = [site for site in sites if site.kind is Kind.STATUE]
        wanted: list[Site] = rockets or statues or [s for s in held if s.team != team] or held
        return [(site.at, RANGE if site.kind is Kind.STATUE else site.radius) for site in wanted]
