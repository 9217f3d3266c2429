"""Every key of the battle screen, under the id by which the player can remap it."""

from collections.abc import Mapping
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.keys import format_key

_STEPS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_STRIDE = 5
_NAMES = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}


class Command(NamedTuple):
    keys: str  # the first is the one shown
    meaning: str
    actions: dict[str, str]  # each with its label in the footer; no two apply at once


COMMANDS = {
    "commit": Command(
        "enter", "Commit", {"commit": "Commit", "catch_up": "Skip", "result": "Result"}
    ),
    **{
        name: Command(name, f"Cursor {name}", {f"nudge({dx}, {dy})": ""})
        for name, (dx, dy) in _STEPS.items()
    },
    **{
        f"far_{name}": Command(
            f"shift+{name}", f"Far {name}", {f"nudge({_STRIDE * dx}, {_STRIDE * dy})": ""}
        )
        for name, (dx, dy) in _STEPS.items()
    },
    "face_left": Command("left_square_bracket,comma", "Face left, or dive", {"turn(-1)": ""}),
    "face_right": Command(
        "right_square_bracket,full_stop",
        "Face right, or climb",
        {"turn(1)": "Face", "climb": "Altitude"},
    ),
    "propose": Command("a", "Ask Auto", {"propose": "Auto"}),
    "jump": Command("j", "Jump", {"jump": "Jump"}),
    "loads": Command("r", "Resupply loads", {"loads": ""}),
    "target": Command("tab", "Next target", {"cycle(1)": "Target"}),
    "target_back": Command("shift+tab", "Previous target", {"cycle(-1)": ""}),
    "hold": Command("h", "Hold all fire", {"hold": "Hold"}),
    "mortar": Command("m", "Aim mortars", {"mortar": "Mortar"}),
    "name_target": Command("t", "Name team target", {"name_target": ""}),
    "chat": Command("c", "Chat", {"chat": "Chat"}),
    "ping": Command("p", "Ping", {"ping": ""}),
    "allow": Command("y", "Allow a spectator", {"answer(True)": ""}),
    "refuse": Command("x", "Refuse a spectator", {"answer(False)": ""}),
    "next_unit": Command("n", "Next unit", {"next_unit": ""}),
    "group": Command("s", "Add to the group", {"group": ""}),
    "everyone": Command("e", "Group the squad", {"everyone": "All"}),
    "objective": Command("g", "Next objective", {"objective": ""}),
    "rally": Command("v", "Rally point", {"rally": ""}),
    "item": Command("i", "Use item", {"item": ""}),
    "undo": Command("u,backspace,escape", "Undo", {"undo": "Undo"}),
    "zoom": Command("z", "Zoom", {"zoom": "Zoom"}),
    "playback": Command("space", "Skip or repeat playback", {"playback": ""}),
    "log": Command("l", "Log", {"log": "Log"}),
    "settings": Command("o", "Settings", {"settings": ""}),
    "help": Command("question_mark,f1", "Help", {"help": "Help"}),
    "leave": Command("q", "Quit", {"leave": "Quit"}),
    **{
        f"weapon_{mount + 1}": Command(
            str(mount + 1), f"Hold weapon {mount + 1}", {f"hold({mount})": ""}
        )
        for mount in range(9)
    },
}

BATTLE_KEYS: list[BindingType] = [
    # Chat has priority so that it is open before the next key, however soon that comes.
    Binding(command.keys, action, label, show=bool(label), priority=name == "chat", id=name)
    for name, command in COMMANDS.items()
    for action, label in command.actions.items()
]


def key_of(name: str, remapped: Mapping[str, str]) -> str:
    return remapped.get(name) or COMMANDS[name].keys.partition(",")[0]


def rebound(remapped: Mapping[str, str], name: str, key: str) -> dict[str, str]:
    """A command that had the key gets the one that is freed, so that none is left without."""
    keys = {other: key_of(other, remapped) for other in COMMANDS}
    keys |= {other: keys[name] for other, held in keys.items() if held == key}
    keys[name] = key
    return {other: held for other, held in keys.items() if held != key_of(other, {})}


def key_name(key: str, plain: bool) -> str:
    """`plain` spells the arrows out, since ASCII's would look like keys of their own."""
    *modifiers, last = key.split("+")
    symbol = format_key(last)
    is_word = len(last) > 1 and not (len(symbol) == 1 and symbol.isascii())
    shown = (None if plain and last in _STEPS else _NAMES.get(last)) or (
        last.title() if is_word else symbol
    )
    return "+".join([*map(str.title, modifiers), shown])
