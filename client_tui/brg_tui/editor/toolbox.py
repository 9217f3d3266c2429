"""The list of tools beside the map, and the words for each. A click on a line presses its key."""

from collections.abc import Iterator
from functools import cache

from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from brg_engine.rulebook.ground import Ground
from brg_engine.types.features import Kind
from brg_engine.types.maps import Map, Terrain
from brg_maps.catalog import load_rules
from brg_tui.app import game_of
from brg_tui.editor.drawing import FLAG, MARKER, feature_mark, start_mark
from brg_tui.look.colors import FAINT, STRONG, WARN
from brg_tui.look.palette import Ink
from brg_tui.map.looks import UNIT, ground_look, marked
from brg_tui.map.picture import Mark, Picture
from brg_tui.model.editing.easel import Easel, Relief, Tool
from brg_tui.model.editing.things import Sort

TOOL_KEYS = "1234567890"

ABOUT_KINDS = {
    Kind.ZONE: "A zone scores for the team that holds it, in the hill mode.",
    Kind.SPAWN: "Lost units return at a spawn point. Domination is won by holding them all.",
    Kind.PANEL: "A panel fuels its holder's rocket, or is something to take in an assault.",
    Kind.BOMB: "A bomb is a place to take in an assault. Put a marker on it.",
    Kind.GATE: "A gate is a fence, until an objective opens it. Place one end, then the other.",
    Kind.TURRET: "A turret fires for its team, and never moves.",
    Kind.STATUE: "Teams haul a statue to their home, in the statue mode.",
    Kind.HOME: "A team hauls statues to its home. Each team needs one.",
    Kind.ROCKET: "A team fuels its rocket from panels, and boards it. Each team needs one.",
    Kind.FERRY: "A ferry carries tanks over water. Place where it picks up, then its far end.",
    Kind.CRATE: "Crates fall here, in any mode with objectives.",
}
_ABOUT_TOOLS: dict[Tool, str] = {
    Terrain.OPEN: "Open ground is plain to drive on and to see across. It erases the rest.",
    Terrain.ROUGH: "Rough ground slows tanks.",
    Terrain.WOODS: "Woods slow tanks, and shorten sight.",
    Terrain.WATER: "Water stops tanks, but not sight or fire.",
    Terrain.ROAD: "A road is the fastest ground. Over water, it is a bridge.",
    Terrain.BUILDING: "A building stops tanks and sight.",
    Relief.HEIGHT: "Paint a level, or raise and lower with + and -. A step of two is a cliff.",
    Sort.START: "A team begins around its start. Enter on a start picks it up.",
    Sort.MARKER: "In an assault, team 1 takes each objective by doing what its markers stand on.",
    Sort.UNIT: "The player's units. Enter on one picks it up, and e turns it.",
    Sort.ENEMY: "The enemy's units. Enter on one picks it up, and e gives it its drill.",
    Sort.FLAG: "The place to reach, if that is the mission's goal.",
}


def about_tool(easel: Easel) -> str:
    return ABOUT_KINDS[easel.kind] if easel.tool is Sort.FEATURE else _ABOUT_TOOLS[easel.tool]


class Toolbox(Widget):
    ALLOW_SELECT = False

    def __init__(self, easel: Easel) -> None:
        super().__init__()
        self._easel = easel
        self._lines: list[tuple[str, Text]] = []

    def redraw(self, *, sight: bool) -> None:
        if (lines := [*self._tools(), *self._switches(sight)]) != self._lines:
            self._lines = lines
            self.refresh()

    def render_line(self, y: int) -> Strip:
        line = self._lines[y][1] if y < len(self._lines) else Text()
        strip = Strip(line.render(self.app.console)).apply_style(self.rich_style)
        return strip.adjust_cell_length(self.size.width, self.rich_style)

    def on_click(self, event: events.Click) -> None:
        if event.y < len(self._lines) and (key := self._lines[event.y][0]):
            goes_back = key == "right_square_bracket" and event.x < len(" [ ")
            self.app.simulate_key("left_square_bracket" if goes_back else key)

    def _tools(self) -> Iterator[tuple[str, Text]]:
        easel = self._easel
        for key, tool in zip(TOOL_KEYS, easel.tools, strict=True):
            chosen = f"bold {WARN}" if tool is easel.tool else ""
            head = (">" if chosen else " ", chosen), (key, f"bold {WARN}"), " "
            yield key, Text.assemble(*head, self._swatch(tool), " ", (tool.name.title(), chosen))

    def _switches(self, sight: bool) -> Iterator[tuple[str, Text]]:
        easel = self._easel
        label, value = self._setting()
        yield "right_square_bracket", _switch("[ ]", label, value) if label else Text()
        yield "b", _switch("b", "Brush", str(easel.brush), easel.paints)
        yield "m", _switch("m", "Mirror", easel.mirror)
        yield "d", _switch("d", "Draw", "on" if easel.is_drawing else "off", easel.paints)
        yield "f", _switch("f", "Fill", is_live=easel.paints)
        yield "e", _switch("e", "Edit this", is_live=bool(easel.pointed))
        yield "x", _switch("x", "Remove this", is_live=bool(easel.pointed))
        yield "v", _switch("v", "Sight", "on" if sight else "off")
        yield "i", _switch("i", "Name, goal, size…" if easel.sketch.terms else "Name, size, mode…")

    def _setting(self) -> tuple[str, str]:
        easel = self._easel
        match easel.tool:
            case Relief.HEIGHT:
                return "Level", str(easel.level)
            case Sort.START:
                return "Team", str(easel.team)
            case Sort.FEATURE:
                return "Kind", easel.kind
            case Sort.MARKER:
                return "Objective", str(easel.objective + 1)
            case Sort.UNIT | Sort.ENEMY:
                return "Design", easel.design
        return "", ""

    def _swatch(self, tool: Tool) -> Text:
        easel, palette = self._easel, game_of(self).palette
        marks = {
            Relief.HEIGHT: Mark(f" {easel.level}", Ink.PATH),
            Sort.START: start_mark(easel.team),
            Sort.FEATURE: feature_mark(easel.kind),
            Sort.MARKER: MARKER,
            Sort.UNIT: Mark("1→", Ink.FRIEND),
            Sort.ENEMY: Mark("A←", Ink.ENEMY),
            Sort.FLAG: FLAG,
        }
        column = list(Terrain).index(tool) if isinstance(tool, Terrain) else 0
        cell = column, easel.level * (tool is Relief.HEIGHT)
        look = ground_look(_samples(), palette, cell, fog=False)
        if not isinstance(tool, Terrain):
            look = marked(look, marks[tool], palette)
        style = Style(color=look.color, bgcolor=look.paper, bold=look.weight == UNIT)
        return Text.assemble((look.text, style))


def _switch(key: str, label: str, value: str = "", is_live: bool = True) -> Text:
    styles = (f"bold {WARN}", "", STRONG) if is_live else (FAINT,) * 3
    return Text.assemble(*zip((f" {key} ", f"{label} ", value), styles, strict=True))


@cache
def _samples() -> Picture:
    """Each terrain across, at each level down."""
    heights = tuple(str(level) * len(Terrain) for level in range(10))
    samples = Map("Samples", ("".join(Terrain),) * len(heights), heights, ())
    return Picture(Ground(samples, load_rules()), None, None)
