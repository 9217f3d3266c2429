"""Turns what a user's bot gives into what the engine takes: whole numbers, tuples and safe text."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any, SupportsFloat, TypeVar

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.geometry import Point
from brg_engine.text import printable
from brg_engine.types.bounds import MAX_REASON
from brg_engine.types.orders import Leg
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact

AnyPlace = Iterable[SupportsFloat]
Placed = TypeVar("Placed", Unit, Contact)

_FARTHEST = 2**20  # the most that a leg may ask for, which is more than any unit can do


def whole(number: Any, name: str) -> int:
    """The nearest whole number. Raises InputError, in which the number is called `name`."""
    if type(number) is int:
        return number
    if hasattr(number, "__float__"):
        with suppress(TypeError, ValueError, OverflowError):
            return round(float(number))
    raise InputError(f"{name} must be a finite number, not {number!r:.40}")


def whole_place(place: Any) -> Point:
    """Raises InputError. An altitude after the two coordinates is ignored."""
    try:
        x, y, *_ = place
    except (TypeError, ValueError):
        raise InputError(f"a place is (x, y), not {place!r:.40}") from None
    return whole(x, "a place's x"), whole(y, "a place's y")


def placed(record: Placed) -> Placed:
    """For a unit or a contact that a bot has itself put somewhere."""
    if not (isinstance(record.at, tuple) and all(type(number) is int for number in record.at)):
        record = replace(record, at=whole_place(record.at))
    if isinstance(record, Unit) and type(record.heading) is not int:
        record = replace(record, heading=_field(record.heading, "heading"))
    return record


def whole_leg(leg: Leg) -> Leg:
    kind: Any = type(leg)
    rounded: Leg = kind(*(_field(getattr(leg, name), name) for name in leg.__struct_fields__))
    return rounded


def as_table(given: Any, name: str = "an order") -> Any:
    """Orders, or any part of them, as JSON's types with whole numbers. Raises InputError."""
    if name == "reason":
        return "" if given is None else printable(str(given)[:MAX_REASON])
    if given is None or isinstance(given, bool):
        return given
    if isinstance(given, str):
        return str.__str__(given)  # msgspec refuses a subclass, such as numpy's
    if isinstance(given, Struct):
        config = given.__struct_config__
        table = {key: as_table(getattr(given, key), key) for key in given.__struct_fields__}
        return {config.tag_field: config.tag} | table if config.tag_field else table
    if isinstance(given, Real | Decimal):
        return _field(given, name)
    if isinstance(given, Mapping):
        return {key: as_table(value, key) for key, value in given.items()}
    if hasattr(given, "tolist"):  # an array, perhaps of no dimensions
        return as_table(given.tolist(), name)
    if isinstance(given, Iterable):
        return [as_table(item, name) for item in given]
    try:
        return as_table(to_builtins(given), name)
    except TypeError:
        raise InputError(f"{name} cannot be {given!r:.40}") from None


def _field(given: object, name: str) -> int:
    number = whole(given, name)
    if name == "heading":
        return number % 360
    if name == "turn" and abs(number) > 180:
        return (number + 180) % 360 - 180
    if name in ("length", "speed", "climb"):
        return max(-_FARTHEST, min(_FARTHEST, number))
    return number
