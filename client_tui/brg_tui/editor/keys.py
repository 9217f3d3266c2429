"""The editor's keys, and the help that lists them."""

from textual.binding import Binding, BindingType

from brg_tui.editor.toolbox import TOOL_KEYS
from brg_tui.profile.commands import ARROWS, STRIDE

EDITOR_KEYS: list[BindingType] = [
    Binding("enter,space", "use('paint')", "Paint", key_display="Enter"),
    Binding("enter,space", "use('place')", "Place", key_display="Enter"),
    Binding("enter,space", "use('lift')", "Move", key_display="Enter"),
    Binding("enter,space", "use('stop')", "Done", key_display="Enter"),
    Binding("u,backspace,ctrl+z", "undo", "Undo"),
    Binding("r,ctrl+y", "redo", "Redo"),
    Binding("z", "zoom", "Zoom"),
    Binding("t", "trial", "Trial"),
    Binding("p", "play", "Play"),
    Binding("s,ctrl+s", "save", "Save"),
    Binding("question_mark,f1", "help", "Help", key_display="?"),
    Binding("q", "leave", "Back"),
    *(
        Binding(keys, action, show=False)
        for keys, action in {
            **{key: f"nudge({dx}, {dy})" for key, (dx, dy) in ARROWS.items()},
            **{f"shift+{k}": f"nudge({STRIDE * x}, {STRIDE * y})" for k, (x, y) in ARROWS.items()},
            **{key: f"tool({index})" for index, key in enumerate(TOOL_KEYS)},
            "tab": "next_tool(1)",
            "shift+tab": "next_tool(-1)",
            "left_square_bracket,comma": "adjust(-1)",
            "right_square_bracket,full_stop": "adjust(1)",
            "plus,equals_sign": "lift(1)",
            "minus": "lift(-1)",
            "b": "brush",
            "m": "mirror",
            "d": "draw",
            "f": "fill",
            "c": "sample",
            "e": "edit",
            "x,delete": "remove",
            "i": "details",
            "g": "next_flaw",
            "v": "sight",
            "a": "save(True)",
            "o": "settings",
            "escape": "escape",
        }.items()
    ),
]

EDITOR_HELP = {
    "Painting": (
        ("1 to 0, Tab", "Choose a tool. [ and ] change its level, team, kind or design"),
        ("Arrows", f"Move the cursor, or with Shift by {STRIDE} cells"),
        ("Enter, Space", "Paint under the brush. So does a click, or a drag"),
        ("d", "Draw: the arrows paint as they go, until you press d again"),
        ("f", "Fill the patch that has the same terrain, or the same height"),
        ("+ -", "Raise or lower the ground under the brush"),
        ("b  m", "The brush's size, and the mirror that repeats what you do"),
        ("c", "Paint with the terrain at the cursor. So does a right-click"),
        ("u  r", "Undo and redo. Ctrl+Z and Ctrl+Y do the same"),
    ),
    "Starts, features and units": (
        ("Enter", "Place one, or pick up the one here. Enter puts it down"),
        ("e", "Edit the one at the cursor. So does a right-click"),
        ("x, Delete", "Remove it, and its mirror images"),
    ),
    "The map or mission": (
        ("i", "Its name and size, a map's mode, a mission's goal and medals"),
        ("g", "Go to the next problem. Ground that is cut off has a rim of '"),
        ("v", "Light only what a tank at the cursor would see"),
        ("z", "Zoom. The wheel scrolls, and with Shift or Ctrl sideways"),
        ("t", "Trial: bots play it, to show how fair or how hard it is"),
        ("p", "Play it as it stands"),
        ("s  a", "Save, and save as a new file. Unsaved work survives a crash"),
        ("o", "Settings, such as the colors"),
    ),
}
