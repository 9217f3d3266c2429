"""Every key of the battle screen, under the id by which the player can remap it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

ARROWS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
STRIDE = 5  # cells
# Terminals with the kitty protocol report these when they are pressed alone.
_MODIFIERS = {
    *(
        f"{side}_{name}"
        for side in ("left", "right")
        for name in ("shift", "control", "alt", "super", "hyper", "meta")
    ),
    *("iso_level3_shift", "iso_level5_shift", "caps_lock", "num_lock", "scroll_lock"),
}


class Command(NamedTuple):
    keys: str  # the first is the one shown
    meaning: str
    actions: dict[str, str]  # each with its label in the footer; no two apply at once
    help: tuple[str, str] = ("", "")  # a topic of the help, and a line for the end of it


COMMANDS = {
    "commit": Command(
        "enter",
        "Commit",
        {
            "commit": "Commit",
            "go_on": "Next",
            "come_back": "Keep",
            "catch_up": "Skip",
            "result": "Result",
        },
    ),
    **{
        name: Command(name, f"Cursor {name}", {f"nudge({dx}, {dy})": ""})
        for name, (dx, dy) in ARROWS.items()
    },
    **{
        f"far_{name}": Command(
            f"shift+{name}", f"Far {name}", {f"nudge({STRIDE * dx}, {STRIDE * dy})": ""}
        )
        for name, (dx, dy) in ARROWS.items()
    },
    "brace": Command("b", "Brace", {"tactic('brace')": "Brace"}),
    "sprint": Command("f", "Sprint", {"tactic('sprint')": "Sprint"}),
    "overwatch": Command("w", "Overwatch", {"tactic('overwatch')": "Overwatch"}),
    "face_left": Command("left_square_bracket,comma", "Face left, or dive", {"turn(-1)": ""}),
    "face_right": Command(
        "right_square_bracket,full_stop",
        "Face right, or climb",
        {"turn(1)": "Face", "climb": "Altitude"},
    ),
    "propose": Command(
        "a", "Ask Auto", {"propose": "Auto"}, ("Moving", "Plan what Auto would do, and say why")
    ),
    "jump": Command(
        "j",
        "Jump",
        {"jump": "Jump"},
        ("Moving", "Use the jump pack: {jump_ranges} over anything, once"),
    ),
    "loads": Command(
        "r",
        "Resupply loads",
        {"loads": ""},
        ("Moving", "Choose what the hardpoints get at the next resupply"),
    ),
    "target": Command(
        "tab",
        "Next enemy",
        {"cycle(1)": "Target", "consider(1)": "What if", "line_up(1)": "Line up"},
    ),
    "target_back": Command(
        "shift+tab", "Previous enemy", {"cycle(-1)": "", "consider(-1)": "", "line_up(-1)": ""}
    ),
    "danger": Command("d", "Show danger", {"danger": "Danger"}),
    "hold": Command("h", "Hold all fire", {"hold": "Hold"}),
    "mortar": Command("m", "Aim mortars", {"mortar": "Mortar"}),
    "name_target": Command(
        "t", "Name team target", {"name_target": "", "concentrate": "All on it"}
    ),
    "chat": Command("c", "Chat", {"chat": "Chat"}),
    "ping": Command("p", "Ping", {"ping": ""}),
    "allow": Command(
        "y",
        "Yes, to a question",
        {"answer(True)": ""},
        ("Any time", "Say yes to a vote, or to a spectator who asks to watch"),
    ),
    "refuse": Command("x", "No, to a question", {"answer(False)": ""}, ("Any time", "Say no")),
    "next_unit": Command("n", "Next unit", {"next_unit": "Unit"}),
    "group": Command("s", "Add to the group", {"group": ""}),
    "everyone": Command("e", "Group the squad", {"everyone": "All"}),
    "objective": Command("g", "Next objective", {"objective": ""}),
    "rally": Command("v", "Rally point", {"rally": ""}),
    "item": Command("i", "Use item", {"item": ""}),
    "undo": Command("u,backspace,escape", "Undo", {"undo": "Undo"}),
    "zoom": Command("z", "Zoom", {"zoom": "Zoom"}),
    "playback": Command("space", "Skip or repeat playback", {"playback": ""}),
    "log": Command("l", "Log", {"log": "Log"}),
    "match": Command(
        "k",
        "Match: pause, draw",
        {"match": "Match", "take_over": "Take over"},
        ("Any time", "Pause, add time, draw, surrender or abort; see who plays"),
    ),
    "settings": Command("o", "Settings", {"settings": ""}),
    "help": Command("question_mark,f1", "Help", {"help": "Help"}),
    "leave": Command("q", "Leave", {"leave": "Leave"}),
    **{
        f"weapon_{mount + 1}": Command(
            str(mount + 1),
            f"Weapon or unit {mount + 1}",
            {f"hold({mount})": "", f"command({mount + 1})": ""},
        )
        for mount in range(9)
    },
}


def key_of(name: str, remapped: Mapping[str, str]) -> str:
    return remapped.get(name) or COMMANDS[name].keys.partition(",")[0]


def rebound(remapped: Mapping[str, str], name: str, key: str) -> dict[str, str]:
    """A command that had the key gets the one that is freed, so that none is left without."""
    keys = {other: key_of(other, remapped) for other in COMMANDS}
    keys |= {other: keys[name] for other, held in keys.items() if held == key}
    keys[name] = key
    return {other: held for other, held in keys.items() if held != key_of(other, {})}


def is_modifier(key: str) -> bool:
    return key.rpartition("+")[2] in _MODIFIERS


def is_key(key: str) -> bool:
    return re.fullmatch(r"\w{1,40}(\+\w{1,40}){0,3}", key) is not None and not is_modifier(key)
