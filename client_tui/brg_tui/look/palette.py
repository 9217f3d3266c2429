"""The map's colors. Each depth is chosen by hand: reduced by formula, land and water turn gray."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from rich.color import ColorSystem, blend_rgb, parse_rgb_hex

from brg_engine.types.maps import Terrain
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, WARN

Color = str | None  # None leaves what is beneath


class Ink(Enum):
    """What a mark on the map is."""

    SELECTED = auto()
    FRIEND = auto()
    ENEMY = auto()
    TARGET = auto()
    RELAYED = auto()
    REMEMBERED = auto()
    GHOST = auto()
    SUPPOSED = auto()
    PATH = auto()
    AIM = auto()
    OUR_FIRE = auto()
    THEIR_FIRE = auto()
    BLAST = auto()
    SOUND = auto()
    WRECK = auto()
    CURSOR = auto()
    PRIZE = auto()
    SUPPLY = auto()
    OURS = auto()
    THEIRS = auto()
    DOMINANT = auto()
    MUTANT = auto()
    CROSSBREED = auto()
    NEW = auto()


class Wash(Enum):
    """What a tint over the ground says."""

    REACH = auto()
    WATCH = auto()
    THEIR_REACH = auto()
    THEIR_ARC = auto()
    RISKY = auto()
    DANGEROUS = auto()
    DEADLY = auto()


@dataclass(frozen=True, eq=False)
class Palette:
    """Pairs of paper are lit, then fogged. Pairs of ink are the glyph's color, then its paper."""

    levels: tuple[tuple[str, str], ...]  # empty where there are too few colors for any paper
    paper: dict[Terrain, tuple[str, str]]
    glyphs: dict[Terrain, tuple[Color, Color]]
    inks: dict[Ink, tuple[str, Color]]
    # Each wash's glyph color, and its papers from low ground to high, so that height still shows.
    washes: dict[Wash, tuple[str, tuple[str, ...]]]
    outside: Color = None
    void: Color = None
    depth: ColorSystem | None = ColorSystem.TRUECOLOR  # None is no color at all
    text: dict[str, str] = field(default_factory=dict)  # stand-ins for the colors of text


def _ramp(ink: str, low: str, high: str) -> tuple[str, tuple[str, ...]]:
    ends, steps = (parse_rgb_hex(low[1:]), parse_rgb_hex(high[1:])), 4
    return ink, tuple(blend_rgb(*ends, step / steps).hex for step in range(steps + 1))


TRUE_COLOR = Palette(
    levels=(
        ("#2f5233", "#18221f"),
        ("#47663a", "#202b25"),
        ("#667741", "#2b332a"),
        ("#878349", "#383a30"),
        ("#9c8355", "#433e35"),
        ("#a58468", "#4a413c"),
        ("#ab8d7e", "#4f4644"),
        ("#b39e96", "#554e4e"),
        ("#bdb2ae", "#5b5759"),
        ("#cccccc", "#636366"),
    ),
    paper={
        Terrain.WATER: ("#24578f", "#14283f"),
        Terrain.ROAD: ("#6e685c", "#32312f"),
        Terrain.BUILDING: ("#8c5a48", "#573c35"),
        Terrain.WOODS: ("#173d22", "#0e1b14"),
    },
    glyphs={
        Terrain.OPEN: ("#8fa87c", None),
        Terrain.ROUGH: ("#c9b98a", "#6b675a"),
        Terrain.WOODS: ("#5fb562", "#35603f"),
        Terrain.WATER: ("#7db4ea", "#35597f"),
        Terrain.ROAD: ("#a8a190", "#504e4a"),
        Terrain.BUILDING: ("#d8ab94", "#86655a"),
    },
    inks={
        Ink.SELECTED: ("#001428", "#ffffff"),
        Ink.FRIEND: ("#001428", "#5fd0ff"),
        Ink.ENEMY: ("#ffffff", "#d62f2f"),
        Ink.TARGET: ("#200000", "#ffd23f"),
        Ink.RELAYED: ("#ffb454", "#5a2410"),
        Ink.REMEMBERED: ("#c8a8a8", "#3a3030"),
        Ink.GHOST: ("#001428", "#b8e6ff"),
        Ink.SUPPOSED: ("#400000", "#ffb8b0"),
        Ink.PATH: ("#ffffff", None),
        Ink.AIM: ("#ffd23f", None),
        Ink.OUR_FIRE: ("#8ff0ff", None),
        Ink.THEIR_FIRE: ("#ff8a5c", None),
        Ink.BLAST: ("#300000", "#ffb030"),
        Ink.SOUND: ("#e8f4e8", None),
        Ink.WRECK: ("#b0a8a0", None),
        Ink.CURSOR: ("#ffffff", None),
        Ink.PRIZE: ("#200020", "#f0a0ff"),
        Ink.SUPPLY: ("#f0a0ff", None),
        Ink.OURS: ("#ffffff", "#1f5fd0"),
        Ink.THEIRS: ("#ffffff", "#8a2a10"),
        Ink.DOMINANT: ("#ffffff", "#d62f2f"),
        Ink.MUTANT: ("#200000", "#ff8a1f"),
        Ink.CROSSBREED: ("#202000", "#e8e860"),
        Ink.NEW: ("#ffffff", "#8a3ff0"),
    },
    washes={
        Wash.REACH: _ramp("#d8fbff", "#1c5566", "#6fb4b4"),
        Wash.WATCH: _ramp("#ffe680", "#5c5416", "#b8a04a"),
        Wash.THEIR_REACH: _ramp("#ffe0d8", "#84302c", "#d08070"),
        Wash.THEIR_ARC: _ramp("#ffb090", "#523428", "#ac8060"),
        Wash.RISKY: _ramp("#a09a5c", "#45421e", "#6c6638"),
        Wash.DANGEROUS: _ramp("#c08c58", "#623c18", "#8c602e"),
        Wash.DEADLY: _ramp("#cc7068", "#6c1e1c", "#963c36"),
    },
    outside="#5a1530",
    void="#0c0f12",
)


