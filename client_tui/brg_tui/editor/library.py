"""The editor's first screen: something new, unsaved work, or any map or mission to open."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.rulebook.ground import Ground
from brg_engine.text import printable
from brg_maps.catalog import load_rules, stock_files
from brg_tui.app import game_of
from brg_tui.dialogs.prompt import Confirm
from brg_tui.editor.screen import EditorScreen
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, STRONG
from brg_tui.map.map_picture import MapPicture
from brg_tui.model.editing.drafts import Left, draft_of, left_drafts
from brg_tui.model.editing.files import Work, open_work
from brg_tui.model.editing.sketch import blank_map, new_mission
from brg_tui.widgets.form import Form, Row, titled
from brg_tui.widgets.key_bar import KeyBar


class _Entry(NamedTuple):
    label: str
    open: Callable[[], Work]  # raises InputError
    note: str
    left: Left | None = None


class LibraryScreen(Screen[None]):
    DEFAULT_CSS = "LibraryScreen Form { width: 30; height: 100%; padding: 1 1 0 1; }"
    BINDINGS = [
        Binding("m", "mission", "New mission on this map"),
        Binding("d", "discard", "Discard the draft"),
        back(),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._profile = game_of(self).profile
        self._groups = dict(self._find())
        self._form = Form(self._rows, label=18).add_class("scrolling")
        self._picture, self._notes = MapPicture(), Static(id="notes")
        self._shown: _Entry | None = None
        self._opened: Work | None = None  # that entry's, if it can be read

    def compose(self) -> ComposeResult:
        yield Static(titled("Editor", "maps and missions"), id="title")
        yield Horizontal(self._form, Vertical(self._picture), id="body")
        yield self._notes
        yield KeyBar()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_draft = bool(self._shown and self._shown.left)
        if action == "mission":
            return bool(self._opened and not self._opened.sketch.terms and not is_draft)
        return action != "discard" or is_draft

    def on_form_changed(self) -> None:
        if (entry := self._chosen) is self._shown:
            return
        self._shown, self._opened = entry, None
        try:
            self._opened = entry.open()
        except InputError as error:
            self._picture.show(None)
            self._notes.update(Text(printable(str(error)), BAD))
        else:
            draft = entry.left and entry.left.draft
            sketch = draft.sketch if draft else self._opened.sketch
            starts = (
                {} if sketch.terms else {start.team: f"S{start.team}" for start in sketch.starts}
            )
            self._picture.show(Ground(sketch.map, load_rules()), None, starts)
            about = printable(sketch.terms.about if sketch.terms else sketch.about)[:200]
            facts = ", {} by {}".format(*sketch.size) + f": {about}" * bool(about)
            note = (f"\n{printable(entry.note)}", FAINT)
            self._notes.update(Text.assemble((sketch.title, STRONG), facts, note))
        self.refresh_bindings()

    def action_mission(self) -> None:
        if self._opened:
            self._edit(_Entry("", partial(Work, new_mission(self._opened.sketch)), ""))

    @work
    async def action_discard(self) -> None:
        left = self._chosen.left
        is_sure = await self.app.push_screen_wait(Confirm("Discard this unsaved work for good?"))
        if left and is_sure:
            try:
                left.discard()
            except InputError as error:
                self._notes.update(Text(printable(str(error)), BAD))
            else:
                self._reload()

    @property
    def _chosen(self) -> _Entry:
        assert self._form.chosen
        key = self._form.chosen.id
        return next(group[key] for group in self._groups.values() if key in group)

    @work
    async def _edit(self, entry: _Entry) -> None:
        if not self.is_active:  # a second Enter, close behind the first
            return
        try:
            opened = entry.open()
            editor = EditorScreen(opened, entry.left or draft_of(self._profile.folder, opened))
        except InputError as error:
            self._notes.update(Text(printable(str(error)), BAD))
            return
        await self.app.push_screen_wait(editor)
        self._reload(str(editor.work.path or ""))

    def _reload(self, choice: str = "") -> None:
        self._groups = dict(self._find())
        self._form.choose(choice)

    def _rows(self) -> Iterator[Row]:
        groups = [(title, group) for title, group in self._groups.items() if group]
        for index, (title, group) in enumerate(groups):
            yield from [Row("")] * bool(index) + [Row(title)] * bool(title)
            for key, entry in group.items():
                label = "  " * bool(title) + entry.label
                yield Row(label, activate=partial(self._edit, entry), key=key)

    def _find(self) -> Iterator[tuple[str, dict[str, _Entry]]]:
        yield (
            "Unsaved work",
            {str(d.file): _draft_entry(d) for d in left_drafts(self._profile.folder)},
        )
        new = (
            _Entry(
                "New map", lambda: Work(blank_map()), "Open ground and two starts, to paint on."
            ),
            _Entry(
                "New mission",
                lambda: Work(new_mission(blank_map())),
                "A short puzzle on ground of your own. To use a map, choose it and press m.",
            ),
        )
        yield "", {entry.label: entry for entry in new}
        for kind in ("map", "mission"):
            yield f"Your {kind}s", _file_entries(self._profile.shelf.files(kind), "")
        for kind in ("map", "mission"):
            note = f"A stock {kind} opens as a copy, which you save under a name of your own."
            yield f"Stock {kind}s", _file_entries(stock_files(kind), note)


def _file_entries(files: dict[str, Path], note: str) -> dict[str, _Entry]:
    return {
        str(path): _Entry(name, partial(open_work, path), note or str(path))
        for name, path in files.items()
    }


def _draft_entry(left: Left) -> _Entry:
    def work_of() -> Work:
        if left.draft is None:
            raise InputError(left.problem)
        return left.draft.work

    label = left.draft.sketch.title if left.draft else "(unreadable)"
    return _Entry(label, work_of, f"Left unsaved on {left.when:%d %b at %H:%M}.", left)
