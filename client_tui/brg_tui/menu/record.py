"""The player's record on one screen: the totals above, and a page of details below."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.text import printable
from brg_tui.app import game_of
from brg_tui.battle.replay import open_replay
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, WARN
from brg_tui.menu.record_pages import Page, battles_page, overview, pages
from brg_tui.menu.replays import ReplaysScreen
from brg_tui.panels.panel import clickable
from brg_tui.profile.record import Entries, Entry
from brg_tui.widgets.form import titled
from brg_tui.widgets.key_bar import KeyBar
from brg_tui.widgets.long_list import LongList


class RecordScreen(Screen[None]):
    BINDINGS = [
        Binding("left,shift+tab", "turn(-1)", show=False, priority=True),
        Binding("right,tab", "turn(1)", "Page", key_display="←→", priority=True),
        Binding("r", "replays", "All replays"),
        back("back"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._profile = game_of(self).profile
        self._trouble = ""
        try:
            self._entries = self._profile.record.read()
        except InputError as error:
            self._entries, self._trouble = Entries(), printable(str(error))
        self._pages = list(pages(self._entries))
        self._number = 0
        self._page: Page[Any] = self._pages[0]  # or the battles of one of that page's lines
        self._opened_from = 0  # that line
        self._tabs, self._heading = Static(id="tabs"), Static(id="columns")
        self._tabs.auto_links = False
        self._list, self._details = LongList(), Static(id="details")

    def compose(self) -> ComposeResult:
        if self._trouble:
            words = f"Your record cannot be shown or added to.\n\n{self._trouble}."
            yield Static(Text(words, BAD), id="title")
        else:
            yield Static(titled("Record", "results, medals and replays"), id="title")
            yield Static(overview(self._entries), id="overview")
            yield from (self._tabs, self._heading, self._list, self._details)
        yield KeyBar()

    def on_mount(self) -> None:
        if not self._trouble:
            self.action_open(0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self._trouble and action == "turn")

    def action_turn(self, step: int) -> None:
        self.action_open((self._number + step) % len(self._pages))

    def action_open(self, number: int) -> None:
        self._number = number
        self._show(self._pages[number])

    def action_replays(self) -> None:
        self.app.push_screen(ReplaysScreen(self._profile.replays))

    def action_back(self) -> None:
        if self._page is self._pages[self._number]:
            self.dismiss()
        else:
            self.action_open(self._number)
            self._list.action_choose(self._opened_from)

    def on_long_list_moved(self) -> None:
        words = Text()
        if self._page.items:
            item = self._page.items[self._list.chosen]
            words = Text.assemble(printable(self._page.about(item)), "\n", self._offer(item))
        self._details.update(words)

    def on_long_list_picked(self) -> None:
        if not (self.is_active and self._page.items):  # a second Enter, close behind the first
            return
        item = self._page.items[self._list.chosen]
        if not isinstance(item, Entry):
            (name, total), self._opened_from = item, self._list.chosen
            self._show(battles_page(total.battles), name)
        elif (path := self._profile.record.replay_of(item)) and _is_there(path):
            open_replay(self.app, path)
        else:
            self.notify(self._offer(item).plain, severity="warning", markup=False)

    def _offer(self, item: object) -> Text:
        """What Enter does on this line, or why it does nothing."""
        if not isinstance(item, Entry):
            return Text("Enter lists them.", FAINT)
        if (path := self._profile.record.replay_of(item)) is None:
            return Text("No replay was kept.", FAINT)
        if not _is_there(path):
            return Text(f"Its replay has been moved or deleted: {printable(item.replay)}", WARN)
        return Text("Enter plays the replay.", FAINT)

    def _show(self, page: Page[Any], subject: str = "") -> None:
        self._page, tabs = page, []
        for number, each in enumerate(self._pages):
            tab = Text(f" {each.title} ", FAINT)
            if number == self._number:
                title = each.title + f" › {printable(subject)}" * bool(subject)
                tab = Text(f"[{title}]", f"bold {WARN}")
            tabs.append(clickable(tab, f"open({number})"))
        self._tabs.update(Text(" ").join(tabs))
        self._heading.update(page.heading if page.items else Text(page.if_empty))
        self._list.show(len(page.items), page.line)


def _is_there(path: Path) -> bool:
    with suppress(OSError):  # such as a folder that may not be read
        return path.is_file()
    return False