def _pair(one: int, other: int) -> tuple[str, str]:
    return f"color({one})", f"color({other})"


def _alone(one: int) -> tuple[str, None]:
    return f"color({one})", None


def _steps(ink: int, *papers: int) -> tuple[str, tuple[str, ...]]:
    return f"color({ink})", tuple(f"color({paper})" for paper in papers)


# Every dark color of the 256 is fully saturated. So wide areas take the muted middle ones or a
# gray, and a thin mark that would be lost on pale ground brings its own paper.
COLORS_256 = Palette(
    levels=tuple(
        _pair(lit, 234 + level)
        for level, lit in enumerate((65, 101, 137, 144, 180, 181, 187, 188, 254, 255))
    ),
    paper={
        Terrain.WATER: _pair(67, 24),
        Terrain.ROAD: _pair(241, 237),
        Terrain.BUILDING: _pair(95, 238),
        Terrain.WOODS: _pair(22, 233),
    },
    glyphs={
        Terrain.OPEN: _alone(108),
        Terrain.ROUGH: _pair(187, 242),
        Terrain.WOODS: _pair(71, 65),
        Terrain.WATER: _pair(153, 67),
        Terrain.ROAD: _pair(248, 240),
        Terrain.BUILDING: _pair(181, 138),
    },
    inks={
        Ink.SELECTED: _pair(16, 231),
        Ink.FRIEND: _pair(16, 81),
        Ink.ENEMY: _pair(231, 160),
        Ink.TARGET: _pair(16, 220),
        Ink.RELAYED: _pair(215, 52),
        Ink.REMEMBERED: _pair(181, 238),
        Ink.GHOST: _pair(16, 153),
        Ink.SUPPOSED: _pair(52, 217),
        Ink.PATH: _alone(231),
        Ink.AIM: _alone(228),
        Ink.OUR_FIRE: _alone(159),
        Ink.THEIR_FIRE: _pair(216, 52),
        Ink.BLAST: _pair(16, 214),
        Ink.SOUND: _alone(255),
        Ink.WRECK: _pair(250, 238),
        Ink.CURSOR: _alone(231),
        Ink.PRIZE: _pair(16, 219),
        Ink.SUPPLY: _alone(225),
        Ink.OURS: _pair(231, 26),
        Ink.THEIRS: _pair(231, 130),
        Ink.DOMINANT: _pair(231, 160),
        Ink.MUTANT: _pair(16, 208),
        Ink.CROSSBREED: _pair(16, 228),
        Ink.NEW: _pair(231, 93),
    },
    washes={
        Wash.REACH: _steps(195, 23, 30, 66, 73),
        Wash.WATCH: _steps(229, 58, 58, 100),
        Wash.THEIR_REACH: _steps(224, 95, 131),
        Wash.THEIR_ARC: _steps(216, 238, 239, 240, 241),
        Wash.RISKY: _steps(144, 238, 239, 240, 241),
        Wash.DANGEROUS: _steps(223, 95),
        Wash.DEADLY: _steps(217, 88),
    },
    outside="color(52)",
    void="color(232)",
    depth=ColorSystem.EIGHT_BIT,
    text={
        "#0c0f12": "color(232)",  # the screen, its panels and bars, and a highlighted row
        "#141a1f": "color(234)",
        "#1d252c": "color(236)",
        "#24404f": "color(238)",
        FAINT: "color(246)",
    },
)

