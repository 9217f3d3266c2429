"""Messages to msgpack and back, within limits, and less what only a later release knows."""

from contextlib import suppress
from enum import StrEnum
from functools import cache
from typing import Any, get_args

import msgpack
import msgspec
from msgspec import inspect

from brg_engine.text import is_printable
from brg_engine.types.gauntlet import Origin
from brg_protocol.errors import Malformed, Unknown
from brg_protocol.messages import Down, Fault

# Without these, a few kilobytes of nested headers make msgpack allocate tens of megabytes.
_MAX_ARRAY = 2048
_MAX_MAP = 128
_UNREADABLE = (ValueError, TypeError, RecursionError, msgpack.UnpackException, msgspec.MsgspecError)

# A refusal's reason is worth showing whatever its fault, and drones name their wave by its place.
_STAND_INS: dict[type, StrEnum] = {Fault: Fault.DENIED, Origin: Origin.NEW}


def encode(message: msgspec.Struct) -> bytes:
    """msgspec writes the same bytes as msgpack would, in a fraction of the time."""
    return msgspec.msgpack.encode(message)


def decode(data: bytes, kind: Any) -> Any:
    """A message of this type or union. Raises Malformed.

    Unknown fields are ignored. So are unknown kinds and values inside a server's message, but not
    inside a client's, since half of an order must not be carried out.
    """
    try:
        plain = msgpack.unpackb(
            data,
            max_array_len=_MAX_ARRAY,
            max_map_len=_MAX_MAP,
            max_ext_len=0,
            strict_map_key=False,
            list_hook=_printable_list,
            object_hook=_printable_map,
        )
        if isinstance(plain, dict) and _is_novelty(plain.get("type"), kind):
            raise Unknown(f"no message is of type {plain['type']!a:.40}")
        try:
            return msgspec.convert(plain, kind, builtin_types=(bytes,))
        except msgspec.ValidationError:
            if kind is not Down:
                raise
            return msgspec.convert(_known(plain, _down()), kind, builtin_types=(bytes,))
    except _UNREADABLE as error:
        raise Malformed(ascii(str(error) or "not msgpack")[1:-1][:200]) from None


def _is_novelty(tag: object, kind: Any) -> bool:
    tags = [member.__struct_config__.tag for member in get_args(kind)]
    return isinstance(tag, str) and bool(tags) and tag not in tags


def _printable_list(items: list[object]) -> list[object]:
    for item in items:
        if type(item) is str and not is_printable(item):
            raise ValueError("text has an unprintable character")
    return items


def _printable_map(table: dict[object, object]) -> dict[object, object]:
    _printable_list([*table, *table.values()])
    return table


class Novelty(ValueError):
    """Something unknown that the message makes no sense without, such as a mode or a phase."""

    def __init__(self, value: str) -> None:
        super().__init__(f"{value!a:.40} is from a later release, so upgrade this client")


@cache
def _down() -> inspect.Type:
    return inspect.type_info(Down)


def _known(value: Any, kind: inspect.Type) -> object:
    """Takes out unknown kinds and values, and leaves any other fault as it is. Raises Novelty.

    An unknown value becomes its stand-in, nil or its field's default, in that order. Where there is
    none of these, the record that holds it is left out of its list.
    """
    match kind, value:
        case inspect.EnumType(cls=enum), str() if issubclass(enum, StrEnum):
            if value in list(enum):
                return value
            if enum in _STAND_INS:
                return _STAND_INS[enum]
            raise Novelty(value)
        case inspect.UnionType(types=types, includes_none=True), _:
            try:
                return _known(value, types[0])
            except Novelty:
                return None
        case inspect.UnionType(types=types), {"type": str(tag)}:
            for member in types:
                if isinstance(member, inspect.StructType) and member.tag == tag:
                    return _known(value, member)
            raise Novelty(tag)
        case inspect.StructType(fields=fields), dict():
            return _known_fields(value, fields)
        case inspect.DictType(value_type=item_type), dict():
            return {key: _known(item, item_type) for key, item in value.items()}
        case inspect.VarTupleType(item_type=item_type), list():
            return _known_items(value, item_type)
    return value


def _known_fields(record: dict[str, object], fields: tuple[inspect.Field, ...]) -> object:
    known = dict(record)
    for field in (field for field in fields if field.encode_name in record):
        try:
            known[field.encode_name] = _known(known.pop(field.encode_name), field.type)
        except Novelty:
            if field.required:
                raise
    return known


def _known_items(items: list[object], kind: inspect.Type) -> list[object]:
    known = []
    for item in items:
        with suppress(Novelty):
            known.append(_known(item, kind))
    return known
