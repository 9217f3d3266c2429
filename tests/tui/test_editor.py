"""The editor's screens, by keyboard and mouse, and what is made there in play."""

from contextlib import asynccontextmanager

from msgspec.structs import replace
from textual import events

from brg_engine.types.features import Kind
from brg_engine.types.maps import Start
from brg_maps.catalog import load_map, locate
from brg_maps.document import read_document
from brg_maps.mission_file import parse_mission
from brg_tui.app import GameApp
from brg_tui.editor.library import LibraryScreen
from brg_tui.editor.screen import EditorScreen
from brg_tui.missions.listing import MissionsScreen
from brg_tui.model.editing.drafts import left_drafts
from brg_tui.model.editing.files import Work, open_work
from brg_tui.model.editing.sketch import blank_map, new_mission
from tests.support.client import Player, menu, profile, remember
from tests.support.live import until


class Author(Player):
    @property
    def editor(self):
        return self._open(EditorScreen)

    @property
    def sketch(self):
        return self.editor.easel.sketch

    async def type(self, keys):
        """Much quicker than `press`, which waits for the screen to settle after each key."""
        self.send(keys)
        await self.pilot.pause()

    def mouse(self, kind, cell, button=1):
        view = self.editor.map
        x = view.region.x + 2 * (cell[0] - view.camera.left)
        y = view.region.y + cell[1] - view.camera.top
        self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False))

    async def drag(self, *cells, button=1):
        self.mouse(events.MouseDown, cells[0], button)
        for cell in cells[1:]:
            self.mouse(events.MouseMove, cell, button)
        self.mouse(events.MouseUp, cells[-1], button)
        await self.pilot.pause()
        await self.pilot.pause()


UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
FAR_UP, FAR_DOWN, FAR_RIGHT, FAR_LEFT = (f"\x1b[1;2{letter}" for letter in "ABCD")


@asynccontextmanager
async def showing(first):
    remember(animation=0)
    async with GameApp(profile(), first).run_test() as pilot:
        await pilot.pause()
        yield Author(pilot)


def editing(work=None):
    return showing(lambda: EditorScreen(work or Work(blank_map())))


async def test_a_map_is_drawn_mended_and_saved_from_the_menu(home):
    async with menu() as player:
        author = Author(player.pilot)
        await author.click_on("Editor")
        await author.choose("New map", "enter")
        await author.sees("No problems")
        await author.type(f"4d{FAR_UP * 2}d")
        await author.sees("team 2's start is cut off")
        await author.type("g")
        assert author.editor.easel.cursor == (25, 9)
        await author.type(" s")
        await author.sees("First fix this")
        await author.type(f"u{FAR_RIGHT * 2}{RIGHT}5 ")
        await author.sees("No problems")
        await author.type("s")
        await author.sees("under what name")
        await author.type("river\r")
        await author.sees("a stock map is called river")
        await author.type("\x15")
        await author.type("x[/] Ford\r")
        await author.sees("Saved as")
        assert "unsaved" not in author.text
        await author.type("q")
        await author.sees("Your maps")
        await author.sees("x[/] Ford, 29 by 19")
    saved = load_map(profile().shelf.resolve("map", "x[/] Ford"))
    assert [row[14] for row in saved.terrain] == [*"~" * 9, "=", *"~" * 9]
    assert left_drafts(home) == []


async def test_the_mouse_paints_picks_tools_and_moves_and_edits_things():
    async with editing() as author:
        await author.click_on("Rough")
        await author.drag((1, 1), (4, 1))
        assert author.sketch.terrain[1].startswith(".::::.")
        await author.click_on("Start")
        await author.drag((3, 9), (4, 4))
        assert [(start.x, start.y) for start in author.sketch.starts] == [(4, 4), (24, 14)]
        await author.click_on("Feature")
        await author.type("[[")
        await author.drag((6, 6))
        await author.drag((12, 6))
        ferries = [(f.kind, f.team, f.x, f.to_x) for f in author.sketch.features]
        assert ferries == [(Kind.FERRY, 1, 6, 12), (Kind.FERRY, 2, 22, 16)]
        await author.drag((12, 6), button=3)
        await author.choose("Radius", "left", "escape")
        assert [feature.radius for feature in author.sketch.features] == [1, 1]
        await author.type("uuuu")
        assert author.sketch == blank_map()


