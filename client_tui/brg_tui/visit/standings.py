"""A server's ratings and its recent matches, whose replays can be fetched and watched."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from datetime import datetime
from pathlib import Path

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from brg_engine.text import printable
from brg_protocol.client.errands import Errand
from brg_protocol.club import PastMatch, Standing
from brg_protocol.errors import LinkError, Refusal
from brg_protocol.messages import MAX_REPLAY
from brg_protocol.replay import SUFFIX
from brg_protocol.storage import write_atomically
from brg_tui.app import game_of
from brg_tui.battle.replay import open_replay
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG
from brg_tui.model.words import capital, short_time, turns
from brg_tui.widgets.form import PickList
from brg_tui.widgets.key_bar import KeyBar

_NAME = 32  # columns
_MAP = 16
_COLUMNS = f"{'Rank':>5}  {'Name':{_NAME}}{'Rating':>7}{'Games':>7}{'Wins':>7}"


class _Ratings(PickList):
    BINDINGS = [Binding("enter", "select", show=False)]


class _Matches(PickList):
    BINDINGS = [Binding("enter", "select", "Replay", key_display="Enter")]


class StandingsScreen(Screen[None]):
    AUTO_FOCUS = "#past"
    BINDINGS = [
        Binding("tab", "app.focus_next", "Other list", key_display="Tab"),
        back(),
    ]

    def __init__(self, errand: Callable[[], AbstractAsyncContextManager[Errand]]) -> None:
        super().__init__()
        self._errand = errand
        self._matches: tuple[PastMatch, ...] = ()
        self._ratings, self._past = _Ratings(id="ratings"), _Matches(id="past")
        self._note = Static(Text("Asking the server…", FAINT), id="details")

    def compose(self) -> ComposeResult:
        yield Static(Text.assemble(("Standings\n", STRONG), (_COLUMNS, FAINT)), id="title")
        yield self._ratings
        yield Static(Text("Recent matches", STRONG), classes="band")
        yield from (self._past, self._note, KeyBar())

    def on_mount(self) -> None:
        self.run_worker(self._ask())

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self._past:
            self._note.update(_details(self._matches[event.option_index]))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_list is self._past and (name := self._matches[event.option_index].replay):
            self._watch(name, event.option_index)

    async def _ask(self) -> None:
        try:
            async with self._errand() as errand:
                found = await errand.standings()
        except (LinkError, Refusal) as error:
            self._complain(f"the standings could not be fetched: {error}")
            return
        self._matches, ranked = found.matches, list(enumerate(found.standings, 1))
        self._note.update("" if found.matches else "No match has been finished here yet.")
        self._ratings.set_options(Option(_rating(rank, one)) for rank, one in ranked)
        self._ratings.highlighted = next((rank - 1 for rank, one in ranked if one.you), None)
        self._past.refill([Option(_line(match)) for match in found.matches])

    @work(exclusive=True, group="replay")
    async def _watch(self, name: str, row: int) -> None:
        path = game_of(self).profile.replays / f"{name}{SUFFIX}"
        try:
            if not path.is_file():
                self._note.update(Text("Fetching the replay…", FAINT))
                await self._fetch(name, path)
        except (LinkError, Refusal) as error:
            self._complain(f"the replay could not be fetched: {error}")
        except OSError as error:
            self._complain(f"the replay could not be saved: {error.strerror}")
        else:
            self._note.update(_details(self._matches[row]))
            if self.is_active:
                open_replay(self.app, path)

    async def _fetch(self, name: str, path: Path) -> None:
        data = bytearray()

        def take(piece: bytes) -> None:
            data.extend(piece)
            if len(data) > MAX_REPLAY:
                raise LinkError(f"it is larger than {MAX_REPLAY // 2**20} MiB")

        async with self._errand() as errand:
            await errand.download(name, take)
        write_atomically(path, bytes(data))

    def _complain(self, problem: str) -> None:
        self._note.update(Text(f"{capital(problem)}.", BAD))


def _rating(rank: int, one: Standing) -> Text:
    name = Text(printable(one.name), STRONG if one.you else "")
    name.append(" (you)" if one.you else " (bot)" * one.bot, GOOD if one.you else FAINT)
    name.truncate(_NAME, overflow="ellipsis", pad=True)
    return Text.assemble(f"{rank:>4}  ", name, f"{one.rating:>7}{one.games:>7}{one.wins:>7}")


def _line(match: PastMatch) -> Text:
    where = Text(match.map, STRONG)
    where.truncate(_MAP, overflow="ellipsis", pad=True)
    return Text.assemble((f"{_when(match):13}", FAINT), where, " ", match.outcome)


def _details(match: PastMatch) -> Text:
    gone = "" if match.replay else " · its replay is no longer kept"
    facts = f"{match.map} · {match.mode} · {match.rules} · {turns(match.turns)}{gone}"
    return Text.assemble((f"{facts}\n", FAINT), f"{match.outcome}.")


def _when(match: PastMatch) -> str:
    with suppress(OSError, OverflowError, ValueError):  # a server's clock may say anything
        return short_time(datetime.fromtimestamp(match.ended))
    return ""
