"""The list of saved replays."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from stat import S_ISREG

from rich.text import Text
from textual import work
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from brg_engine.errors import InputError, NewerFormat
from brg_engine.text import printable
from brg_engine.types.views import Stoppage
from brg_protocol.replay import SUFFIX, Summary, read_summary
from brg_tui.app import game_of
from brg_tui.battle.replay import open_replay
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG, WARN
from brg_tui.model.controls import with_stoppage
from brg_tui.model.words import capital, short_time, turns
from brg_tui.widgets.form import ListScreen, titled

_MOST_REPLAYS = 2000
_BATCH = 6  # replays that are read between repaints
_WIDTHS = (12, 16, 11, 8, 10)  # of all the columns but the last


class ReplaysScreen(ListScreen[None]):
    """It opens with only the files' times. The rows in view are then read, in a thread."""

    BINDINGS = [back()]

    def __init__(self, folder: Path) -> None:
        saved = sorted(_dated(folder), reverse=True)
        self._saved = saved[:_MOST_REPLAYS]
        self._read: dict[int, Summary | InputError] = {}  # by row
        self._details = Static(id="talk")
        remark = "the latest first" if saved else "no match has left one yet"
        if len(saved) > _MOST_REPLAYS:
            remark = f"the latest {_MOST_REPLAYS} of your {len(saved)}"
        title = titled("Replays", remark)
        if saved:
            columns = _row("When", "Map", "Mode", "Rules", Text("Result"), "Players")
            title.append(f"\n {columns.plain}", FAINT)
        super().__init__(title, self._details)
        self.options.styles.padding = 0

    def on_mount(self) -> None:
        self.options.refill([Option(Text(short_time(time), FAINT)) for time, _ in self._saved])
        self.watch(self.options, "scroll_y", self._read_in_view)

    def on_resize(self) -> None:
        self._read_in_view()

    def on_option_list_option_highlighted(self) -> None:
        self._show_details()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        open_replay(self.app, self._saved[event.option_index][1])

    def _read_in_view(self) -> None:
        top = round(self.options.scroll_y)
        rows = range(top, min(len(self._saved), top + self.app.size.height))
        self._read_rows(rows)

    @work(exclusive=True)
    async def _read_rows(self, rows: range) -> None:
        unread = [row for row in rows if row not in self._read]
        for first in range(0, len(unread), _BATCH):
            batch = unread[first : first + _BATCH]
            paths = [self._saved[row][1] for row in batch]
            for row, found in zip(batch, await asyncio.to_thread(_summaries, paths), strict=True):
                self._read[row] = found
                self.options.replace_option_prompt_at_index(row, self._line(row, found))
            self._show_details()

    def _line(self, row: int, found: Summary | InputError) -> Text:
        time, path = self._saved[row]
        if isinstance(found, InputError):
            why = "is from a later release" if isinstance(found, NewerFormat) else "cannot be read"
            return Text(f"{short_time(time)} {printable(path.name)} {why}", FAINT)
        name = game_of(self).preferences.name
        sides = sorted(found.teams.values(), key=lambda names: name not in names)
        players = " v ".join(
            (name if name in names else names[0]) + f" +{len(names) - 1}" * (len(names) > 1)
            for names in sides
        )
        outcome = _outcome(found, name)
        return _row(short_time(time), found.map, found.mode, found.rules, outcome, players)

    def _show_details(self) -> None:
        row = self.options.highlighted
        if row is None:
            return
        (time, path), found = self._saved[row], self._read.get(row)
        lines = [Text(f"{time:%A %d %B %Y, %H:%M} · {printable(path.name)}", FAINT)]
        if isinstance(found, InputError):
            lines.append(Text(capital(printable(str(found).removeprefix(f"{path}: "))), BAD))
        elif found:
            lines[0].append(f" · {turns(found.turns)}")
            if found.stoppage:
                lines[0].append(f" · {with_stoppage('ended', found.stoppage)}", WARN)
            lines += [
                Text.assemble(
                    (f"Team {team}{', the winner' * (team == found.winner)}: ", STRONG),
                    ", ".join(names),
                )
                for team, names in sorted(found.teams.items())
            ]
        self._details.update(Text("\n").join(lines))


def _dated(folder: Path) -> Iterator[tuple[datetime, Path]]:
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(OSError, OverflowError, ValueError):
            if S_ISREG((status := path.stat()).st_mode):
                yield datetime.fromtimestamp(status.st_mtime), path


def _summaries(paths: list[Path]) -> list[Summary | InputError]:
    found: list[Summary | InputError] = []
    for path in paths:
        try:
            found.append(read_summary(path))
        except InputError as error:
            found.append(error)
    return found


def _outcome(summary: Summary, player: str) -> Text:
    """A replay does not say whose it is, so the player is known by name."""
    own = [team for team, names in summary.teams.items() if player in names]
    if not summary.finished:
        return Text("unfinished", FAINT)
    if summary.stoppage is Stoppage.ABORT:
        return Text("aborted", FAINT)
    if summary.winner is None:
        return Text("drawn", WARN)
    if len(own) != 1:
        return Text(f"team {summary.winner} won")
    return Text("won", GOOD) if own == [summary.winner] else Text("lost", BAD)


def _row(when: str, battle_map: str, mode: str, rules: str, outcome: Text, players: str) -> Text:
    cells = [Text(when, FAINT), Text(battle_map, STRONG), Text(mode), Text(rules), outcome]
    for cell, width in zip(cells, _WIDTHS, strict=True):
        cell.truncate(width, overflow="ellipsis", pad=True)
    return Text(" ").join([*cells, Text(players)])
