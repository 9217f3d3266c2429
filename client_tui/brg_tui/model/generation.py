"""One generation of the Gauntlet in plain words: what hurt the players, and what is bred from it.

A seat is never told a genome. So this knows a wave only by its totals and by the hits that
the seat saw.
"""

from collections.abc import Iterator, Sequence
from statistics import mean, median

from brg_auto.hive.breeding import ranked
from brg_engine.geometry import RANGE
from brg_engine.types.gauntlet import Gauntlet, Record, Wave
from brg_engine.types.rules import Rules
from brg_engine.types.units import REAR
from brg_tui.model.drones import Hit
from brg_tui.model.words import counted

RETURNING = 3  # waves
_FEWEST_HITS = 5  # that make a pattern
_OFTEN_REAR = 1 / 3  # of the hits
_CLOSE = 3  # ranges


class Generation:
    """A wave is known by its number, from 1, in the order in which they came."""

    def __init__(
        self, rules: Rules, gauntlet: Gauntlet, outings: Sequence[Record], hits: Sequence[Hit]
    ) -> None:
        self._numbers, self._gauntlet, self._hits = rules.gauntlet, gauntlet, hits
        self.outings = dict(enumerate(outings, start=1))
        numbers = {wave.id: number for number, wave in enumerate(gauntlet.waves, start=1)}
        order = ranked(gauntlet.waves, outings)
        self.ranking = [numbers[wave.id] for wave in order]  # as they will be bred, the best first
        self._has_drawn_blood = order[0].record.harm > 0
        self._total = sum(outings, Record())
        self._worst = max(self.outings, key=lambda number: self.outings[number].damage)

    def what_hurt(self) -> Iterator[str]:
        if not self._total.damage:
            yield "Nothing. No drone landed a hit."
            return
        share = self.outings[self._worst].damage / self._total.damage
        how = _manner([hit for hit in self._hits if self.wave_of(hit) == self._worst])
        yield f"Wave {self._worst} hurt most, with {share:.0%} of the damage{how}."
        if len(self._hits) >= _FEWEST_HITS:
            yield _weakness(self._hits)

    def what_comes(self) -> Iterator[str]:
        best, second, third = self.ranking[:RETURNING]
        if not self._has_drawn_blood:
            why = f"With no harm to go by, the hive drifts toward wave {best}, which lasts longest."
        elif best == self._worst and self._total.damage:
            why = f"The hive drifts toward what hurts you, which is wave {best}."
        elif self._gauntlet.waves[best - 1].record.harm:
            why = f"The hive drifts toward wave {best}, whose drones have hurt most over time."
        else:
            why = f"The hive drifts toward wave {best}, which hurt most for each drone."
        yield (
            f"{why} Four of the next ten waves take after it, two after wave {second} and one "
            f"after wave {third}. Three are new."
        )
        if before := self._last_generation():
            now, then = (each.damage / each.drones for each in (self._total, before))
            yield f"Each drone dealt {now:.0f} damage, against {then:.0f} in the generation before."

    def wave_of(self, hit: Hit) -> int | None:
        """None unless only one wave with that marking was on the field all that time."""
        every, stay = self._numbers.every, self._numbers.stay
        fitting = [
            index + 1
            for index, wave in enumerate(self._gauntlet.waves)
            if hit.drone
            and wave.origin is hit.drone.origin
            and index * every < hit.drone.met_on
            and hit.turn <= index * every + stay
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _last_generation(self) -> Record | None:
        """A wave's record is of its whole life, so what it had earned earlier is taken off."""
        rows: list[Sequence[Wave]] = [(), (), *self._gauntlet.ancestry]
        earlier, last = rows[-2:]
        kept = [wave.record for wave in earlier if wave.id in {each.id for each in last}]
        whole, old = sum((wave.record for wave in last), Record()), sum(kept, Record())
        drones = whole.drones - old.drones
        is_known = drones > 0 and self._total.drones
        return Record(drones, damage=whole.damage - old.damage) if is_known else None


def _rear_share(hits: Sequence[Hit]) -> float:
    return mean(hit.facing in REAR for hit in hits)


def _manner(hits: Sequence[Hit]) -> str:
    lengths = [hit.length for hit in hits if hit.length is not None]
    if len(lengths) < _FEWEST_HITS:
        return ""
    how = "got behind you" if _rear_share(hits) >= 1 / 2 else "met you head-on"
    return f". It {how}, and fired from about {counted(round(median(lengths) / RANGE), 'range')}"


def _weakness(hits: Sequence[Hit]) -> str:
    """The habit that the drones made most of, and its cure."""
    rear, still = _rear_share(hits), mean(hit.stood_still for hit in hits)
    close = mean(hit.length is not None and hit.length <= _CLOSE * RANGE for hit in hits)
    if rear >= _OFTEN_REAR:
        share, what = rear, "struck your thin rear. Keep the drones ahead"
    elif still >= 1 / 2:
        share, what = still, "came while you stood still. Keep moving"
    elif close >= 1 / 2:
        share, what = close, f"came from within {_CLOSE} ranges. Back away and fire"
    else:
        share, what = 1 - rear, "struck your front. Turn to spread the wear"
    return f"{share:.0%} of the hits you saw {what}."
