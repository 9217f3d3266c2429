"""Changes a decoded file or message, and then perhaps its bytes."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from random import Random
from typing import Any

import msgpack
import tomli_w

_DEEP = "<deep>"  # stands for nesting that no writer would write
_NUMBERS = (
    *(0, 1, 2, 3, 8, 9, 16, 30, 63, 64, 100, 128, 255, 256, 359, 360, 1000, 9999, 10_000, 65_535),
    *(-1, -(2**20), 2**20, 10**9, 2**31 - 1, 10**12, 2**53 - 1, 2**63, 2**64 - 1, -(2**63)),
)
_TEXTS = (
    *("", " ", "nothing", "Z", "9", "9.9", "1.", "-1", "1e999", "nan", "²", "٣", "1" * 5000),
    *("x[/]", "[b]", "{x}", "%s", "%00", "\0", "a\nb", "\x1b[2J", "\u202e", "\u200d", "a,b", ":"),
    *("戦車" * 6, "e" + "\u0301" * 90, "İß", "x" * 90, "x" * 5000, "\\", "'''", "a/b", "a.toml"),
    *("~none/x", "~\0", "stock:", "random:1", "random:", "(", "a+b"),
)
_OTHERS: tuple[object, ...] = (
    *(None, True, False, 0.5, 1e308, -0.0, float("nan"), float("inf"), 10**40, _DEEP),
    *([], [[]], [0], ["x"], [{}], {}, {"x": 1}, {"": {}}),
)
_BYTES = (b"\0", b"\xff", b"\xef\xbb\xbf", b'"', b"[", b"{", b"\n", b"\r", b"\\ud800", b"9" * 5000)


class Mutator:
    """It learns from the samples which keys go together, and which values each key takes."""

    def __init__(self, samples: Iterable[Any]) -> None:
        self.samples = list(samples)  # of dicts, lists and plain values
        self._values: defaultdict[object, list[Any]] = defaultdict(list)
        self._tables: defaultdict[object, list[dict[Any, Any]]] = defaultdict(list)
        for sample in self.samples:
            self._learn(sample, "")

    def mutant(self, rng: Random, sample: Any = None) -> Any:
        """The sample, or any one, with a few changes. The sample itself stays as it was."""
        value = rng.choice(self.samples) if sample is None else sample
        for _ in range(rng.choice((1, 1, 1, 2, 2, 4))):
            value = self._changed(value, "", rng, 1)
        return value

    def _learn(self, value: Any, key: object) -> None:
        if isinstance(value, dict):
            self._tables[key].append(value)
            for name, item in value.items():
                self._values[name].append(item)
                self._learn(item, name)
        elif isinstance(value, list):
            for item in value:
                self._learn(item, key)

    def _changed(self, value: Any, key: object, rng: Random, descent: float = 0.85) -> Any:
        if value and isinstance(value, dict) and rng.random() < descent:
            weights = [1 + 3 * isinstance(item, dict | list) for item in value.values()]
            (name,) = rng.choices(list(value), weights)
            if rng.random() < 0.1:
                return self._changed_table(value, key, rng)
            return value | {name: self._changed(value[name], name, rng)}
        if value and isinstance(value, list) and rng.random() < descent:
            n = rng.randrange(len(value))
            return [*value[:n], self._changed(value[n], key, rng), *value[n + 1 :]]
        if (roll := rng.random()) < 0.15:
            return rng.choice(rng.choice((_NUMBERS, _TEXTS, _OTHERS, _OTHERS)))
        if (roll < 0.35 or value is None) and self._values[key]:
            return rng.choice(self._values[key])
        if isinstance(value, dict):
            return self._changed_table(value, key, rng)
        return _of_its_type(value, rng)

    def _changed_table(self, table: dict[Any, Any], key: object, rng: Random) -> dict[Any, Any]:
        other = rng.choice(self._tables[key] or [{}])
        if other and rng.random() < 0.5:
            name = rng.choice([name for name in other if name not in table] or list(other))
            return table | {name: other[name]}
        name = rng.choice([*table] or [""])
        rest = {each: item for each, item in table.items() if each != name}
        twin = rng.choice((str(name).upper(), rng.choice(_TEXTS)))
        moved = {twin: table.get(name)}
        return rng.choice((rest, rest, rest | moved, table | moved))


def _of_its_type(value: Any, rng: Random) -> Any:
    match value:
        case bool():
            return not value
        case int() | float():
            return rng.choice(
                (value + rng.randint(-3, 3), rng.randrange(40), *rng.sample(_NUMBERS, 3))
            )
        case str() if rng.random() < (0.9 if len(value) > 200 else 0.3):
            return _repainted(value, rng)
        case str():
            return rng.choice(_TEXTS)
        case bytes():
            return garbled(value, rng)
        case [_, *_]:
            n, many = rng.randrange(len(value)), rng.choice((1, 1, 2, 8, 200 // len(value)))
            fewer = ([], value[:n], value[n:], value[:n] + value[n + 1 :])
            return rng.choice((*fewer, value + [value[n]] * many, rng.sample(value, len(value))))
    return rng.choice(_OTHERS)


def _repainted(text: str, rng: Random) -> str:
    """A stretch takes one of the text's own letters, so that a grid stays a grid."""
    start, end = sorted(rng.randint(0, len(text)) for _ in range(2))
    letter = rng.choice(rng.choice((text or "x", "~#" if "." in text else "09")))
    stretch = re.sub(rng.choice((r".", r"\.", r"(?<=.{7}).")), lambda _: letter, text[start:end])
    return text[:start] + stretch + text[end:]


def garbled(data: bytes, rng: Random) -> bytes:
    at, lines = rng.randint(0, len(data)), data.splitlines(keepends=True)
    n = rng.randint(0, len(lines))
    match rng.randrange(6):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + rng.randbytes(1) + data[at + 1 :]
        case 2:
            return data[:at] + rng.choice(_BYTES) + data[at:]
        case 3:
            return data[:at] + data[at + rng.randint(1, 40) :]
        case 4:  # which gives a key twice
            return b"".join(lines[: n + 1] + lines[n:])
    return data.decode(errors="replace").encode(rng.choice(("utf-16", "cp1252")), "replace")


def as_toml(value: Any, rng: Random) -> bytes:
    table = value if isinstance(value, dict) else {"value": value}  # TOML has no other top level
    text = tomli_w.dumps(_without_nulls(table), multiline_strings=True)
    return _spoiled(text.encode(), f'"{_DEEP}"'.encode(), _brackets, rng)


def as_json(value: Any, rng: Random) -> bytes:
    text = json.dumps(value, separators=(",\n", ":"))
    return _spoiled(text.encode(), f'"{_DEEP}"'.encode(), _brackets, rng)


def as_msgpack(value: Any, rng: Random) -> bytes:
    data = msgpack.packb(value, default=float)  # for a number of over 64 bits
    return _spoiled(data, msgpack.packb(_DEEP), lambda depth: b"\x91" * depth + b"\x90", rng)


def _spoiled(data: bytes, mark: bytes, nest: Callable[[int], bytes], rng: Random) -> bytes:
    data = data.replace(mark, nest(rng.choice((100, 400, 900, 20_000))))
    return garbled(data, rng) if rng.random() < 0.12 else data


def _brackets(depth: int) -> bytes:
    return b"[" * depth + b"]" * depth


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_without_nulls(item) for item in value if item is not None]
    return value
