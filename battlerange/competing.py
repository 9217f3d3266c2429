"""What `brg tournament` does with --entries or --out: it shows progress, and reports problems."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from battlerange.output import complain
from brg_engine.errors import InputError
from brg_lab.competition import rounds, tables
from brg_lab.competition.entries import Entry
from brg_lab.competition.ledger import Fixture, open_ledger
from brg_lab.series import Game, Series
from brg_lab.tournament import Standing, standings
from brg_lab.workers import workers


def compete(
    entries: Sequence[Entry],
    model: Series,
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
) -> tuple[list[Standing], dict[str, str]]:
    """The standings, and what is wrong with each broken entry."""
    with ExitStack() as held:
        ledger = held.enter_context(open_ledger(out, rounds.terms_of(model))) if out else None
        crew = held.enter_context(workers(jobs, scheduler))
        progress = _Progress()
        held.callback(progress.clear)
        entries = list(progress.checking(rounds.audition_all(entries, model, crew), len(entries)))
        broken = {entry.name: entry.problem for entry in entries if entry.problem}
        for name, problem in broken.items():
            complain(f"{name} is broken, and loses its games: {problem}")
        if not (bouts := rounds.schedule(entries, model, record=ledger is not None)):
            raise InputError("every entry is broken, so there is nothing to play")

        def keep(fixture: Fixture, game: Game, replay: bytes) -> None:
            if ledger:
                ledger.add(fixture, game, replay)
            progress.advance()

        known = ledger.games if ledger else {}
        try:
            results = rounds.results(bouts, known, crew, partial(progress.begin, len(bouts)), keep)
        except KeyboardInterrupt:
            progress.clear()
            fate = "the same command resumes" if out else "with --out, they would have been kept"
            complain(f"stopped after {progress.tally}; {fate}")
            raise
        # Everyone has met everyone, so the score is exact, where a rating is an estimate.
        table = sorted(standings(results), key=lambda row: (-row.score, row.bot in broken))
        if out:
            tables.save(out, table, broken)
    return table, broken


class _Progress:
    """One line on stderr that is rewritten at a terminal, and otherwise a new one now and then."""

    def __init__(self) -> None:
        self._total = self._left = self._played = 0
        self._is_live = sys.stderr.isatty()
        self._began = self._shown = time.monotonic()

    @property
    def tally(self) -> str:
        return f"{self._total - self._left:,} of {self._total:,} games"

    def checking(self, entries: Iterator[Entry], count: int) -> Iterator[Entry]:
        for number, entry in enumerate(entries, start=1):
            self._show(f"{number} of {count} entries checked")
            yield entry
        self.clear()

    def begin(self, total: int, left: int) -> None:
        self._total, self._left, self._began = total, left, time.monotonic()

    def advance(self) -> None:
        self._left, self._played = self._left - 1, self._played + 1
        rest = (time.monotonic() - self._began) / self._played * self._left
        if self._left:
            self._show(f"{self.tally}, and about {_roughly(rest)} to go")

    def clear(self) -> None:
        if self._is_live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def _show(self, line: str) -> None:
        if (now := time.monotonic()) - self._shown >= (0.2 if self._is_live else 30):
            self._shown = now
            print(line, end="\x1b[K\r" if self._is_live else "\n", file=sys.stderr, flush=True)


def _roughly(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
