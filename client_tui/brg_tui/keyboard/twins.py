"""Keys that stand for another: capitals, the keypad, and the letters of a Cyrillic layout."""

import unicodedata

from textual.events import Key

_KEYPAD = {
    "add": ("plus", "+"),
    "subtract": ("minus", "-"),
    "multiply": ("asterisk", "*"),
    "divide": ("slash", "/"),
    "decimal": ("full_stop", "."),
    "separator": ("comma", ","),
    "equal": ("equals_sign", "="),
}
# Russian, and the letters in which Ukrainian and Belarusian differ from it.
_BY_POSITION = {
    **dict(zip("йцукенгшщзфывапролдячсмитьіў", "qwertyuiopasdfghjklzxcvbnmso", strict=True)),
    **dict.fromkeys("ъї", "right_square_bracket"),
    **{"х": "left_square_bracket", "б": "comma", "ю": "full_stop"},
    **{"ж": "semicolon", "э": "apostrophe", "є": "apostrophe", "ё": "grave_accent"},
}


def twin_of(event: Key) -> tuple[str, str | None]:
    """The name that commands know this key by, and the character that it types."""
    *modifiers, key = event.key.split("+")
    character = event.character
    if key in _KEYPAD:
        key, sign = _KEYPAD[key]
        character = character or (None if modifiers else sign)
    elif len(key) == 1 and key.isalpha():
        key = _BY_POSITION.get(key.lower(), key.lower())
    else:
        return event.key, character
    return "+".join([key] if modifiers == ["shift"] else [*modifiers, key]), character


def is_foreign(key: str) -> bool:
    """Whether it is a letter of another script than the commands'."""
    return len(key) == 1 and key.isalpha() and "LATIN" not in unicodedata.name(key, "")
