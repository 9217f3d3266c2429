"""The editor's screen: turns keys and the mouse into work at the easel, and redraws."""

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.geometry import Cell, center_of
from brg_engine.rulebook.ground import Ground
from brg_engine.seeds import SEED_BITS
from brg_engine.text import printable
from brg_maps.catalog import BLITZ, load_rules
from brg_tui.app import game_of
from brg_tui.dialogs.help import HelpSheet
from brg_tui.dialogs.prompt import Prompt
from brg_tui.dialogs.settings import SettingsScreen
from brg_tui.editor.battles import Trial, practice_on
from brg_tui.editor.details import SketchDetails, ThingDetails
from brg_tui.editor.drawing import SketchMinimap, SketchView, picture_of
from brg_tui.editor.keys import EDITOR_HELP, EDITOR_KEYS
from brg_tui.editor.leaving import LeaveScreen, Parting
from brg_tui.editor.playing import TryoutScreen
from brg_tui.editor.status import advice, heading, problem_line
from brg_tui.editor.toolbox import Toolbox
from brg_tui.editor.trial import MapTrial, MissionTrial
from brg_tui.look.colors import BAD, GOOD, WARN
from brg_tui.map.widgets import MapView
from brg_tui.missions.play import play_mission
from brg_tui.model.choices import cycle
from brg_tui.model.editing import files
from brg_tui.model.editing.drafts import Keeper, Left
from brg_tui.model.editing.easel import BRUSHES, Easel
from brg_tui.model.editing.files import Work
from brg_tui.model.editing.flaws import Flaw, fatal_flaws, flaws
from brg_tui.model.skirmish import Skirmish
from brg_tui.model.words import capital
from brg_tui.widgets.key_bar import KeyBar

_BEAT = 0.2  # seconds between looks at whether the draft and the problems are up to date
_NOTICE_SECONDS = 20


