"""Messages to msgpack and back, within limits."""

from typing import Any, get_args

import msgpack
import msgspec

from brg_engine.text import is_printable
from brg_protocol.errors import Malformed, Unknown
from brg_protocol.messages import Down
from brg_protocol.novelties import without_novelties

# Without these, a few kilobytes of nested headers make msgpack allocate tens of megabytes.
_MAX_ARRAY = 2048
_MAX_MAP = 128
_UNREADABLE = (ValueError, TypeError, RecursionError, msgpack.UnpackException, msgspec.MsgspecError)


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
            return msgspec.convert(without_novelties(plain), kind, builtin_types=(bytes,))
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
