"""The words and tables of the record's screen."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, NamedTuple, TypeVar

from rich.text import Text

from brg_engine.text import printable
from brg_tui.look.colors import BAD, FAINT, GOOD, PRIZE, WARN
from brg_tui.missions.words import medal_name, stars
from brg_tui.model.totals import Total, best_gauntlets, best_runs, by_design, by_opponent
from brg_tui.model.words import counted, short_time, turns
from brg_tui.profile.record import (
    GOLD,
    BattleEntry,
    BattleKind,
    Entries,
    Entry,
    MissionEntry,
    RunEntry,
    Verdict,
)

_T = TypeVar("_T")

_COLORS = {Verdict.WON: GOOD, Verdict.LOST: BAD, Verdict.DRAWN: WARN}


class Column(NamedTuple):
    heading: str
    width: int
    is_figure: bool = False


_WHEN = Column("When", 12)


@dataclass(frozen=True)
class Page(Generic[_T]):
    title: str
    columns: Sequence[Column]
    items: Sequence[_T]
    cells: Callable[[_T], Sequence[Text | str | int]]
    about: Callable[[_T], str]
    if_empty: str = ""

    @property
    def heading(self) -> Text:
        return self._laid_out([Text(column.heading, FAINT) for column in self.columns])

    def line(self, index: int) -> Text:
        return self._laid_out(self.cells(self.items[index]))

    def _laid_out(self, cells: Sequence[Text | str | int]) -> Text:
        """The last column takes what room is left, unless it holds a figure."""
        texts = [cell if isinstance(cell, Text) else Text(printable(str(cell))) for cell in cells]
        for text, column in zip(texts, self.columns, strict=True):
            if column.is_figure:
                text.pad_left(max(0, column.width - text.cell_len))
            elif column.width:
                text.truncate(column.width, overflow="ellipsis", pad=True)
        return Text("  ").join(texts)


def overview(entries: Entries) -> Text:
    lines = {
        "Battles": _about_battles(entries.battles),
        "Campaign": _about_runs(entries.runs),
        "Missions": _about_medals(entries.missions),
        "Gauntlet": _about_gauntlets(entries.battles),
    }
    return Text("\n").join(
        Text.assemble((f"{label:10}", FAINT), printable(words) or ("none yet", FAINT))
        for label, words in lines.items()
    )


def pages(entries: Entries) -> Iterator[Page[Any]]:
    yield battles_page(entries.battles)
    yield _runs_page(entries.runs)
    yield _missions_page(entries.missions)
    yield _gauntlet_page(entries.battles)
    yield _totals_page("Design", by_design(entries.battles), "with", "outside the Gauntlet ")
    yield _totals_page("Opponent", by_opponent(entries.battles), "against", "")


def battles_page(battles: Sequence[BattleEntry]) -> Page[BattleEntry]:
    def cells(battle: BattleEntry) -> Sequence[Text | str | int]:
        kind = "LAN" if battle.kind is BattleKind.LAN else battle.kind.capitalize()
        verdict = Text(battle.verdict, _COLORS[battle.verdict])
        return _when(battle), kind, verdict, battle.kills, battle.losses, _against(battle)

    figures = Column("Kills", 5, True), Column("Losses", 6, True)
    columns = _WHEN, Column("Kind", 8), Column("Result", 6), *figures, Column("Against", 0)
    empty = "Every battle that you finish is listed here, with its replay."
    return Page("Battles", columns, battles[::-1], cells, _about_battle, empty)


def _runs_page(runs: Sequence[RunEntry]) -> Page[RunEntry]:
    def cells(run: RunEntry) -> Sequence[Text | str | int]:
        result = Text("won", GOOD) if run.won else Text("lost", BAD)
        seed = run.seed + " (daily)" * run.daily
        return run.score, result, run.battles_won, run.difficulty, _when(run), seed

    def about(run: RunEntry) -> str:
        return f"Seed {run.seed}" + f", with {', '.join(run.squad)}" * bool(run.squad) + "."

    figures = Column("Score", 6, True), Column("Result", 6), Column("Battles won", 11, True)
    columns = *figures, Column("Difficulty", 10), _WHEN, Column("Seed", 0)
    empty = "Finish a run of the campaign, and its score is ranked here."
    return Page("Campaign", columns, best_runs(runs), cells, about, empty)


def _missions_page(bests: Sequence[MissionEntry]) -> Page[MissionEntry]:
    def cells(best: MissionEntry) -> Sequence[Text | str | int]:
        medal = Text(
            f"{stars(best.medal)} {medal_name(best.medal)}", PRIZE if best.medal else FAINT
        )
        return best.title, medal, best.turns, best.score, _when(best)

    def about(best: MissionEntry) -> str:
        return f"Your best attempt at {best.title}."

    figures = Column("Turns", 5, True), Column("Score", 6, True)
    columns = Column("Mission", 26), Column("Medal", 12), *figures, _WHEN
    empty = "Your best attempt at each mission is kept here, with its medal."
    return Page("Missions", columns, sorted(bests, key=lambda b: b.title), cells, about, empty)


def _gauntlet_page(battles: Sequence[BattleEntry]) -> Page[BattleEntry]:
    def cells(battle: BattleEntry) -> Sequence[Text | str | int]:
        result = Text("survived", GOOD) if battle.verdict is Verdict.WON else Text("overrun", BAD)
        return battle.kills, battle.losses, battle.generation, result, _when(battle), _squad(battle)

    figures = (Column(name, len(name), True) for name in ("Shot down", "Lives lost", "Generation"))
    columns = *figures, Column("Result", 8), _WHEN, Column("Design", 0)
    empty = "Your Gauntlets are ranked here by the drones that you shot down."
    return Page("Gauntlet", columns, best_gauntlets(battles), cells, _about_battle, empty)


def _totals_page(
    subject: str, totals: dict[str, Total], relation: str, where: str
) -> Page[tuple[str, Total]]:
    def cells(item: tuple[str, Total]) -> Sequence[Text | str | int]:
        name, total = item
        won, lost, drawn = map(total.count, Verdict)
        share = f"{won / len(total.battles):.0%}"
        return name, won, lost, drawn, share, total.kills, total.losses

    def about(item: tuple[str, Total]) -> str:
        return f"{counted(len(item[1].battles), 'battle')} {where}{relation} {item[0]}."

    names = "Won", "Lost", "Drawn", "Won %", "Kills", "Losses"
    columns = Column(subject, 24), *(Column(name, 6, True) for name in names)
    empty = f"Your battles {where}are added up here by {subject.lower()}."
    return Page(f"{subject}s", columns, list(totals.items()), cells, about, empty)


def _about_battles(battles: Sequence[BattleEntry]) -> str:
    counts = Counter(battle.verdict for battle in battles)
    parts = ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])
    return parts and f"{len(battles)} fought: {parts}"


def _about_runs(runs: Sequence[RunEntry]) -> str:
    if not runs:
        return ""
    best, won = best_runs(runs)[0], sum(run.won for run in runs)
    return f"{counted(len(runs), 'run')}, {won} won; best score {best.score}, on {best.difficulty}"


def _about_medals(bests: Sequence[MissionEntry]) -> str:
    counts = Counter(best.medal for best in bests)
    medals = ", ".join(
        f"{counts[n]} {medal_name(n).lower()}" for n in range(GOLD, 0, -1) if counts[n]
    )
    return f"{len(bests)} played: {medals or 'no medal yet'}" if bests else ""


def _about_gauntlets(battles: Sequence[BattleEntry]) -> str:
    if not (played := best_gauntlets(battles)):
        return ""
    survived = [battle.generation for battle in played if battle.verdict is Verdict.WON]
    latest = f"; survived generation {max(survived)}" if survived else ""
    return f"best score {counted(played[0].kills, 'drone')} shot down{latest}"


def _about_battle(battle: BattleEntry) -> str:
    where = f" on {battle.map}" * bool(battle.map)
    length = f", in {turns(battle.turns)}" * bool(battle.turns)
    return f"{_squad(battle)} against {_against(battle)}{where}{length}."


def _against(battle: BattleEntry) -> str:
    return ", ".join(battle.opponents)


def _squad(battle: BattleEntry) -> str:
    counts = Counter(unit.design for unit in battle.units)
    return ", ".join(f"{count}× " * (count > 1) + design for design, count in counts.items())


def _when(entry: Entry) -> Text:
    return Text(short_time(datetime.fromtimestamp(entry.when)), FAINT)