class EditorScreen(Screen[None]):
    DEFAULT_CSS = """
    EditorScreen #tools { width: 22; background: #141a1f; }
    EditorScreen.-wide #tools { width: 38; }
    EditorScreen.-wide.-tall Toolbox { margin-top: 1; }
    """
    HORIZONTAL_BREAKPOINTS = [(0, "-normal"), (120, "-wide")]
    BINDINGS = EDITOR_KEYS

    def __init__(self, work: Work, left: Left | None = None) -> None:
        """With a draft that was `left`, it goes on from there. Raises InputError."""
        super().__init__()
        self._profile = game_of(self).profile
        self._keeper = Keeper(self._profile.folder, left.file if left else None)
        self.work = left.draft.work if left and left.draft else work
        self.easel = Easel(self.work.sketch, self.work.source)
        self.flaws: list[Flaw] | None = None  # until the first look
        self.map = SketchView()
        self._remark = Text()  # on the last key, in place of the tool's line
        if left and left.draft:
            self.easel.resume(left.draft.sketch)
            self._say(f"This is your unsaved work of {left.when:%a %H:%M}. u takes it back", WARN)
        self._rules = load_rules(BLITZ)
        with suppress(InputError):  # playing the map will say what is wrong with the user's own
            self._rules = self._rules if self.easel.sketch.terms else Skirmish(self._profile).rules
        self._ground = Ground(self.easel.sketch.map, self._rules)
        self._flaw = 0  # the one that is shown
        self._followed = self.easel.cursor  # by the camera, which the mouse must not move
        self._pressed_at: Cell | None = None  # while the mouse's button is down
        self._sight = False
        self._drafted: object = None
        self._checked: object = None
        self._bound_for = ""
        self._title, self._advice = Static(id="title"), Static(id="details")
        self._advice.auto_links = False
        self._toolbox, self._minimap = Toolbox(self.easel), SketchMinimap()

    def compose(self) -> ComposeResult:
        yield self._title
        yield Horizontal(self.map, Vertical(self._minimap, self._toolbox, id="tools"), id="body")
        yield self._advice
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_interval(_BEAT, self._keep_draft)
        self.run_worker(self._watch_for_flaws())
        self.redraw()

    def on_unmount(self) -> None:
        self._keep_draft()
        self._keeper.close()

    def on_screen_resume(self) -> None:
        self._followed = self.easel.cursor
        self.redraw()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def redraw(self) -> None:
        easel, sketch = self.easel, self.easel.sketch
        if (drawn := sketch.map) != self._ground.map:
            self._ground = Ground(drawn, self._rules)
        flaw = self.flaws[self._flaw] if self.flaws else Flaw("")
        picture = picture_of(easel, self._ground, flaw.shore, sight=self._sight)
        picture.subjects = [center_of(sketch.nearest(self._followed))]
        self.map.show(picture)
        self._minimap.show(picture)
        self._toolbox.redraw(sight=self._sight)
        width, problem = self.size.width - 2, problem_line(self.flaws, self._flaw)
        for panel, text in (
            (self._title, heading(easel, self.work, width)),
            (self._advice, advice(easel, self._remark, problem, width)),
        ):
            if text != panel.content:
                panel.update(text, layout=False)
        if self._use() != self._bound_for:
            self._bound_for = self._use()
            self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "use" or parameters == (self._use(),)

    def action_use(self, _: str) -> None:
        if self.easel.carried or self.easel.is_drawing:
            self.easel.release()
            self._acted()
        else:
            self._press()
            if not self.easel.carried:
                self.easel.release()
            self.redraw()

    def action_nudge(self, dx: int, dy: int) -> None:
        self._go_to((self.easel.cursor[0] + dx, self.easel.cursor[1] + dy))
        self._acted()

    def action_tool(self, index: int) -> None:
        self.easel.choose(self.easel.tools[index])
        self._acted()

    def action_next_tool(self, step: int) -> None:
        self.easel.choose(cycle(self.easel.tools, self.easel.tool, step))
        self._acted()

    def action_adjust(self, step: int) -> None:
        self.easel.adjust(step)
        self._acted()

    def action_lift(self, step: int) -> None:
        self.easel.lift(step)
        self._acted()

    def action_brush(self) -> None:
        self.easel.brush = cycle(BRUSHES, self.easel.brush, 1)
        self._acted()

    def action_mirror(self) -> None:
        self.easel.next_mirror()
        self._acted()

    def action_draw(self) -> None:
        if self.easel.is_drawing:
            self.easel.release()
        elif self.easel.paints:
            self.easel.press()
        self._acted("" if self.easel.paints else "Only terrain and height can be drawn")

    def action_fill(self) -> None:
        if self.easel.paints:
            self.easel.fill()
        self._acted("" if self.easel.paints else "Only terrain and height can fill")

    def action_sample(self) -> None:
        self.easel.sample()
        self._acted()

    def action_edit(self) -> None:
        self.easel.release()
        if thing := self.easel.pointed:
            self.app.push_screen(ThingDetails(self.easel, thing))
        self._acted("" if thing else "Nothing stands here to edit")

    def action_remove(self) -> None:
        if thing := self.easel.pointed:
            self.easel.remove(thing)
        self._acted("" if thing else "Nothing stands here. To erase terrain, paint with tool 1")

    def action_details(self) -> None:
        self.easel.release()
        self.app.push_screen(SketchDetails(self.easel))
        self._acted()

    def action_undo(self) -> None:
        self._acted("" if self.easel.undo() else "There is nothing to undo")

    def action_redo(self) -> None:
        self._acted("" if self.easel.redo() else "There is nothing to redo")

    def action_next_flaw(self) -> None:
        self.easel.release()
        if self.flaws:
            is_seen = self.flaws[self._flaw].cell in (None, self.easel.cursor)
            self._flaw = (self._flaw + is_seen) % len(self.flaws)
            self._go_to(self.flaws[self._flaw].cell or self.easel.cursor)
        self._acted()

    def action_sight(self) -> None:
        self._sight = not self._sight
        self._acted("The light is what a tank at the cursor would see" * self._sight)

    def action_zoom(self) -> None:
        """As in a battle: back a step and, from the overview, as close as the screen allows."""
        camera = self.map.camera
        self.map.overview = not (camera.overview or camera.closer)
        self.map.closer = camera.overview and self.has_class("-wide")
        self._followed = self.easel.cursor
        self._acted()

    def action_help(self) -> None:
        self.app.push_screen(HelpSheet("The editor", EDITOR_HELP))

    def action_settings(self) -> None:
        self.app.push_screen(SettingsScreen())

    def action_trial(self) -> None:
        if not self._is_whole():
            return
        sketch = self.easel.sketch
        if sketch.terms:
            self.app.push_screen(MissionTrial(sketch.mission))
        else:
            self.app.push_screen(
                MapTrial(Trial(self.easel.tried_map, self._rules, self.easel.mode))
            )

    @work
    async def action_play(self) -> None:
        if not self._is_whole():
            return
        sketch, seed = self.easel.sketch, secrets.randbits(SEED_BITS)
        try:
            if sketch.terms:
                await play_mission(self, sketch.mission, counts=False)
            else:
                match = practice_on(self.easel.tried_map, self.easel.mode, self._profile, seed)
                self.app.push_screen(TryoutScreen(match))
        except InputError as error:
            self._acted(str(error), BAD)

    @work
    async def action_save(self, anew: bool = False) -> None:
        await self._save(anew)

    def action_escape(self) -> None:
        if self.easel.carried:
            self.easel.cancel()
        elif self.easel.is_drawing:
            self.easel.release()
        else:
            self.action_leave()
        self._acted()

    @work
    async def action_leave(self) -> None:
        if not self.is_active:  # a second key, close behind the first
            return
        self.easel.release()
        if self.easel.sketch != self.work.sketch:
            how = await self.app.push_screen_wait(LeaveScreen())
            if how is Parting.DISCARD:
                self.easel.sketch = self.work.sketch
            elif not (how and (await self._save() if how is Parting.SAVE else self._write_draft())):
                self.redraw()
                return
        self._keep_draft()
        self._keeper.close()  # now, so that the list of drafts has it
        self.dismiss()

    def on_sketch_view_pressed(self, event: SketchView.Pressed) -> None:
        easel = self.easel
        if easel.carried:
            easel.point_at(event.cell)
            self.action_use("stop")
            return
        easel.release()
        easel.point_at(event.cell)
        if not event.other_button:
            self._pressed_at = event.cell
            self._press()
            self.redraw()
        elif easel.pointed:
            self.action_edit()
        else:
            self.action_sample()

    def on_map_view_hovered(self, event: MapView.Hovered) -> None:
        if event.cell and (self._pressed_at or self.easel.carried):
            self.easel.point_at(event.cell)
            self.redraw()

    def on_sketch_view_released(self) -> None:
        """After a click with no drag, what was picked up follows the mouse until the next."""
        began, self._pressed_at = self._pressed_at, None
        if began and not (self.easel.carried and began == self.easel.cursor):
            self.easel.release()
            self.redraw()

    def on_sketch_view_rolled(self, event: SketchView.Rolled) -> None:
        if not self.easel.is_drawing:
            self.action_nudge(event.dx, event.dy)

    def _press(self) -> None:
        self._remark = Text()
        try:
            self.easel.press()
        except InputError as error:
            self._say(str(error), BAD)

    def _go_to(self, cell: Cell) -> None:
        self.easel.point_at(cell)
        self._followed = self.easel.cursor

    def _say(self, remark: str, style: str) -> None:
        self._remark = Text(f"{capital(printable(remark))}." * bool(remark), style)

    def _acted(self, remark: str = "", style: str = WARN) -> None:
        self._say(remark, style)
        self.redraw()

    def _use(self) -> str:
        """What Enter would do."""
        easel = self.easel
        if easel.carried or easel.is_drawing:
            return "stop"
        if easel.paints:
            return "paint"
        return "lift" if (thing := easel.pointed) and easel.handles(thing) else "place"

    def _is_whole(self) -> bool:
        """Whether it could be saved or played. If not, it points out why."""
        self.easel.release()
        for flaw in fatal_flaws(self.easel.sketch)[:1]:
            self._go_to(flaw.cell or self.easel.cursor)
            self._acted(f"First fix this: {flaw.message}", BAD)
            return False
        return self.is_active

    async def _save(self, anew: bool = False) -> bool:
        if not self._is_whole():
            return False
        sketch, shelf, path = self.easel.sketch, self._profile.shelf, self.work.path
        try:
            if anew or path is None:
                if not (typed := await self.app.push_screen_wait(self._naming())):
                    return False
                path = files.place_for(shelf, sketch.kind, typed)
                sketch = files.titled(sketch, Path(typed).stem if files.is_path(typed) else typed)
            else:
                sketch = files.titled(sketch, path.stem)
            copy = self.work.save(sketch, path)
        except InputError as error:
            self._acted(f"{error}. a saves it elsewhere", BAD)
            return False
        self.easel.change(sketch)
        self._keep_draft()
        if copy:
            notice = "The old file had comments, a layout or changes that the editor does not keep."
            self.app.notify(f"{notice} It is now {copy}", timeout=_NOTICE_SECONDS, markup=False)
        self._acted(f"Saved as {path}", GOOD)
        return True

    def _naming(self) -> Prompt:
        sketch, shelf = self.easel.sketch, self._profile.shelf

        def check(typed: str) -> str:
            files.place_for(shelf, sketch.kind, typed)
            return typed.strip()

        question = f"Save it among your {sketch.kind}s under what name?\n"
        question += "Or give a path that ends in .toml."
        return Prompt(question, self.work.suggested_name(shelf, sketch), check)

    def _keep_draft(self) -> None:
        if self._drafted != (self.easel.sketch, self.work.sketch):
            self._write_draft()

    def _write_draft(self) -> bool:
        self._drafted = self.easel.sketch, self.work.sketch
        try:
            self._keeper.keep(self.work, self.easel.sketch)
        except OSError as error:
            self._say(f"No draft can be kept in {self._keeper.file.parent}: {error.strerror}", BAD)
            self.call_later(self.redraw)
            return False
        return True

    async def _watch_for_flaws(self) -> None:
        """In a thread, since a large map takes longer than a key should."""
        while True:
            sketch, mode = subject = self.easel.sketch, self.easel.mode
            if subject != self._checked and not self.easel.carried:
                found = await asyncio.to_thread(flaws, sketch, self._rules, mode)
                self._checked, self.flaws = subject, found
                self._flaw = min(self._flaw, max(0, len(found) - 1))
                self.redraw()
            await asyncio.sleep(_BEAT)
