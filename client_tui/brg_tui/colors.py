"""The colors of text. A palette may swap each for one of its own on the way to the screen."""

FAINT = "#8a949c"
STRONG = "bold #ffffff"
GOOD = "#7fdc8a"
WARN = "#ffd23f"
BAD = "#ff7a70"
FRIEND = "#5fd0ff"