async def test_the_details_resize_a_map_and_set_its_objectives_and_all_is_ascii_if_asked():
    remember(ascii=True)
    async with editing(open_work(locate("map", "assault"))) as author:
        await author.type(f"0{FAR_LEFT}{FAR_UP}{UP * 2}e")
        await author.choose("Opens", "right", "escape")
        await author.sees("so it stays shut")
        strips = author.app.screen._compositor.render_strips()
        assert all(strip.text.isascii() for strip in strips)
        await author.type("i")
        await author.choose("Size", "enter")
        await author.type("300 by 20\r")
        await author.sees("each side must be 16 to 256")
        await author.type("\x15")
        await author.type("53x29\r")
        await until(lambda: author.sketch.size == (53, 29))


async def test_leaving_keeps_a_draft_or_discards_it_and_a_save_tells_of_its_copy(home):
    (path := home / "maps" / "own.toml").parent.mkdir(parents=True)
    path.write_text(typed := locate("map", "river").read_text())
    async with showing(LibraryScreen) as author:
        await author.click_on("own")
        await author.sees("own.toml")
        await author.type("6 q")
        await author.sees("not saved")
        await author.type("k")
        await author.sees("Unsaved work")
        await author.click_on("own ")
        await author.sees("This is your unsaved work")
        assert author.sketch.terrain_at((25, 17)) == "#"
        await author.type("q")
        await author.sees("not saved")
        await author.type("x")
        await author.sees("Your maps")
        assert left_drafts(home) == [] and path.read_text() == typed
        await author.click_on("own ")
        await author.sees("No problems")
        await author.type("s")
        await author.sees("Saved as")
        assert "own.toml.1.bak" in next(iter(author.app._notifications)).message
    assert path.with_name("own.toml.1.bak").read_text() == typed


async def test_a_trial_leaves_the_keys_alive_and_one_key_plays_the_map():
    remember(squadmates=[])
    close = replace(blank_map(), starts=(Start(1, 10, 9), Start(2, 18, 9)))
    async with editing(Work(close)) as author:
        await author.type("t")
        await until(lambda: getattr(author.app.screen, "trial", None))
        trial = author.app.screen.trial
        await until(lambda: trial.played)
        await author.type("q")
        await until(lambda: author.app.screen is author.editor)
        assert trial.played < trial.games
        await author.type("2 p")
        await author.sees("Turn 1")
        assert author.battle.briefing.map == author.sketch.map != close.map
        await author.play_to_the_end()
        await author.type("q")
        await author.sees("Untitled unsaved")


async def test_a_mission_that_is_made_in_the_editor_plays_there_and_alone(home):
    async with editing(Work(new_mission(blank_map()))) as author:
        await author.type(f"9{FAR_RIGHT * 2}{RIGHT}e")
        await author.choose("Fires", "right")
        await author.click_on("Add a post")
        await author.sees("puts it down")
        await author.type(f"{FAR_UP} 0{FAR_LEFT * 4}{FAR_DOWN}{LEFT} i")
        await author.choose("Goal", "right", "escape")
        await author.type("t")
        await author.sees("Gold comes with no thought")
        await author.type("q")
        await author.sees("No problems")
        await author.type("p")
        await author.sees("Reach the flag by turn 8")
        await author.press("enter", "q")
        await author.sees("No problems")
        await author.type("s")
        await author.sees("under what name")
        await author.type("Dash\r")
        await author.sees("Saved as")
    mission = parse_mission(read_document(home / "missions" / "dash.toml"))
    (enemy,) = mission.enemies
    assert (mission.name, enemy.fires, [(p.x, p.y) for p in enemy.posts]) == (
        "Dash",
        False,
        [(25, 4)],
    )
    async with showing(MissionsScreen) as player:
        await player.press("up")
        await player.click_on("Dash")
        await player.sees("Reach the flag by turn 8")
        await player.press("enter", "g", "enter")
        await until(lambda: profile().record.mission_bests())
    assert [best.medal for best in profile().record.mission_bests().values()] == [3]