# Nothing rests on red against green: sides are blue and orange, and heights run from slate to sand.
COLOR_BLIND = replace(
    COLORS_256,
    levels=tuple(
        _pair(lit, 233 + level)
        for level, lit in enumerate((239, 242, 101, 137, 143, 144, 180, 186, 187, 230))
    ),
    paper={
        Terrain.WATER: _pair(26, 17),
        Terrain.ROAD: _pair(60, 237),
        Terrain.BUILDING: _pair(250, 241),
        Terrain.WOODS: _pair(235, 232),
    },
    glyphs=COLORS_256.glyphs
    | {
        Terrain.OPEN: _alone(250),
        Terrain.WOODS: _pair(229, 101),
        Terrain.WATER: _pair(117, 25),
        Terrain.BUILDING: _pair(238, 235),
    },
    inks=COLORS_256.inks
    | {
        Ink.FRIEND: _pair(231, 27),
        Ink.ENEMY: _pair(16, 208),
        Ink.TARGET: _pair(16, 227),
        Ink.RELAYED: _pair(214, 16),
        Ink.REMEMBERED: _pair(250, 236),
        Ink.BLAST: _pair(16, 230),
        Ink.THEIR_FIRE: _alone(208),
        Ink.NEW: _pair(16, 183),  # a deep violet would pass for a friend's blue
    },
    washes=COLORS_256.washes
    | {
        Wash.REACH: _steps(195, 24, 31, 38, 74),
        Wash.WATCH: _steps(229, 94, 136, 142, 178),
        Wash.THEIR_REACH: _steps(230, 94, 130),
        Wash.THEIR_ARC: _steps(215, 58, 95),
        Wash.RISKY: _steps(143, 237),
        Wash.DANGEROUS: _steps(186, 58),
        Wash.DEADLY: _steps(223, 130),
    },
    outside="color(94)",
    text=COLORS_256.text
    | {GOOD: "color(75)", BAD: "color(208)", WARN: "color(229)", FRIEND: "color(153)"},
)

GLYPHS_ONLY = Palette(
    levels=(),
    paper={},
    glyphs={
        Terrain.OPEN: ("green", None),
        Terrain.ROUGH: ("yellow", "bright_black"),
        Terrain.WOODS: ("bright_green", "bright_black"),
        Terrain.WATER: ("bright_blue", "blue"),
        Terrain.ROAD: ("white", "bright_black"),
        Terrain.BUILDING: ("white", "bright_black"),
    },
    inks={
        Ink.SELECTED: ("black", "bright_white"),
        Ink.FRIEND: ("black", "cyan"),
        Ink.ENEMY: ("bright_white", "red"),
        Ink.TARGET: ("black", "bright_yellow"),
        Ink.RELAYED: ("bright_red", None),
        Ink.REMEMBERED: ("red", None),
        Ink.GHOST: ("bright_cyan", None),
        Ink.SUPPOSED: ("red", "bright_white"),
        Ink.PATH: ("bright_white", None),
        Ink.AIM: ("bright_yellow", None),
        Ink.OUR_FIRE: ("bright_cyan", None),
        Ink.THEIR_FIRE: ("bright_red", None),
        Ink.BLAST: ("black", "yellow"),
        Ink.SOUND: ("bright_white", None),
        Ink.WRECK: ("white", None),
        Ink.CURSOR: ("bright_white", None),
        Ink.PRIZE: ("black", "bright_magenta"),
        Ink.SUPPLY: ("bright_magenta", None),
        Ink.OURS: ("bright_white", "blue"),
        Ink.THEIRS: ("bright_white", "magenta"),
        Ink.DOMINANT: ("bright_white", "red"),
        Ink.MUTANT: ("black", "bright_red"),
        Ink.CROSSBREED: ("black", "yellow"),
        Ink.NEW: ("bright_white", "magenta"),
    },
    washes={
        Wash.REACH: ("bright_cyan", ()),
        Wash.WATCH: ("bright_yellow", ()),
        Wash.THEIR_REACH: ("bright_red", ()),
        Wash.THEIR_ARC: ("red", ()),
        Wash.RISKY: ("yellow", ()),
        Wash.DANGEROUS: ("red", ()),
        Wash.DEADLY: ("bright_red", ()),
    },
    depth=ColorSystem.STANDARD,
    text={
        "#24404f": "blue",  # a highlighted panel
        FAINT: "white",
        GOOD: "bright_green",
        WARN: "bright_yellow",
        BAD: "bright_red",
        FRIEND: "bright_cyan",
    },
)

PALETTES = {
    "true color": TRUE_COLOR,
    "256 colors": COLORS_256,
    "16 colors": GLYPHS_ONLY,
    "no color": replace(GLYPHS_ONLY, depth=None),
    "color-blind": COLOR_BLIND,
}


def palette_for(choice: str, color_system: str | None) -> Palette:
    """The player's choice or, if that is automatic, what suits the terminal."""
    suits = {"truecolor": "true color", "256": "256 colors", None: "no color"}
    return PALETTES.get(choice) or PALETTES[suits.get(color_system, "16 colors")]
