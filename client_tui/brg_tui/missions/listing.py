"""The list of missions: the stock ones from the easiest, and then the player's own."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.text import printable
from brg_lab.mission import Medal
from brg_maps.document import read_document
from brg_maps.mission_file import Mission, parse_mission, stock_missions
from brg_tui.app import game_of
from brg_tui.look.colors import FAINT, STRONG
from brg_tui.missions.bests import mission_id
from brg_tui.missions.play import play_mission
from brg_tui.missions.words import medal_name, stars
from brg_tui.model.words import capital, turns
from brg_tui.profile.record import MissionEntry
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar


class MissionsScreen(Screen[None]):
    BINDINGS = [Binding("q,escape", "dismiss", "Back", key_display="q")]

    def __init__(self, first: Mission | None = None) -> None:
        """It goes straight on to the `first`, which need not be in the list."""
        super().__init__(classes="centered")
        self._first = first
        self._own: dict[str, Mission] = {}
        self._broken: dict[str, str] = {}  # what is wrong with each file that does not open
        self._read_own()
        self._bests: dict[str, MissionEntry] = {}
        self._title, self._note = Static(), Static(id="about-mission")
        self._form = Form(self._rows, label=31).add_class("scrolling")

    @property
    def _missions(self) -> dict[str, Mission]:
        return stock_missions() | self._own

    def compose(self) -> ComposeResult:
        yield Vertical(self._title, self._form, self._note, id="missions", classes="card")
        yield KeyBar()

    def on_mount(self) -> None:
        self._show_bests()
        self._form.choose(next((id for id in self._missions if id not in self._bests), ""))
        if self._first:
            self._play(self._first)

    def on_form_changed(self) -> None:
        row = self._form.chosen
        self._note.update(Text(row.note if row else "", FAINT))

    def _read_own(self) -> None:
        own = []
        for name, path in game_of(self).profile.shelf.files("mission").items():
            try:
                own.append(parse_mission(read_document(path)))
            except InputError as error:
                self._broken[name] = printable(str(error).replace(str(path), path.name))
        self._own = {mission_id(each): each for each in sorted(own, key=lambda m: m.number)}

    def _show_bests(self) -> None:
        try:
            self._bests = game_of(self).profile.record.mission_bests()
        except InputError as error:
            self.notify(capital(str(error)), severity="warning", markup=False)
        earned = sum(self._bests[id].medal for id in self._missions if id in self._bests)
        count = f"  The dice are fixed. ★ {earned} of {Medal.GOLD * len(self._missions)}\n"
        self._title.update(Text.assemble(("Missions", STRONG), (count, FAINT)))
        self._form.redraw()

    def _rows(self) -> Iterator[Row]:
        for number, (id, mission) in enumerate(self._missions.items(), start=1):
            if number == len(stock_missions()) + 1:
                yield Row("Your own")
            state, play = stars(0), partial(self._play, mission)
            if best := self._bests.get(id):
                medal = f"{stars(best.medal)} {medal_name(best.medal):<6}"
                state = f"{medal}  {turns(best.turns)}, score {best.score}"
            yield Row(f"{number:>2}  {mission.name}", state, None, play, mission.about, id)
        for name, problem in self._broken.items():
            tell = partial(self.notify, problem, severity="error", markup=False)
            yield Row(f"    {name[:24]}", "does not open", None, tell, problem, f"!{name}")

    @work
    async def _play(self, first: Mission) -> None:
        """Goes on from mission to mission for as long as the player says so."""
        listed = list(self._missions.values())
        queue = listed[listed.index(first) :] if first in listed else [first]
        for mission, following in zip(queue, [*(m.name for m in queue[1:]), ""], strict=True):
            self._form.choose(mission_id(mission))
            if not await play_mission(self, mission, following=following):
                break
        self._show_bests()
