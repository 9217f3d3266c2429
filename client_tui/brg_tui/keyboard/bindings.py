"""The battle's commands as bindings, the keys that every screen shares, and the names of keys."""

from functools import cache

from textual.binding import Binding, BindingType
from textual.keys import format_key

from brg_tui.profile.commands import ARROWS, COMMANDS, key_of

_NAMES = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "Esc"}

BATTLE_KEYS: list[BindingType] = [
    # Chat has priority so that it is open before the next key, however soon that comes.
    Binding(command.keys, action, label, show=bool(label), priority=name == "chat", id=name)
    for name, command in COMMANDS.items()
    for action, label in command.actions.items()
]


def back(action: str = "dismiss", label: str = "Back") -> Binding:
    """The way out of a screen that fills the terminal."""
    return Binding("q,escape", action, label, key_display="q")


def close(*also: str) -> Binding:
    """The way out of a dialog. It lies over a screen, so q is not shown, though it works."""
    return Binding(",".join(("escape", "q", *also)), "dismiss", "Close", key_display="Esc")


@cache
def key_names(remapped: tuple[tuple[str, str], ...], plain: bool) -> dict[str, str]:
    """How to show each command's key and, as `arrows`, the four that move the cursor."""
    names = {name: _key_name(key_of(name, dict(remapped)), plain) for name in COMMANDS}
    steering = "/".join(names[name] for name in ("up", "left", "down", "right"))
    return names | {"arrows": steering if ARROWS.keys() & dict(remapped) else "Arrows"}


def _key_name(key: str, plain: bool) -> str:
    """`plain` spells the arrows out, since ASCII's would look like keys of their own."""
    *modifiers, last = key.split("+")
    symbol = format_key(last)
    is_word = len(last) > 1 and not (len(symbol) == 1 and symbol.isascii())
    shown = (None if plain and last in ARROWS else _NAMES.get(last)) or (
        last.title() if is_word else symbol
    )
    return "+".join([*map(str.title, modifiers), shown])
