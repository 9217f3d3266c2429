"""The editor's model: painting, placing, flaws, files and drafts."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.types.features import Kind
from brg_engine.types.maps import Start, Terrain
from brg_engine.types.setup import Mode
from brg_maps.catalog import BLITZ, STOCK, about_map, load_map, load_rules, locate, stock_files
from brg_maps.document import read_document
from brg_maps.mission_file import Aim, Move, parse_mission
from brg_maps.shelf import Shelf
from brg_tui.editor.battles import Trial
from brg_tui.model.editing import things
from brg_tui.model.editing.drafts import Keeper, draft_of, left_drafts
from brg_tui.model.editing.easel import Easel, Relief
from brg_tui.model.editing.files import Work, open_work, place_for
from brg_tui.model.editing.flaws import fatal_flaws, flaws
from brg_tui.model.editing.mirror import Mirror, mirror_of
from brg_tui.model.editing.painting import leveled, painted, parse_size, resized
from brg_tui.model.editing.sketch import blank_map, new_mission
from brg_tui.model.editing.things import Sort, Thing

SAMPLES = Path(__file__).parents[1] / "samples"
RULES = load_rules(BLITZ)
RIVER = [(14, y) for y in range(19)]


def use(easel, tool, *cells):
    """Presses at the first cell, and lets go at the last."""
    easel.choose(tool)
    easel.point_at(cells[0])
    easel.press()
    for cell in cells[1:]:
        easel.point_at(cell)
    easel.release()
    return easel.sketch


def cells_of(sketch, terrain):
    rows = enumerate(sketch.terrain)
    return {(x, y) for y, row in rows for x, kind in enumerate(row) if kind == terrain}


def stock(name):
    return open_work(locate("map", name))


def told(sketch, mode=Mode.ELIMINATION):
    return [flaw.message for flaw in flaws(sketch, RULES, mode)]


@pytest.mark.parametrize("name", stock_files("map"))
def test_a_stock_map_opens_with_no_flaw_and_saves_as_an_equal_map(name, home):
    work, shelf = stock(name), Shelf(home)
    easel = Easel(work.sketch, work.source)
    assert told(easel.sketch, easel.mode) == []
    assert easel.mode == {"isles": "hill"}.get(name, name if name in list(Mode) else "elimination")
    assert (easel.mirror is Mirror.OFF) == (name in ("assault", "gauntlet"))
    work.save(easel.sketch, place_for(shelf, "map", work.suggested_name(shelf, easel.sketch)))
    saved = shelf.resolve("map", f"my-{name}")
    assert load_map(saved) == load_map(STOCK + name)
    assert about_map(saved) == about_map(name)


def test_every_stock_mission_and_the_sample_save_as_equal_missions(tmp_path):
    for path in (*stock_files("mission").values(), *SAMPLES.glob("mission-1/*.toml")):
        work, copy = open_work(path), tmp_path / f"{path.parent.name}-{path.name}"
        work.save(Easel(work.sketch).sketch, copy)
        assert parse_mission(read_document(copy)) == parse_mission(read_document(path))
    assert list(tmp_path.glob("*.toml"))


def test_a_stroke_has_no_gaps_is_mirrored_and_is_undone_as_one_step():
    easel = Easel(blank := blank_map())
    drawn = use(easel, Terrain.WATER, (0, 0), (3, 0))
    assert cells_of(drawn, "~") == {c for x in range(4) for c in ((x, 0), (28 - x, 18))}
    assert easel.undo() and easel.sketch == blank and not easel.undo()
    assert easel.redo() and easel.sketch == drawn and not easel.redo()
    easel.undo()
    use(easel, Terrain.ROAD, (5, 5))
    assert not easel.redo()


def test_a_fill_stops_at_other_terrain_and_height_stays_in_its_range():
    easel = Easel(painted(blank_map(), RIVER, Terrain.WATER))
    easel.mirror, easel.cursor = Mirror.OFF, (0, 0)
    easel.fill()
    assert cells_of(easel.sketch, "T") == {(x, y) for x in range(14) for y in range(19)}
    easel.level = 9
    use(easel, Relief.HEIGHT, (0, 0))
    easel.brush = 3
    easel.lift(1)
    assert [row[:3] for row in easel.sketch.height[:3]] == ["910", "110", "000"]


@pytest.mark.parametrize("mirror", list(Mirror)[1:])
def test_what_is_made_under_a_mirror_has_that_symmetry_and_a_team_at_each_image(mirror):
    easel = Easel(replace(resized(blank_map(), 21, 21), starts=()))
    easel.mirror, easel.kind = mirror, Kind.HOME
    use(easel, Terrain.WOODS, (1, 7), (4, 8))
    use(easel, Sort.START, (2, 5))
    use(easel, Sort.FEATURE, (3, 5), (3, 5))
    sketch = use(easel, Sort.FEATURE, (3, 5), (2, 6))  # which moves them all
    assert mirror_of(sketch) is mirror
    assert [start.team for start in sketch.starts] == [1, 2, 3, 4][: len(sketch.features)]
    for home, start in zip(sketch.features, sketch.starts, strict=True):
        assert (home.team, abs(home.x - start.x) + abs(home.y - start.y)) == (start.team, 1)
    easel.remove(easel.pointed)
    assert easel.sketch.features == ()


def test_resizing_keeps_the_middle_and_drops_nothing_that_was_placed():
    sketch = stock("assault").sketch
    assert resized(resized(sketch, 60, 40), *sketch.size) == sketch
    easel = Easel(sketch)
    easel.change(small := resized(sketch, *parse_size("17x17")))
    assert easel.cursor == (8, 8)
    assert small.terrain[0] == sketch.terrain[5][17:34]
    assert things.places(small).keys() == things.places(sketch).keys()
    assert all(map(small.holds, things.places(small).values()))


@pytest.mark.parametrize("typed", ["", "40", "15 by 20", "20 by 257", "9" * 5000 + "x20", "a by b"])
def test_a_bad_size_is_refused(typed):
    with pytest.raises(InputError):
        parse_size(typed)


def test_what_names_a_gate_an_objective_or_a_unit_follows_it():
    sketch = stock("assault").sketch
    gate = next(n for n, feature in enumerate(sketch.features) if feature.kind is Kind.GATE)
    assert things.renamed(sketch, gate, "Big Door").objectives[0].opens == ("big-door",)
    assert things.removed(sketch, Thing(Sort.END, gate)).objectives[0].opens == ()
    for _ in range(2):
        sketch = things.removed(sketch, Thing(Sort.MARKER, 1))
    assert [f.objective for f in sketch.features if f.kind is Kind.SPAWN] == [1, 0, 2] * 2
    mission = things.with_unit(new_mission(blank_map()), Sort.UNIT, "archer", (1, 1))
    mission = mission.with_terms(solution=(Move(1, 1), Move(2, 2)))
    assert things.removed(mission, Thing(Sort.UNIT)).terms.solution == (Move(2, 1),)


def test_a_cut_off_start_is_a_warning_that_a_bridge_or_a_ferry_mends():
    easel = Easel(painted(blank_map(), RIVER, Terrain.WATER))
    (flaw,) = flaws(easel.sketch, RULES, Mode.ELIMINATION)
    assert ("cut off" in flaw.message, flaw.cell, flaw.is_fatal) == (True, (25, 9), False)
    assert flaw.shore == {(15, y) for y in range(19)}
    assert told(use(easel, Terrain.ROAD, (14, 9))) == []
    easel.undo()
    easel.kind = Kind.FERRY
    assert told(use(easel, Sort.FEATURE, (10, 3), (18, 3))) == []


def test_flaws_name_cliffs_shut_gates_and_what_a_mode_lacks():
    easel = Easel(blank_map())
    easel.kind, easel.level = Kind.STATUE, 2
    use(easel, Sort.FEATURE, (14, 9))
    assert told(use(easel, Relief.HEIGHT, (14, 9)), easel.mode) == [
        "no tank can drive to the statue",
        "the map has no home, which statue needs",
    ]
    easel.kind, easel.mirror = Kind.GATE, Mirror.OFF
    found = told(use(easel, Sort.FEATURE, (20, 0), (20, 18)), easel.mode)
    assert "stays shut" in found[0] and "cut off" in found[1]


def test_a_missions_hidden_starts_never_stand_in_its_way():
    easel = Easel(new_mission(blank_map()))
    use(easel, Sort.UNIT, (3, 9), (5, 5))
    use(easel, Terrain.WATER, (3, 9))
    assert told(use(easel, Terrain.WATER, RIVER[0], RIVER[-1])) == []
    use(easel, Sort.FLAG, (20, 2))
    assert told(jumper := easel.sketch.with_terms(goal=Aim.REACH)) == []
    assert told(things.changed(jumper, Thing(Sort.UNIT), design="archer")) == [
        "unit 1 cannot drive to the flag"
    ]
    (fault,) = told(use(easel, Terrain.BUILDING, (25, 9)).with_terms(flag=None))
    assert fault.startswith("enemy A at (25, 9) is on building")


CELLS = st.tuples(st.integers(-1, 30), st.integers(-1, 20))
STEPS = st.tuples(st.integers(0, 15), st.integers(-3, 3), CELLS, CELLS)


@given(st.booleans(), st.lists(STEPS, min_size=8, max_size=25))
def test_any_work_can_be_checked_saves_as_it_stands_and_is_undone(tmp_path, is_mission, steps):
    easel = Easel(first := new_mission(blank_map()) if is_mission else blank_map())
    for deed, turn, start, end in steps:
        easel.adjust(turn)
        if deed < 13:
            use(easel, easel.tools[deed if deed < 10 else deed - 3], start, end)
        elif deed == 13 and easel.pointed:
            easel.remove(easel.pointed)
        elif deed == 14:
            easel.next_mirror()
        else:
            easel.change(resized(easel.sketch, 19 + turn, 19))
    if not any(flaw.is_fatal for flaw in flaws(easel.sketch, RULES, easel.mode)):
        Work(first).save(easel.sketch, tmp_path / "made.toml")
        assert open_work(tmp_path / "made.toml").sketch == easel.sketch
    while easel.undo():
        pass
    assert easel.sketch == first


def test_a_stock_file_is_never_written_by_any_road(home, tmp_path):
    path = locate("map", "hills")
    before, link = path.read_bytes(), tmp_path / "link.toml"
    link.symlink_to(path)
    assert open_work(path).path is None and open_work(link).path is None
    for typed in (
        "Hills",
        "isles",
        "random",
        str(path),
        str(path.with_name("new.toml")),
        str(link),
    ):
        with pytest.raises(InputError):
            place_for(Shelf(home), "map", typed)
    with pytest.raises(InputError, match="never overwritten"):
        Work(blank_map()).save(blank_map(), link)
    assert path.read_bytes() == before


def test_a_new_name_never_lands_on_a_file_or_outside_the_shelf(home):
    shelf = Shelf(home)
    Work(blank_map()).save(blank_map(), path := place_for(shelf, "map", "../My Ford"))
    assert path.parent == home / "maps"
    for typed in ("../my_ford", str(path)):
        with pytest.raises(InputError, match="already"):
            place_for(shelf, "map", typed)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_with_comments_or_later_changes_is_copied_before_it_is_replaced(encoding, tmp_path):
    path, link = tmp_path / "own.toml", tmp_path / "link.toml"
    path.write_bytes(
        typed := locate("map", "river").read_text().replace("\n", "\r\n").encode(encoding)
    )
    path.chmod(0o640)
    link.symlink_to(path)
    work = open_work(link)
    first = work.save(work.sketch.named("One"), link)
    assert work.save(work.sketch.named("Two"), link) is None
    path.write_bytes(meanwhile := path.read_bytes().replace(b'"Two"', b'"Mine"'))
    second = work.save(work.sketch.named("Three"), link)
    assert (first.read_bytes(), second.read_bytes()) == (typed, meanwhile)
    assert load_map(str(path)).name == "Three" and path.stat().st_mode & 0o777 == 0o640


def test_a_sketch_that_would_not_open_again_leaves_its_file_alone(tmp_path):
    work, path = Work(blank_map()), tmp_path / "own.toml"
    work.save(work.sketch, path)
    with pytest.raises(InputError, match=r"start .* is on water"):
        work.save(painted(work.sketch, [(3, 9)], Terrain.WATER), path)
    with pytest.raises(InputError, match="cannot write"):
        work.save(work.sketch, path / "under-a-file.toml")
    assert open_work(path).sketch == blank_map()


def test_a_draft_belongs_to_one_editor_at_a_time_and_goes_once_it_is_saved(home):
    work, keeper = stock("arena"), Keeper(home)
    keeper.keep(work, unfinished := replace(work.sketch, starts=()))
    assert left_drafts(home) == []
    with pytest.raises(InputError, match="another window"):
        Keeper(home, keeper.file)
    keeper.close()
    left = draft_of(home, stock("arena"))
    assert (left.draft.sketch, left.draft.work) == (unfinished, work)
    assert draft_of(home, stock("hills")) is None and draft_of(home, Work(blank_map())) is None
    again = Keeper(home, left.file)
    again.keep(work, work.sketch)
    again.close()
    assert list((home / "drafts").iterdir()) == []


def test_drafts_of_format_1_open_whole(home):
    shutil.copytree(SAMPLES / "draft-1", home / "drafts")
    drafts = {left.file.stem: left.draft for left in left_drafts(home)}
    fort, ambush = drafts["map"].sketch, drafts["mission"].sketch
    assert (fort.name, fort.starts, fort.terrain_at((14, 0))) == ("Fort", (Start(1, 3, 9),), "~")
    assert [f.kind for f in fort.features] == ["gate"] and fort.objectives[0].opens == ("gate-1",)
    assert drafts["map"].work.path == Path("maps/fort.toml") and drafts["map"].saved == blank_map()
    assert (ambush.title, ambush.terms.goal, ambush.terms.flag.x) == ("Ambush", "reach", 20)
    assert len(ambush.terms.enemies[0].posts) == 1 and fatal_flaws(ambush) == []


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"format": 1', '"format": 2', "upgrade"),
        ("~", "?", "damaged"),
        ('"x": 3', '"x": 300', "damaged"),
        ("}", "", "damaged"),
    ],
)
def test_a_damaged_or_newer_draft_is_listed_with_its_reason_and_kept(old, new, reason, home):
    (file := home / "drafts" / "a.json").parent.mkdir(parents=True)
    file.write_text(text := (SAMPLES / "draft-1" / "map.json").read_text().replace(old, new))
    (left,) = left_drafts(home)
    assert left.draft is None and reason in left.problem and file.read_text() == text


def test_only_the_starts_that_the_mirror_makes_alike_are_tried_unless_more_are_chosen():
    river, crossroads = (Easel(stock(name).sketch) for name in ("river", "crossroads"))
    assert [len(each.tried_map.starts) for each in (river, crossroads)] == [2, 4]
    river.chosen_teams = 4
    assert river.tried_map == load_map("river")


def test_a_trial_tells_a_fair_map_from_one_with_a_start_on_a_hill():
    small = resized(blank_map(), 29, 16)
    hilly = leveled(small, {(x, y): min(4, 14 - x) for x in range(14) for y in range(16)})
    fair, unfair = (Trial(each.map, RULES, Mode.ELIMINATION, 80) for each in (small, hilly))
    assert len(list(fair.play())) == len(list(unfair.play())) == 80
    assert (fair.favored, unfair.favored) == (None, 2)
    assert list(Trial(small.map, RULES, Mode.ELIMINATION).play(lambda: True)) == []
