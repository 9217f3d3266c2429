"""Turns a recorded scene into a view for someone who only watches: a spectator, or a replay."""

from msgspec.structs import replace

from brg_engine.labels import is_friend, letters
from brg_engine.types.events import Event, Fired
from brg_engine.types.records import Scene
from brg_engine.types.rules import Rules
from brg_engine.types.views import Phase, Result, View


class Onlooker:
    """Sees what one team saw or, with no team, everything.

    With everything in view, every unit is listed among the allies. The first team keeps its
    numbers and the rest are lettered, as they were for that team if the result is known.
    Without a result, units that enter later are lettered in the order in which they are asked for.
    """

    def __init__(
        self, rules: Rules, opening: Scene, team: int | None, result: Result | None = None
    ) -> None:
        self.team = team
        self._rules = rules
        first = self._first = min(unit.team for unit in opening.units)
        others = [unit for unit in opening.units if unit.team != first]
        self._labels = {f"{u.team}.{u.id}": u.id for u in opening.units}
        met = {
            f"{fate.team}.{fate.unit}": tag
            for fate in (result.fates if result else ())
            for namer, tag in fate.tags
            if namer == first
        }
        unmet = [name for u in others if (name := f"{u.team}.{u.id}") not in met]
        self._labels |= met | {name: letters(len(met) + n) for n, name in enumerate(unmet)}
        for fate in result.fates if result else ():
            self.label(fate.team, fate.unit)

    def label(self, team: int, unit: str) -> str:
        return unit if self.team else self._label(f"{team}.{unit}")

    def view(self, scene: Scene, turn: int, phase: Phase, result: Result | None) -> View:
        sight = next((sight for sight in scene.teams if sight.team == self.team), None)
        units = (unit for unit in scene.units if self.team in (None, unit.team))
        return View(
            turn=turn,
            phase=phase,
            units=(),
            allies=tuple(replace(unit, id=self.label(unit.team, unit.id)) for unit in units),
            contacts=sight.contacts if sight else (),
            team_target=sight.team_target if sight else None,
            events=sight.events if sight else tuple(map(self._relabeled, scene.events)),
            resupply_turn=self._rules.resupply.next_on(turn),
            field=scene.field,
            result=result,
            board=sight.board if sight else scene.board,
            drop=scene.drop,
        )

    def _relabeled(self, event: Event) -> Event:
        if not isinstance(event, Fired):
            return replace(event, unit=event.unit and self._label(event.unit))
        attacker, target = event.attacker, event.target
        return replace(
            event,
            attacker=attacker and self._label(attacker),
            target=target and self._label(target),
        )

    def _label(self, name: str) -> str:
        """A unit that entered after the opening is labelled when it is first met."""
        if name not in self._labels:
            team, _, unit = name.partition(".")
            lettered = sum([not is_friend(label) for label in self._labels.values()])
            self._labels[name] = unit if team == str(self._first) else letters(lettered)
        return self._labels[name]
