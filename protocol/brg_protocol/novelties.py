"""Takes out of a server's message the kinds and values that only a later release knows.

An unknown value becomes its stand-in, nil or its field's default, in that order. Where there is
none of these, the record that holds it is left out of its list.
"""

from contextlib import suppress
from enum import StrEnum
from functools import cache
from typing import Any

from msgspec import inspect

from brg_engine.types.gauntlet import Origin
from brg_protocol.messages import Down, Fault

# A refusal's reason is worth showing whatever its fault, and drones name their wave by its place.
_STAND_INS: dict[type, StrEnum] = {Fault: Fault.DENIED, Origin: Origin.NEW}


class Novelty(ValueError):
    """Something unknown that the message makes no sense without, such as a mode or a phase."""

    def __init__(self, value: str) -> None:
        super().__init__(f"{value!a:.40} is from a later release, so upgrade this client")


def without_novelties(message: object) -> object:
    """What is wrong in any other way stays as it is. Raises Novelty."""
    return _known(message, _down())


@cache
def _down() -> inspect.Type:
    return inspect.type_info(Down)


def _known(value: Any, kind: inspect.Type) -> object:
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
