"""What a view calls its units: numbers for the team's own, and letters for its enemies."""

from string import ascii_uppercase


def letters(number: int) -> str:
    """An enemy's label: A to Z, then AA."""
    first, last = divmod(number, len(ascii_uppercase))
    return (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]


def number_of(label: str) -> int:
    """The number that `letters` made this label from."""
    number = 0
    for letter in label:
        number = number * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return number - 1


def is_friend(label: str | None) -> bool:
    """None, as an event calls an attacker that was not seen, is no friend."""
    return label is not None and label.isdigit()
