"""The colors of text. A palette may swap each for one of its own on the way to the screen."""

from brg_engine.types.gauntlet import Origin

FAINT = "#8a949c"
STRONG = "bold #ffffff"
GOOD = "#7fdc8a"
WARN = "#ffd23f"
BAD = "#ff7a70"
FRIEND = "#5fd0ff"
PRIZE = "#f0a0ff"
ORIGIN_COLORS = {
    Origin.DOMINANT: BAD,
    Origin.MUTANT: "#ff9f40",
    Origin.CROSSBREED: WARN,
    Origin.NEW: "#c9a0ff",
}
