"""What the player's record adds up to: results by design and by opponent, and the best scores."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from brg_tui.profile.record import BattleEntry, BattleKind, Fielded, RunEntry, Verdict


@dataclass
class Total:
    battles: list[BattleEntry] = field(default_factory=list)
    kills: int = 0
    losses: int = 0

    def add(self, battle: BattleEntry, units: Iterable[Fielded]) -> None:
        self.battles.append(battle)
        for unit in units:
            self.kills += unit.kills
            self.losses += unit.losses

    def count(self, verdict: Verdict) -> int:
        return sum(battle.verdict is verdict for battle in self.battles)


def by_design(battles: Iterable[BattleEntry]) -> dict[str, Total]:
    """The most played first. The Gauntlet is left out, as its drones would swamp other kills."""
    totals: defaultdict[str, Total] = defaultdict(Total)
    for battle in battles:
        if battle.kind is not BattleKind.GAUNTLET:
            for design in dict.fromkeys(unit.design for unit in battle.units):
                totals[design].add(battle, (u for u in battle.units if u.design == design))
    return _most_played_first(totals)


def by_opponent(battles: Iterable[BattleEntry]) -> dict[str, Total]:
    """The most played first. A battle against several counts for each of them."""
    totals: defaultdict[str, Total] = defaultdict(Total)
    for battle in battles:
        for opponent in battle.opponents:
            totals[opponent].add(battle, battle.units)
    return _most_played_first(totals)


def best_runs(runs: Iterable[RunEntry]) -> list[RunEntry]:
    """The highest score first and, among equals, whichever set it first."""
    return sorted(runs, key=lambda run: -run.score)


def best_gauntlets(battles: Sequence[BattleEntry]) -> list[BattleEntry]:
    """The most drones shot down first, and then the fewest lives lost."""
    played = (battle for battle in battles if battle.kind is BattleKind.GAUNTLET)
    return sorted(played, key=lambda battle: (-battle.kills, battle.losses))


def _most_played_first(totals: dict[str, Total]) -> dict[str, Total]:
    return dict(sorted(totals.items(), key=lambda item: (-len(item[1].battles), item[0])))
